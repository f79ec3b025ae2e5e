/** Constant folding agrees with LLVM's, bit for bit. */
import fc from 'fast-check';
import { type Constant, ConstantFloat, parseModule } from 'passmill';
import { FLOAT_PREDICATES, INT_PREDICATES } from 'passmill/low-level';
import { expect, test } from 'vitest';
import { optimize } from '../../index.ts';
import { runPeer } from './peers.ts';

const WIDTHS: Record<string, number> = {
  i1: 1,
  i8: 8,
  i16: 16,
  i32: 32,
  i64: 64,
  i128: 128,
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
};
const INTEGERS = ['i1', 'i8', 'i32', 'i64', 'i128'];
const FLOATS = ['half', 'bfloat', 'float', 'double'];

/** Any bits at all; the bias of fast-check favours small and extreme ones. */
function operand(type: string): fc.Arbitrary<string> {
  const width = WIDTHS[type];
  const top = 1n << BigInt(width - 1);
  const bits = fc.oneof(fc.bigInt(-top, top - 1n), fc.noBias(fc.bigInt(-top, top - 1n)), fc.bigInt(-2n, 70n));
  const wrapped = bits.map((value) => BigInt.asIntN(width, value));
  if (type[0] === 'i') return wrapped.map(String);
  const anyBits = wrapped.map((value) => `bitcast (i${width} ${value} to ${type})`);
  return fc.oneof(
    anyBits,
    fc.integer({ min: -40, max: 40 }).map((halves) => (halves / 2).toFixed(1)),
  );
}

/** `[result type, instruction]`, from a template in which each `_` is an operand and `T` their type. */
const cases = (types: readonly string[], templates: readonly string[], result = 'T') =>
  fc.tuple(fc.constantFrom(...types), fc.constantFrom(...templates)).chain(([type, template]) =>
    fc.array(operand(type), { minLength: 3, maxLength: 3 }).map((operands) => {
      const text = template.replaceAll('T', type).replaceAll('_', () => operands.pop()!);
      return [result.replaceAll('T', type), text];
    }),
  );

const words = (text: string) => text.split(' ');
const calls = (names: string, args: string, result = 'T') =>
  words(names).map((name) => `call ${result} @llvm.${name}(${args})`);

const anyCase = fc.oneof(
  cases(
    INTEGERS.slice(1),
    words('add sub mul udiv sdiv urem srem shl lshr ashr and or xor').map((opcode) => `${opcode} T _, _`),
  ),
  cases(FLOATS, [...words('fadd fsub fmul fdiv frem').map((opcode) => `${opcode} T _, _`), 'fneg T _']),
  cases(
    INTEGERS,
    INT_PREDICATES.map((predicate) => `icmp ${predicate} T _, _`),
    'i1',
  ),
  cases(
    FLOATS,
    FLOAT_PREDICATES.map((predicate) => `fcmp ${predicate} T _, _`),
    'i1',
  ),
  ...FLOATS.map((type) => cases(INTEGERS, [`sitofp T _ to ${type}`, `uitofp T _ to ${type}`], type)),
  ...['i8', 'i64'].map((type) => cases(FLOATS, [`fptosi T _ to ${type}`, `fptoui T _ to ${type}`], type)),
  cases(['float', 'double'], ['fptrunc T _ to half'], 'half'),
  cases(['i32', 'float'], ['bitcast <2 x T> <T _, T _> to i64'], 'i64'),
  cases(
    ['i16', 'i64'],
    [
      ...calls('smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat', 'T _, T _'),
      ...calls('bswap bitreverse ctpop', 'T _'),
      ...calls('abs ctlz cttz', 'T _, i1 true'),
      ...calls('fshl fshr', 'T _, T _, T _'),
      ...calls('vector.reduce.add vector.reduce.smax', '<3 x T> <T _, T _, T _>'),
    ],
  ),
  cases(['i8', 'i64'], calls('smul.with.overflow usub.with.overflow', 'T _, T _', '{ T, i1 }'), '{ T, i1 }'),
  cases(FLOATS, calls('fma', 'T _, T _, T _')),
  cases(
    ['float', 'double'],
    [...calls('fabs floor ceil trunc round rint', 'T _'), ...calls('copysign minimum maximum', 'T _, T _')],
  ),
);

const isNaNConstant = (value: Constant) => value instanceof ConstantFloat && Number.isNaN(value.value);

test('random operations on constants fold as in opt', async () => {
  const drawn = fc.sample(anyCase, { seed: 1, numRuns: 6000 });
  const source = drawn
    .map(([type, text], index) => `define ${type} @f${index}() {\n%r = ${text}\nret ${type} %r\n}`)
    .join('\n');
  // LLVM spells out the intrinsics' names and the constants' values as it reads them.
  const input = runPeer('opt-22', ['-S'], source).toString();
  const results = (text: string) => parseModule(text).definitions.map((fn) => fn.entry.last!.operands[0] as Constant);
  const ours = results((await optimize(input, { passes: ['instsimplify'] })).text);
  const theirs = results(runPeer('opt-22', ['-S', '-passes=instsimplify'], input).toString());
  const differing = drawn.flatMap(([, text], index) => {
    const [a, b] = [ours[index], theirs[index]];
    return a === b || (isNaNConstant(a) && isNaNConstant(b)) ? [] : [`${text}: ${a}, not ${b}`];
  });
  expect(differing).toEqual([]);
});
