/** Runs a Vulkan compute shader on lavapipe, Mesa's CPU driver. Results are written back into the arrays given. */
import koffi from 'koffi';
import { ADDRESS_MODES, bytesOf, type Image, IMAGE_FORMATS, IMAGE_SHAPES, type Sampler } from './images.ts';
import { type Handle, handles, loadVulkan, struct } from './vulkan-api.ts';

export type Resource =
  | { kind: 'storage-buffer' | 'uniform-buffer'; data: ArrayBufferView }
  | { kind: 'storage-texel-buffer' | 'uniform-texel-buffer'; data: ArrayBufferView; format: Image['format'] }
  | { kind: 'storage-image' | 'sampled-image'; image: Image }
  /** `integer` is for images with integer texels, whose border colour is of another type. */
  | { kind: 'sampler'; sampler: Sampler; integer?: boolean };

/** Several resources with one set and binding make an array of descriptors, in the order given. */
export type Binding = Resource & { set?: number; binding: number };

export interface Dispatch {
  spirv: Uint8Array;
  /** `main` by default. */
  entry?: string;
  /** The number of work-groups in each dimension. */
  groups?: readonly number[];
  bindings?: readonly Binding[];
  pushConstants?: ArrayBufferView;
  /** By SpecId. A number is a 32-bit integer. */
  specConstants?: Readonly<Record<number, number | ArrayBufferView>>;
}

const DESCRIPTOR_TYPES = {
  sampler: 0,
  'sampled-image': 2,
  'storage-image': 3,
  'uniform-texel-buffer': 4,
  'storage-texel-buffer': 5,
  'uniform-buffer': 6,
  'storage-buffer': 7,
};
const COMPUTE_STAGE = 0x20;
const COMPUTE_BIND_POINT = 1;
const GENERAL_LAYOUT = 1;
const ALL_COMMANDS = 0x10000;
const ANY_ACCESS = 0x18000;
const HOST_STAGE = 0x4000;
const EVERY_BUFFER_USAGE = 0x3f;
const IMAGE_USAGE = { 'sampled-image': 0x7, 'storage-image': 0xb };
const COLOUR = { aspect: 1, levels: 1 };

/** `VkPhysicalDeviceFeatures2` and the features of Vulkan 1.1 to 1.3, chained, in memory that does not move. */
function featureChain(): Handle {
  return [53, 51, 49, 1000059000].reduce((next, sType) => {
    const address = koffi.alloc('uint8_t', 512) as Handle;
    new BigUint64Array(koffi.view(address, 16)).set([BigInt(sType), next]);
    return address;
  }, 0n);
}

function openDevice() {
  process.env.VK_LOADER_DRIVERS_SELECT = 'lvp*';
  // A compiled shader is of no use to a later run, and the cache would grow without bound.
  process.env.MESA_SHADER_CACHE_DISABLE = 'true';
  const vk = loadVulkan();
  const application = struct('Application', { apiVersion: (1 << 22) | (3 << 12) });
  const instance = vk.output('CreateInstance', struct('Instance', { application }), null);
  const physical = vk.output('EnumeratePhysicalDevices', instance, Uint32Array.of(1));
  if (!physical) throw new Error('lavapipe is not installed. Install the peers first.');
  const features = featureChain();
  vk.command('GetPhysicalDeviceFeatures2', physical, features);
  const queues = struct('DeviceQueue', { count: 1, priorities: Float32Array.of(1) });
  const device = vk.output('CreateDevice', physical, struct('Device', { next: features, queueCount: 1, queues }), null);
  const queue = new BigUint64Array(1);
  vk.command('GetDeviceQueue', device, 0, 0, queue);
  return { vk, device, queue: queue[0] };
}

let opened: ReturnType<typeof openDevice> | undefined;

/** The Vulkan objects of one dispatch. */
class Run {
  private readonly vk;
  private readonly device: Handle;
  private readonly queue: Handle;
  private readonly cleanUps: (() => void)[] = [];
  /** Commands that follow the dispatch, and what to do once the device is idle. */
  private readonly downloads: (() => void)[] = [];
  private readonly readBacks: (() => void)[] = [];
  private readonly commands: Handle;

  constructor() {
    ({ vk: this.vk, device: this.device, queue: this.queue } = opened ??= openDevice());
    const pool = this.create('CommandPool', {});
    this.commands = this.vk.output(
      'AllocateCommandBuffers',
      this.device,
      struct('CommandBufferAllocate', { pool, count: 1 }),
    );
    this.vk.checked('BeginCommandBuffer', this.commands, struct('CommandBufferBegin', {}));
  }

