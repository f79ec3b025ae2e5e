/** Comparisons, and logic on their results. */
import {
  type Builder,
  combineRule,
  Constant,
  type ConstantInt,
  Flag,
  type Instruction,
  int,
  type IntPredicate,
  invertedPredicate,
  type Predicate,
  swappedPredicate,
  type Value,
} from 'passmill';
import {
  type CompareInst,
  FLOAT_PREDICATES,
  foldWithOverflow,
  type Interval,
  intervalOf,
  intOf,
  intOutcomes,
  intPredicateFor,
  isEquality,
  isSignedPredicate,
  logicalOperands,
  lowBits,
  negated,
  Outcome,
  outcomesLike,
} from 'passmill/low-level';
import { beforeExtension } from './casts.ts';
import { edit, isBoolean, isNumeric, isSole } from './shapes.ts';

function recompare(compare: CompareInst, predicate: Predicate, left: Value, right: Value): CompareInst {
  (compare as { predicate: Predicate }).predicate = predicate;
  return edit(compare, [left, right], compare.flags & ~Flag.samesign);
}

/** The opcode and sides of an `and` or `or` of two comparisons. */
function comparePair(logic: Instruction): ['and' | 'or', CompareInst, CompareInst] | undefined {
  if (!isBoolean(logic)) return undefined;
  const opcode = logicalOperands(logic, 'and') ? 'and' : 'or';
  const [a, b] = logicalOperands(logic, opcode) ?? [];
  return a?.is('icmp', 'fcmp') && b?.is('icmp', 'fcmp') ? [opcode, a, b] : undefined;
}

const complement = ({ first, size }: Interval, width: number): Interval => ({
  first: (first + size) & lowBits(width),
  size: (1n << BigInt(width)) - size,
});

/** Undefined if what two intervals share is not one interval. */
function intersect(a: Interval, b: Interval, width: number): Interval | undefined {
  const total = 1n << BigInt(width);
  const start = (b.first - a.first) & lowBits(width);
  const min = (x: bigint, y: bigint): bigint => (x < y ? x : y);
  const [direct, wrapped] = [min(a.size - start, b.size), min(a.size, start + b.size - total)];
  if (direct > 0n) return wrapped > 0n ? undefined : { first: b.first, size: direct };
  return { first: a.first, size: wrapped > 0n ? wrapped : 0n };
}

/** `x - first <u size`, or its opposite. */
function testInterval(build: Builder, value: Value, { first, size }: Interval, isInside: boolean): Value {
  const { type } = value;
  if (size === 1n) return build.icmp(isInside ? 'eq' : 'ne', value, int(type, first));
  return build.icmp(isInside ? 'ult' : 'uge', build.add(value, int(type, -first)), int(type, size));
}

/** The bound that `x` has when `x + addend` has `bound`. */
function boundWithout(
  predicate: IntPredicate,
  sum: Instruction,
  bound: ConstantInt,
  addend: ConstantInt,
): Constant | undefined {
  const isSigned = isSignedPredicate(predicate);
  const [moved, overflows] = foldWithOverflow(isSigned ? 'ssub' : 'usub', bound, addend);
  return isEquality(predicate) || (sum.hasFlag(isSigned ? Flag.nsw : Flag.nuw) && overflows.isZero) ? moved : undefined;
}

