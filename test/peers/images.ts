/** Images and samplers, described once for the Vulkan and the OpenCL runner. */

/** Each format's `VkFormat`, and its OpenCL channel order and data type. */
export const IMAGE_FORMATS = {
  r8: { vulkan: 9, openCl: [0x10b0, 0x10d2] },
  r8ui: { vulkan: 13, openCl: [0x10b0, 0x10da] },
  r16ui: { vulkan: 74, openCl: [0x10b0, 0x10db] },
  r32ui: { vulkan: 98, openCl: [0x10b0, 0x10dc] },
  r32i: { vulkan: 99, openCl: [0x10b0, 0x10d9] },
  r32f: { vulkan: 100, openCl: [0x10b0, 0x10de] },
  rg32f: { vulkan: 103, openCl: [0x10b2, 0x10de] },
  rgba8: { vulkan: 37, openCl: [0x10b5, 0x10d2] },
  rgba8ui: { vulkan: 41, openCl: [0x10b5, 0x10da] },
  rgba16ui: { vulkan: 95, openCl: [0x10b5, 0x10db] },
  rgba16f: { vulkan: 97, openCl: [0x10b5, 0x10dd] },
  rgba32ui: { vulkan: 107, openCl: [0x10b5, 0x10dc] },
  rgba32i: { vulkan: 108, openCl: [0x10b5, 0x10d9] },
  rgba32f: { vulkan: 109, openCl: [0x10b5, 0x10de] },
} as const;

/** Each shape's `VkImageType` and `VkImageViewType`, and its OpenCL object type. */
export const IMAGE_SHAPES = {
  '1d': { vulkan: [0, 0], openCl: 0x10f4 },
  '2d': { vulkan: [1, 1], openCl: 0x10f1 },
  '3d': { vulkan: [2, 2], openCl: 0x10f2 },
  '1d-array': { vulkan: [0, 4], openCl: 0x10f5 },
  '2d-array': { vulkan: [1, 5], openCl: 0x10f3 },
} as const;

/** Each mode's `VkSamplerAddressMode` and OpenCL addressing mode. `clamp` has a transparent black border. */
export const ADDRESS_MODES = {
  none: { vulkan: 2, openCl: 0x1130 },
  'clamp-to-edge': { vulkan: 2, openCl: 0x1131 },
  clamp: { vulkan: 3, openCl: 0x1132 },
  repeat: { vulkan: 0, openCl: 0x1133 },
  'mirrored-repeat': { vulkan: 1, openCl: 0x1134 },
} as const;

export interface Image {
  shape: keyof typeof IMAGE_SHAPES;
  format: keyof typeof IMAGE_FORMATS;
  width: number;
  height?: number;
  depth?: number;
  layers?: number;
  /** The texels, tightly packed. A run writes its results back here. */
  data: ArrayBufferView;
}

export interface Sampler {
  normalized: boolean;
  filter: 'nearest' | 'linear';
  address: keyof typeof ADDRESS_MODES;
}

export const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
