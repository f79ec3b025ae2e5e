/** Where a pointer comes from. These see through instructions and constant expressions alike. */
import { Constant, ConstantExpr, ConstantInt } from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import { Instruction } from '../ir/instruction.ts';
import { memberType, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** Longer chains are not followed. That bounds the cost, and ends the cycles that unreachable code may hold. */
const MAX_STEPS = 32;

export type Operation = Instruction | ConstantExpr;

/** Whether the value is an instruction or a constant expression with one of the opcodes. */
export function isOperation(value: Value, opcode: Operation['opcode'], other = opcode): value is Operation {
  if (!(value instanceof Instruction) && !(value instanceof ConstantExpr)) return false;
  const actual = value.opcode;
  return actual === opcode || actual === other;
}

export const isPointerCast = (value: Value): value is Operation =>
  isOperation(value, 'bitcast', 'addrspacecast') && value.operands[0].type.kind === 'pointer';

const isScalarGep = (value: Value): value is Operation =>
  isOperation(value, 'getelementptr') && value.type.kind === 'pointer';

const hasZeroIndices = ({ operands }: Operation): boolean =>
  operands.every((index, position) => !position || (index instanceof Constant && index.isZero));

/** The pointer under any `bitcast`, `addrspacecast` and `getelementptr` with all indices zero. */
export function stripPointerCasts(pointer: Value): Value {
  let value = pointer;
  for (let step = 0; step < MAX_STEPS; step++) {
    if (!isPointerCast(value) && !(isScalarGep(value) && hasZeroIndices(value))) break;
    value = value.operands[0];
  }
  return value;
}

/** The pointer under any casts and offsets: mostly an `alloca`, a global, an argument, a load or a phi. */
export function underlyingObject(pointer: Value): Value {
  let value = pointer;
  for (let step = 0; step < MAX_STEPS && (isPointerCast(value) || isScalarGep(value)); step++)
    value = (value as Operation).operands[0];
  return value;
}

/**
 * The bytes that the constant indices of a `getelementptr` add. Each other index is passed to `onVariable` with the
 * bytes that one step of it adds; without that, the result is undefined if there is such an index.
 */
export function gepOffset(
  gep: Operation,
  layout: DataLayout,
  onVariable?: (index: Value, stride: number) => void,
): number | undefined {
  let type = gep instanceof ConstantExpr ? gep.details.sourceType! : gep.auxType!;
  let offset = 0;
  for (let position = 1; position < gep.operands.length; position++) {
    const operand = gep.operands[position];
    const index = operand instanceof Constant ? operand.splat : undefined;
    if (position > 1 && type.kind === 'struct') {
      offset += layout.memberOffset(type, (index as ConstantInt).number);
      type = type.fields[(index as ConstantInt).number];
      continue;
    }
    if (position > 1) type = memberType(type, 0)!;
    if (index?.isZero) continue;
    if (isScalable(type)) return undefined;
    const stride = layout.allocSize(type);
    if (index instanceof ConstantInt) offset += Number(index.signed) * stride;
    else if (onVariable) onVariable(operand, stride);
    else return undefined;
    // Past this an offset may wrap in a 32-bit address space, or lose precision here.
    if (Math.abs(offset) >= 2 ** 31) return undefined;
  }
  return offset;
}

/** Whether the type's size is known only at run time. */
export const isScalable = (type: Type): boolean =>
  type.kind === 'vector'
    ? type.scalable
    : (type.kind === 'array' || type.kind === 'struct') && type.parts.some(isScalable);

/** The alignment that is left `offset` bytes past an aligned address. */
export const alignmentAt = (align: number, offset: number): number =>
  offset ? Math.min(align, offset & -offset) : align;

export interface BaseAndOffset {
  readonly base: Value;
  /** In bytes. */
  readonly offset: number;
}

/** The pointer as a constant number of bytes past another, which may be in another address space. */
export function splitOffset(pointer: Value, layout: DataLayout): BaseAndOffset {
  let base = pointer;
  let offset = 0;
  for (let step = 0; step < MAX_STEPS; step++) {
    const added = isPointerCast(base) ? 0 : isScalarGep(base) ? gepOffset(base, layout) : undefined;
    if (added === undefined || Math.abs(offset + added) >= 2 ** 31) break;
    offset += added;
    base = (base as Operation).operands[0];
  }
  return { base, offset };
}
