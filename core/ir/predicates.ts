/** How the predicates of `icmp` and `fcmp` relate to each other. */
import { FLOAT_PREDICATES, type FloatPredicate, type IntPredicate, type Predicate } from './opcodes.ts';
import type { FCmpInst, ICmpInst } from './views.ts';

export type CompareInst = ICmpInst | FCmpInst;

/** The bits of a set of outcomes. They are also the bits of a float predicate's number. */
export const Outcome = { equal: 1, greater: 2, less: 4, unordered: 8 } as const;

const ORDERED = Outcome.equal | Outcome.greater | Outcome.less;
const UNSIGNED = [undefined, 'eq', 'ugt', 'uge', 'ult', 'ule', 'ne'] as const;
const SIGNED = [undefined, 'eq', 'sgt', 'sge', 'slt', 'sle', 'ne'] as const;

export const isSignedPredicate = (predicate: IntPredicate): boolean => predicate[0] === 's';
export const isEquality = (predicate: Predicate): boolean => predicate === 'eq' || predicate === 'ne';

/** The outcomes for which the predicate holds. */
export const intOutcomes = (predicate: IntPredicate): number =>
  ((isSignedPredicate(predicate) ? SIGNED : UNSIGNED) as readonly unknown[]).indexOf(predicate);
export const floatOutcomes = (predicate: FloatPredicate): number => FLOAT_PREDICATES.indexOf(predicate);

/** Undefined for no outcome and for all of them. */
export const intPredicateFor = (outcomes: number, isSigned: boolean): IntPredicate | undefined =>
  (isSigned ? SIGNED : UNSIGNED)[outcomes];

/** The outcomes with the operands exchanged. */
export const swapOutcomes = (outcomes: number): number =>
  (outcomes & (Outcome.equal | Outcome.unordered)) |
  ((outcomes & Outcome.greater) << 1) |
  ((outcomes & Outcome.less) >> 1);

export const swapIntPredicate = (predicate: IntPredicate): IntPredicate =>
  intPredicateFor(swapOutcomes(intOutcomes(predicate)), isSignedPredicate(predicate))!;
export const invertIntPredicate = (predicate: IntPredicate): IntPredicate =>
  intPredicateFor(intOutcomes(predicate) ^ ORDERED, isSignedPredicate(predicate))!;

/** The predicate that holds exactly when this comparison does not. */
export const invertedPredicate = (compare: CompareInst): Predicate =>
  compare.opcode === 'icmp'
    ? invertIntPredicate(compare.predicate)
    : FLOAT_PREDICATES[floatOutcomes(compare.predicate) ^ (ORDERED | Outcome.unordered)];

/** The predicate that gives the same result once the operands are exchanged. */
export const swappedPredicate = (compare: CompareInst): Predicate =>
  compare.opcode === 'icmp'
    ? swapIntPredicate(compare.predicate)
    : FLOAT_PREDICATES[swapOutcomes(floatOutcomes(compare.predicate))];
