/** Float arithmetic. A rule is exact unless it asks for fast-math flags. */
import {
  type Builder,
  calledIntrinsic,
  type CallInst,
  combineRule,
  type ConstantFloat,
  Flag,
  float,
  type Instruction,
  type Value,
} from 'passmill';
import { floatOf, isSubnormal } from 'passmill/low-level';
import { edit, isFloat, isNumeric, isSole } from './shapes.ts';

const isNormal = (constant: ConstantFloat | undefined): boolean =>
  constant !== undefined && Number.isFinite(constant.value) && constant.value !== 0 && !isSubnormal(constant);

function isMultiplyAdd(call: CallInst): boolean {
  const name = calledIntrinsic(call)?.name;
  return (name === 'fma' || name === 'fmuladd') && !call.hasAttribute('strictfp');
}

/** Moves the signs of the first two operands of a product or quotient onto each other, if that is free. */
function cancelSigns(instruction: Instruction, build: Builder): Instruction | undefined {
  const [a, b] = instruction.operands;
  const flips = (value: Value): boolean => value.is('fneg') || isNumeric(value);
  if (!(a.is('fneg') || b.is('fneg')) || !flips(a) || !flips(b)) return undefined;
  return edit(
    instruction,
    [a, b].map((value) => (value.is('fneg') ? value.source : build.fneg(value))),
  );
}

export const FLOAT_RULES = [
  // -0.0 - x  ->  -x,  x * -1.0  ->  -x
  combineRule('to-negation', ['fsub', 'fmul', 'fdiv'], { using: ['constant'] }, (binary, { build }) => {
    const { opcode, left, right, flags } = binary;
    if (opcode !== 'fsub') return isFloat(right, -1) && build.fneg(left, { flags });
    return (isFloat(left, -0) || (isFloat(left, 0) && binary.hasFlag(Flag.nsz))) && build.fneg(right, { flags });
  }),

  // x + -y  ->  x - y,  x - -y  ->  x + y
  combineRule(
    'absorb-float-negation',
    ['fadd', 'fsub'],
    { using: ['fneg'] },
    ({ opcode, left, right, flags }, { build }) => {
      if (right.is('fneg')) return build.binary(opcode === 'fadd' ? 'fsub' : 'fadd', left, right.source, { flags });
      return opcode === 'fadd' && left.is('fneg') && build.binary('fsub', right, left.source, { flags });
    },
  ),

  // -x * -y  ->  x * y,  -x * 2.0  ->  x * -2.0
  combineRule(
    'cancel-signs',
    ['fmul', 'fdiv', 'call'],
    { using: ['fneg'] },
    (instruction, { build }) =>
      (!instruction.is('call') || isMultiplyAdd(instruction)) && cancelSigns(instruction, build),
  ),

  // -(x * 2.0)  ->  x * -2.0
  combineRule('negate-constant-factor', ['fneg'], { using: ['fmul', 'fdiv'] }, ({ source }, { build }) => {
    if (!isSole(source, 'fmul', 'fdiv')) return undefined;
    const index = source.operands.findIndex(isNumeric);
    return index >= 0 && build.insert(source.clone(source.operands.with(index, build.fneg(source.operands[index]))));
  }),

  // x / 4.0  ->  x * 0.25, and with `arcp` for any constant
  combineRule('divide-to-multiply', ['fdiv'], { using: ['constant'] }, (division, { build }) => {
    const divisor = floatOf(division.right);
    if (!divisor || !isNormal(divisor)) return undefined;
    const inverse = float(division.type, 1 / divisor.value);
    const isExact = 2 ** Math.round(Math.log2(Math.abs(divisor.value))) === Math.abs(divisor.value);
    if (!isNormal(floatOf(inverse)) || !(isExact || division.hasFlag(Flag.arcp))) return undefined;
    return build.binary('fmul', division.left, inverse, { flags: division.flags });
  }),

  // (x * 2.0) * 3.0  ->  x * 6.0, with `reassoc` and `nsz`
  combineRule('merge-float-constants', ['fadd', 'fmul'], { using: ['fadd', 'fmul'] }, (outer) => {
    const { left: inner, opcode } = outer;
    if (!inner.is(opcode) || !outer.hasFlag(Flag.reassoc | Flag.nsz) || !inner.hasFlag(Flag.reassoc | Flag.nsz))
      return undefined;
    const [a, b] = [floatOf(inner.right)?.value, floatOf(outer.right)?.value];
    if (a === undefined || b === undefined) return undefined;
    const merged = float(outer.type, opcode === 'fadd' ? a + b : a * b);
    return isNormal(floatOf(merged)) && edit(outer, [inner.left, merged], outer.flags & inner.flags);
  }),

  // fma(x, 1.0, z)  ->  x + z,  fma(x, y, -0.0)  ->  x * y
  combineRule('reduce-multiply-add', ['call'], { using: ['constant'] }, (call, { build }) => {
    if (!isMultiplyAdd(call)) return undefined;
    const [a, b, addend] = call.operands;
    const details = { flags: call.flags };
    if (isNumeric(a) && !isNumeric(b)) return edit(call, [b, a]);
    if (isFloat(b, 1)) return build.binary('fadd', a, addend, details);
    if (isFloat(b, -1)) return build.binary('fsub', addend, a, details);
    if (isFloat(addend, -0) || (isFloat(addend, 0) && call.hasFlag(Flag.nsz)))
      return build.binary('fmul', a, b, details);
    // Only `fmuladd` may round its product.
    if (!isNumeric(a) || calledIntrinsic(call)?.name !== 'fmuladd') return undefined;
    return build.binary('fadd', addend, build.binary('fmul', a, b), details);
  }),
];