export const COMPARE_RULES = [
  // 1 < x  ->  x > 1
  combineRule('compare-constant-to-right', ['icmp', 'fcmp'], { using: ['constant'] }, (compare) => {
    const { left, right } = compare;
    return (
      left instanceof Constant &&
      !(right instanceof Constant) &&
      recompare(compare, swappedPredicate(compare), right, left)
    );
  }),

  // x >= 5  ->  x > 4,  x <u 1  ->  x == 0
  combineRule('usual-bound', ['icmp'], { using: ['constant'] }, (compare) => {
    const { predicate, left, right } = compare;
    const bound = intOf(right);
    if (!bound || isEquality(predicate)) return undefined;
    const values = intervalOf(predicate, bound);
    const others = complement(values, bound.type.bits);
    if (values.size === 1n) return recompare(compare, 'eq', left, int(left.type, values.first));
    if (others.size === 1n) return recompare(compare, 'ne', left, int(left.type, others.first));
    const outcomes = intOutcomes(predicate);
    if (!(outcomes & Outcome.equal) || !others.size) return undefined;
    const strict = intPredicateFor(outcomes ^ Outcome.equal, isSignedPredicate(predicate))!;
    return recompare(compare, strict, left, int(left.type, bound.value + (outcomes & Outcome.less ? 1n : -1n)));
  }),

  // b == false  ->  !b
  combineRule('compare-boolean', ['icmp'], { using: ['constant'] }, ({ predicate, left, right }, { build }) => {
    const bound = isBoolean(left) ? intOf(right) : undefined;
    return bound && predicate === (bound.isZero ? 'eq' : 'ne') && build.not(left);
  }),

  // zext x < zext y  ->  x <u y
  combineRule('narrow-compare', ['icmp', 'fcmp'], { using: ['zext', 'sext', 'fpext'] }, (compare, { layout }) => {
    const { left } = compare;
    if (!left.is('zext', 'sext', 'fpext')) return undefined;
    const right = beforeExtension(compare.right, left.opcode, left.source.type, layout);
    if (!right) return undefined;
    const isUnsigned = compare.is('icmp') && left.opcode === 'zext';
    return recompare(
      compare,
      isUnsigned ? intPredicateFor(intOutcomes(compare.predicate), false)! : compare.predicate,
      left.source,
      right,
    );
  }),

  // x + 1 < 5  ->  x < 4,  x ^ 1 == 5  ->  x == 4
  combineRule('move-constant-across-compare', ['icmp'], { using: ['add', 'xor'] }, (compare) => {
    const { predicate, left, right } = compare;
    if (!isSole(left, 'add', 'xor')) return undefined;
    const [bound, operand] = [intOf(right), intOf(left.right)];
    if (!bound || !operand) return undefined;
    if (left.opcode === 'xor')
      return (
        isEquality(predicate) && recompare(compare, predicate, left.left, int(left.type, bound.value ^ operand.value))
      );
    const moved = intOf(boundWithout(predicate, left, bound, operand) ?? left);
    return moved && recompare(compare, predicate, left.left, int(left.type, moved.value));
  }),

  // x - y == 0  ->  x == y
  combineRule('compare-difference', ['icmp'], { using: ['sub', 'xor'] }, (compare) => {
    const { predicate, left, right } = compare;
    if (!intOf(right)?.isZero || !isSole(left, 'sub', 'xor')) return undefined;
    const keepsOrder = isEquality(predicate) || (isSignedPredicate(predicate) && left.hasFlag(Flag.nsw));
    return keepsOrder && recompare(compare, predicate, left.left, left.right);
  }),

  // -x < 2.0  ->  x > -2.0
  combineRule('compare-negated', ['fcmp'], { using: ['fneg'] }, (compare, { build }) => {
    const { left, right } = compare;
    if (!left.is('fneg')) return undefined;
    const opposite = right.is('fneg') ? right.source : isNumeric(right) && build.fneg(right);
    return opposite && recompare(compare, swappedPredicate(compare), left.source, opposite);
  }),

  // !(x < y)  ->  x >= y
  combineRule('invert-compare', ['xor'], { using: ['icmp', 'fcmp'] }, (xor, { build }) => {
    const compare = negated(xor);
    if (!compare || !isSole(compare, 'icmp', 'fcmp')) return undefined;
    const details = { predicate: invertedPredicate(compare), flags: compare.flags };
    return build.compute(compare.opcode, xor.type, compare.operands, details);
  }),

  // x < y || x == y  ->  x <= y
  combineRule('merge-compares', ['and', 'or', 'select'], { using: ['icmp', 'fcmp'] }, (logic, { build }) => {
    const [opcode, a, b] = comparePair(logic) ?? [];
    const second = a && b && outcomesLike(b, a);
    if (!a || !b || second === undefined) return undefined;
    const outcomes = opcode === 'and' ? outcomesLike(a, a)! & second : outcomesLike(a, a)! | second;
    if (a.opcode === 'fcmp')
      return build.fcmp(FLOAT_PREDICATES[outcomes], a.left, a.right, { flags: a.flags & b.flags });
    const predicate = intPredicateFor(
      outcomes,
      [a, b].some((side) => isSignedPredicate(side.predicate as IntPredicate)),
    );
    return predicate ? build.icmp(predicate, a.left, a.right) : int(logic.type, outcomes ? 1 : 0);
  }),

  // x > 3 && x < 8  ->  x - 4 <u 4
  combineRule('merge-range-checks', ['and', 'or', 'select'], { using: ['icmp'] }, (logic, { build }) => {
    const [opcode, a, b] = comparePair(logic) ?? [];
    if (!a || !b || !isSole(a, 'icmp') || !isSole(b, 'icmp') || a.left !== b.left || !intOf(a.right) || !intOf(b.right))
      return undefined;
    const width = a.left.type.scalar.bits;
    const [first, second] = [a, b].map(({ predicate, right }) => {
      const values = intervalOf(predicate, intOf(right)!);
      return opcode === 'and' ? values : complement(values, width);
    });
    const shared = intersect(first, second, width);
    return shared && shared.size <= lowBits(width) && testInterval(build, a.left, shared, opcode === 'and');
  }),
];
