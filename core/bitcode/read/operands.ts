/** The values, blocks and metadata that the instructions of one body name. */
import { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Block } from '../../ir/block.ts';
import { debugArgList, type Metadata, MetadataValue, ValueMetadata } from '../../ir/metadata.ts';
import { OPCODES } from '../../ir/opcodes.ts';
import { METADATA, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { BitReader } from './bit-reader.ts';
import type { Context } from './context.ts';
import { ArgumentList, LocalReference, type MetadataEntry, type MetadataReader } from './metadata.ts';

/** Values are numbered backwards from the current instruction. One that is defined later also has its type given. */
export class Operands {
  blocks: Block[] = [];
  /** Instructions that were used ahead of their records, by number; undefined while there are none. */
  promised: Map<number, AnyInstruction> | undefined = undefined;
  /** What must wait until every value is defined. */
  readonly unfinished: (() => void)[] = [];
  private readonly r: BitReader;

  constructor(
    private readonly context: Context,
    private readonly metadata: MetadataReader,
  ) {
    this.r = context.r;
  }

  take(): Value {
    const { context } = this;
    const distance = this.r.take();
    const id = context.valueCount - distance;
    return distance > 0 && id >= 0 ? context.definedValue(id) : this.promise(id, context.takeValueType());
  }

  /** An operand whose type is known from another. */
  takeOf(type: Type, distance = this.r.take()): Value {
    const { valueCount } = this.context;
    if (type === METADATA) return this.wrap(this.metadata.entryAt((valueCount - distance) | 0));
    if (distance > 0 && distance <= valueCount) return this.context.definedValue(valueCount - distance);
    return this.promise(valueCount - distance, type);
  }

  private promise(id: number, type: Type): Value {
    if (id < 0) this.r.fail('an operand lies ahead of the first value');
    const promised = (this.promised ??= new Map());
    let instruction = promised.get(id);
    if (!instruction) promised.set(id, (instruction = new AnyInstruction(OPCODES.freeze, type, [])));
    return instruction;
  }

  takeBlock(): Block {
    return this.r.takeFrom(this.blocks, 'block');
  }

  /** An operand of a debug record. */
  takeMetadata(): Value {
    return this.wrap(this.metadata.entryAt(this.r.take()));
  }

  private wrap(entry: MetadataEntry): Value {
    if (!(entry instanceof LocalReference || entry instanceof ArgumentList)) return new MetadataValue(entry);
    if (entry instanceof ArgumentList || entry.id >= this.context.valueCount) return this.wrapLater(entry);
    return new MetadataValue(new ValueMetadata(this.context.valueAt(entry.id)));
  }

  private wrapLater(entry: LocalReference | ArgumentList): Value {
    const wrapper = new MetadataValue('');
    const valueOf = (item: LocalReference | ValueMetadata): Value =>
      item instanceof LocalReference ? this.context.valueAt(item.id) : item.value;
    this.unfinished.push(() => {
      (wrapper as { metadata: Metadata }).metadata =
        entry instanceof ArgumentList ? debugArgList(entry.items.map(valueOf)) : new ValueMetadata(valueOf(entry));
    });
    return wrapper;
  }
}
