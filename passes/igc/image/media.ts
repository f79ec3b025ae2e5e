/** Images and samplers that the media hardware reads, which need surface states of another kind. */
import type { Func } from 'passmill';

/** The `extensionType` of an entry of `argAllocMDList`. */
export const Extension = { none: 0, media: 1, mediaBlock: 2, mediaSampler: 3 } as const;

/** For each group of builtins, the operands that are such a resource. */
export const MEDIA_BUILTINS: readonly {
  name: RegExp;
  images: readonly number[];
  sampler?: number;
  extension: number;
}[] = [
  { name: /^__builtin_IB_media_block_/, images: [0], extension: Extension.mediaBlock },
  { name: /^__builtin_IB_vme_send_(ime|fbr)$/, images: [3, 4], extension: Extension.media },
  { name: /^__builtin_IB_vme_send_sic$/, images: [3, 4, 5], extension: Extension.media },
  { name: /^__builtin_IB_vme_send_(ime|fbr|sic)_new/, images: [1, 2, 3], sampler: 4, extension: Extension.media },
];

/** The runtime's video analytics kernels, by the extension type of their sampler. */
const ANALYTICS_KERNELS: Readonly<Record<number, RegExp>> = {
  4: /^convolve_(2d|1d|pixel)_intel$/,
  5: /^erode_2d_intel$/,
  6: /^dilate_2d_intel$/,
  7: /^(min|max)_filter_2d_intel$/,
  8: /^minmax_2d_intel$/,
  9: /^centroid_2d_intel$/,
  10: /^bool_centroid_2d_intel$/,
  11: /^bool_sum_2d_intel$/,
  12: /^lbp_(image|correlation)_intel$/,
  13: /^floodfill_intel$/,
  14: /^correlation_search_intel$/,
};
const MOTION_KERNEL = /^block_(motion_estimate|advanced_motion_estimate_(bidirectional_)?check)_intel$/;

/** The extension types of the first parameters of one of the runtime's own kernels. */
export function extensionsByName({ name }: Func): readonly number[] {
  const sampler = Object.entries(ANALYTICS_KERNELS).find(([, kernel]) => kernel.test(name))?.[0];
  if (sampler) return [Extension.media, Number(sampler)];
  return MOTION_KERNEL.test(name) ? [Extension.mediaSampler] : [];
}
