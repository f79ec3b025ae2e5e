/** Merges equal metadata nodes for a writer, as LLVM's context does when it makes them. */
import { Constant } from './constants.ts';
import { type DebugField, MDNode, ValueMetadata } from './metadata.ts';

/** What one writer knows of one node. Equal nodes lead to the same `canonical` entry. */
export class NodeEntry {
  canonical: NodeEntry = this;
  /** For the writer to number the node with; -1 at first. */
  slot = -1;
  /** The next canonical entry with the same hash. */
  collision: NodeEntry | undefined = undefined;
  readonly edits: number;

  constructor(
    readonly owner: MetadataUniquer,
    readonly node: MDNode,
    readonly id: number,
  ) {
    this.edits = node.edits;
  }
}

/** Only one uniquer can be at work on a module's nodes at a time; `isStale` tells when another took over. */
export class MetadataUniquer {
  private readonly entries: NodeEntry[] = [];
  private readonly byHash = new Map<number, NodeEntry>();
  private readonly wrapped: [ValueMetadata, unknown][] = [];

  /** The entry of the first node that was seen among those equal to this one. */
  canonical(node: MDNode): NodeEntry {
    return (this.known(node) ?? this.visit(node)).canonical;
  }

  /** Whether a node has changed since it was seen. */
  get isStale(): boolean {
    return (
      this.entries.some((entry) => entry.node.edits !== entry.edits || entry.node.mark !== entry) ||
      this.wrapped.some(([wrapper, value]) => wrapper.value !== value)
    );
  }

  private known(node: MDNode): NodeEntry | undefined {
    const entry = node.mark as NodeEntry | undefined;
    return entry?.owner === this ? entry : undefined;
  }

  private enter(node: MDNode): NodeEntry {
    const entry = new NodeEntry(this, node, this.entries.length);
    this.entries.push(entry);
    return (node.mark = entry);
  }

  /** Merges in post-order, so that operands are merged first. In a cycle, a node that is still open counts by identity. */
  private visit(root: MDNode): NodeEntry {
    const first = this.enter(root);
    if (root.distinct) return first;
    const path = [first];
    const positions = [0];
    while (path.length) {
      const top = path.length - 1;
      const { values } = path[top].node;
      let position = positions[top];
      for (; position < values.length && path.length === top + 1; position++) {
        const value = values[position];
        if (!(value instanceof MDNode) || this.known(value)) continue;
        const entry = this.enter(value);
        if (value.distinct) continue;
        path.push(entry);
        positions.push(0);
      }
      positions[top] = position;
      if (path.length > top + 1) continue;
      positions.pop();
      this.merge(path.pop()!);
    }
    return first;
  }

  private merge(entry: NodeEntry): void {
    const { values } = entry.node;
    let hash = values.length;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value !== undefined) hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + this.hashOf(value) + index;
    }
    hash &= 0x3fffffff;
    const head = this.byHash.get(hash);
    let twin = head;
    while (twin && !this.areEqual(twin.node, entry.node)) twin = twin.collision;
    if (twin) entry.canonical = twin;
    else {
      entry.collision = head;
      this.byHash.set(hash, entry);
    }
  }

  private hashOf(value: DebugField): number {
    if (typeof value === 'number') return value | 0;
    if (value instanceof MDNode) return (value.mark as NodeEntry).canonical.id;
    if (typeof value === 'string') {
      let hash = 0;
      for (let index = 0; index < value.length; index++) hash = (Math.imul(hash, 31) + value.charCodeAt(index)) | 0;
      return hash;
    }
    if (!(value instanceof ValueMetadata)) return Number(value) | 0;
    if (value.value.useLog !== null) this.wrapped.push([value, value.value]);
    return (this.identityOf(value) as Constant | null)?.id ?? 0;
  }

  private identityOf(value: DebugField): unknown {
    if (value instanceof MDNode) return (value.mark as NodeEntry).canonical;
    if (!(value instanceof ValueMetadata)) return value;
    return value.value instanceof Constant && value.value.erased ? null : value.value;
  }

  private areEqual(a: MDNode, b: MDNode): boolean {
    return (
      a.schema === b.schema &&
      a.values.length === b.values.length &&
      a.values.every((value, index) => this.identityOf(value) === this.identityOf(b.values[index]))
    );
  }
}
