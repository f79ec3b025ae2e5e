/** A host for `passmill clspv`: compiles OpenCL C, and runs its kernels on lavapipe, bound by their reflection alone. */
import { runCommandLine } from 'passmill/host';
import { readReflection, type Reflected } from '../../plugins/clspv/reflection.ts';
import { readBinary } from '../../plugins/spirv/binary.ts';
import { createToolkit } from '../../toolkit.ts';
import { bytesOf, type Image, IMAGE_FORMATS, type Sampler } from './images.ts';
import { type Binding, type Resource, runOnLavapipe } from './lavapipe.ts';
import { runPeer, spirvTool } from './peers.ts';
import type { KernelArgument, Launch } from './pocl.ts';

const toolkit = createToolkit();

export async function passmill(args: readonly string[], input = '', env = process.env) {
  const output: Uint8Array[] = [];
  let errors = '';
  const status = await runCommandLine(args, {
    cwd: process.cwd(),
    env,
    ...toolkit,
    readStdin: () => Buffer.from(input),
    stdout: { write: (data) => void output.push(Buffer.from(data)), isTerminal: false },
    stderr: { write: (data) => void (errors += Buffer.from(data).toString()), isTerminal: false },
  });
  return { status, output: Buffer.concat(output), errors };
}

const ADDRESSING = ['none', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'] as const;

const samplerOf = (bits: number): Sampler => ({
  normalized: Boolean(bits & 1),
  address: ADDRESSING[(bits >> 1) & 7],
  filter: bits & 0x20 ? 'linear' : 'nearest',
});
const bitsOf = ({ normalized, address, filter }: Sampler) =>
  Number(normalized) | (ADDRESSING.indexOf(address) << 1) | (filter === 'linear' ? 0x20 : 0x10);

const three = (values: readonly number[] | undefined, rest: number) => [0, 1, 2].map((at) => values?.[at] ?? rest);

type Part<Key extends string> = Extract<KernelArgument, Record<Key, unknown>>;

/** What one dispatch is given. Each method is named after the reflection instruction that it follows. */
class Setup {
  readonly bindings: Binding[] = [];
  readonly specConstants: Record<number, number> = {};
  readonly pushConstants = new Uint8Array(256);
  readonly groups: number[];
  printed: Uint32Array | undefined;
  private readonly local: number[];
  private readonly offset: number[];

  constructor(private readonly launch: Launch) {
    [this.local, this.offset] = [three(launch.local, 1), three(launch.offset, 0)];
    this.groups = three(launch.global, 1).map((size, at) => size / this.local[at]);
  }

  private arg<Key extends string>(ordinal: number) {
    return this.launch.args[ordinal] as Part<Key>;
  }

  private bind(set: number, binding: number, resource: Resource) {
    this.bindings.push({ set, binding, ...resource });
  }

  private push(offset: number, ...words: number[]) {
    this.pushConstants.set(bytesOf(Uint32Array.from(words)), offset);
  }

  private specialize(ids: number[], values: readonly number[]) {
    ids.forEach((id, at) => (this.specConstants[id] = values[at]));
  }

  private data(kind: 'storage-buffer' | 'uniform-buffer', [ordinal, set, binding, offset, size]: number[]) {
    const find = () => this.bindings.find((known) => known.set === set && known.binding === binding);
    if (!find()) this.bind(set, binding, { kind, data: new Uint8Array(4096) });
    bytesOf((find() as { data: ArrayBufferView }).data).set(
      bytesOf(this.arg<'value'>(ordinal).value).subarray(0, size),
      offset,
    );
  }

  private buffer(kind: 'storage-buffer' | 'uniform-buffer', [ordinal, set, binding]: number[]) {
    this.bind(set, binding, { kind, data: this.arg<'buffer'>(ordinal).buffer });
  }

  private image(kind: 'sampled-image' | 'storage-image', [ordinal, set, binding]: number[]) {
    this.bind(set, binding, { kind, image: this.arg<'image'>(ordinal).image });
  }

  private channels(ordinal: number) {
    return IMAGE_FORMATS[(this.arg<'image'>(ordinal).image as Image).format].openCl;
  }

  private filled(set: number, binding: number, hex: unknown) {
    this.bind(set, binding, { kind: 'storage-buffer', data: Buffer.from(hex as string, 'hex') });
  }

  /** By instruction. Those of a kernel are given the operands that follow it. */
  readonly actions: Record<string, (operands: number[]) => void> = {
    ArgumentStorageBuffer: (operands) => this.buffer('storage-buffer', operands),
    ArgumentUniform: (operands) => this.buffer('uniform-buffer', operands),
    ArgumentSampledImage: (operands) => this.image('sampled-image', operands),
    ArgumentStorageImage: (operands) => this.image('storage-image', operands),
    ArgumentSampler: ([ordinal, set, binding]) =>
      this.bind(set, binding, { kind: 'sampler', sampler: { ...this.arg<'sampler'>(ordinal).sampler } }),
    ArgumentPodStorageBuffer: (operands) => this.data('storage-buffer', operands),
    ArgumentPodUniform: (operands) => this.data('uniform-buffer', operands),
    ArgumentPodPushConstant: ([ordinal, offset, size]) =>
      this.pushConstants.set(bytesOf(this.arg<'value'>(ordinal).value).subarray(0, size), offset),
    ArgumentWorkgroup: ([ordinal, id, size]) => this.specialize([id], [this.arg<'local'>(ordinal).local / size]),
    ImageArgumentInfoChannelOrderPushConstant: ([ordinal, offset]) => this.push(offset, this.channels(ordinal)[0]),
    ImageArgumentInfoChannelDataTypePushConstant: ([ordinal, offset]) => this.push(offset, this.channels(ordinal)[1]),
    NormalizedSamplerMaskPushConstant: ([ordinal, offset]) =>
      this.push(offset, bitsOf(this.arg<'sampler'>(ordinal).sampler)),
    LiteralSampler: ([set, binding, bits]) => this.bind(set, binding, { kind: 'sampler', sampler: samplerOf(bits) }),
    ConstantDataStorageBuffer: ([set, binding, hex]) => this.filled(set, binding, hex),
    ProgramScopeVariablesStorageBuffer: ([set, binding, hex]) => this.filled(set, binding, hex),
    PrintfBufferStorageBuffer: ([set, binding, size]) =>
      this.bind(set, binding, { kind: 'storage-buffer', data: (this.printed = new Uint32Array(size / 4)) }),
    SpecConstantWorkgroupSize: (ids) => this.specialize(ids, this.local),
    SpecConstantGlobalOffset: (ids) => this.specialize(ids, this.offset),
    SpecConstantWorkDim: (ids) => this.specialize(ids, [this.launch.global.length]),
    SpecConstantSubgroupMaxSize: (ids) => this.specialize(ids, [LAVAPIPE_SUBGROUP_SIZE]),
    PushConstantGlobalOffset: ([at]) => this.push(at, ...this.offset),
    PushConstantRegionOffset: ([at]) => this.push(at, ...this.offset),
    PushConstantRegionGroupOffset: ([at]) => this.push(at, 0, 0, 0),
    PushConstantEnqueuedLocalSize: ([at]) => this.push(at, ...this.local),
    PushConstantGlobalSize: ([at]) => this.push(at, ...three(this.launch.global, 1)),
    PushConstantNumWorkgroups: ([at]) => this.push(at, ...this.groups),
  };
}

const LAVAPIPE_SUBGROUP_SIZE = 8;

/** The counterpart of `PoclProgram`: `run` takes the same launch, and writes results back into its arrays. */
export class ClspvProgram {
  readonly reflection: Reflected[];

  constructor(readonly spirv: Uint8Array) {
    runPeer(spirvTool('spirv-val'), ['--target-env', 'vulkan1.3', '-'], spirv);
    this.reflection = readReflection(readBinary(spirv));
  }

  static async compile(source: string, ...flags: string[]): Promise<ClspvProgram> {
    const { status, output, errors } = await passmill(['clspv', '-w', '-', '-o', '-', ...flags], source);
    if (status) throw new Error(errors);
    return new ClspvProgram(output);
  }

  /** The instructions about a kernel, without the operand that names it. */
  about(kernel: string): Reflected[] {
    return this.reflection.flatMap(({ name, operands: [first, ...operands] }) =>
      typeof first === 'object' && first.operands[1] === kernel ? [{ name, operands }] : [],
    );
  }

  /** Returns the words that `printf` wrote, if the program has it. */
  run(launch: Launch): Uint32Array | undefined {
    const own = this.about(launch.kernel);
    const required = own.find(({ name }) => name === 'PropertyRequiredWorkgroupSize')?.operands as number[] | undefined;
    const setup = new Setup({ ...launch, local: launch.local ?? required });
    const common = this.reflection.filter(({ operands }) => typeof operands[0] === 'number');
    for (const { name, operands } of [...common, ...own]) setup.actions[name]?.(operands as number[]);
    // The kernel divides the coordinates itself, so its sampler must take them normalized.
    for (const { operands } of own.filter(({ name }) => name === 'NormalizedSamplerMaskPushConstant')) {
      const [, set, binding] = own.find(
        (arg) => arg.name === 'ArgumentSampler' && arg.operands[0] === operands[0],
      )!.operands;
      const bound = setup.bindings.find((known) => known.set === set && known.binding === binding);
      (bound as { sampler: Sampler }).sampler.normalized = true;
    }
    const { bindings, groups, specConstants, pushConstants } = setup;
    runOnLavapipe({ spirv: this.spirv, entry: launch.kernel, bindings, groups, specConstants, pushConstants });
    return setup.printed?.subarray(1, 1 + setup.printed[0]);
  }
}

/** The arrays that a launch's kernel could have written. */
export const writtenBy = ({ args }: Launch) =>
  args.flatMap((arg) => ('image' in arg ? [arg.image.data] : 'buffer' in arg ? [arg.buffer] : [])) as Float32Array[];
