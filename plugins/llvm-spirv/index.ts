/** `passmill llvm-spirv`: translates between LLVM IR and SPIR-V, with the flags of Khronos's translator. */
import { format as formatPath, parse } from 'node:path';
import {
  definePlugin,
  Module,
  option,
  options,
  type OptionsOf,
  type Session,
  type Source,
  textToBytes,
  UserError,
} from 'passmill';
import {
  type DriverRecipe,
  type DriverSpec,
  outputFormat,
  OutputOptions,
  readModule,
  type Request,
  runDriver,
} from 'passmill/host';
import { BuiltinOptions, OpenclFromSpirv } from '../../passes/opencl/from-spirv.ts';
import { REGULARIZING } from '../../passes/opencl/pipeline.ts';
import { SpirvTarget } from '../../passes/spirv/target.ts';
import {
  aboutFile,
  ASSEMBLY,
  BINARY,
  formatOf,
  loadSpirv,
  readAsIr,
  SPIRV_OPTIONS,
  WORD_TEXT,
} from '../spirv/formats.ts';
import type { SpirvModule } from '../spirv/module.ts';
import { describeModule, describeSpecConstants } from './reports.ts';

const Modes = options({
  reverse: option.switch('r', 'Translate SPIR-V to LLVM IR'),
  regularize: option.switch('s', 'Only rewrite the types and operations that SPIR-V lacks, and write LLVM IR'),
  text: option.switch('spirv-text', 'Write SPIR-V as lines of decimal words'),
  assembly: option.switch('spirv-tools-dis', 'Write SPIR-V as the assembly of spirv-dis'),
  toText: option.switch('to-text', 'Convert a SPIR-V module to lines of decimal words'),
  toBinary: option.switch('to-binary', 'Convert a SPIR-V module to its binary form'),
  specConstantInfo: option.switch('spec-const-info', "List a SPIR-V module's specialization constants"),
  report: option.switch('spirv-print-report', "Print a SPIR-V module's version, capabilities and extensions"),
});

/** Next to the input, with another extension. */
const besideInput =
  (extension: string) =>
  (input: string): string => {
    const { dir, name } = parse(input);
    return input === '-' ? input : formatPath({ dir, name, ext: extension });
  };

/** An empty file is valid IR as text, but is far more likely the output of a front end that failed. */
async function readIr(source: Source, session: Session, { host }: Request): Promise<Module> {
  const fail = (message: string): UserError => new UserError(message, { file: source.name, line: 0, column: 0 });
  if (!source.bytes.length) throw fail("Can't translate, file is empty");
  const module = await readModule(source, session, host.registry);
  if (module.source?.bytes === source.bytes && !module.triple && !module.globals.length)
    throw fail('Invalid bitcode signature, and as text the file holds no module');
  return module;
}

/** For the modes that go from SPIR-V to SPIR-V or to a report, with no IR between. */
function withoutIr(
  extension: string,
  encode: (spirv: SpirvModule) => Uint8Array,
  defaultOutput = besideInput(extension),
): DriverRecipe {
  let output: Uint8Array;
  return {
    steps: [],
    defaultOutput,
    format: { name: extension, extensions: [extension], writer: () => ({ finish: () => [output] }) },
    read(source, session) {
      output = aboutFile(source.name, () => encode(loadSpirv(source, session.get(SpirvTarget))));
      return new Module(source.name);
    },
  };
}

async function toIr(
  request: Request,
  suffix: string,
  rest: Pick<DriverRecipe, 'steps' | 'read'>,
): Promise<DriverRecipe> {
  // As with llvm-spirv, the output goes to a file unless it is asked for elsewhere.
  const format = await outputFormat({ ...request, output: request.output ?? 'beside.bc' });
  return { ...rest, format, defaultOutput: besideInput(suffix + format!.extensions[0]) };
}

function recipe(request: Request): DriverRecipe | Promise<DriverRecipe> {
  const { text, ...modes } = request.get(Modes);
  const chosen = (Object.keys(modes) as (keyof OptionsOf<typeof Modes>)[]).filter(
    (mode) => mode !== 'text' && modes[mode],
  );
  if (chosen.length > 1)
    throw new UserError(`${chosen.map((mode) => `-${Modes.table[mode].flag}`).join(' and ')} cannot be used together`);
  if (modes.toText || modes.toBinary) {
    const { extensions, encode } = modes.toText ? WORD_TEXT : BINARY;
    return withoutIr(extensions[0], encode);
  }
  if (modes.specConstantInfo || modes.report) {
    return withoutIr(
      '.txt',
      (spirv) => textToBytes((modes.report ? describeModule : describeSpecConstants)(spirv)),
      () => '-',
    );
  }
  if (modes.reverse) {
    const isFriendly = request.get(BuiltinOptions).environment === 'SPV-IR';
    return toIr(request, '', {
      steps: [OpenclFromSpirv, ...request.steps],
      read: (source, session) => readAsIr(source, session, { isFriendly }),
    });
  }
  const read: DriverRecipe['read'] = (source, session) => readIr(source, session, request);
  if (modes.regularize) return toIr(request, '.regularized', { steps: [...request.steps, REGULARIZING], read });
  const format = formatOf(modes.assembly ? ASSEMBLY : text ? WORD_TEXT : BINARY);
  return { steps: request.steps, read, format, defaultOutput: besideInput(format.extensions[0]) };
}

const Compatibility = options({
  backend: option.switch('spirv-use-llvm-backend-target', 'Write what passmill llc writes, which is also the default'),
});

const DESCRIPTION = 'Translate between LLVM IR and SPIR-V for OpenCL';

const LLVM_SPIRV: DriverSpec = {
  name: 'passmill llvm-spirv',
  description: `${DESCRIPTION}. Passes that are named run on the IR.`,
  options: [Modes, OutputOptions, Compatibility, ...SPIRV_OPTIONS],
  recipe,
};

export default definePlugin({
  name: 'llvm-spirv',
  apiVersion: 1,
  commands: [{ name: 'llvm-spirv', description: DESCRIPTION, run: (args, host) => runDriver(LLVM_SPIRV, args, host) }],
});
