/** The result types that follow from an instruction's operands. */
import { Constant, numberOf } from './constants.ts';
import { I1, memberType, pointerType, type Type, withScalar } from './types.ts';
import type { Value } from './value.ts';

export const compareType = (operand: Type): Type => withScalar(operand, I1);

/** The type that a `getelementptr` with these operands points to. Undefined if its indices do not fit `sourceType`. */
export function gepElementType(sourceType: Type, operands: readonly Value[]): Type | undefined {
  let type: Type | undefined = sourceType;
  for (let i = 2; type && i < operands.length; i++) {
    const index = operands[i];
    type = memberType(
      type,
      type.kind === 'struct' ? (numberOf(index instanceof Constant ? index.splat : undefined) ?? -1) : 0,
    );
  }
  return type;
}

/** The result type of a `getelementptr`. Undefined if its operands do not fit. */
export function gepType(sourceType: Type, operands: readonly Value[]): Type | undefined {
  const base = operands[0].type.scalar;
  const element = gepElementType(sourceType, operands);
  if (base.kind !== 'pointer' || !element) return undefined;
  const pointer = base.pointee ? pointerType(base.addressSpace, element) : base;
  for (const { type } of operands) if (type.kind === 'vector') return withScalar(type, pointer);
  return pointer;
}
