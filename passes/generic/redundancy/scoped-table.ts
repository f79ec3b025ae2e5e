import type { Block, DominatorTree } from 'passmill';

interface Entry<T> {
  readonly item: T;
  readonly block: Block;
  readonly shadowed: Entry<T> | undefined;
}

/**
 * A map for a walk down the dominator tree. What is set in a block is seen only in the blocks that it dominates. The
 * walk never comes back to a subtree, so entries that are out of scope are dropped when a lookup meets them.
 */
export class ScopedTable<K, T> {
  private readonly entries = new Map<K, Entry<T> | undefined>();

  constructor(private readonly dominators: DominatorTree) {}

  /** The latest item for the key that `accepts` holds for. */
  get(key: K, block: Block, accepts?: (item: T) => boolean): T | undefined {
    let entry = this.inScope(key, block);
    while (entry && accepts && !accepts(entry.item)) entry = entry.shadowed;
    return entry?.item;
  }

  set(key: K, block: Block, item: T): void {
    this.entries.set(key, { item, block, shadowed: this.inScope(key, block) });
  }

  private inScope(key: K, block: Block): Entry<T> | undefined {
    const latest = this.entries.get(key);
    let entry = latest;
    while (entry && !this.dominators.dominates(entry.block, block)) entry = entry.shadowed;
    if (entry !== latest) this.entries.set(key, entry);
    return entry;
  }
}
