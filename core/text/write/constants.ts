/** Spells constants. */
import type { Block } from '../../ir/block.ts';
import {
  BlockAddress,
  type Constant,
  ConstantAggregate,
  ConstantExpr,
  ConstantFloat,
  ConstantInt,
  InlineAsm,
  Undef,
} from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { GlobalValue } from '../../ir/globals.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import { FAST_MATH, Flag, Form, type Opcode, OPCODES, TAIL_KINDS } from '../../ir/opcodes.ts';
import { escapeByte, quote, quoteName } from '../../ir/strings.ts';
import { I8, VOID } from '../../ir/types.ts';
import { floatLiteral } from '../float-text.ts';
import { Depends } from './output.ts';

const FLAG_NAMES = Object.entries(Flag);

/** ` nuw nsw` and the like, in LLVM's order. */
export function flagsText(flags: number): string {
  const isFast = (flags & FAST_MATH) === FAST_MATH;
  const shown = flags & ~TAIL_KINDS & ~(flags & Flag.inbounds ? Flag.nusw : 0) & ~(isFast ? FAST_MATH : 0);
  let text = isFast ? ' fast' : '';
  if (shown) for (const [name, bit] of FLAG_NAMES) if (shown & bit) text += ` ${name}`;
  return text;
}

/** Gives the unnamed values of a function the numbers that LLVM would, in their `slot`. */
export function numberLocals(fn: Func): void {
  let next = 0;
  const { args } = fn;
  for (let index = 0; index < args.length; index++) if (args[index].label === '') args[index].slot = next++;
  for (let block: Block | undefined = fn.blocks[0]; block; block = block.next) {
    if (block.label === '') block.slot = next++;
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
      if (instruction.label === '' && instruction.type !== VOID) instruction.slot = next++;
    }
  }
}

export const localText = ({ label, slot }: LocalValue): string => `%${label ? quoteName(label) : slot}`;

export class ConstantSpeller {
  /** `splat (i32 1)`, which LLVM prints from version 20 on. */
  usesSplats = false;
  /** The `Depends` bits of all that was spelled since they were last cleared. */
  depends = 0;
  private numbers: Map<GlobalValue, number> | undefined = undefined;

  typed(constant: Constant): string {
    return `${constant.type} ${this.spell(constant)}`;
  }

  spell(constant: Constant): string {
    const { type } = constant;
    if (constant instanceof ConstantInt)
      return type.bits === 1 ? String(constant.number === 1) : String(constant.signed);
    if (constant instanceof ConstantFloat) return floatLiteral(constant.bits, constant.type.format);
    if (constant instanceof GlobalValue) return this.global(constant);
    if (constant instanceof ConstantAggregate) return this.aggregate(constant);
    if (constant instanceof ConstantExpr) return this.expression(constant);
    if (constant instanceof Undef) return constant.isPoison ? 'poison' : 'undef';
    if (constant instanceof InlineAsm)
      return `${['asm', ...constant.markers, quote(constant.text)].join(' ')}, ${quote(constant.constraints)}`;
    if (constant instanceof BlockAddress) {
      const { block } = constant;
      if (!block.parent) return `inttoptr (i32 1 to ${type})`;
      if (!block.name) numberLocals(block.parent);
      return `blockaddress(${this.global(block.parent)}, ${localText(block)})`;
    }
    return type.kind === 'pointer' ? 'null' : type.kind === 'token' ? 'none' : 'zeroinitializer';
  }

  private global(global: GlobalValue): string {
    if (global.name) return `@${quoteName(global.name)}`;
    if (!this.numbers?.has(global)) {
      const unnamed = global.parent?.globals.filter(({ name }) => !name) ?? [];
      this.numbers = new Map(unnamed.map((each, number) => [each, number]));
    }
    return `@${this.numbers.get(global)}`;
  }

  private aggregate(constant: ConstantAggregate): string {
    const { type, operands } = constant;
    if (type.kind === 'array' && type.element === I8 && operands.every((byte) => byte instanceof ConstantInt)) {
      return `c"${operands.map((byte) => escapeByte(byte.number)).join('')}"`;
    }
    const lane = constant.splat;
    if (lane instanceof ConstantInt || lane instanceof ConstantFloat) {
      this.depends |= Depends.onSplatStyle;
      if (this.usesSplats) return `splat (${this.typed(lane)})`;
    }
    const members = operands.map((member) => this.typed(member)).join(', ');
    if (type.kind === 'struct') return type.packed ? `<{ ${members} }>` : `{ ${members} }`;
    return type.kind === 'array' ? `[${members}]` : `<${members}>`;
  }

  private expression({ opcode, type, operands, details }: ConstantExpr): string {
    if (opcode === 'dso_local_equivalent' || opcode === 'no_cfi') return `${opcode} ${this.spell(operands[0])}`;
    const { flags = 0, predicate, inrange, sourceType, indices = [] } = details;
    const parts = operands.map((operand, index) => (index === inrange ? 'inrange ' : '') + this.typed(operand));
    const range = typeof inrange === 'object' ? ` inrange(${inrange.join(', ')})` : '';
    const target = OPCODES[opcode as Opcode]?.form === Form.cast ? ` to ${type}` : '';
    return `${opcode}${flagsText(flags)}${predicate ? ` ${predicate}` : ''}${range} (${[...(sourceType ? [sourceType] : []), ...parts, ...indices].join(', ')}${target})`;
  }
}
