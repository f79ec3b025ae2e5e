/** What holds only for tail calls and for exception handling. */
import type { AnyInstruction } from '../ir/any-instruction.ts';
import type { AttributeList } from '../ir/attributes.ts';
import { Undef } from '../ir/constants.ts';
import type { FunctionType } from '../ir/types.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { Flag, Form } from '../ir/opcodes.ts';

const ABI_ATTRIBUTES = 'sret byval byref inalloca preallocated inreg swiftself swiftasync swifterror'.split(' ');

const abiOf = (list: AttributeList, index: number): string =>
  ABI_ATTRIBUTES.filter((name) => list.param(index).has(name)).join();

/** The neighbour in the block that is no debug record. */
function neighbour(instruction: Instruction, side: 'prev' | 'next'): Instruction | undefined {
  let other = instruction[side];
  while (other?.info.form === Form.record) other = other[side];
  return other;
}

export function mustTailProblem(call: AnyInstruction, fn: Func): string | undefined {
  if (call.callingConv !== fn.callingConv) return "a musttail call must have its function's calling convention";
  const [own, called] = [fn.functionType.parts, call.auxType!.parts];
  const isAlike = (at: number): boolean =>
    own[at] === called[at] || (own[at]?.kind === 'pointer' && called[at]?.kind === 'pointer');
  const isTailConvention = call.callingConv.includes('tail');
  const count = isTailConvention || call.callee.name.startsWith('llvm.') ? 1 : Math.max(own.length, called.length);
  if (![...Array(count).keys()].every(isAlike) || fn.functionType.variadic !== (call.auxType as FunctionType).variadic)
    return "a musttail call must have its function's type";
  if (!isTailConvention && fn.args.some((_, at) => abiOf(fn.attributes, at) !== abiOf(call.site.attributes, at)))
    return 'a musttail call must pass its arguments as its function takes them';
  const next = neighbour(call, 'next');
  const result = next?.is('bitcast') && next.operands[0] === call ? next : call;
  const end = result === call ? next : neighbour(result, 'next');
  if (!end?.is('ret')) return 'a musttail call must stand right ahead of a ret';
  const returned = end.operands.at(0) ?? result;
  return returned === result || returned instanceof Undef ? undefined : "a musttail call's result must be returned";
}

export function invokeProblem({ successors: [normal, unwind] }: Instruction): string | undefined {
  if (normal.isPad) return 'an invoke cannot return to a block that handles an exception';
  return unwind.isPad ? undefined : 'an invoke must unwind to a block that starts with a pad';
}

/** For `landingpad`, `catchpad`, `cleanuppad` and `catchswitch`. */
export function padProblem(pad: Instruction, fn: Func): string | undefined {
  const { block, opcode } = pad;
  if (!fn.personality) return `a function with a ${opcode} needs a personality`;
  if (opcode === 'landingpad' && !pad.operands.length && !pad.hasFlag(Flag.cleanup))
    return 'a landingpad needs a clause, or must be a cleanup';
  if (neighbour(pad, 'prev')?.is('phi') === false) return `only phis may stand ahead of a ${opcode}`;
  if (block === fn.entry) return `the entry block cannot hold a ${opcode}`;
  const isUnwinding = ({ last }: typeof block): boolean =>
    last!.is('invoke') || (opcode !== 'landingpad' && last!.is('catchswitch', 'cleanupret'));
  return block.predecessors.every(isUnwinding) ? undefined : `only unwinding may lead to a ${opcode}`;
}
