/** Reads blocks of metadata: that of the module, and that which only one function uses. */
import { Constant } from '../../ir/constants.ts';
import { DEBUG_SCHEMAS } from '../../ir/debug-schema.ts';
import { GlobalValue } from '../../ir/globals.ts';
import {
  addAttachment,
  type Attachment,
  type DebugField,
  MDNode,
  type Metadata,
  ValueMetadata,
} from '../../ir/metadata.ts';
import { MetadataCode } from '../codes.ts';
import { type BitReader, Step, stringCutter } from './bit-reader.ts';
import type { Context } from './context.ts';
import { readDebugNode, readExpression } from './debug-nodes.ts';

/** A value of the function, by number, as metadata. The body may not have defined it yet. */
export class LocalReference {
  constructor(readonly id: number) {}
}

/** A `DIArgList`. It is made anew at each use, since it may hold values of the function. */
export class ArgumentList {
  constructor(readonly items: readonly (ValueMetadata | LocalReference)[]) {}
}

export type MetadataEntry = Metadata | LocalReference | ArgumentList;

export class MetadataReader {
  /** Whether a node was met that only an LLVM before 4 writes. */
  sawOldDebugInfo = false;
  readonly shared: MetadataEntry[] = [];
  /** Those of the current function. They are numbered behind the shared ones. */
  own: MetadataEntry[] = [];
  private readonly r: BitReader;
  /** Nodes that were used ahead of their records. */
  private readonly promised = new Map<number, MDNode>();

  constructor(private readonly context: Context) {
    this.r = context.r;
  }

  get producer(): number {
    return this.context.producer;
  }

