/** Encodes function bodies one by one, into a stream of their own that is later spliced into the module. */
import type { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Func } from '../../ir/function.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import { type Attachment, type MDNode, NO_ATTACHMENTS } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { Form } from '../../ir/opcodes.ts';
import { VOID } from '../../ir/types.ts';
import { BodyCode, Code, MetadataCode } from '../codes.ts';
import { RecordWriter } from './record-writer.ts';
import { InstructionWriter } from './instructions.ts';
import { type Gaps, Links } from './links.ts';
import { Operands } from './operands.ts';
import { STYLES } from './styles.ts';
import type { Tables } from './tables.ts';

export interface EncodedBody extends Gaps {
  /** The stream that holds it, and its bytes there. */
  readonly stream: number;
  readonly from: number;
  readonly to: number;
  /** The function's count of changes when it was encoded. */
  readonly changes: number;
  /** The module's, if the body holds something that can change without an edit to the function. */
  readonly globalEdits: number | undefined;
}

let streamCount = 0;

export class BodyWriter {
  private readonly stream = streamCount++;
  readonly out = new RecordWriter();
  readonly links = new Links(this.out);
  readonly values: Operands;
  private readonly instructions: InstructionWriter;
  // What is met among the instructions, and written behind them.
  private named: LocalValue[] = [];
  private annotated: { number: number; attached: readonly Attachment[] }[] = [];
  private location: MDNode | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly tables: Tables,
  ) {
    this.values = new Operands(this.out, this.links, tables.types);
    this.instructions = new InstructionWriter(this.out, this.values, tables, module);
  }

  /** The body as it is now. It is encoded again if it may have changed. */
  current(fn: Func): EncodedBody {
    const known = fn.encoded as EncodedBody | undefined;
    const isGood =
      known?.stream === this.stream &&
      known.changes === fn.edits + fn.revision &&
      (fn.isPending || (known.globalEdits ?? this.module.globalEdits) === this.module.globalEdits);
    if (!isGood) fn.borrow(() => this.encode(fn));
    return fn.encoded as EncodedBody;
  }

  encode(fn: Func): void {
    const { out, values } = this;
    const from = out.length;
    const firstGap = out.gaps.length;
    values.number(fn);
    out.enter(STYLES.body);
    out.add(fn.blocks.length);
    out.record(BodyCode.blockCount);
    values.writeOwnMetadata();
    this.writeInstructions(fn);
    this.writeNames();
    this.writeAttachments(fn.attachments);
    out.leave();
    fn.encoded = {
      stream: this.stream,
      from,
      to: out.length,
      firstGap,
      endGap: out.gaps.length,
      changes: fn.edits + fn.revision,
      globalEdits: this.location ? this.module.globalEdits : undefined,
    } satisfies EncodedBody;
  }

  private writeInstructions(fn: Func): void {
    const { values, instructions } = this;
    const named: LocalValue[] = (this.named = []);
    const { args, blocks } = fn;
    for (let index = 0; index < args.length; index++) if (args[index].label !== '') named.push(args[index]);
    this.annotated = [];
    this.location = undefined;
    let count = 0;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      if (block.label !== '') named.push(block);
      // The debug records ahead of an instruction are written behind it.
      let record: AnyInstruction | undefined;
      for (let inst = block.first as AnyInstruction | undefined; inst !== undefined; inst = inst.next) {
        if (inst.info.form === Form.record) {
          record ??= inst;
          continue;
        }
        instructions.write(inst);
        if (inst.type !== VOID) values.next++;
        if (inst.label !== '') named.push(inst);
        if (inst.attached !== NO_ATTACHMENTS) this.annotated.push({ number: count, attached: inst.attached });
        if (inst.location !== undefined) this.writeLocation(inst.location);
        for (; record !== undefined; record = record.next === inst ? undefined : record.next)
          instructions.write(record);
        count++;
      }
    }
  }

  private writeLocation(location: MDNode): void {
    const { out, values } = this;
    if (location === this.location) return out.record(BodyCode.sameLocation);
    this.location = location;
    const [line = 0, column = 0, scope, inlinedAt, isImplicit, group = 0, rank = 0] = location.values;
    out.add(line as number);
    out.add(column as number);
    values.addMetadata(scope as MDNode, 1);
    if (inlinedAt) values.addMetadata(inlinedAt as MDNode, 1);
    else out.add(0);
    out.add(isImplicit ? 1 : 0);
    if (group || rank) {
      out.addLong(group as number);
      out.add(rank as number);
    }
    out.record(BodyCode.location);
  }

  private writeNames(): void {
    const { out, values } = this;
    if (!this.named.length) return;
    out.enter(STYLES.symbols);
    for (const value of this.named) {
      const isBlock = value.type.kind === 'label';
      if (isBlock) values.addBlock(value);
      else values.addAbsolute(value);
      out.textRecord(isBlock ? Code.blockName : Code.valueName, value.label);
    }
    out.leave();
  }

  private writeAttachments(own: readonly Attachment[]): void {
    const { out } = this;
    if (!own.length && !this.annotated.length) return;
    out.enter(STYLES.attachments);
    if (own.length) this.writePairs(own);
    for (let index = 0; index < this.annotated.length; index++) {
      out.add(this.annotated[index].number);
      this.writePairs(this.annotated[index].attached);
    }
    out.leave();
  }

  private writePairs(attachments: readonly Attachment[]): void {
    for (let index = 0; index < attachments.length; index++) {
      const { kind, node } = attachments[index];
      this.out.add(this.tables.metadataKinds.idOf(kind));
      this.values.addMetadata(node);
    }
    this.out.record(MetadataCode.attachment);
  }
}
