/** What both passes know of `llvm.amdgcn.image.*`. */

export interface Shape {
  /** With the slice, face or fragment. */
  readonly coordinates: number;
  readonly gradients: number;
  /** The instruction's `da` bit. */
  readonly isArray: boolean;
}

export const DIMENSIONS = {
  '1d': { coordinates: 1, gradients: 2, isArray: false },
  '2d': { coordinates: 2, gradients: 4, isArray: false },
  '3d': { coordinates: 3, gradients: 6, isArray: false },
  '2dmsaa': { coordinates: 3, gradients: 4, isArray: false },
  cube: { coordinates: 3, gradients: 4, isArray: true },
  '1darray': { coordinates: 2, gradients: 2, isArray: true },
  '2darray': { coordinates: 3, gradients: 4, isArray: true },
  '2darraymsaa': { coordinates: 4, gradients: 4, isArray: true },
} as const satisfies Record<string, Shape>;

export type Dimension = keyof typeof DIMENSIONS;

/** The channels that a `dmask` enables. The result holds them in this order, with no gaps. */
export const channelsOf = (dmask: number): number[] => [0, 1, 2, 3].filter((channel) => dmask & (1 << channel));

/** An intrinsic's name up to and including its dimension; undefined if it has none. */
export function imageStem(name: string): string | undefined {
  const parts = name.split('.');
  const end = parts.findIndex((part) => Object.hasOwn(DIMENSIONS, part));
  return name.startsWith('llvm.amdgcn.image.') && end >= 0 ? parts.slice(0, end + 1).join('.') : undefined;
}