  dispatch(job: Dispatch) {
    const { bindings = [], groups = [], pushConstants } = job;
    const setCount = Math.max(0, ...bindings.map(({ set = 0 }) => set + 1));
    const bySet = Array.from({ length: setCount }, (_, index) => bindings.filter(({ set = 0 }) => set === index));
    const sets = bySet.map((members) => this.descriptorSet(members));
    const layout = this.create('PipelineLayout', {
      setCount,
      sets: handles(sets.map((set) => set.layout)),
      rangeCount: pushConstants ? 1 : 0,
      ranges: Uint32Array.of(COMPUTE_STAGE, 0, pushConstants?.byteLength ?? 0),
    });
    this.record('BindPipeline', COMPUTE_BIND_POINT, this.pipeline(job, layout));
    sets.forEach(({ set }, index) =>
      this.record('BindDescriptorSets', COMPUTE_BIND_POINT, layout, index, 1, handles([set]), 0, null),
    );
    if (pushConstants)
      this.record('PushConstants', layout, COMPUTE_STAGE, 0, pushConstants.byteLength, bytesOf(pushConstants));
    this.barrier();
    this.record('Dispatch', groups[0] ?? 1, groups[1] ?? 1, groups[2] ?? 1);
    this.barrier();
    for (const download of this.downloads) download();
    this.barrier();
    this.vk.checked('EndCommandBuffer', this.commands);
    const submit = struct('Submit', { count: 1, commandBuffers: handles([this.commands]) });
    this.vk.checked('QueueSubmit', this.queue, 1, submit, null);
    this.vk.checked('QueueWaitIdle', this.queue);
    for (const readBack of this.readBacks) readBack();
  }

  dispose() {
    for (const cleanUp of this.cleanUps.reverse()) cleanUp();
  }

  private record(name: string, ...args: unknown[]) {
    this.vk.command(`Cmd${name}`, this.commands, ...args);
  }

  private barrier(images: Record<string, unknown>[] = []) {
    const memory = struct('MemoryBarrier', { before: ANY_ACCESS, after: ANY_ACCESS });
    const stages = [ALL_COMMANDS, ALL_COMMANDS | HOST_STAGE];
    this.record('PipelineBarrier', ...stages, 0, 1, memory, 0, null, images.length, struct('ImageBarrier', images));
  }

  private own(release: string, handle: Handle) {
    this.cleanUps.push(() => this.vk.command(release, this.device, handle, null));
    return handle;
  }

  private create(kind: Parameters<typeof struct>[0], fields: Record<string, unknown>) {
    return this.own(`Destroy${kind}`, this.vk.output(`Create${kind}`, this.device, struct(kind, fields), null));
  }

  /** lavapipe has one memory type, which the host sees coherently. */
  private allocate(kind: 'Buffer' | 'Image', handle: Handle) {
    const requirements = new BigUint64Array(3);
    this.vk.command(`Get${kind}MemoryRequirements`, this.device, handle, requirements);
    const request = struct('MemoryAllocate', { size: requirements[0] });
    const memory = this.own('FreeMemory', this.vk.output('AllocateMemory', this.device, request, null));
    this.vk.checked(`Bind${kind}Memory`, this.device, handle, memory, 0n);
    return memory;
  }

  private buffer(data: ArrayBufferView, isWritten: boolean) {
    const size = data.byteLength;
    const buffer = this.create('Buffer', { size, usage: EVERY_BUFFER_USAGE });
    const address = this.vk.output('MapMemory', this.device, this.allocate('Buffer', buffer), 0n, BigInt(size), 0);
    const mapped = new Uint8Array(koffi.view(address, size));
    mapped.set(bytesOf(data));
    if (isWritten) this.readBacks.push(() => bytesOf(data).set(mapped));
    return buffer;
  }

