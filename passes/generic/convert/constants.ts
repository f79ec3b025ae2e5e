/** Converts constant expressions. One that the version lacks is folded, or else computed by instructions. */
import {
  Constant,
  ConstantAggregate,
  ConstantExpr,
  constantExpr,
  expandConstantExpressions,
  foldInstruction,
  GlobalValue,
  I32,
  I64,
  Instruction,
  int,
  type Module,
  type Opcode,
  poison,
  undef,
  withScalar,
  zero,
} from 'passmill';
import { expressionInstruction, mapConstants, OPCODES } from 'passmill/low-level';
import { flagsFor } from './instructions.ts';
import { lacks, versionTable } from './versions.ts';

const REMOVED_IN = versionTable({
  15: 'extractvalue insertvalue udiv sdiv urem srem fadd fsub fmul fdiv frem',
  16: 'fneg',
  17: 'select',
  18: 'and or lshr ashr zext sext fptrunc fpext fptoui fptosi uitofp sitofp',
  19: 'icmp fcmp shl',
  21: 'mul',
});
const BYTE_RANGES_SINCE = 19;

class ConstantConverter {
  private readonly converted = new Map<Constant, Constant>();
  /** For a converted constant, an operator in it that the version lacks. */
  readonly lacking = new Map<Constant, string>();

  constructor(
    private readonly module: Module,
    private readonly version: number,
  ) {}

  convert(constant: Constant): Constant {
    if (!(constant instanceof ConstantExpr || constant instanceof ConstantAggregate)) return constant;
    let made = this.converted.get(constant);
    if (made) return made;
    const operands = constant.operands.map((operand) => this.convert(operand));
    made = constant instanceof ConstantExpr ? this.expression(constant, operands) : constant.withOperands(operands);
    this.converted.set(constant, made);
    const inner = made instanceof GlobalValue ? undefined : made.operands.find((operand) => this.lacking.has(operand));
    if (inner) this.lacking.set(made, this.lacking.get(inner)!);
    return made;
  }

  private expression({ opcode, type, details }: ConstantExpr, operands: Constant[]): Constant {
    const { version } = this;
    if (opcode === 'ptrauth' && version < 19) throw lacks(version, 'a ptrauth constant');
    if (opcode === 'splat' && version < 20) {
      const firstLane = constantExpr('insertelement', type, [poison(type), operands[0], int(I64, 0)]);
      return constantExpr('shufflevector', type, [firstLane, poison(type), zero(withScalar(type, I32))]);
    }
    if (!(opcode in OPCODES)) return constantExpr(opcode, type, operands, details);
    const made = constantExpr(opcode === 'ptrtoaddr' && version < 22 ? 'ptrtoint' : opcode, type, operands, {
      ...details,
      flags: flagsFor(OPCODES[opcode as Opcode], details.flags ?? 0, version),
      inrange: (typeof details.inrange === 'object') === version >= BYTE_RANGES_SINCE ? details.inrange : undefined,
    });
    if (!(made instanceof ConstantExpr) || (REMOVED_IN.get(opcode) ?? Infinity) > version) return made;
    const instruction = expressionInstruction(made);
    const folded = foldInstruction(instruction, instruction.operands as Constant[], this.module.dataLayout);
    instruction.erase();
    if (!folded) this.lacking.set(made, opcode);
    return folded ?? made;
  }
}

export function convertConstants(module: Module, version: number): void {
  const converter = new ConstantConverter(module, version);
  const users = new Set<Instruction>();
  mapConstants(module, (constant, holder) => {
    const converted = converter.convert(constant);
    const operator = converter.lacking.get(converted);
    if (operator === undefined) return converted;
    if (holder === undefined) return undef(constant.type);
    if (!(holder instanceof Instruction) || holder.is('landingpad'))
      throw lacks(version, `the constant expression '${operator}' outside a function's code`, holder);
    users.add(holder);
    return converted;
  });
  users.forEach(expandConstantExpressions);
}
