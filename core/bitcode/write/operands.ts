/** Numbers the values of one body, and adds them to records. */
import type { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Block } from '../../ir/block.ts';
import { aggregate, Constant, int, undef } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import { MDNode, type Metadata, type MetadataValue, ValueMetadata } from '../../ir/metadata.ts';
import { Form } from '../../ir/opcodes.ts';
import { I32, METADATA, type Type, VOID, withScalar } from '../../ir/types.ts';
import { isTracked, slotOf, typeOf, type Value } from '../../ir/value.ts';
import { MetadataCode } from '../codes.ts';
import type { RecordWriter } from './record-writer.ts';
import { enlist, isListed } from './constant-lists.ts';
import { FIRST_VALUE, Link, type Links } from './links.ts';
import { STYLES } from './styles.ts';
import type { TypeTable } from './tables.ts';

/** In place of a slot. */
const LINKED = -(2 ** 30);

/**
 * A local value's `slot` is its position among the arguments and instructions. The plain constants of all bodies stand
 * right ahead of those, once for the module and the first one last. So their slots count down from -1, and how far
 * each lies from an instruction is known at once.
 */
export class Operands {
  /** In the order in which they were met. */
  readonly constants: Constant[] = [];
  /** The slot of the instruction that is being written. */
  next = 0;
  /** Metadata that only this function can hold: its values, and lists of them. */
  private ownMetadata = new Map<LocalValue | MDNode, number>();
  private readonly masks = new WeakMap<readonly number[], Constant>();

  constructor(
    private readonly out: RecordWriter,
    private readonly links: Links,
    private readonly types: TypeTable,
  ) {}

  number(fn: Func): void {
    const { args, blocks } = fn;
    // A map that is cleared lives on in V8's old generation, and keeps what it held from being collected.
    if (this.ownMetadata.size) this.ownMetadata = new Map();
    for (let index = 0; index < args.length; index++) args[index].slot = index;
    let slot = (this.next = args.length);
    for (let index = 0; index < blocks.length; index++) {
      blocks[index].slot = index;
      for (let inst = blocks[index].first; inst !== undefined; inst = inst.next) {
        if (inst.type !== VOID) inst.slot = slot++;
        if (inst.info.form === Form.call || inst.info.form === Form.record) this.meetMetadataIn(inst.operands);
      }
    }
  }

  private meetMetadataIn(operands: readonly Value[]): void {
    for (let index = 0; index < operands.length; index++)
      if (typeOf(operands[index]) === METADATA) this.meetMetadata((operands[index] as MetadataValue).metadata);
  }

  /** `LINKED` for a global, and for a constant that is built on one. */
  private slotFor(value: Value): number {
    const slot = slotOf(value);
    if (slot >= 0 || isListed(this.constants, value as Constant, slot)) return slot;
    return isTracked(value) ? LINKED : ~enlist(this.constants, value as Constant);
  }

  private meetMetadata(metadata: Metadata): void {
    const key = ownKey(metadata);
    if (key === undefined || this.ownMetadata.has(key)) return;
    if (key instanceof MDNode) for (const item of key.values) this.meetMetadata(item as Metadata);
    this.ownMetadata.set(key, this.ownMetadata.size);
  }

  /** LLVM reads `undef` in a mask as it reads `poison`. */
  maskOf(shuffle: AnyInstruction): Constant {
    const mask = shuffle.detail as readonly number[];
    const type = withScalar(shuffle.type, I32);
    let constant = this.masks.get(mask);
    if (constant?.type !== type)
      this.masks.set(
        mask,
        (constant = aggregate(
          type,
          mask.map((lane) => (lane < 0 ? undef(I32) : int(I32, lane))),
        )),
      );
    return constant;
  }

  writeOwnMetadata(): void {
    const { out } = this;
    if (!this.ownMetadata.size) return;
    out.enter(STYLES.metadata);
    for (const key of this.ownMetadata.keys()) {
      if (key instanceof MDNode) for (const item of key.values) this.addMetadata(item as Metadata);
      else {
        this.addType(key.type);
        this.addAbsolute(key);
      }
      out.record(key instanceof MDNode ? MetadataCode.argList : MetadataCode.value);
    }
    out.leave();
  }

  addType(type: Type): void {
    this.out.add(this.types.idOf(type));
  }

  /** As its distance from the current instruction. Returns whether it is defined only later. */
  add(value: Value): boolean {
    const slot = this.slotFor(value);
    if (slot !== LINKED) this.out.add(this.next - slot);
    else this.links.add(Link.relative, this.links.toConstant(value as Constant), this.next);
    return slot >= this.next;
  }

  /** With its type, if the reader cannot know that yet. */
  addTyped(value: Value): void {
    if (this.add(value)) this.addType(typeOf(value));
  }

  addSigned(value: Value): void {
    const slot = this.slotFor(value);
    if (slot !== LINKED) this.out.addSigned(this.next - slot);
    else this.links.add(Link.signedRelative, this.links.toConstant(value as Constant), this.next);
  }

  addAbsolute(value: Value): void {
    const slot = this.slotFor(value);
    if (slot !== LINKED) this.links.add(Link.absolute, FIRST_VALUE, slot);
    else this.links.add(Link.absolute, this.links.toConstant(value as Constant), 0);
  }

  addBlock(block: Value): void {
    this.out.add((block as Block).slot);
  }

  addMetadata(metadata: Metadata, addend = 0): void {
    this.links.add(Link.absolute, this.targetOf(metadata), addend);
  }

  /** As the argument of a call. */
  addMetadataValue({ metadata }: MetadataValue): void {
    this.links.add(Link.wrappingRelative, this.targetOf(metadata), this.next);
  }

  private targetOf(metadata: Metadata): number {
    const key = ownKey(metadata);
    return this.links.toMetadata(key === undefined ? metadata : this.ownMetadata.get(key)!);
  }
}

function ownKey(metadata: Metadata): LocalValue | MDNode | undefined {
  if (metadata instanceof ValueMetadata)
    return metadata.value instanceof Constant ? undefined : (metadata.value as LocalValue);
  return metadata instanceof MDNode && metadata.kind === 'DIArgList' ? metadata : undefined;
}
