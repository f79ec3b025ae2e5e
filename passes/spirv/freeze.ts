/**
 * Removes `freeze`. SPIR-V has no poison, so it is enough that the value is no OpUndef, each use of which may differ,
 * and that it comes from no operation that promises not to overflow.
 *
 *   freeze i32 poison          ->   0
 *   freeze (add nsw %a, %b)    ->   add %a, %b
 */
import {
  aggregate,
  CFG,
  Constant,
  ConstantAggregate,
  type Func,
  type FunctionPass,
  Instruction,
  pass,
  type UnaryInst,
  Undef,
  type Value,
  zero,
} from 'passmill';
import { POISON_FLAGS } from 'passmill/low-level';
import { instructionsWhere } from './dialect.ts';

function defined(constant: Constant): Constant {
  if (constant instanceof Undef) return zero(constant.type);
  return constant instanceof ConstantAggregate ? aggregate(constant.type, constant.operands.map(defined)) : constant;
}

@pass({ name: 'spirv-lower-freeze', summary: 'Remove freeze', preserves: [CFG], role: 'lowering' })
export class LowerFreeze implements FunctionPass {
  run(fn: Func): void {
    const sources = new Set<Value>();
    for (const freeze of instructionsWhere<UnaryInst<'freeze'>>(fn, ({ opcode }) => opcode === 'freeze')) {
      sources.add(freeze.source);
      freeze.replaceWith(freeze.source instanceof Constant ? defined(freeze.source) : freeze.source);
    }
    for (const source of sources) {
      if (!(source instanceof Instruction) || source.erased || source.is('load', 'call')) continue;
      source.flags &= ~POISON_FLAGS;
      source.operands.forEach((operand, index) => {
        if (operand instanceof Constant) source.setOperand(index, defined(operand));
        else sources.add(operand);
      });
    }
  }
}
