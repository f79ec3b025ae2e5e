/** `passmill llc`: compiles IR for a target, with the flags of LLVM's `llc`. */
import { format as formatPath, parse } from 'node:path';
import { definePlugin, type Format, option, options, pipeline, UserError } from 'passmill';
import { type DriverRecipe, type DriverSpec, readModule, type Request, runDriver, unknownFlag } from 'passmill/host';
import { TargetOptions } from '../../passes/spirv/target.ts';
import { BACKENDS, type Backend, LlvmOptions, type Plan } from './backends.ts';

const LlcOptions = options({
  triple: option.string('mtriple', undefined, "The target; by default the module's own", 'TRIPLE'),
  architecture: option.string('march', undefined, "Replaces the first part of the target's triple", 'ARCH'),
  fileType: option.choice('filetype', ['asm', 'obj', 'null'], 'asm', 'What to write'),
  optLevel: option.choice('O', ['0', '1', '2', '3'], '2', 'How much to optimize, as in -O0'),
  verify: option.switch('verify-machineinstrs', 'Verify the lowered code, which is also the default'),
});

function backendFor(triple: string, input: string): Backend {
  const backend = BACKENDS.find(({ triples }) => triples.test(triple));
  if (backend) return backend;
  const problem = triple ? `there is no back end for '${triple}'` : 'the module names no target';
  const examples = BACKENDS.map(({ example }) => `-mtriple=${example}`).join(' or ');
  throw new UserError(`${problem}; try ${examples}`, { file: input, line: 0, column: 0 });
}

function refuseLlvmFlags({ unknownFlags, flags, host }: Request, triple: string): void {
  if (unknownFlags.length)
    throw unknownFlag(unknownFlags[0].slice(1).split('=')[0], host.registry, ['help', 'version']);
  const given = Object.values(LlvmOptions.table).find(({ flag }) => flags.has(flag));
  if (given) throw new UserError(`-${given.flag} does not apply to '${triple}'`);
}

/** The module may name its own target, so the back end is known only once that is read. */
function recipe(request: Request): DriverRecipe {
  const { triple, architecture, fileType, optLevel } = request.get(LlcOptions);
  let plan: Plan;
  const format: Format = {
    name: 'target',
    get extensions() {
      return plan.format.extensions;
    },
    writer(module, session) {
      const writer = plan.format.writer!(module, session);
      // The code is made even if nobody wants it, since making it can fail.
      return fileType === 'null' ? { finish: () => (writer.finish(), []) } : writer;
    },
  };
  return {
    steps: [...request.steps, pipeline({ name: 'llc', steps: () => plan.steps })],
    format,
    defaultOutput(input) {
      const { dir, name } = parse(input);
      return input === '-' || fileType === 'null' ? '-' : formatPath({ dir, name, ext: format.extensions[0] });
    },
    async read(source, session) {
      const module = await readModule(source, session, request.host.registry);
      module.triple = triple ?? module.triple;
      if (architecture) module.triple = module.triple.replace(/^[^-]*/, architecture);
      const { load, runsLlvm } = backendFor(module.triple, module.id);
      if (!runsLlvm) refuseLlvmFlags(request, module.triple);
      const backend = await load();
      const job = { module, session, request, optLevel: Number(optLevel) };
      plan = await backend.plan({ ...job, fileType: fileType === 'obj' ? 'obj' : 'asm' });
      return module;
    },
  };
}

const LLC: DriverSpec = {
  name: 'passmill llc',
  description: 'Compiles LLVM IR for a GPU. Passes that are named run ahead of the back end.',
  joined: ['O'],
  options: [LlcOptions, TargetOptions, LlvmOptions],
  keepsUnknownFlags: true,
  recipe,
};

export default definePlugin({
  name: 'llc',
  apiVersion: 1,
  commands: [
    { name: 'llc', description: 'Compile LLVM IR for a GPU', run: (args, host) => runDriver(LLC, args, host) },
  ],
});
