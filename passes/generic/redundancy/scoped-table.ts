import type { Block, DominatorTree } from 'passmill';

export interface Entry<T> {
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

  /** The latest item for the key. */
  get(key: K, block: Block): T | undefined {
    return this.inScope(key, block)?.item;
  }

  set(key: K, block: Block, item: T): void {
    this.entries.set(key, { item, block, shadowed: this.inScope(key, block) });
  }

  /** The latest entry for the key, from which `shadowed` leads to the earlier ones. */
  inScope(key: K, block: Block): Entry<T> | undefined {
    const latest = this.entries.get(key);
    let entry = latest;
    while (entry && !this.dominators.dominates(entry.block, block)) entry = entry.shadowed;
    if (entry !== latest) this.entries.set(key, entry);
    return entry;
  }
}
