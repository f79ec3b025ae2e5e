/** Questions that many rules ask. */
import { Constant, ConstantExpr, Instruction, type InstructionOf, type Opcode, type Value } from 'passmill';
import { floatOf, intOf } from 'passmill/low-level';

/** Whether the value is such an instruction, and goes away with its one user. */
export const isSole = <O extends Opcode>(value: Value, opcode: O, second?: O, third?: O): value is InstructionOf<O> =>
  value.is(opcode, second, third) && value.useCount === 1;

export const hasOneUse = (value: Value): value is Instruction => value instanceof Instruction && value.useCount === 1;

const isExpression = (value: Value): boolean => value instanceof ConstantExpr;

/** A number, or a vector of them: arithmetic on it folds. */
export const isNumeric = (value: Value): value is Constant =>
  value instanceof Constant &&
  !isExpression(value) &&
  value.type.scalar.bits > 0 &&
  (value.type.scalar.kind === 'int' || value.type.scalar.bits <= 64) &&
  !value.operands.some(isExpression);

export const isFloat = (value: Value, wanted: number): boolean => Object.is(floatOf(value)?.value, wanted);
export const isBoolean = (value: Value): boolean => value.type.scalar.kind === 'int' && value.type.scalar.bits === 1;

/** `x`, if the value is `sub 0, x`. */
export const minusOf = (value: Value): Value | undefined =>
  value.is('sub') && intOf(value.left)?.isZero ? value.right : undefined;

/** Gives an instruction other operands and flags, and returns it. */
export function edit<I extends Instruction>(instruction: I, operands: readonly Value[], flags = instruction.flags): I {
  operands.forEach((operand, index) => instruction.setOperand(index, operand));
  instruction.flags = flags;
  return instruction;
}
