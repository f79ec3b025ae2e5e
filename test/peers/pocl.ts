/** Runs OpenCL C on PoCL, the CPU driver. Results are written back into the arrays given. */
import koffi from 'koffi';
import { ADDRESS_MODES, bytesOf, type Image, IMAGE_FORMATS, IMAGE_SHAPES, type Sampler } from './images.ts';

export type KernelArgument =
  | { buffer: ArrayBufferView }
  | { image: Image }
  | { sampler: Sampler }
  /** Plain data: a scalar, vector or struct. */
  | { value: ArrayBufferView }
  /** The size in bytes of a `local` array. */
  | { local: number };

export interface Launch {
  kernel: string;
  args: readonly KernelArgument[];
  /** The number of work-items in each dimension. */
  global: readonly number[];
  local?: readonly number[];
  offset?: readonly number[];
}

const READ_WRITE_COPY = 0x21;
const ALL_DEVICES = 0xffffffff;
const BUILD_LOG = 0x1183;
const FILTERS = { nearest: 0x1140, linear: 0x1141 };

const sizes = (list: readonly number[] | undefined) => (list ? BigUint64Array.from(list, BigInt) : null);
const cString = (text: string) => Buffer.from(`${text}\0`);

/** Every parameter is an integer or a pointer, and on 64-bit Linux each takes a whole register or stack slot. */
function openContext() {
  process.env.OCL_ICD_VENDORS = 'pocl.icd';
  const library = koffi.load('libOpenCL.so.1');
  const functions = new Map<string, (...args: unknown[]) => unknown>();
  const invoke = (name: string, result: string, args: unknown[]) => {
    if (!functions.has(name)) functions.set(name, library.func(`cl${name}`, result, Array(args.length).fill('void *')));
    return functions.get(name)!(...args.map((arg) => (typeof arg === 'number' ? BigInt(arg) : arg)));
  };
  const check = (name: string, status: number) => {
    if (status) throw new Error(`cl${name} failed with ${status}`);
  };
  const status = (name: string, ...args: unknown[]) => invoke(name, 'int32_t', args) as number;
  const call = (name: string, ...args: unknown[]) => check(name, status(name, ...args));
  const create = (name: string, ...args: unknown[]) => {
    const error = new Int32Array(1);
    const handle = invoke(`Create${name}`, 'void *', [...args, error]) as bigint;
    check(`Create${name}`, error[0]);
    return handle;
  };
  const [platform, device] = [new BigUint64Array(1), new BigUint64Array(1)];
  call('GetPlatformIDs', 1, platform, null);
  call('GetDeviceIDs', platform[0], ALL_DEVICES, 1, device, null);
  const context = create('Context', null, 1, device, null, null);
  return { status, call, create, device, context, queue: create('CommandQueue', context, device[0], 0) };
}

let opened: ReturnType<typeof openContext> | undefined;

/** A built program. Building is the slow part, so keep it for all of its kernels. */
export class PoclProgram {
  private readonly cl = (opened ??= openContext());
  private readonly program: bigint;

  /** From OpenCL C, or from SPIR bitcode for LLVM 15. `options` are those of `clBuildProgram`, such as `-I DIR`. */
  constructor(source: string | Uint8Array, options = '') {
    const { cl } = this;
    this.program =
      typeof source === 'string'
        ? cl.create('ProgramWithSource', cl.context, 1, koffi.as([source], 'const char **'), null)
        : cl.create(
            'ProgramWithBinary',
            cl.context,
            1,
            cl.device,
            sizes([source.length]),
            BigUint64Array.of(koffi.address(source)),
            null,
          );
    if (!cl.status('BuildProgram', this.program, 1, cl.device, cString(options), null, null)) return;
    const log = Buffer.alloc(2 ** 20);
    cl.call('GetProgramBuildInfo', this.program, cl.device[0], BUILD_LOG, log.length, log, null);
    throw new Error(`PoCL cannot build the program:\n${log.toString('utf8', 0, log.indexOf(0))}`);
  }

  run({ kernel: name, args, global, local, offset }: Launch): void {
    const { cl } = this;
    const kernel = cl.create('Kernel', this.program, cString(name));
    const bound = args.map((arg) => this.bind(arg));
    try {
      bound.forEach(({ size, bytes }, index) => cl.call('SetKernelArg', kernel, index, size, bytes));
      const range = [global.length, sizes(offset), sizes(global), sizes(local)];
      cl.call('EnqueueNDRangeKernel', cl.queue, kernel, ...range, 0, null, null);
      for (const { readBack } of bound) readBack?.();
      cl.call('Finish', cl.queue);
    } finally {
      for (const { release } of bound) release?.();
      cl.call('ReleaseKernel', kernel);
    }
  }

  private bind(arg: KernelArgument): { size: number; bytes: unknown; readBack?: () => void; release?: () => void } {
    const { call, create, context, queue } = this.cl;
    const object = (kind: string, handle: bigint, readBack?: () => void) => ({
      size: 8,
      bytes: BigUint64Array.of(handle),
      readBack,
      release: () => call(`Release${kind}`, handle),
    });
    if ('local' in arg) return { size: arg.local, bytes: null };
    if ('value' in arg) return { size: arg.value.byteLength, bytes: bytesOf(arg.value) };
    if ('sampler' in arg) {
      const { normalized, address, filter } = arg.sampler;
      const mode = ADDRESS_MODES[address].openCl;
      return object('Sampler', create('Sampler', context, Number(normalized), mode, FILTERS[filter]));
    }
    if ('buffer' in arg) {
      const bytes = bytesOf(arg.buffer);
      const buffer = create('Buffer', context, READ_WRITE_COPY, bytes.length, bytes);
      const read = () => call('EnqueueReadBuffer', queue, buffer, 1, 0, bytes.length, bytes, 0, null, null);
      return object('MemObject', buffer, read);
    }
    const { shape, format, width, height = 1, depth = 1, layers = 1, data } = arg.image;
    const description = sizes([IMAGE_SHAPES[shape].openCl, width, height, depth, layers, 0, 0, 0, 0]);
    const channels = Uint32Array.from(IMAGE_FORMATS[format].openCl);
    const image = create('Image', context, READ_WRITE_COPY, channels, description, bytesOf(data));
    const region = sizes(shape === '1d-array' ? [width, layers, 1] : [width, height, depth * layers]);
    const read = () =>
      call('EnqueueReadImage', queue, image, 1, sizes([0, 0, 0]), region, 0, 0, bytesOf(data), 0, null, null);
    return object('MemObject', image, read);
  }
}
