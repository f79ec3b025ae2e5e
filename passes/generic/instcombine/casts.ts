/** Chains of casts, and operations that fit a narrower type. */
import {
  type CastOpcode,
  combineRule,
  type Constant,
  type DataLayout,
  Flag,
  Instruction,
  int,
  knownBits,
  type Type,
  type Value,
} from 'passmill';
import { foldCast, lowBits, shiftAmount } from 'passmill/low-level';
import { isBoolean, isNumeric, isSole } from './shapes.ts';

export type Extension = 'zext' | 'sext' | 'fpext';

/** The one cast that does the work of two, by the outer and then the inner one. */
const MERGED: Partial<Record<CastOpcode, Partial<Record<string, CastOpcode>>>> = {
  zext: { zext: 'zext' },
  sext: { sext: 'sext', zext: 'zext' },
  trunc: { trunc: 'trunc' },
  fpext: { fpext: 'fpext' },
  bitcast: { bitcast: 'bitcast' },
  sitofp: { sext: 'sitofp', zext: 'uitofp' },
  uitofp: { zext: 'uitofp' },
  fptosi: { fpext: 'fptosi' },
  fptoui: { fpext: 'fptoui' },
};

/** The value of the narrow type that the extension turns into `value`, if it is at hand. */
export function beforeExtension(
  value: Value,
  extension: Extension,
  narrow: Type,
  layout: DataLayout,
): Value | undefined {
  if (value.is(extension)) return value.source.type === narrow ? value.source : undefined;
  if (!isNumeric(value)) return undefined;
  const cut: Constant | undefined = foldCast(extension === 'fpext' ? 'fptrunc' : 'trunc', value, narrow, layout);
  return cut && foldCast(extension, cut, value.type, layout) === value ? cut : undefined;
}

const MAX_NARROWING_DEPTH = 4;

/** Whether the low bits of the value can be computed in the narrow type with no more instructions. */
function narrowsFreely(value: Value, depth: number): boolean {
  if (isNumeric(value) || value.is('zext', 'sext')) return true;
  if (!(value instanceof Instruction) || value.useCount !== 1 || depth > MAX_NARROWING_DEPTH) return false;
  const isModular = value.is('add', 'sub', 'mul') || value.is('and', 'or', 'xor');
  return isModular && value.operands.every((operand) => narrowsFreely(operand, depth + 1));
}

export const CAST_RULES = [
  // zext (zext x)  ->  zext x
  combineRule(
    'merge-casts',
    Object.keys(MERGED) as CastOpcode[],
    { using: ['zext', 'sext', 'trunc', 'fpext', 'bitcast'] },
    ({ opcode, source, type }, { build }) => {
      if (!(source instanceof Instruction) || !source.isCast()) return undefined;
      const merged = MERGED[opcode]?.[source.opcode];
      return (
        merged && !(isBoolean(source.source) && type.scalar.kind === 'float') && build.cast(merged, source.source, type)
      );
    },
  ),

  // A pointer that is made generic and then specific again is the first pointer.
  combineRule(
    'undo-address-space-cast',
    ['addrspacecast'],
    ({ source, type }) => source.is('addrspacecast') && source.source.type === type && source.source,
  ),

  // trunc (zext x)  ->  zext x, or trunc x
  combineRule(
    'truncate-extension',
    ['trunc'],
    { using: ['zext', 'sext'] },
    ({ source, type }, { build }) => source.is('zext', 'sext') && build.resize(source.source, type, source.opcode),
  ),

  // zext (trunc x)  ->  x & 255
  combineRule('extend-truncation', ['zext'], { using: ['trunc'] }, ({ source, type }, { build }) => {
    if (!source.is('trunc') || source.source.type !== type) return undefined;
    const mask = lowBits(source.type.scalar.bits);
    if (knownBits(source.source).most <= mask) return source.source;
    return source.useCount === 1 && build.and(source.source, int(type, mask));
  }),

  // trunc (zext x + 1)  ->  x + 1
  combineRule(
    'narrow-arithmetic',
    ['trunc'],
    { using: ['add', 'sub', 'mul', 'and', 'or', 'xor', 'shl'] },
    ({ source, type }, { build }) => {
      if (!(source instanceof Instruction) || !source.isBinary() || source.useCount !== 1) return undefined;
      const fits =
        source.opcode === 'shl'
          ? (shiftAmount(source) ?? Infinity) < type.scalar.bits && narrowsFreely(source.left, 0)
          : narrowsFreely(source, 0);
      return (
        fits &&
        build.binary(source.opcode, build.cast('trunc', source.left, type), build.cast('trunc', source.right, type))
      );
    },
  ),

  // zext x & zext y  ->  zext (x & y)
  combineRule(
    'narrow-logic',
    ['and', 'or', 'xor'],
    { using: ['zext', 'sext'] },
    ({ opcode, left, right, type }, { build, layout }) => {
      if (!isSole(left, 'zext', 'sext')) return undefined;
      const other = beforeExtension(right, left.opcode, left.source.type, layout);
      return other && build.cast(left.opcode, build.binary(opcode, left.source, other), type);
    },
  ),

  // fptrunc (fpext x + fpext y)  ->  x + y. The wide type has over twice the precision, so it rounds the same.
  combineRule(
    'narrow-float-arithmetic',
    ['fptrunc'],
    { using: ['fadd', 'fsub', 'fmul', 'fdiv'] },
    ({ source, type }, { build, layout }) => {
      if (!source.is('fadd', 'fsub', 'fmul', 'fdiv') || source.useCount !== 1) return undefined;
      const formats = `${source.type.scalar} ${type.scalar}`;
      if (!['double float', 'double half', 'float half'].includes(formats)) return undefined;
      const [left, right] = source.operands.map((operand) => beforeExtension(operand, 'fpext', type, layout));
      return left && right && build.binary(source.opcode, left, right, { flags: source.flags & ~Flag.ninf });
    },
  ),
];
