/** Comparisons whose result is known, or is one of their operands. */
import { knownBits } from '../analysis/known-bits.ts';
import { floatOf, intOf } from '../fold/fold.ts';
import { Constant, type ConstantInt, int } from '../ir/constants.ts';
import { Flag } from '../ir/opcodes.ts';
import { floatOutcomes, intOutcomes, isSignedPredicate, Outcome, swapIntPredicate } from '../ir/predicates.ts';
import { addressSpaceOf, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { FCmpInst, ICmpInst } from '../ir/views.ts';
import { otherOperand } from './arithmetic.ts';

const ORDERED = Outcome.equal | Outcome.greater | Outcome.less;

const decide = (type: Type, possible: number, wanted: number): Value | undefined =>
  possible & wanted ? (possible & ~wanted ? undefined : int(type, 1)) : int(type, 0);

function outcomesAgainstConstant(value: Value, bound: ConstantInt, isSigned: boolean): number {
  const bits = knownBits(isSigned && value.is('sext') ? value.source : value);
  const number = isSigned ? bound.signed : bound.value;
  const range = isSigned ? bits.signedBounds : [bits.ones, bits.most];
  const fitsBits = !(number & bits.zeros) && !(~number & bits.ones);
  return (
    (range[0] < number ? Outcome.less : 0) |
    (range[1] > number ? Outcome.greater : 0) |
    (range[0] <= number && number <= range[1] && fitsBits ? Outcome.equal : 0)
  );
}

/** How `x + c` can compare with `x`. */
function outcomesOfStep(sum: Value, base: Value, isSigned: boolean): number {
  const addend = otherOperand(sum, 'add', base);
  const step = addend && intOf(addend);
  if (!step || step.isZero || !sum.is('add')) return ORDERED;
  if (!sum.hasFlag(isSigned ? Flag.nsw : Flag.nuw)) return Outcome.less | Outcome.greater;
  return isSigned && step.signed < 0n ? Outcome.less : Outcome.greater;
}

export function simplifyIntCompare(compare: ICmpInst): Value | undefined {
  const isSwapped = compare.left instanceof Constant;
  const a = compare.operands[isSwapped ? 1 : 0];
  const b = compare.operands[isSwapped ? 0 : 1];
  const predicate = isSwapped ? swapIntPredicate(compare.predicate) : compare.predicate;
  const wanted = intOutcomes(predicate);
  const isSigned = isSignedPredicate(predicate);
  if (a === b) return decide(compare.type, Outcome.equal, wanted);
  if (a.is('alloca') && b instanceof Constant && b.isZero && !addressSpaceOf(a.type))
    return decide(compare.type, Outcome.less | Outcome.greater, wanted);
  const bound = intOf(b);
  if (!bound) return decide(compare.type, outcomesOfStep(a, b, isSigned), wanted);
  if (a.type === compare.type && predicate === (bound.isZero ? 'ne' : 'eq')) return a;
  return decide(compare.type, outcomesAgainstConstant(a, bound, isSigned), wanted);
}

const isNeverNaN = (value: Value): boolean =>
  value.is('sitofp', 'uitofp') || !Number.isNaN(floatOf(value)?.value ?? NaN);

export function simplifyFloatCompare(compare: FCmpInst): Value | undefined {
  const { left, right, type } = compare;
  const bound = floatOf(right)?.value;
  let possible = left === right ? Outcome.equal : Number.isNaN(bound) ? 0 : ORDERED;
  if (bound === Infinity) possible &= ~Outcome.greater;
  if (bound === -Infinity) possible &= ~Outcome.less;
  if (!compare.hasFlag(Flag.nnan) && !(isNeverNaN(left) && isNeverNaN(right))) possible |= Outcome.unordered;
  return decide(type, possible, floatOutcomes(compare.predicate));
}
