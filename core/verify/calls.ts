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

/** Only an intrinsic has rules for its calls. A callee that turns out to have none is marked. */
export function calleeProblem(call: Instruction, callee: Func): string | undefined {
  const { name, functionType: type, attributes, isIntrinsic } = callee;
  if (isIntrinsic && call.auxType !== type) return `@${name} is called as ${call.auxType}, but declared as ${type}`;
  const info = calledIntrinsic(call);
  const hasOneType = info?.lanewise && info.overloaded.length === 1 && info.overloaded[0] === 0;
  const immediates = info && IMMEDIATES.get(info.name);
  let isPlain = true;
  for (let index = 0; isIntrinsic && index < type.params.length; index++) {
    const argument = call.operands[index];
    if (info ? immediates?.includes(index) : attributes.param(index).has('immarg')) {
      isPlain = false;
      if (!(argument instanceof ConstantInt || argument instanceof ConstantFloat))
        return `argument ${index + 1} of @${name} must be a constant`;
    } else if (hasOneType && type.params[index] !== type.result) return `@${name} must take and return one type`;
  }
  if (isPlain) callee.plainAs = { name, type };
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
