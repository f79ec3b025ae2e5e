/** What one condition says about another. */
import { intOf } from '../fold/fold.ts';
import { lowBits, signBit } from '../fold/integers.ts';
import type { ConstantInt } from '../ir/constants.ts';
import type { IntPredicate } from '../ir/opcodes.ts';
import {
  type CompareInst,
  floatOutcomes,
  intOutcomes,
  invertIntPredicate,
  isEquality,
  isSignedPredicate,
  Outcome,
  swapOutcomes,
} from '../ir/predicates.ts';
import type { Value } from '../ir/value.ts';

/** `x`, if the value is `xor x, -1`. */
export const negated = (value: Value): Value | undefined =>
  value.is('xor') && intOf(value.right)?.isAllOnes ? value.left : undefined;

/** The two sides of an `and` or `or` of booleans, also in its form as a `select`, which stops poison on the right. */
export function logicalOperands(value: Value, opcode: 'and' | 'or'): readonly [Value, Value] | undefined {
  if (value.type.scalar.bits !== 1) return undefined;
  if (value.is(opcode)) return [value.left, value.right];
  if (!value.is('select') || value.condition.type !== value.type) return undefined;
  if (opcode === 'and') return intOf(value.ifFalse)?.isZero ? [value.condition, value.ifTrue] : undefined;
  return intOf(value.ifTrue)?.isAllOnes ? [value.condition, value.ifFalse] : undefined;
}

/** The `size` integers from `first` on, wrapping around. */
export interface Interval {
  readonly first: bigint;
  readonly size: bigint;
}

/** The values of `x` for which `icmp predicate x, bound` holds. */
export function intervalOf(predicate: IntPredicate, { value, type }: ConstantInt): Interval {
  const all = lowBits(type.bits);
  if (predicate === 'ne') return { first: (value + 1n) & all, size: all };
  const outcomes = intOutcomes(predicate);
  const least = isSignedPredicate(predicate) ? signBit(type.bits) : 0n;
  const below = (value - least) & all;
  const equal = outcomes & Outcome.equal ? 1n : 0n;
  if (outcomes & Outcome.less) return { first: least, size: below + equal };
  return { first: (value + 1n - equal) & all, size: outcomes & Outcome.greater ? all - below + equal : 1n };
}

const containsInterval = (outer: Interval, inner: Interval, width: number): boolean =>
  !inner.size ||
  outer.size >> BigInt(width) > 0n ||
  ((inner.first - outer.first) & lowBits(width)) + inner.size <= outer.size;

/** The outcomes of comparing the operands of `reference` for which `compare` holds, if it compares those too. */
export function outcomesLike(compare: CompareInst, reference: CompareInst): number | undefined {
  const isSwapped = compare.left === reference.right && compare.right === reference.left;
  if (!isSwapped && (compare.left !== reference.left || compare.right !== reference.right)) return undefined;
  if (compare.is('icmp') && reference.is('icmp')) {
    const [a, b] = [compare.predicate, reference.predicate];
    if (isSignedPredicate(a) !== isSignedPredicate(b) && !isEquality(a) && !isEquality(b)) return undefined;
  }
  const outcomes = compare.opcode === 'icmp' ? intOutcomes(compare.predicate) : floatOutcomes(compare.predicate);
  return isSwapped ? swapOutcomes(outcomes) : outcomes;
}

function impliedByCompare(known: CompareInst, holds: boolean, asked: CompareInst): boolean | undefined {
  const wanted = outcomesLike(asked, known);
  if (wanted !== undefined) {
    const possible = outcomesLike(known, known)! ^ (holds ? 0 : known.opcode === 'icmp' ? 7 : 15);
    return possible & wanted ? (possible & ~wanted ? undefined : true) : false;
  }
  if (known.opcode !== 'icmp' || asked.opcode !== 'icmp' || known.left !== asked.left) return undefined;
  const [knownBound, askedBound] = [intOf(known.right), intOf(asked.right)];
  if (!knownBound || !askedBound) return undefined;
  const values = intervalOf(holds ? known.predicate : invertIntPredicate(known.predicate), knownBound);
  const always = (predicate: IntPredicate): boolean =>
    containsInterval(intervalOf(predicate, askedBound), values, askedBound.type.bits);
  return always(asked.predicate) ? true : always(invertIntPredicate(asked.predicate)) ? false : undefined;
}

const MAX_DEPTH = 3;

/** The value that `asked` must have, in each lane where `known` has the value `holds`. */
export function impliedValue(known: Value, holds: boolean, asked: Value, depth = 0): boolean | undefined {
  if (known === asked) return holds;
  if (negated(asked) === known) return !holds;
  if (known.is('icmp', 'fcmp')) return asked.is('icmp', 'fcmp') ? impliedByCompare(known, holds, asked) : undefined;
  if (depth >= MAX_DEPTH) return undefined;
  const opposite = negated(known);
  if (opposite) return impliedValue(opposite, !holds, asked, depth + 1);
  const sides = logicalOperands(known, holds ? 'and' : 'or');
  return sides && (impliedValue(sides[0], holds, asked, depth + 1) ?? impliedValue(sides[1], holds, asked, depth + 1));
}
