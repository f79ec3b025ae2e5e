/** Which casts are valid. */
import type { CastOpcode } from './opcodes.ts';
import type { Type } from './types.ts';

type Kind = Type['kind'];

/** The scalar kinds that a cast goes between, and whether it narrows (-1) or widens (1). */
const RULES: Readonly<Record<Exclude<CastOpcode, 'bitcast'>, readonly [Kind, Kind, number]>> = {
  trunc: ['int', 'int', -1],
  zext: ['int', 'int', 1],
  sext: ['int', 'int', 1],
  fptrunc: ['float', 'float', -1],
  fpext: ['float', 'float', 1],
  fptoui: ['float', 'int', 0],
  fptosi: ['float', 'int', 0],
  uitofp: ['int', 'float', 0],
  sitofp: ['int', 'float', 0],
  ptrtoint: ['pointer', 'int', 0],
  ptrtoaddr: ['pointer', 'int', 0],
  inttoptr: ['int', 'pointer', 0],
  addrspacecast: ['pointer', 'pointer', 0],
};

// `0 - x`, since `-x` may be minus zero, for which V8 computes in floating point.
const lanesOf = (type: Type): number => (type.kind !== 'vector' ? 0 : type.scalable ? 0 - type.length : type.length);
const bitsOf = (type: Type): number =>
  type.kind === 'x86_mmx' ? 64 : type.kind === 'x86_amx' ? 8192 : lanesOf(type) < 0 ? 0 - type.bits : type.bits;

export function isValidCast(opcode: CastOpcode, from: Type, to: Type): boolean {
  const { scalar: source } = from;
  const { scalar: target } = to;
  const sameSpace =
    source.kind === 'pointer' && target.kind === 'pointer' && source.addressSpace === target.addressSpace;
  if (opcode === 'bitcast') {
    if (sameSpace) return (lanesOf(from) || 1) === (lanesOf(to) || 1);
    return bitsOf(from) === bitsOf(to) && (bitsOf(from) !== 0 || (from === to && from.kind === 'target'));
  }
  const rule = RULES[opcode];
  if (source.kind !== rule[0] || target.kind !== rule[1] || lanesOf(from) !== lanesOf(to) || sameSpace) return false;
  return rule[2] === 0 || (target.bits - source.bits) * rule[2] > 0;
}
