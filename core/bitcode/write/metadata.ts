/** Numbers and writes the module's metadata: strings first, then constants, then nodes behind their operands. */
import { type Constant, undef } from '../../ir/constants.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import { MetadataUniquer } from '../../ir/metadata-uniquer.ts';
import { MDNode, type Metadata, ValueMetadata } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { joinBytes, textToBytes } from '../../ir/strings.ts';
import { MetadataCode } from '../codes.ts';
import { BitWriter } from './bit-writer.ts';
import { DebugNodeWriter } from './debug-nodes.ts';
import type { RecordWriter } from './record-writer.ts';
import { STYLES } from './styles.ts';
import { Numbering, type Tables } from './tables.ts';

/** In a node's `slot`: the node waits for its operands. */
const OPEN = -2;

function constantOf({ value }: ValueMetadata): Constant {
  return (value as Constant).erased ? undef(value.type) : (value as Constant);
}

export class MetadataWriter {
  readonly constants = new Numbering<Constant>();
  private readonly strings = new Numbering<string>();
  private readonly nodes: MDNode[] = [];
  private readonly uniquer = new MetadataUniquer();
  private readonly debugNodes: DebugNodeWriter;
  /** While metadata is being numbered: the nodes that are still to visit, or to close if they are open. */
  private pending: MDNode[] | undefined = [];

  constructor(
    private readonly out: RecordWriter,
    private readonly module: Module,
    private readonly tables: Tables,
  ) {
    this.debugNodes = new DebugNodeWriter(out, module.dialect, (metadata, addend) => {
      if (metadata instanceof ValueMetadata && (metadata.value as Constant).erased) out.add(0);
      else if (this.pending) this.meet(metadata);
      else out.add(this.idOf(metadata) + addend);
    });
  }

  get count(): number {
    return this.strings.items.length + this.constants.items.length + this.nodes.length;
  }

  /** Numbers the metadata and all that it leads to. It finds a node's operands by encoding it, to no output. */
  number(root: Metadata): void {
    const pending = this.pending!;
    const openedAt = [0];
    for (this.meet(root); pending.length;) {
      const node = this.uniquer.canonical(pending[pending.length - 1]);
      if (node.slot === -1) {
        node.slot = OPEN;
        openedAt.push(pending.length);
        this.addNode(node);
        this.out.discard();
        continue;
      }
      if (openedAt[openedAt.length - 1] === pending.length) {
        openedAt.pop();
        node.slot = this.nodes.push(node) - 1;
      }
      pending.pop();
    }
  }

  private meet(metadata: Metadata): void {
    if (typeof metadata === 'string') this.strings.idOf(metadata);
    else if (!(metadata instanceof MDNode)) this.constants.idOf(constantOf(metadata));
    else if (this.uniquer.canonical(metadata).slot === -1) this.pending!.push(metadata);
  }

  /** Good once all is numbered. */
  idOf(metadata: Metadata): number {
    const { strings, constants } = this;
    if (typeof metadata === 'string') return strings.idOf(metadata);
    if (metadata instanceof MDNode)
      return strings.items.length + constants.items.length + this.uniquer.canonical(metadata).slot;
    return strings.items.length + constants.idOf(constantOf(metadata));
  }

  private addNode(node: MDNode): number {
    if (node.schema) return this.debugNodes.add(node, this.pending !== undefined);
    for (let index = 0; index < node.values.length; index++) this.debugNodes.addOperand(node.values[index]);
    return node.distinct ? MetadataCode.distinctTuple : MetadataCode.tuple;
  }

  /** `annotated` are the globals with attachments, apart from the functions that have them in their bodies. */
  write(annotated: readonly GlobalValue[], valueId: (constant: Constant) => number): void {
    const { out, tables, module } = this;
    this.pending = undefined;
    if (!this.count && !module.namedMetadata.size) return;
    out.enter(STYLES.metadata);
    this.writeStrings();
    for (const constant of this.constants.items) {
      out.addAll(tables.types.idOf(constant.type), valueId(constant));
      out.record(MetadataCode.value);
    }
    for (const node of this.nodes) out.record(this.addNode(node));
    for (const [name, nodes] of module.namedMetadata) {
      out.textRecord(MetadataCode.name, name);
      for (const node of nodes) out.add(this.idOf(node));
      out.record(MetadataCode.namedList);
    }
    for (const global of annotated) {
      out.add(valueId(global));
      for (const { kind, node } of global.attachments) out.addAll(tables.metadataKinds.idOf(kind), this.idOf(node));
      out.record(MetadataCode.globalAttachment);
    }
    out.leave();
  }

  private writeStrings(): void {
    const { items } = this.strings;
    if (!items.length) return;
    const lengths = new BitWriter();
    const text = items.join('');
    const isAscii = !/[^\0-\x7f]/.test(text);
    for (const item of items) lengths.vbr(isAscii ? item.length : textToBytes(item).length, 6);
    this.out.addAll(items.length, lengths.align());
    this.out.blobRecord(MetadataCode.strings, joinBytes([lengths.bytes, textToBytes(text)]));
  }
}
