/** Integer arithmetic, shifts and bitwise logic. */
import {
  type BinaryOpcode,
  combineRule,
  Constant,
  Flag,
  int,
  isNonNegative,
  knownBits,
  type Value,
  zero,
} from 'passmill';
import { exactLog2, foldWithOverflow, intOf, lowBits, negated, otherOperand, shiftAmount } from 'passmill/low-level';
import { edit, isBoolean, isNumeric, isSole, minusOf } from './shapes.ts';

/** Those of the no-wrap flags under which combining the two constants does not wrap either. */
function safeFlags(opcode: 'add' | 'mul', a: Value, b: Value): number {
  const [x, y] = [intOf(a), intOf(b)];
  const fits = (sign: string): boolean => !!x && !!y && foldWithOverflow(sign + opcode, x, y)[1].isZero;
  return (fits('s') ? Flag.nsw : 0) | (fits('u') ? Flag.nuw : 0);
}

/** For each operator, the one that distributes over it. */
const DISTRIBUTES: Partial<Record<BinaryOpcode, BinaryOpcode>> = {
  add: 'mul',
  sub: 'mul',
  or: 'and',
  xor: 'and',
  and: 'or',
};

export const INTEGER_RULES = [
  // 1 + x  ->  x + 1
  combineRule(
    'constant-to-right',
    ['add', 'mul', 'and', 'or', 'xor', 'fadd', 'fmul'],
    { using: ['constant'] },
    (binary) => {
      const { left, right } = binary;
      return left instanceof Constant && !(right instanceof Constant) && edit(binary, [right, left]);
    },
  ),

  // x - 1  ->  x + -1
  combineRule('subtract-constant', ['sub'], { using: ['constant'] }, ({ left, right, type, flags }, { build }) => {
    if (!isNumeric(right)) return undefined;
    const opposite = build.sub(zero(type), right);
    return build.add(left, opposite, { flags: intOf(right) && opposite !== right ? flags & Flag.nsw : 0 });
  }),

  // (x + 1) + 2  ->  x + 3
  combineRule(
    'merge-constants',
    ['add', 'mul', 'and', 'or', 'xor'],
    { using: ['add', 'mul', 'and', 'or', 'xor'] },
    (outer, { build }) => {
      const { left: inner, right, opcode } = outer;
      if (!inner.is(opcode) || !isNumeric(right) || !isNumeric(inner.right)) return undefined;
      const safe = opcode === 'add' || opcode === 'mul' ? safeFlags(opcode, inner.right, right) : Flag.disjoint;
      return edit(outer, [inner.left, build.binary(opcode, inner.right, right)], outer.flags & inner.flags & safe);
    },
  ),

  // (5 - x) + 2  ->  7 - x,  5 - (x + 2)  ->  3 - x,  5 - (2 - x)  ->  x + 3
  combineRule(
    'merge-constants-in-difference',
    ['add', 'sub'],
    { using: ['add', 'sub'] },
    ({ opcode, left, right }, { build }) => {
      if (opcode === 'add')
        return (
          isNumeric(right) &&
          left.is('sub') &&
          isNumeric(left.left) &&
          build.sub(build.add(left.left, right), left.right)
        );
      if (!isNumeric(left) || !right.is('add', 'sub')) return undefined;
      if (right.opcode === 'add') return isNumeric(right.right) && build.sub(build.sub(left, right.right), right.left);
      return isNumeric(right.left) && build.add(right.right, build.sub(left, right.left));
    },
  ),

  // x + (0 - y)  ->  x - y,  x - (0 - y)  ->  x + y,  0 - (x - y)  ->  y - x
  combineRule('absorb-negation', ['add', 'sub'], { using: ['sub'] }, ({ opcode, left, right, flags }, { build }) => {
    const keeping = (inner: Value): { flags: number } => ({
      flags: inner.is('sub') ? flags & inner.flags & Flag.nsw : 0,
    });
    const [minusLeft, minusRight] = [minusOf(left), minusOf(right)];
    if (minusRight) return build.binary(opcode === 'add' ? 'sub' : 'add', left, minusRight, keeping(right));
    if (opcode === 'add') return minusLeft && build.sub(right, minusLeft, keeping(left));
    return intOf(left)?.isZero && isSole(right, 'sub') && build.sub(right.right, right.left, keeping(right));
  }),

  // (x + y) - (x + z)  ->  y - z,  x - (x + y)  ->  0 - y,  (x - y) - x  ->  0 - y
  combineRule('cancel-term', ['sub'], { using: ['add', 'sub'] }, ({ left, right, type }, { build }) => {
    const rest = otherOperand(right, 'add', left) ?? (left.is('sub') && left.left === right ? left.right : undefined);
    if (rest) return build.sub(zero(type), rest);
    const shared = left.is('add') && left.operands.find((term) => otherOperand(right, 'add', term));
    return shared && build.sub(otherOperand(left, 'add', shared)!, otherOperand(right, 'add', shared)!);
  }),

  // x * y + x * z  ->  x * (y + z)
  combineRule(
    'factor',
    ['add', 'sub', 'and', 'or', 'xor'],
    { using: ['mul', 'and', 'or'] },
    ({ opcode, left, right }, { build }) => {
      const inner = DISTRIBUTES[opcode]!;
      if (!isSole(left, inner) || !isSole(right, inner)) return undefined;
      const shared = left.operands.find((factor) => otherOperand(right, inner, factor));
      if (!shared) return undefined;
      const rest = build.binary(opcode, otherOperand(left, inner, shared)!, otherOperand(right, inner, shared)!);
      return build.binary(inner, rest, shared);
    },
  ),

  // x + x  ->  x << 1
  combineRule(
    'double-to-shift',
    ['add'],
    ({ left, right, flags }, { build }) => left === right && !isBoolean(left) && build.shl(left, 1, { flags }),
  ),

  // x * 8  ->  x << 3,  x * -1  ->  0 - x
  combineRule('multiply-to-shift', ['mul'], { using: ['constant'] }, ({ left, right, flags, type }, { build }) => {
    if (intOf(right)?.isAllOnes) return build.sub(zero(type), left, { flags: flags & Flag.nsw });
    const log = exactLog2(right);
    return (
      log !== undefined && build.shl(left, log, { flags: log === type.scalar.bits - 1 ? flags & Flag.nuw : flags })
    );
  }),

  // (x << 2) * 3  ->  x * 12,  (x * 3) << 2  ->  x * 12
  combineRule('merge-scales', ['mul', 'shl'], { using: ['mul', 'shl'] }, (outer, { build }) => {
    const { left: inner } = outer;
    if (!inner.is('mul', 'shl') || inner.opcode === outer.opcode) return undefined;
    const [product, shift] = inner.opcode === 'mul' ? [inner, outer] : [outer, inner];
    const amount = shiftAmount(shift);
    if (amount === undefined || !intOf(product.right)) return undefined;
    const scale = int(outer.type, 1n << amount);
    const flags = intOf(scale)!.signed > 0n ? outer.flags & inner.flags & safeFlags('mul', product.right, scale) : 0;
    return build.mul(inner.left, build.mul(product.right, scale), { flags });
  }),

  // x /u 8  ->  x >> 3,  x %u 8  ->  x & 7
  combineRule(
    'divide-to-shift',
    ['udiv', 'urem', 'sdiv'],
    { using: ['constant'] },
    ({ opcode, left, right, flags, type }, { build }) => {
      const log = exactLog2(right);
      if (log === undefined) return undefined;
      if (opcode === 'urem') return build.and(left, int(type, lowBits(log)));
      if (opcode === 'udiv') return build.lshr(left, log, { flags });
      return flags === Flag.exact && log < type.scalar.bits - 1 && build.binary('ashr', left, log, { flags });
    },
  ),

  // Signed operations on values that are not negative become the cheaper unsigned ones.
  combineRule('signed-to-unsigned', ['sdiv', 'srem', 'ashr'], ({ opcode, left, right, flags }, { build }) => {
    if ((opcode !== 'ashr' && !isNonNegative(right)) || !isNonNegative(left)) return undefined;
    return build.binary(({ sdiv: 'udiv', srem: 'urem', ashr: 'lshr' } as const)[opcode], left, right, { flags });
  }),

  // (x << 1) << 2  ->  x << 3
  combineRule('merge-shifts', ['shl', 'lshr', 'ashr'], { using: ['shl', 'lshr', 'ashr'] }, (outer) => {
    const { left: inner, type, opcode } = outer;
    if (!inner.is(opcode)) return undefined;
    const [first, second] = [shiftAmount(inner), shiftAmount(outer)];
    if (first === undefined || second === undefined) return undefined;
    if (first + second < type.scalar.bits)
      return edit(outer, [inner.left, int(type, first + second)], outer.flags & inner.flags);
    return opcode === 'ashr' ? edit(outer, [inner.left, int(type, type.scalar.bits - 1)], 0) : zero(type);
  }),

  // (x >> 3) << 3  ->  x & -8
  combineRule('shift-pair-to-mask', ['shl', 'lshr'], { using: ['shl', 'lshr', 'ashr'] }, (outer, { build }) => {
    const { left: inner, right, type, opcode } = outer;
    const isPair = opcode === 'shl' ? inner.is('lshr', 'ashr') : inner.is('shl');
    if (!isPair || !inner.is('lshr', 'ashr', 'shl') || inner.right !== right || shiftAmount(outer) === undefined)
      return undefined;
    return build.and(inner.left, build.binary(opcode, int(type, -1), right));
  }),

  // (x | 16) & 7  ->  x & 7
  combineRule('drop-masked-operand', ['and'], { using: ['or', 'xor', 'add'] }, (and) => {
    const { left, right } = and;
    const mask = intOf(right)?.value;
    if (!mask || !left.is('or', 'xor', 'add')) return undefined;
    // A sum also carries upwards from the bits below the mask.
    const seen = left.opcode === 'add' ? lowBits(mask.toString(2).length) : mask;
    const hidden = left.operands.findLastIndex((operand) => (knownBits(operand).most & seen) === 0n);
    return hidden >= 0 && edit(and, [left.operands[1 - hidden], right]);
  }),

  // ~(x + 5)  ->  -6 - x,  ~(5 - x)  ->  x + -6
  combineRule('complement-of-sum', ['xor'], { using: ['add', 'sub'] }, (xor, { build }) => {
    const inner = negated(xor);
    if (!inner || !isSole(inner, 'add', 'sub')) return undefined;
    if (inner.opcode === 'add') return isNumeric(inner.right) && build.sub(build.not(inner.right), inner.left);
    return isNumeric(inner.left) && build.add(inner.right, build.not(inner.left));
  }),

  // ~x & ~y  ->  ~(x | y)
  combineRule('de-morgan', ['and', 'or'], { using: ['xor'] }, ({ opcode, left, right }, { build }) => {
    const [x, y] = [negated(left), negated(right)];
    if (!x || !y || !isSole(left, 'xor') || !isSole(right, 'xor')) return undefined;
    return build.not(build.binary(opcode === 'and' ? 'or' : 'and', x, y));
  }),

  // On booleans, + and - are xor, and * is and.
  combineRule(
    'boolean-arithmetic',
    ['add', 'sub', 'mul'],
    ({ opcode, left, right }, { build }) =>
      isBoolean(left) && build.binary(opcode === 'mul' ? 'and' : 'xor', left, right),
  ),
];
