/**
 * Pattern matching on values. A pattern names what it captures, and `match` returns the captures, typed:
 *
 *     const found = match(value, m.op('shl', m.value('x'), m.int('amount')));
 *     if (found) use(found.x, found.amount.number);
 *
 * A name that occurs twice must match the same value both times.
 */
import { floatOf, intOf } from '../fold/fold.ts';
import { Constant, type ConstantFloat, type ConstantInt } from './constants.ts';
import { Instruction } from './instruction.ts';
import type { Opcode, Predicate } from './opcodes.ts';
import type { Value } from './value.ts';

type Captures = Record<string, unknown>;

export interface Pattern<C = unknown> {
  (value: Value, captures: Captures): boolean;
  /** Only carries the type of the captures. */
  readonly captures?: C;
}

type AllCaptures<P extends readonly Pattern[]> = P extends readonly [
  Pattern<infer First>,
  ...infer Rest extends readonly Pattern[],
]
  ? First & AllCaptures<Rest>
  : unknown;

export function match<C>(value: Value, pattern: Pattern<C>): C | undefined {
  const captures: Captures = {};
  return pattern(value, captures) ? (captures as C) : undefined;
}

function capture<N extends string, T>(name: N, pick: (value: Value) => T | undefined): Pattern<Record<N, T>> {
  return (value, captures) => {
    const picked = pick(value);
    return picked !== undefined && (captures[name] ??= picked) === picked;
  };
}

/** Runs one alternative, and forgets its captures if it fails. */
function attempt(captures: Captures, run: (trial: Captures) => boolean): boolean {
  const trial = { ...captures };
  return run(trial) && Boolean(Object.assign(captures, trial));
}

/** An instruction whose first operands match, in either order if the opcode is commutative. */
function op<const P extends readonly Pattern[]>(opcode: Opcode, ...patterns: P): Pattern<AllCaptures<P>> {
  return (value, captures) => {
    if (!(value instanceof Instruction) || value.opcode !== opcode) return false;
    const fit = (operands: readonly Value[], into: Captures): boolean =>
      patterns.length <= operands.length && patterns.every((pattern, index) => pattern(operands[index], into));
    if (!value.info.commutative) return fit(value.operands, captures);
    return attempt(captures, (trial) => fit(value.operands, trial)) || fit(value.operands.toReversed(), captures);
  };
}

const where =
  <C>(pattern: Pattern<C>, test: (value: Value) => boolean): Pattern<C> =>
  (value, captures) =>
    test(value) && pattern(value, captures);

const intEqual =
  (wanted: number | bigint): Pattern =>
  (value) =>
    intOf(value)?.value === BigInt.asUintN(value.type.scalar.bits, BigInt(wanted));

/** Patterns of integers and floats also match a vector with that value in every lane. */
export const m = {
  any: (() => true) as Pattern,
  value: <N extends string>(name: N): Pattern<Record<N, Value>> => capture(name, (value) => value),
  constant: <N extends string>(name: N): Pattern<Record<N, Constant>> =>
    capture(name, (value) => (value instanceof Constant ? value : undefined)),
  int: <N extends string>(name: N): Pattern<Record<N, ConstantInt>> => capture(name, intOf),
  float: <N extends string>(name: N): Pattern<Record<N, ConstantFloat>> => capture(name, floatOf),
  /** This very value. */
  same:
    (wanted: Value): Pattern =>
    (value) =>
      value === wanted,
  intEqual,
  floatEqual:
    (wanted: number): Pattern =>
    (value) =>
      Object.is(floatOf(value)?.value, wanted),
  zero: ((value) => value instanceof Constant && value.isZero) as Pattern,
  op,
  /** `xor x, -1` */
  not: <C>(pattern: Pattern<C>): Pattern<C> => op('xor', pattern, intEqual(-1)) as Pattern<C>,
  /** An `icmp` or `fcmp` with this predicate. */
  compare<L, R>(opcode: 'icmp' | 'fcmp', predicate: Predicate, left: Pattern<L>, right: Pattern<R>): Pattern<L & R> {
    return where(
      op(opcode, left, right),
      (value) => value.is('icmp', 'fcmp') && value.predicate === predicate,
    ) as Pattern<L & R>;
  },
  /** A call whose callee has the name, or a name that the expression matches, and whose first arguments match. */
  call<const P extends readonly Pattern[]>(callee: string | RegExp, ...args: P): Pattern<AllCaptures<P>> {
    const named = (name: string): boolean => (typeof callee === 'string' ? name === callee : callee.test(name));
    return where(
      op('call', ...args),
      (value) => value.is('call') && value.argCount >= args.length && named(value.callee.name),
    );
  },
  /** Captures the whole of what `pattern` matches. */
  named<N extends string, C>(name: N, pattern: Pattern<C>): Pattern<C & Record<N, Value>> {
    const whole = capture(name, (value) => value);
    return (value, captures) => pattern(value, captures) && whole(value, captures);
  },
  either<C>(first: Pattern<C>, second: Pattern<C>): Pattern<C> {
    return (value, captures) => attempt(captures, (trial) => first(value, trial)) || second(value, captures);
  },
  oneUse: <C>(pattern: Pattern<C>): Pattern<C> =>
    where(pattern, (value) => value instanceof Instruction && value.useCount === 1),
  where,
};
