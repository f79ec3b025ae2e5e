/** Checks that a function's debug info is its own. LLVM reads a module where it is not, but drops all its debug info. */
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { MDNode } from '../ir/metadata.ts';
import { invalid, type InvalidIR } from './globals.ts';

/** Follows a field to its end, or to a subprogram. A cycle ends the walk too. */
function outermost(start: MDNode | undefined, field: string): MDNode | undefined {
  const chain = new Set([start]);
  for (const node of chain) if (node?.kind !== 'DISubprogram' && node?.node(field)) chain.add(node.node(field));
  return [...chain].at(-1);
}

const subprogramOf = (node: MDNode | undefined): MDNode | undefined => outermost(node?.node('scope'), 'scope');

function debugProblem(instruction: Instruction, own: MDNode): string | undefined {
  const location = instruction.debugLoc;
  if (!location) {
    const callee = instruction.isCall() ? instruction.calledFunction : undefined;
    const isInlinable = callee && !callee.isDeclaration && !callee.isInterposable && callee.getMetadata('dbg');
    return isInlinable || instruction.isDebug()
      ? 'in a function with debug info, this call needs a !dbg location'
      : undefined;
  }
  if (subprogramOf(outermost(location, 'inlinedAt')) !== own) return 'the !dbg location lies in another function';
  const variable = instruction.isDebug() ? instruction.variable : undefined;
  return variable instanceof MDNode && subprogramOf(variable) !== subprogramOf(location)
    ? 'the variable and the !dbg location lie in different functions'
    : undefined;
}

export function debugInfoFault(fn: Func): InvalidIR | undefined {
  const own = fn.getMetadata('dbg');
  for (const instruction of own ? fn.instructions : []) {
    const problem = debugProblem(instruction, own!);
    if (problem !== undefined) return invalid(instruction, problem);
  }
  return undefined;
}