  /** Reads a block onto the end of `shared` or of `own`. */
  readBlock(entries: MetadataEntry[]): void {
    const { r } = this;
    r.enter();
    for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
      const id = this.shared.length + this.own.length;
      const entry = this.readRecord(code, entries);
      if (entry === undefined) continue;
      const promised = this.promised.size ? this.promised.get(id) : undefined;
      if (promised && entry instanceof MDNode) {
        promised.schema = entry.schema;
        promised.values = entry.values;
        promised.distinct = entry.distinct;
        this.promised.delete(id);
        entries.push(promised);
      } else entries.push(entry);
    }
    for (const id of this.promised.keys()) r.fail(`there is no metadata node with the number ${id >>> 0}`);
  }

  private readRecord(code: number, entries: MetadataEntry[]): MetadataEntry | undefined {
    const { r, context } = this;
    switch (code) {
      case MetadataCode.tuple:
      case MetadataCode.distinctTuple:
        return new MDNode(undefined, this.takeMembers(), code === MetadataCode.distinctTuple);
      case MetadataCode.value: {
        r.take();
        const id = r.take();
        const value = id < context.valueCount || entries === this.shared ? context.valueAt(id) : undefined;
        return value instanceof Constant ? new ValueMetadata(value) : new LocalReference(id);
      }
      case MetadataCode.oldString:
        return r.takeText();
      case MetadataCode.expression:
        return readExpression(r);
      case MetadataCode.argList:
        return this.readArgumentList();
      case MetadataCode.strings:
        this.readStrings(entries);
        break;
      case MetadataCode.name:
        this.readNamedList(entries);
        break;
      case MetadataCode.kind:
        this.readKind();
        break;
      case MetadataCode.globalAttachment: {
        const global = context.valueAt(r.take());
        if (!(global instanceof GlobalValue) || entries !== this.shared)
          return r.fail('metadata is attached to no global');
        global.attachments = this.takeAttachments(global.attachments);
        break;
      }
      case MetadataCode.indexOffset:
      case MetadataCode.index:
        break;
      default:
        return readDebugNode(r, code, this);
    }
    return undefined;
  }

  readKind(): void {
    this.context.metadataKinds.set(this.r.take(), this.r.takeText());
  }

  /** The blob holds the lengths, and from `offset` on the characters. */
  private readStrings(entries: MetadataEntry[]): void {
    const { r } = this;
    const [count, offset] = [r.take(), r.take()];
    if (offset < 0 || offset > r.blob.length || (count >>> 0) * 6 > offset * 8)
      r.fail('the table of strings is malformed');
    const lengths = r.within(r.blob.subarray(0, offset));
    const cut = stringCutter(r.blob.subarray(offset), r);
    for (let index = 0, start = 0; index < count; index++) {
      const length = lengths.vbr(6);
      entries.push(cut(start, length));
      start += length;
    }
  }

  private readNamedList(entries: MetadataEntry[]): void {
    const { r } = this;
    const name = r.takeText();
    if (r.nextRecord() !== MetadataCode.namedList || entries !== this.shared) r.fail(`!${name} has no list of nodes`);
    const nodes = Array.from({ length: r.left }, () => this.nodeAt(r.take()));
    const { module } = this.context;
    module.setNamedMetadata(name, (module.namedMetadata.get(name) ?? []).concat(nodes));
  }

  private find(id: number): MetadataEntry | undefined {
    const { shared, own } = this;
    if (id < 0) return undefined;
    return id < shared.length ? shared[id] : id - shared.length < own.length ? own[id - shared.length] : undefined;
  }

  entryAt(id: number): MetadataEntry {
    return this.find(id) ?? this.r.fail(`there is no metadata with the number ${id >>> 0}`);
  }

  nodeAt(id: number): MDNode {
    const entry = this.entryAt(id);
    return entry instanceof MDNode ? entry : this.r.fail(`the metadata with the number ${id} is not a node`);
  }

  /** An operand of a node, which may be a node whose record is still to come. */
  operandAt(id: number): Metadata {
    const entry = this.find(id) ?? this.promised.get(id);
    if (entry instanceof LocalReference || entry instanceof ArgumentList)
      this.r.fail('a node holds a value of a function');
    if (entry !== undefined) return entry;
    const node = new MDNode(undefined, [], false);
    this.promised.set(id, node);
    return node;
  }

  takeOperand(): Metadata | null {
    const id = this.r.take();
    return id === 0 ? null : this.operandAt(id - 1);
  }

  takeMembers(): DebugField[] {
    const members: DebugField[] = [];
    while (this.r.left) members.push(this.takeOperand());
    return members;
  }

  private readArgumentList(): ArgumentList {
    const items: (ValueMetadata | LocalReference)[] = [];
    while (this.r.left) items.push(this.takeWrapper());
    return new ArgumentList(items);
  }

  private takeWrapper(): ValueMetadata | LocalReference {
    const entry = this.entryAt(this.r.take());
    return entry instanceof ValueMetadata || entry instanceof LocalReference
      ? entry
      : this.r.fail('a DIArgList holds something other than a value');
  }

  /** Pairs of a kind and a node, added to the list. */
  takeAttachments(attachments: readonly Attachment[]): readonly Attachment[] {
    const { r } = this;
    while (r.left) {
      const kind = this.context.metadataKinds.get(r.take()) ?? r.fail('an attachment is of an unknown kind');
      attachments = addAttachment(attachments, kind, this.nodeAt(r.take()));
    }
    return attachments;
  }

  /** The `DILocation` in a record of a function's body. */
  takeLocation(): MDNode | undefined {
    const { r } = this;
    const [line, column, scope, inlinedAt] = [r.take() >>> 0, r.take() >>> 0, r.take(), r.take()];
    if (scope === 0) return undefined;
    const outer = inlinedAt === 0 ? undefined : this.nodeAt(inlinedAt - 1);
    const isImplicit = r.optional() !== 0 || undefined;
    const [group, rank] = [(r.left && r.takeUnsigned()) || undefined, r.optional() || undefined];
    const values = [line, column || undefined, this.nodeAt(scope - 1), outer, isImplicit, group, rank];
    return new MDNode(DEBUG_SCHEMAS.get('DILocation'), values, false);
  }
}
