/** Merges equal metadata nodes for a writer, as LLVM's context does when it makes them. */
import { Constant } from './constants.ts';
import { type DebugField, MDNode, ValueMetadata } from './metadata.ts';

/** It keeps what it knows in the nodes, so only one can be at work on them at a time; `isStale` tells when another took over. */
export class MetadataUniquer {
  /** What the nodes hold on to, in place of all the tables here. */
  private readonly watcher = { isOutOfDate: false };
  private count = 0;
  /** Canonical nodes. One whose hash is taken has the next free number. */
  private readonly byHash = new Map<number, MDNode>();
  private readonly wrapped: [ValueMetadata, unknown][] = [];
  /** The nodes that are open in `visit`, and how far each has got. */
  private readonly path: MDNode[] = [];
  private readonly positions: number[] = [];

  /** The first node that was seen among those equal to this one. Its `slot` is the writer's, and -1 at first. */
  canonical(node: MDNode): MDNode {
    if (node.watcher !== this.watcher) this.visit(node);
    return node.canonical;
  }

  /** Whether a node has changed since it was seen. */
  get isStale(): boolean {
    return this.watcher.isOutOfDate || this.wrapped.some(([wrapper, value]) => wrapper.value !== value);
  }

  private enter(node: MDNode): void {
    if (node.watcher !== undefined) node.watcher.isOutOfDate = true;
    node.watcher = this.watcher;
    node.canonical = node;
    node.serial = this.count++;
    node.slot = -1;
  }

  /** Merges in post-order, so that operands are merged first. In a cycle, a node that is still open counts by identity. */
  private visit(root: MDNode): void {
    const { path, positions, watcher } = this;
    this.enter(root);
    if (root.distinct) return;
    let depth = 0;
    let node = root;
    for (let position = 0; ;) {
      if (position < node.values.length) {
        const value = node.values[position++];
        if (typeof value !== 'object' || !(value instanceof MDNode) || value.watcher === watcher) continue;
        this.enter(value);
        if (value.distinct) continue;
        path[depth] = node;
        positions[depth++] = position;
        node = value;
        position = 0;
      } else {
        this.merge(node);
        if (depth === 0) return;
        node = path[--depth];
        position = positions[depth];
      }
    }
  }

  private merge(node: MDNode): void {
    const { values } = node;
    let hash = values.length;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value !== undefined) hash = (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + this.hashOf(value) + index) | 0;
    }
    for (hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >> 2; ; hash++) {
      const twin = this.byHash.get(hash);
      if (twin === undefined) return void this.byHash.set(hash, node);
      if (areEqual(twin, node)) return void (node.canonical = twin);
    }
  }

  private hashOf(value: DebugField): number {
    if (typeof value === 'number') return value | 0;
    if (typeof value === 'string') {
      let hash = 0;
      for (let index = 0; index < value.length; index++) hash = (Math.imul(hash, 31) + value.charCodeAt(index)) | 0;
      return hash;
    }
    if (value instanceof MDNode) return value.canonical.serial;
    if (!(value instanceof ValueMetadata)) return Number(value) | 0;
    if (value.value.useLog !== null) this.wrapped.push([value, value.value]);
    return (identityOf(value) as Constant | null)?.id ?? 0;
  }
}

function identityOf(value: DebugField): unknown {
  if (value instanceof MDNode) return value.canonical;
  if (!(value instanceof ValueMetadata)) return value;
  return value.value instanceof Constant && value.value.erased ? null : value.value;
}

const areEqual = (a: MDNode, b: MDNode): boolean =>
  a.schema === b.schema &&
  a.values.length === b.values.length &&
  a.values.every((value, index) => identityOf(value) === identityOf(b.values[index]));
