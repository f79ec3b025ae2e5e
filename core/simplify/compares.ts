/** Comparisons whose result is known, or is one of their operands. */
import { knownBits } from '../analysis/known-bits.ts';
import { floatOf, intOf } from '../fold/fold.ts';
import { Constant, int } from '../ir/constants.ts';
import { Flag } from '../ir/opcodes.ts';
import { floatOutcomes, intOutcomes, isSignedPredicate, Outcome, swapIntPredicate } from '../ir/predicates.ts';
import { addressSpaceOf, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { FCmpInst, ICmpInst } from '../ir/views.ts';
import { otherOperand } from './arithmetic.ts';

const ORDERED = Outcome.equal | Outcome.greater | Outcome.less;

const decide = (type: Type, possible: number, wanted: number): Value | undefined =>
  possible & wanted ? (possible & ~wanted ? undefined : int(type, 1)) : int(type, 0);

function bounds(value: Value, isSigned: boolean): readonly [bigint, bigint] {
  const bits = knownBits(value);
  if (!isSigned) return [bits.ones, bits.most];
  return (value.is('sext') ? knownBits(value.source) : bits).signedBounds;
}

function outcomesAgainstConstant(value: Value, bound: Value, isSigned: boolean): number {
  const constant = intOf(bound)!;
  const number = isSigned ? constant.signed : constant.value;
  const [least, most] = bounds(value, isSigned);
  const canEqual =
    least <= number && number <= most && (!value.is('or', 'shl', 'and') || fitsBits(value, constant.value));
  return (least < number ? Outcome.less : 0) | (most > number ? Outcome.greater : 0) | (canEqual ? Outcome.equal : 0);
}

function fitsBits(value: Value, number: bigint): boolean {
  const { zeros, ones } = knownBits(value);
  return !(number & zeros) && !(~number & ones);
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
  const [a, b] = isSwapped ? [compare.right, compare.left] : compare.operands;
  const predicate = isSwapped ? swapIntPredicate(compare.predicate) : compare.predicate;
  const [wanted, isSigned] = [intOutcomes(predicate), isSignedPredicate(predicate)];
  if (a === b) return decide(compare.type, Outcome.equal, wanted);
  if (a.is('alloca') && b instanceof Constant && b.isZero && !addressSpaceOf(a.type))
    return decide(compare.type, Outcome.less | Outcome.greater, wanted);
  const bound = intOf(b);
  if (!bound) return decide(compare.type, outcomesOfStep(a, b, isSigned), wanted);
  if (a.type === compare.type && predicate === (bound.isZero ? 'ne' : 'eq')) return a;
  return decide(compare.type, outcomesAgainstConstant(a, b, isSigned), wanted);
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
