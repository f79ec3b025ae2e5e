/**
 * SPIR-V's booleans are no integers: they have logic, equality and selection, but no arithmetic and no conversions.
 *
 *   zext i1 %c to i32    ->   select i1 %c, i32 1, i32 0
 *   trunc i8 %x to i1    ->   icmp ne (and %x, 1), 0
 *   add i1 %a, %b        ->   xor i1 %a, %b
 */
import {
  Builder,
  CFG,
  type Func,
  type FunctionPass,
  I1,
  I32,
  type Instruction,
  int,
  pass,
  type Type,
  type Value,
  withScalar,
  zero,
} from 'passmill';
import { Form } from 'passmill/low-level';
import { instructionsWhere, replaceNamed } from './dialect.ts';

const isBoolean = (value: Value): boolean => value.type.scalar === I1;

const extend = (b: Builder, value: Value, type: Type, signed: boolean): Value =>
  b.select(value, int(type, signed ? -1 : 1), zero(type));
const widen = (b: Builder, value: Value, signed: boolean): Value =>
  extend(b, value, withScalar(value.type, I32), signed);
const lowestBit = (b: Builder, value: Value): Value => b.icmp('ne', b.and(value, 1), 0);

function mayNeedLowering(inst: Instruction): boolean {
  const { form } = inst.info;
  if (form === Form.call || form === Form.br || form === Form.phi) return false;
  if (form === Form.binary) return isBoolean(inst);
  return form === Form.compare
    ? isBoolean(inst.operands[0])
    : inst.opcode !== 'select' && (isBoolean(inst) || inst.operands.some(isBoolean));
}

/** The replacement of an instruction, or undefined if it stays or was changed in place. */
function lower(inst: Instruction, b: Builder): Value | undefined {
  const [first, second] = inst.operands;
  const { opcode } = inst;
  if (inst.isBinary()) {
    if (opcode === 'and' || opcode === 'or' || opcode === 'xor') return undefined;
    if (opcode === 'add' || opcode === 'sub') return b.xor(first, second);
    const signed = opcode === 'sdiv' || opcode === 'srem';
    return opcode === 'mul'
      ? b.and(first, second)
      : lowestBit(b, b.binary(inst.opcode, widen(b, first, signed), widen(b, second, signed)));
  }
  if (inst.is('icmp')) {
    if (!isBoolean(first) || inst.predicate === 'eq' || inst.predicate === 'ne') return undefined;
    const signed = inst.predicate[0] === 's';
    return b.icmp(inst.predicate, widen(b, first, signed), widen(b, second, signed));
  }
  if (inst.is('zext', 'sext')) return extend(b, first, inst.type, opcode === 'sext');
  if (inst.is('trunc')) return lowestBit(b, first);
  if (inst.is('fptoui', 'fptosi', 'ptrtoint'))
    return lowestBit(b, b.cast(inst.opcode, first, withScalar(inst.type, I32)));
  if (inst.is('switch')) {
    inst.setOperands(inst.operands.map((operand) => (isBoolean(operand) ? widen(b, operand, false) : operand)));
  } else if (inst.is('uitofp', 'sitofp', 'inttoptr') || inst.is('getelementptr', 'extractelement', 'insertelement')) {
    const from = inst.is('extractelement', 'insertelement') ? inst.operands.length - 1 : 0;
    inst.operands.forEach((operand, index) => {
      if (index >= from && isBoolean(operand))
        inst.setOperand(index, widen(b, operand, opcode === 'sitofp' || opcode === 'getelementptr'));
    });
  }
  return undefined;
}

@pass({
  name: 'spirv-lower-booleans',
  summary: 'Rewrite arithmetic and conversions of i1',
  preserves: [CFG],
  role: 'lowering',
})
export class LowerBooleans implements FunctionPass {
  run(fn: Func): void {
    for (const inst of instructionsWhere(fn, mayNeedLowering)) {
      const replacement = lower(inst, Builder.before(inst));
      if (replacement) replaceNamed(inst, replacement);
    }
  }
}
