/** From the cache controls of `SPV_INTEL_cache_controls`, one for each level, to the hardware's combined setting. */
import type { MDNode } from 'passmill';

export type Direction = 'load' | 'store';

const CACHE_DECORATIONS = { load: 6442, store: 6443 };

const [UNCACHED, CACHED, LOAD_STREAMING, INVALIDATE_AFTER_READ, CONSTANT_CACHED] = [0, 1, 2, 3, 4];
const [WRITE_THROUGH, WRITE_BACK, STORE_STREAMING] = [1, 2, 3];

export interface CacheSetting {
  /** The hardware's number for it. */
  readonly code: number;
  /** The controls for L1 and L3. */
  readonly levels: readonly [number, number];
  readonly needsXe2?: boolean;
}

export const CACHE_SETTINGS: Record<Direction, readonly CacheSetting[]> = {
  load: [
    { code: 1, levels: [UNCACHED, UNCACHED] },
    { code: 2, levels: [UNCACHED, CACHED] },
    { code: 3, levels: [CACHED, UNCACHED] },
    { code: 4, levels: [CACHED, CACHED] },
    { code: 5, levels: [LOAD_STREAMING, UNCACHED] },
    { code: 6, levels: [LOAD_STREAMING, CACHED] },
    { code: 7, levels: [INVALIDATE_AFTER_READ, CACHED] },
    { code: 8, levels: [UNCACHED, CONSTANT_CACHED], needsXe2: true },
    { code: 9, levels: [CACHED, CONSTANT_CACHED], needsXe2: true },
    { code: 10, levels: [INVALIDATE_AFTER_READ, INVALIDATE_AFTER_READ], needsXe2: true },
  ],
  store: [
    { code: 1, levels: [UNCACHED, UNCACHED] },
    { code: 2, levels: [UNCACHED, WRITE_BACK] },
    { code: 3, levels: [WRITE_THROUGH, UNCACHED] },
    { code: 4, levels: [WRITE_THROUGH, WRITE_BACK] },
    { code: 5, levels: [STORE_STREAMING, UNCACHED] },
    { code: 6, levels: [STORE_STREAMING, WRITE_BACK] },
    { code: 7, levels: [WRITE_BACK, WRITE_BACK] },
  ],
};

/** The controls that the decorations ask for L1 and L3. They name no other level that the hardware has. */
export const requestedLevels = (decorations: readonly MDNode[], direction: Direction): (number | undefined)[] =>
  [0, 1].map((level) =>
    decorations
      .findLast((node) => node.number(0) === CACHE_DECORATIONS[direction] && node.number(1) === level)
      ?.number(2),
  );

/** The load setting that is like this one but leaves L1 alone, if this one caches there. */
export function withoutL1({ levels: [l1, l3] }: CacheSetting): CacheSetting | undefined {
  return l1 === CACHED
    ? CACHE_SETTINGS.load.find(({ levels }) => levels[0] === UNCACHED && levels[1] === l3)
    : undefined;
}
