/** A pointer as a number of bytes into what it was derived from. */
import {
  arrayType,
  Builder,
  ConstantInt,
  type DataLayout,
  errorAt,
  Flag,
  gepOffset,
  type GlobalVariable,
  I8,
  Instruction,
  isPointerCast,
  type Type,
  type Value,
} from 'passmill';
import { isOperation, type Operation } from 'passmill/low-level';
import { isDescriptorCall } from '../interface.ts';
import { Offset, termValue } from './offset.ts';

export interface Address {
  /** Neither a cast nor a `getelementptr`. */
  readonly base: Value;
  readonly offset: Offset;
}

/** A longer sum is computed where it stands, so that a chain of steps costs linear time. */
const MAX_TERMS = 6;
const MAX_DEPTH = 4;

const isBytes = (type: Type): boolean => type === I8 || (type.kind === 'array' && type.element === I8);

export const isDerived = (pointer: Value): pointer is Operation =>
  isPointerCast(pointer) || isOperation(pointer, 'getelementptr');

/** The variable that a base is or picks a descriptor from. */
export const variableOf = (base: Value): Value =>
  isDescriptorCall(base) ? (base.operands[0] as GlobalVariable) : base;

/** `scale * value`. It looks through extensions, and through the arithmetic that computes a number of bytes. */
export function scaledIndex(value: Value, scale: number, isUnsigned = false, depth = 0): Offset {
  if (value instanceof ConstantInt) return new Offset(scale * Number(isUnsigned ? value.value : value.signed));
  const part = (operand: Value, factor: number, unsigned = isUnsigned): Offset =>
    scaledIndex(operand, scale * factor, unsigned, depth + 1);
  if (value.is('zext') || (value.is('sext') && !isUnsigned))
    if (value.source.type.bits > 1) return part(value.source, 1, value.opcode === 'zext');
  if (value instanceof Instruction && value.isBinary() && scale === 1 && depth < MAX_DEPTH) {
    const { left, right } = value;
    const neverWraps = value.type.bits === 64 || value.hasFlag(isUnsigned ? Flag.nuw : Flag.nsw);
    const factor = right instanceof ConstantInt && right.number < 2 ** 16 ? right.number : undefined;
    const isSmall = (operand: Value): boolean =>
      !(operand instanceof ConstantInt) || Math.abs(Number(isUnsigned ? operand.value : operand.signed)) < 2 ** 31;
    const adds = value.opcode === 'add' ? neverWraps : value.hasFlag(Flag.disjoint);
    if (adds && isSmall(left) && isSmall(right)) return part(left, 1).plus(part(right, 1));
    if (neverWraps && factor && value.opcode === 'mul' && (isUnsigned || factor < 2 ** (value.type.bits - 1)))
      return part(left, factor);
    if (neverWraps && factor && value.opcode === 'shl' && factor < 16) return part(left, 2 ** factor);
  }
  return new Offset(0, scale ? [{ value, scale, isUnsigned }] : []);
}

export class Addresses {
  private readonly known = new Map<Value, Address>();

  constructor(private readonly layout: DataLayout) {}

  of(pointer: Value): Address {
    const steps: Operation[] = [];
    let start = pointer;
    for (; isDerived(start) && !this.known.has(start); start = start.operands[0]) steps.push(start);
    let address = this.known.get(start) ?? { base: start, offset: new Offset() };
    for (const step of steps.reverse()) {
      if (!isPointerCast(step)) address = { base: address.base, offset: this.advance(address.offset, step) };
      this.known.set(step, address);
    }
    return address;
  }

  private advance(start: Offset, gep: Operation): Offset {
    let offset = start;
    const isSubscript = gep instanceof Instruction && gep.is('getelementptr') && !isBytes(gep.sourceType);
    const constant = gepOffset(gep, this.layout, (index, scale) => {
      const { constant: part, terms } = scaledIndex(index, scale);
      offset = offset.plus(
        new Offset(
          part,
          terms.map((term) => ({ ...term, isSubscript })),
        ),
      );
    });
    if (constant === undefined) throw errorAt(gep, 'this offset is too large for a shader');
    offset = offset.plus(constant);
    if (offset.terms.length <= MAX_TERMS || !(gep instanceof Instruction)) return offset;
    const { stride, terms } = offset;
    return Offset.of(new Offset(0, terms).emit(Builder.before(gep), stride), stride).plus(offset.constant);
  }
}

/** The inverse of `Addresses.of`: a pointer of the given type. */
export function pointerAt(b: Builder, { base, offset }: Address, type: Type = base.type): Value {
  let pointer = offset.constant ? b.gep(I8, base, [offset.constant]) : base;
  for (const term of offset.terms) {
    const index = termValue(b, term);
    pointer = b.gep(arrayType(I8, Math.abs(term.scale)), pointer, [term.scale < 0 ? b.mul(index, -1) : index]);
  }
  return b.reinterpret(pointer, type);
}
