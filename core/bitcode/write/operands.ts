/** Numbers the values of one body, and adds them to records. */
import type { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Block } from '../../ir/block.ts';
import { aggregate, BlockAddress, Constant, int, undef } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import { MDNode, type Metadata, type MetadataValue, ValueMetadata } from '../../ir/metadata.ts';
import { Form } from '../../ir/opcodes.ts';
import { I32, type Type, VOID, withScalar } from '../../ir/types.ts';
import { kindOf, slotOf, typeOf, type Value, ValueKind } from '../../ir/value.ts';
import { MetadataCode } from '../codes.ts';
import type { RecordWriter } from './record-writer.ts';
import { partsOf } from './constants.ts';
import { Link, type Links, type Target } from './links.ts';
import { STYLES } from './styles.ts';
import type { TypeTable } from './tables.ts';

/** Each value's `slot` is its position among the arguments, constants and instructions. A global's is -1. */
export class Operands {
  constants: Constant[] = [];
  /** The slot of the instruction that is being written. */
  next = 0;
  takesBlockAddress = false;
  private argCount = 0;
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
    this.constants = [];
    this.takesBlockAddress = false;
    // A map that is cleared lives on in V8's old generation, and keeps what it held from being collected.
    if (this.ownMetadata.size) this.ownMetadata = new Map();
    this.argCount = args.length;
    for (let index = 0; index < args.length; index++) args[index].slot = index;
    for (let index = 0; index < blocks.length; index++) {
      blocks[index].slot = index;
      for (let inst = blocks[index].first as AnyInstruction | undefined; inst; inst = inst.next) {
        const { operands } = inst;
        for (let at = 0; at < operands.length; at++) {
          const kind = kindOf(operands[at]);
          if (kind === ValueKind.constant) this.meet(operands[at] as Constant);
          else if (kind === ValueKind.metadata) this.meetMetadata((operands[at] as MetadataValue).metadata);
        }
        if (inst.info.form === Form.shuffle) this.meet(this.maskOf(inst));
      }
    }
    let slot = (this.next = args.length + this.constants.length);
    for (let index = 0; index < blocks.length; index++) {
      for (let inst = blocks[index].first; inst; inst = inst.next) if (inst.type !== VOID) inst.slot = slot++;
    }
  }

  private meet(constant: Constant): void {
    // A slot is left over from other functions, unless it leads back to the constant.
    const index = slotOf(constant) - this.argCount;
    if (index < 0 || index >= this.constants.length || this.constants[index] !== constant) this.list(constant);
  }

  private list(constant: Constant): void {
    const parts = partsOf(constant);
    for (let at = 0; at < parts.length; at++) if (kindOf(parts[at]) === ValueKind.constant) this.meet(parts[at]);
    if (parts.length !== 0 && constant instanceof BlockAddress) this.takesBlockAddress = true;
    constant.slot = this.argCount + this.constants.push(constant) - 1;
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
    const slot = slotOf(value);
    if (slot >= 0) this.out.add(this.next - slot);
    else this.links.add(Link.relative, value as GlobalValue, this.next);
    return slot >= this.next;
  }

  /** With its type, if the reader cannot know that yet. */
  addTyped(value: Value): void {
    if (this.add(value)) this.addType(typeOf(value));
  }

  addSigned(value: Value): void {
    const slot = slotOf(value);
    if (slot >= 0) this.out.addSigned(this.next - slot);
    else this.links.add(Link.signedRelative, value as GlobalValue, this.next);
  }

  addAbsolute(value: Value): void {
    const slot = slotOf(value);
    if (slot >= 0) this.links.add(Link.absolute, undefined, slot);
    else this.links.add(Link.absolute, value as GlobalValue, 0);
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

  private targetOf(metadata: Metadata): Target {
    const key = ownKey(metadata);
    return key === undefined ? metadata : this.ownMetadata.get(key);
  }
}

function ownKey(metadata: Metadata): LocalValue | MDNode | undefined {
  if (metadata instanceof ValueMetadata)
    return metadata.value instanceof Constant ? undefined : (metadata.value as LocalValue);
  return metadata instanceof MDNode && metadata.kind === 'DIArgList' ? metadata : undefined;
}
