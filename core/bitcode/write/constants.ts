/** Writes the module's block of constants, which also holds those of its functions. */
import {
  BlockAddress,
  type Constant,
  ConstantAggregate,
  ConstantExpr,
  constantExpr,
  ConstantFloat,
  ConstantInt,
  INLINE_ASM_MARKERS,
  type InlineAsm,
  int,
  poison,
  Undef,
  zero,
} from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Module } from '../../ir/module.ts';
import { Flag, Form, type Opcode, OPCODES } from '../../ir/opcodes.ts';
import { UserError } from '../../ir/source.ts';
import { textToBytes } from '../../ir/strings.ts';
import { I32, I64, I8, PTR, type Type, withScalar } from '../../ir/types.ts';
import { ConstantCode, encodeFlags } from '../codes.ts';
import type { RecordWriter } from './record-writer.ts';
import { OPERATOR_NUMBERS, predicateNumber } from './operators.ts';
import { STYLES } from './styles.ts';
import type { TypeTable } from './tables.ts';

const NO_PARTS: readonly Constant[] = [];

/** An array or vector of plain numbers, which one record holds whole. */
function isData({ type, operands }: Constant): boolean {
  if (type.kind === 'struct') return false;
  const { kind, bits } = type.parts[0];
  if ((kind !== 'int' && kind !== 'float') || (bits !== 8 && bits !== 16 && bits !== 32 && bits !== 64)) return false;
  for (let index = 0; index < operands.length; index++) {
    const member = operands[index];
    if (index > 0 && member === operands[index - 1]) continue;
    if (!(member instanceof ConstantInt || member instanceof ConstantFloat)) return false;
  }
  return true;
}

/** The constants that the record of this one names. They must be numbered ahead of it, or LLVM 14 cannot read it. */
export function partsOf(constant: Constant): readonly Constant[] {
  if (constant.operands.length === 0) return NO_PARTS;
  if (constant instanceof ConstantAggregate) return isData(constant) ? NO_PARTS : constant.operands;
  if (!(constant instanceof ConstantExpr)) return constant.operands;
  const { opcode, type, operands } = constant;
  if (opcode === 'ptrauth') return [...operands, zero(I64), zero(PTR)].toSpliced(operands.length, operands.length - 2);
  if (opcode !== 'splat') return operands;
  const firstLane = constantExpr('insertelement', type, [poison(type), operands[0], int(I64, 0)]);
  return [firstLane, poison(type), zero(withScalar(type, I32))];
}

export class ConstantWriter {
  constructor(
    private readonly out: RecordWriter,
    private readonly types: TypeTable,
    private readonly module: Module,
    /** Adds the number of a constant as an operand. */
    private readonly addId: (constant: Constant) => void,
  ) {}

  writeBlock(constants: readonly Constant[]): void {
    if (!constants.length) return;
    const { out } = this;
    let type: Type | undefined;
    out.enter(STYLES.constants);
    for (let index = 0; index < constants.length; index++) {
      const constant = constants[index];
      if (constant.type !== type) {
        out.add(this.types.idOf((type = constant.type)));
        out.record(ConstantCode.setType);
      }
      out.record(this.addOperands(constant));
    }
    out.leave();
  }

  private addOperands(constant: Constant): ConstantCode {
    const { out } = this;
    if (constant.isZero) return ConstantCode.zero;
    if (constant instanceof ConstantInt) {
      const { bits } = constant.type;
      if (bits > 64) out.addWide(constant.value, bits);
      else
        out.addSigned(constant.number <= 0x7fffffff >> (32 - Math.min(bits, 32)) ? constant.number : constant.signed);
      return bits > 64 ? ConstantCode.wideInt : ConstantCode.int;
    }
    if (constant instanceof ConstantFloat) {
      const { bits, type } = constant;
      out.addLong(type.bits === 80 ? bits >> 16n : bits);
      if (type.bits > 64) out.addLong(type.bits === 80 ? bits & 0xffffn : bits >> 64n);
      return ConstantCode.float;
    }
    if (constant instanceof ConstantAggregate) return this.addMembers(constant);
    if (constant instanceof Undef) return constant.isPoison ? ConstantCode.poison : ConstantCode.undef;
    if (constant instanceof ConstantExpr) return this.addExpression(constant);
    if (constant instanceof BlockAddress) {
      const fn = constant.operands[0] as Func;
      this.addTyped(fn);
      out.add(fn.blocks.indexOf(constant.block));
      return ConstantCode.blockAddress;
    }
    const { functionType, markers, text, constraints } = constant as InlineAsm;
    out.add(this.types.idOf(functionType));
    out.add(markers.reduce((word, marker) => word | (1 << INLINE_ASM_MARKERS.indexOf(marker)), 0));
    for (const part of [text, constraints]) {
      out.add(textToBytes(part).length);
      out.addText(part);
    }
    return ConstantCode.asm;
  }