  private imageView(kind: keyof typeof IMAGE_USAGE, description: Image) {
    const { width, height = 1, depth = 1, layers = 1 } = description;
    const [type, viewType] = IMAGE_SHAPES[description.shape].vulkan;
    const format = IMAGE_FORMATS[description.format].vulkan;
    const extent = { ...COLOUR, width, height, depth, layers };
    const image = this.create('Image', { ...extent, type, format, samples: 1, usage: IMAGE_USAGE[kind] });
    this.allocate('Image', image);
    const isWritten = kind === 'storage-image';
    const staging = this.buffer(description.data, isWritten);
    this.barrier([{ ...extent, image, after: ANY_ACCESS, to: GENERAL_LAYOUT }]);
    this.record('CopyBufferToImage', staging, image, GENERAL_LAYOUT, 1, struct('ImageCopy', extent));
    if (isWritten) {
      this.downloads.push(() =>
        this.record('CopyImageToBuffer', image, GENERAL_LAYOUT, staging, 1, struct('ImageCopy', extent)),
      );
    }
    return this.create('ImageView', { ...extent, image, type: viewType, format });
  }

  /** The fields of `VkWriteDescriptorSet` that name the resource. */
  private descriptor(resource: Resource) {
    if ('image' in resource) {
      const view = this.imageView(resource.kind, resource.image);
      return { image: struct('ImageDescriptor', { view, layout: GENERAL_LAYOUT }) };
    }
    if ('sampler' in resource) {
      const { normalized, filter, address } = resource.sampler;
      const [mode, linear] = [ADDRESS_MODES[address].vulkan, Number(filter === 'linear')];
      const fields = { mag: linear, min: linear, u: mode, v: mode, w: mode, raw: Number(!normalized) };
      const sampler = this.create('Sampler', { ...fields, border: Number(resource.integer ?? false) });
      return { image: struct('ImageDescriptor', { sampler }) };
    }
    const buffer = this.buffer(resource.data, resource.kind.startsWith('storage'));
    const range = resource.data.byteLength;
    if (!('format' in resource)) return { buffer: struct('BufferDescriptor', { buffer, range }) };
    const view = this.create('BufferView', { buffer, format: IMAGE_FORMATS[resource.format].vulkan, range });
    return { view: handles([view]) };
  }

  private descriptorSet(members: readonly Binding[]) {
    const arrays = [...new Set(members.map(({ binding }) => binding))].map((binding) => {
      const elements = members.filter((member) => member.binding === binding);
      return { binding, elements, type: DESCRIPTOR_TYPES[elements[0].kind], count: elements.length };
    });
    const layout = this.create('DescriptorSetLayout', {
      count: arrays.length,
      bindings: struct(
        'Binding',
        arrays.map((array) => ({ ...array, stages: COMPUTE_STAGE })),
      ),
    });
    const sizes = Uint32Array.from(arrays.flatMap(({ type, count }) => [type, count]));
    const pool = this.create('DescriptorPool', { maxSets: 1, count: arrays.length, sizes });
    const request = struct('DescriptorSetAllocate', { pool, count: 1, layouts: handles([layout]) });
    const set = this.vk.output('AllocateDescriptorSets', this.device, request);
    const writes = arrays.flatMap(({ binding, type, elements }) =>
      elements.map((resource, element) => ({ set, binding, element, type, count: 1, ...this.descriptor(resource) })),
    );
    this.vk.command('UpdateDescriptorSets', this.device, writes.length, struct('WriteDescriptorSet', writes), 0, null);
    return { layout, set };
  }

  private pipeline({ spirv, entry = 'main', specConstants = {} }: Dispatch, layout: Handle) {
    const data = new Uint8Array(8 * Object.keys(specConstants).length);
    const entries = Object.entries(specConstants).map(([id, value], index) => {
      const bytes = bytesOf(typeof value === 'number' ? Uint32Array.of(value) : value);
      data.set(bytes, 8 * index);
      return { id: Number(id), offset: 8 * index, size: bytes.length };
    });
    const info = struct('ComputePipeline', {
      stageType: 18,
      stage: COMPUTE_STAGE,
      module: this.create('ShaderModule', { size: spirv.length, code: Uint8Array.from(spirv) }),
      entry,
      specialization: struct('Specialization', {
        count: entries.length,
        entries: struct('SpecializationEntry', entries),
        size: data.length,
        data,
      }),
      layout,
    });
    return this.own('DestroyPipeline', this.vk.output('CreateComputePipelines', this.device, null, 1, info, null));
  }
}

/** The driver trusts its input: validate a module first, or a bad one ends the process. */
export function runOnLavapipe(job: Dispatch): void {
  const run = new Run();
  try {
    run.dispatch(job);
  } finally {
    run.dispose();
  }
}
