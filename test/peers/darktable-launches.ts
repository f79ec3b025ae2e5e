/** Makes up a launch for any kernel of darktable from its signature: a small picture, and arguments chosen by name. */
import { type Func, parseModule } from 'passmill';
import { passmill } from './clspv.ts';
import type { KernelArgument, Launch } from './pocl.ts';
import { random } from './random.ts';

const SIDE = 16;
const ONE_AS_FLOAT = 0x3f800000;
const BUFFER_ELEMENTS = 0x30000;

/** Whole-number arguments. The first pattern that matches decides, and the others choose among modes. */
const INTEGERS: readonly (readonly [RegExp, number])[] = [
  [/width|height|^[wh]$|(^|_)(wd|ht)$|^length$/, SIDE],
  [/^filters$/, 0x94949494],
  [/^(blocksize|level)$/, 4],
  [/^mask_display$|off(s|set\d)$|_?[xy]$/, 0],
];

/** Irregular at the start, where matrices are, and smooth further on, where an index into a curve may be off by one. */
const sample = (index: number, seed: number, isSmooth: boolean) =>
  isSmooth
    ? 0.2 + (0.7 * (index % 0x10000)) / 0x10000
    : 0.1 + 0.8 * ((Math.sin(index * 12.9898 + seed * 78.233) + 1) / 2);

const floats = (length: number, seed: number) =>
  Float32Array.from({ length }, (_, at) => sample(at, seed, at >= 4 * SIDE * SIDE));

/** Floats, but for the size of its curves. */
function colourProfile(seed: number) {
  const profile = floats(39, seed);
  new Int32Array(profile.buffer)[18] = SIDE;
  return profile;
}

function argumentFor(kernel: Func, index: number, source: string, trial: number): KernelArgument {
  const seed = index + trial / 7;
  const [name, type] = ['name', 'base_type'].map((kind) => kernel.getMetadata(`kernel_arg_${kind}`)!.string(index)!);
  const whole = (length: number) => Array.from({ length }, (_, at) => Math.floor(3 * sample(at, seed, false)));
  if (kernel.getMetadata('kernel_arg_addr_space')!.number(index) === 3) return { local: 8192 };
  if (type.startsWith('image')) {
    const size = { shape: '2d', width: SIDE, height: SIDE } as const;
    const data = floats(4 * SIDE * SIDE, seed);
    const body = source.slice(source.search(new RegExp(`\\b${kernel.name}\\s*\\(`))).split('\n}', 1)[0];
    return new RegExp(`imageui\\s*\\(\\s*${name}\\b`).test(body)
      ? { image: { ...size, format: 'rgba32ui', data: Uint32Array.from(data, (value) => value * 0xffff) } }
      : { image: { ...size, format: 'rgba32f', data } };
  }
  if (type.includes('iccprofile_info')) return { buffer: colourProfile(seed) };
  if (type.includes('_roi_t')) return { buffer: Int32Array.of(0, 0, SIDE, SIDE, ONE_AS_FLOAT) };
  if (type.endsWith('*')) {
    if (type.includes('char')) return { buffer: Uint8Array.from(whole(4096)) };
    return { buffer: /^u?int/.test(type) ? Int32Array.from(whole(4096)) : floats(BUFFER_ELEMENTS, seed) };
  }
  const length = kernel.module.dataLayout.allocSize(kernel.args[index].type) / 4;
  if (type.includes('char')) return { value: new Uint8Array(4 * length) };
  if (type.startsWith('float')) return { value: floats(length, seed) };
  const mode = trial ? random(trial * 100 + index)(trial + 2) : 1;
  return { value: new Uint32Array(length).fill(INTEGERS.find(([pattern]) => pattern.test(name))?.[1] ?? mode) };
}

/** The kernel must have `!kernel_arg_name`. Each trial has other data, and after the first other modes. */
export const launchOf = (kernel: Func, source: string, trial = 0): Launch => ({
  kernel: kernel.name,
  args: kernel.args.map(({ index }) => argumentFor(kernel, index, source, trial)),
  global: [SIDE, SIDE],
  local: [4, 4],
});

/** For each kernel, a function that makes a fresh launch. */
export async function launchesOf(path: string, source: string): Promise<Map<string, () => Launch>> {
  const { output } = await passmill(['clspv', '-w', '--output-format=ll', path, '-o', '-']);
  const kernels = parseModule(output.toString()).definitions.filter((fn) => fn.isKernel);
  return new Map(kernels.map((kernel) => [kernel.name, () => launchOf(kernel, source)]));
}