  private addMembers(constant: ConstantAggregate): ConstantCode {
    const { out } = this;
    if (!isData(constant)) {
      for (const member of constant.operands) this.addId(member);
      return ConstantCode.aggregate;
    }
    const { operands, type } = constant;
    for (let first = 0, end = 1; first < operands.length; first = end++) {
      const member = operands[first];
      while (end < operands.length && operands[end] === member) end++;
      out.addLong(member instanceof ConstantFloat ? member.bits : (member as ConstantInt).value, end - first);
    }
    return type.kind === 'array' && type.element === I8 ? ConstantCode.string : ConstantCode.data;
  }

  private addTyped(constant: Constant): void {
    this.out.add(this.types.idOf(constant.type));
    this.addId(constant);
  }

  private addExpression(expression: ConstantExpr): ConstantCode {
    const { out } = this;
    const { opcode, details, type } = expression;
    const parts = partsOf(expression);
    /** The operands, of which those at the given positions have their types ahead of them. */
    const record = (code: ConstantCode, ...typed: number[]): ConstantCode => {
      parts.forEach((part, index) => (typed.includes(index) ? this.addTyped(part) : this.addId(part)));
      return code;
    };
    switch (opcode) {
      case 'getelementptr':
        return this.addGep(expression);
      case 'select':
        return record(ConstantCode.select);
      case 'extractelement':
        return record(ConstantCode.extractElement, 0, 1);
      case 'insertelement':
        return record(ConstantCode.insertElement, 2);
      case 'splat':
      case 'shufflevector':
        return type === parts[0].type ? record(ConstantCode.shuffle) : record(ConstantCode.resizingShuffle, 0);
      case 'dso_local_equivalent':
        return record(ConstantCode.dsoLocalEquivalent, 0);
      case 'no_cfi':
        return record(ConstantCode.noCfi, 0);
      case 'ptrauth':
        return record(parts.length > 4 ? ConstantCode.ptrauthWithSymbol : ConstantCode.ptrauth);
      case 'fneg':
        out.add(0);
        return record(ConstantCode.unary);
    }
    const info = OPCODES[opcode as Opcode];
    if (info.form === Form.compare) {
      record(ConstantCode.compare, 0);
      out.add(predicateNumber(info, details.predicate!));
      return ConstantCode.compare;
    }
    if (info.form === Form.member) throw new UserError(`bitcode has no form for the constant expression '${opcode}'`);
    out.add(OPERATOR_NUMBERS[info.id]);
    if (info.form === Form.cast) return record(ConstantCode.cast, 0);
    record(ConstantCode.binary);
    if (details.flags) out.add(encodeFlags(info, details.flags));
    return ConstantCode.binary;
  }

  /** Takes the oldest kind of record that holds it all. */
  private addGep({ details: { flags = 0, inrange, sourceType }, operands }: ConstantExpr): ConstantCode {
    const { out } = this;
    let code = flags ? ConstantCode.inboundsGep : ConstantCode.plainGep;
    out.add(this.types.idOf(sourceType!));
    if (typeof inrange === 'number') {
      code = ConstantCode.gepWithMarkedIndex;
      out.add(((inrange - 1) << 1) | Number(flags !== 0));
    } else if (inrange || flags & ~Flag.inbounds) {
      code = inrange ? ConstantCode.gepWithRange : ConstantCode.gep;
      out.add(encodeFlags(OPCODES.getelementptr, flags));
    }
    if (typeof inrange === 'object') {
      const bits = this.module.dataLayout.indexType(operands[0].type).bits;
      out.add(bits);
      out.addRange(...inrange, bits);
    }
    for (const operand of operands) this.addTyped(operand);
    return code;
  }
}
