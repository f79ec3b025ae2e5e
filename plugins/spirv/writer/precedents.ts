/** Most calls differ from an earlier one only in values that are computed, and need neither the grammar nor a check. */
import { type CallInst, Constant, type Type, type Value, VOID } from 'passmill';
import { spirvFunction } from '../../../passes/spirv/dialect.ts';
import { Op } from '../../../passes/spirv/enums.generated.ts';
import type { Id } from '../module.ts';
import { checkSampledImageUses } from './check-call.ts';
import type { Operand } from './expressions.ts';
import type { FunctionWriter } from './function-writer.ts';

/** A call that has been checked and written, with one word for each argument. */
export interface Precedent {
  readonly call: CallInst;
  readonly op: Op;
  readonly type: Type;
  readonly typeId: Id;
  readonly operands: readonly number[];
  /** How many words come ahead of the first argument. */
  readonly start: number;
  /** Whether no rule looks at an argument's value, as in arithmetic. */
  readonly takesAnyValues: boolean;
}

const isPlain = (type: Type): boolean => type.bits > 0 || type.kind === 'target' || type === VOID;

/** A pointer's type depends on where it comes from. */
export const canBePrecedent = ({ functionType }: CallInst): boolean =>
  !functionType.variadic && functionType.parts.every(isPlain);

const isFixed = (value: Value): boolean =>
  value instanceof Constant || (value.type.kind === 'int' && value.is('call') && isConstantCall(value));

const isConstantCall = ({ callee }: CallInst): boolean => spirvFunction(callee)?.entry.category === 'Constant-Creation';

/** Undefined if the call differs from the precedent in more than that. */
export function followPrecedent(writer: FunctionWriter, call: CallInst, precedent: Precedent): Operand | undefined {
  const given = call.operands;
  const earlier = precedent.call.operands;
  if (call.functionType !== precedent.call.functionType || given.length !== earlier.length) return undefined;
  for (let at = 0; at < given.length && !precedent.takesAnyValues; at++)
    if (given[at] !== earlier[at] && (isFixed(given[at]) || isFixed(earlier[at]))) return undefined;
  const operands = precedent.operands.slice();
  for (let at = 0; at < given.length - 1; at++)
    if (given[at] !== earlier[at]) operands[precedent.start + at] = writer.id(given[at]);
  if (precedent.op === Op.SampledImage) checkSampledImageUses(call);
  return { id: writer.emit(precedent.op, precedent.typeId, operands), type: precedent.type };
}
