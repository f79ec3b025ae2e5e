/** Finds the rules that may fit an instruction, by its opcode and those of its operands. */
import { type CombineRule, Constant, Instruction, type Opcode } from 'passmill';
import { OPCODES } from 'passmill/low-level';

/** Kinds of operand are bits. Past the last bit, opcodes share them, which only makes a filter let more through. */
const ANY = 1;
const CONSTANT = 2;
const OPCODE_BITS = 28;

export interface RuleEntry {
  readonly rule: CombineRule;
  /** The kinds of operand of which the rule needs one. */
  readonly kinds: number;
}

export class RuleTable {
  /** Both by the opcode's id. */
  private readonly entries = Object.keys(OPCODES).map((): RuleEntry[] => []);
  private readonly bits = this.entries.map(() => 0);
  private bitCount = 0;

  constructor(rules: readonly CombineRule[]) {
    for (const rule of rules) {
      const kinds = rule.using?.reduce((all, kind) => all | this.bitFor(kind), 0) ?? ANY;
      for (const opcode of rule.opcodes) this.entries[OPCODES[opcode].id].push({ rule, kinds });
    }
  }

  private bitFor(kind: Opcode | 'constant'): number {
    return kind === 'constant' ? CONSTANT : (this.bits[OPCODES[kind].id] ||= 4 << (this.bitCount++ % OPCODE_BITS));
  }

  entriesFor(instruction: Instruction): readonly RuleEntry[] {
    return this.entries[instruction.info.id];
  }

  /** The kinds of the instruction's operands. A callee does not count. */
  kindsIn(instruction: Instruction): number {
    const { operands, info } = instruction;
    // A phi comes back with each change to an input, so reading them all would be quadratic.
    if (info.name === 'phi') return -1;
    let kinds = ANY;
    for (let index = operands.length - (info.name === 'call' ? 2 : 1); index >= 0; index--) {
      const operand = operands[index];
      if (operand instanceof Instruction) kinds |= this.bits[operand.info.id];
      else if (operand instanceof Constant) kinds |= CONSTANT;
    }
    return kinds;
  }
}
