/** What holds only for calls to intrinsics, for tail calls and for exception handling. */
import type { AnyInstruction } from '../ir/any-instruction.ts';
import { ConstantFloat, ConstantInt } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Form } from '../ir/opcodes.ts';

/** The arguments that must be constants. LLVM knows them whether or not the declaration says `immarg`. */
const IMMEDIATES = new Map(
  Object.entries({
    'abs ctlz cttz is.fpclass': [1],
    'smul.fix umul.fix smul.fix.sat umul.fix.sat': [2],
    'memcpy memmove memset memcpy.inline memset.inline': [3],
    'prefetch objectsize': [1, 2, 3],
  }).flatMap(([names, positions]) => names.split(' ').map((name) => [name, positions] as const)),
);

export function intrinsicProblem(call: Instruction, callee: Func): string | undefined {
  const info = calledIntrinsic(call);
  const { params, result } = callee.functionType;
  const immediates = info && IMMEDIATES.get(info.name);
  const hasOneType = info?.lanewise && info.overloaded.length === 1 && info.overloaded[0] === 0;
  for (let index = 0; index < params.length; index++) {
    const argument = call.operands[index];
    if (immediates?.includes(index) || (!info && callee.attributes.param(index).has('immarg'))) {
      if (!(argument instanceof ConstantInt || argument instanceof ConstantFloat))
        return `argument ${index + 1} of @${callee.name} must be a constant`;
    } else if (hasOneType && params[index] !== result) return `@${callee.name} must take and return one type`;
  }
  return undefined;
}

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
  const count =
    call.callingConv.includes('tail') || call.callee.name.startsWith('llvm.') ? 1 : Math.max(own.length, called.length);
  if (![...Array(count).keys()].every(isAlike)) return "a musttail call must have its function's type";
  const next = neighbour(call, 'next');
  return (next?.is('bitcast') ? neighbour(next, 'next') : next)?.is('ret')
    ? undefined
    : 'a musttail call must stand right ahead of a ret';
}

export function invokeProblem({ successors: [normal, unwind] }: Instruction): string | undefined {
  if (normal.isPad) return 'an invoke cannot return to a block that handles an exception';
  return unwind.isPad ? undefined : 'an invoke must unwind to a block that starts with a pad';
}

/** For `landingpad`, `catchpad`, `cleanuppad` and `catchswitch`. */
export function padProblem(pad: Instruction, fn: Func): string | undefined {
  const { block, opcode } = pad;
  if (!fn.personality) return `a function with a ${opcode} needs a personality`;
  if (neighbour(pad, 'prev')?.is('phi') === false) return `only phis may stand ahead of a ${opcode}`;
  if (block === fn.entry) return `the entry block cannot hold a ${opcode}`;
  const isUnwinding = ({ last }: typeof block): boolean =>
    last!.is('invoke') || (opcode !== 'landingpad' && last!.is('catchswitch', 'cleanupret'));
  return block.predecessors.every(isUnwinding) ? undefined : `only unwinding may lead to a ${opcode}`;
}
