/** `passmill clspv`: compiles OpenCL C to a Vulkan compute shader. */
import { bytesToText, type Format, option, options, provide, textToBytes, UserError } from 'passmill';
import { type DriverRecipe, type DriverSpec, type Host, readModule, type Request, runDriver } from 'passmill/host';
import { BUILTIN_OPTIONS } from '../../passes/clspv/builtins/index.ts';
import { ArgumentOptions, LanguageOptions, WorkItemOptions } from '../../passes/clspv/options.ts';
import { Clspv, LevelOptions } from '../../passes/clspv/pipeline.ts';
import { InliningOptions } from '../../passes/clspv/prepare.ts';
import { PrintfOptions } from '../../passes/clspv/printf.ts';
import { ProgramDataOptions } from '../../passes/clspv/program-data.ts';
import { VectorOptions } from '../../passes/clspv/vectors-of-three.ts';
import { WorkaroundOptions } from '../../passes/clspv/workarounds.ts';
import { parseVersion } from '../../passes/spirv/grammar.ts';
import { LayoutOptions } from '../../passes/vulkan/memory/access-chains.ts';
import { VulkanTarget } from '../../passes/vulkan/target.ts';
import { writeBinary } from '../spirv/binary.ts';
import { ClangOptions, FrontEndOptions, pointerBits } from './clang-flags.ts';
import { WriterOptions, writeShader } from './environment.ts';
import { FrontEnd, linkedInputs } from './front-end.ts';
import { expectsErrors, mismatches } from './verify.ts';

const CommandOptions = options({
  version: option.choice('spv-version', ['1.0', '1.3', '1.4', '1.5', '1.6'], '1.0', 'The version of SPIR-V to write'),
  format: option.choice(
    'output-format',
    ['spv', 'c', 'll', 'bc'],
    'spv',
    'A module, its words in C, or the IR from clang',
  ),
  verify: option.switch('verify', 'Check the messages against the expected-* comments in the source'),
  std430: option.switch('std430-ubo-layout', 'The device lays out uniform buffers as storage buffers'),
  scalarLayout: option.switch('scalar-block-layout', 'The device aligns all in a buffer as its scalars'),
});

/** Flags that ask for what every module gets, or that allow what none needs. */
const StandingOptions = options({
  longVectors: option.switch('long-vector', 'Support vectors of 8 and 16, which is always done'),
  packedStructs: option.switch('rewrite-packed-structs', 'Support packed structs in buffers, which is always done'),
  pointerNumbers: option.switch('hack-logical-ptrtoint', 'Support casts of pointers to integers, which is always done'),
  uniformLayout: option.switch('relaxed-ubo-layout', 'Take any type in a uniform buffer, which is always done'),
  untypedPointers: option.switch('untyped-pointers', 'Allow SPV_KHR_untyped_pointers; no module needs it'),
  nonUniform: option.switch(
    'decorate-nonuniform',
    'Mark resources that work-items choose; each choice is a branch, so none is',
  ),
  initializers: option.switch('hack-initializers', 'Initialize no variable with the work-group size; none is'),
  directAccess: option.switch('no-dra', 'Do not clone functions to reach resources directly; they are inlined'),
});

function asInitializer(binary: Uint8Array): Uint8Array {
  const words = new Uint32Array(binary.buffer, binary.byteOffset, binary.length / 4);
  return textToBytes(`{${words.join(',\n')}}\n`);
}

const shaderFormat = (extension: string, encode: (binary: Uint8Array) => Uint8Array): Format => ({
  name: 'clspv',
  extensions: [extension],
  writer: (module, session) => ({ finish: () => [encode(writeBinary(writeShader(module, session)))] }),
});

const SHADER_FORMATS: Readonly<Record<string, Format | undefined>> = {
  spv: shaderFormat('.spv', (binary) => binary),
  c: shaderFormat('.spvinc', asInitializer),
};

/** One run of the command, over all its inputs. */
class Run {
  /** With `-verify`: the source, and all that was said about it. */
  verified: { source: string; printed: string } | undefined;
  private frontEnd: FrontEnd | undefined;

  async recipe(request: Request, input: string): Promise<DriverRecipe> {
    const { registry } = request.host;
    const { version, format: formatName, verify, std430, scalarLayout } = request.get(CommandOptions);
    if (verify && request.inputs.length > 1) throw new UserError('-verify takes one input');
    const shader = SHADER_FORMATS[formatName];
    const format = shader ?? (await registry.findFormat(`.${formatName}`))!;
    const exact = parseVersion(version)!;
    const layout = scalarLayout ? 'scalar' : std430 ? 'std430' : request.get(LayoutOptions).layout;
    return {
      steps: shader ? [...request.steps, Clspv] : request.steps,
      format: verify && request.output === undefined ? undefined : format,
      provides: [
        provide(VulkanTarget, { minVersion: exact, maxVersion: exact, allowsExtension: () => true }),
        provide(LayoutOptions, { layout }),
      ],
      defaultOutput: () => `a${format.extensions[0]}`,
      read: async (source, session) => {
        if (verify) this.verified = { source: bytesToText(source.bytes), printed: '' };
        if (request.get(FrontEndOptions).language === 'ir') {
          if (linkedInputs(request).length) throw new UserError('-x ir takes one input, or --out-dir');
          return readModule(source, session, registry);
        }
        this.frontEnd ??= new FrontEnd(request);
        const module = await readModule(await this.frontEnd.compile(input, source), session, registry);
        module.triple = `spirv${pointerBits(request)}-unknown-vulkan`;
        return module;
      },
    };
  }
}

const SPEC: Omit<DriverSpec, 'recipe'> = {
  name: 'passmill clspv',
  description: 'Compiles OpenCL C to a Vulkan compute shader. Passes that are named run on the IR from clang.',
  joined: ['O', 'D', 'I'],
  joinsInputs: true,
  options: [
    CommandOptions,
    FrontEndOptions,
    LanguageOptions,
    ClangOptions,
    LevelOptions,
    InliningOptions,
    ArgumentOptions,
    WorkItemOptions,
    ProgramDataOptions,
    PrintfOptions,
    VectorOptions,
    ...BUILTIN_OPTIONS,
    WorkaroundOptions,
    WriterOptions,
    StandingOptions,
  ],
};

export async function runClspv(args: readonly string[], host: Host): Promise<number> {
  const run = new Run();
  const stderr: Host['stderr'] = {
    get isTerminal() {
      return !run.verified && host.stderr.isTerminal;
    },
    write(data) {
      if (run.verified) run.verified.printed += typeof data === 'string' ? data : bytesToText(data);
      else host.stderr.write(data);
    },
  };
  const status = await runDriver({ ...SPEC, recipe: (request, input) => run.recipe(request, input) }, args, {
    ...host,
    stderr,
  });
  if (!run.verified) return status;
  const { source, printed } = run.verified;
  const problems = mismatches(source, printed);
  if (!problems.length && Boolean(status) === expectsErrors(source)) return 0;
  host.stderr.write(printed);
  throw new UserError(['the messages are not as the source expects', ...problems].join('\n  '));
}
