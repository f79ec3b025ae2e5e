/** The few Vulkan structures and calls that a compute dispatch needs, for 64-bit Linux. */
import koffi from 'koffi';

const FIELD_TYPES: Record<string, string> = {
  4: 'uint32_t',
  8: 'uint64_t',
  f: 'float',
  p: 'void *',
  s: 'const char *',
};

/** Fields as `name:type`, 32 bits wide where no type is given. A number is the `sType` of an extensible structure. */
const STRUCTURES = {
  Application: [0, 'name:s version engine:s engineVersion apiVersion'],
  Instance: [1, 'flags application:p layerCount layers:p extensionCount extensions:p'],
  DeviceQueue: [2, 'flags family count priorities:p'],
  Device: [3, 'flags queueCount queues:p layerCount layers:p extensionCount extensions:p features:p'],
  Submit: [4, 'waitCount waits:p stages:p count commandBuffers:p signalCount signals:p'],
  MemoryAllocate: [5, 'size:8 memoryType'],
  Buffer: [12, 'flags size:8 usage sharing familyCount families:p'],
  BufferView: [13, 'flags buffer:p format offset:8 range:8'],
  Image: [
    14,
    'flags type format width height depth levels layers samples tiling usage sharing count families:p layout',
  ],
  ImageView: [15, 'flags image:p type format r g b a aspect baseLevel levels baseLayer layers'],
  ShaderModule: [16, 'flags size:8 code:p'],
  ComputePipeline: [
    29,
    'flags padding stageType stageNext:p stageFlags stage module:p entry:s specialization:p layout:p base:p baseIndex',
  ],
  PipelineLayout: [30, 'flags setCount sets:p rangeCount ranges:p'],
  Sampler: [31, 'flags mag min mipmap u v w bias:f anisotropic anisotropy:f compare op minLod:f maxLod:f border raw'],
  DescriptorSetLayout: [32, 'flags count bindings:p'],
  DescriptorPool: [33, 'flags maxSets count sizes:p'],
  DescriptorSetAllocate: [34, 'pool:p count layouts:p'],
  WriteDescriptorSet: [35, 'set:p binding element count type image:p buffer:p view:p'],
  CommandPool: [39, 'flags family'],
  CommandBufferAllocate: [40, 'pool:p level count'],
  CommandBufferBegin: [42, 'flags inheritance:p'],
  ImageBarrier: [45, 'before after from to fromFamily toFamily image:p aspect baseLevel levels baseLayer layers'],
  MemoryBarrier: [46, 'before after'],
  Binding: [undefined, 'binding type count stages samplers:p'],
  Specialization: [undefined, 'count entries:p size:8 data:p'],
  SpecializationEntry: [undefined, 'id offset size:8'],
  ImageDescriptor: [undefined, 'sampler:p view:p layout'],
  BufferDescriptor: [undefined, 'buffer:p offset:8 range:8'],
  ImageCopy: [undefined, 'offset:8 rowLength imageHeight aspect level baseLayer layers x y z width height depth'],
} as const;

type Fields = Record<string, unknown>;
export type Handle = bigint;
const pointerTypes = new Map<string, ReturnType<typeof koffi.pointer>>();

/** A pointer to one structure or to an array of them. Fields that are left out are zero. */
export function struct(name: keyof typeof STRUCTURES, values: Fields | Fields[]): unknown {
  const [sType, fields] = STRUCTURES[name];
  if (!pointerTypes.has(name)) {
    const members = `${sType === undefined ? '' : 'sType next:p '}${fields}`
      .split(' ')
      .map((field) => field.split(':'));
    const type = koffi.struct(Object.fromEntries(members.map(([member, size = '4']) => [member, FIELD_TYPES[size]])));
    pointerTypes.set(name, koffi.pointer(type));
  }
  const items = [values].flat().map((value) => ({ sType, ...value }));
  return items.length ? koffi.as(items, pointerTypes.get(name)!) : null;
}

export const handles = (list: readonly Handle[]) => BigUint64Array.from(list);

/** Makes calls through the Vulkan loader. A number is passed as 32 bits, and anything else as a pointer. */
export function loadVulkan() {
  const library = koffi.load('libvulkan.so.1');
  const functions = new Map<string, (...args: unknown[]) => number>();
  const command = (name: string, ...args: unknown[]) => {
    if (!functions.has(name)) {
      const parameters = args.map((arg) => (typeof arg === 'number' ? 'uint32_t' : 'void *'));
      functions.set(name, library.func(`vk${name}`, 'int32_t', parameters));
    }
    return functions.get(name)!(...args);
  };
  const checked = (name: string, ...args: unknown[]) => {
    const result = command(name, ...args);
    if (result < 0) throw new Error(`vk${name} failed with ${result}`);
  };
  /** For a call whose last parameter receives a handle. */
  const output = (name: string, ...args: unknown[]): Handle => {
    const result = new BigUint64Array(1);
    checked(name, ...args, result);
    return result[0];
  };
  return { command, checked, output };
}
