/** The result types that follow from an instruction's operands. */
import { Constant, type ExpressionDetails, numberOf } from './constants.ts';
import { Form, type OpcodeInfo } from './opcodes.ts';
import { I1, I32, memberType, nestedMemberType, pointerType, type Type, withScalar } from './types.ts';
import { typeOf, type Value } from './value.ts';

export const compareType = (operand: Type): Type => (operand.compared ??= withScalar(operand, I1));

/** The type that a `getelementptr` with these operands points to. Undefined if its indices do not fit `sourceType`. */
export function gepElementType(sourceType: Type, operands: readonly Value[]): Type | undefined {
  let type: Type | undefined = sourceType;
  for (let i = 2; type && i < operands.length; i++) {
    const index = operands[i];
    if (type.kind === 'struct' && index.type.scalar !== I32) return undefined;
    type = memberType(
      type,
      type.kind === 'struct' ? (numberOf(index instanceof Constant ? index.splat : undefined) ?? -1) : 0,
    );
  }
  return type;
}

/** The result type of a `getelementptr`. Undefined if its operands do not fit. */
export function gepType(sourceType: Type, operands: readonly Value[]): Type | undefined {
  const base = typeOf(operands[0]).scalar;
  const element = gepElementType(sourceType, operands);
  if (base.kind !== 'pointer' || !element) return undefined;
  const pointer = base.pointee ? pointerType(base.addressSpace, element) : base;
  for (let i = 0; i < operands.length; i++)
    if (typeOf(operands[i]).kind === 'vector') return withScalar(operands[i].type, pointer);
  return pointer;
}

/** The type of a constant expression other than a cast. Undefined if the operands do not fit. */
export function expressionType(
  { form, name, domain }: OpcodeInfo,
  operands: readonly Constant[],
  details: ExpressionDetails,
): Type | undefined {
  const [first, second, third] = operands.map(({ type }) => type);
  const when = (count: number, fits: boolean, type: Type | undefined): Type | undefined =>
    operands.length === count && fits ? type : undefined;
  if (form === Form.binary) return when(2, first === second && first.scalar.kind === domain, first);
  if (form === Form.compare) return when(2, first === second, compareType(first));
  if (form === Form.gep) {
    const { scalar } = first;
    const fits =
      scalar.kind === 'pointer' &&
      (scalar.pointee ?? details.sourceType) === details.sourceType &&
      operands.slice(1).every(({ type }) => type.scalar.kind === 'int');
    return fits ? gepType(details.sourceType!, operands) : undefined;
  }
  const member = details.indices && nestedMemberType(first, details.indices);
  if (name === 'extractvalue') return when(1, true, member);
  if (name === 'insertvalue') return when(2, member === second, first);
  if (name === 'fneg') return when(1, first.scalar.kind === 'float', first);
  if (name === 'select') return when(3, second === third && first.scalar.bits === 1, second);
  if (first.kind !== 'vector') return undefined;
  if (name === 'extractelement') return when(2, second?.kind === 'int', first.element);
  if (name === 'insertelement') return when(3, second === first.element && third?.kind === 'int', first);
  return name === 'shufflevector' && third?.kind === 'vector'
    ? when(3, first === second, withScalar(third, first.element))
    : undefined;
}
