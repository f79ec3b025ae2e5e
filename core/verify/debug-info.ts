/** Checks that a function's debug info is its own. LLVM reads a module where it is not, but drops all its debug info. */
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { MDNode } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';
import { LIMITS } from '../ir/limits.ts';
import { invalid, type InvalidIR } from './globals.ts';

/** Follows a field to its end, or to a subprogram. A chain that long is a cycle. */
function outermost(start: MDNode | undefined, field: string): MDNode | undefined {
  let node = start;
  for (let steps = 0; node && node.kind !== 'DISubprogram' && steps < 100 * LIMITS.nesting; steps++) {
    const next = node.node(field);
    if (!next) break;
    node = next;
  }
  return node;
}

const subprogramOf = (node: MDNode): MDNode | undefined => outermost(node.node('scope'), 'scope');

function callProblem(instruction: Instruction): string | undefined {
  const location = instruction.debugLoc;
  if (!location) {
    const callee = instruction.isCall() ? instruction.calledFunction : undefined;
    const isInlinable = callee && !callee.isDeclaration && !callee.isInterposable && callee.getMetadata('dbg');
    return isInlinable || instruction.isDebug()
      ? 'in a function with debug info, this call needs a !dbg location'
      : undefined;
  }
  const variable = instruction.isDebug() ? instruction.variable : undefined;
  return variable instanceof MDNode && subprogramOf(variable) !== subprogramOf(location)
    ? 'the variable and the !dbg location lie in different functions'
    : undefined;
}

function bodyFault(fn: Func, own: MDNode): InvalidIR | undefined {
  // Most locations share their scope with the one before.
  let knownScope: MDNode | undefined = own;
  for (const block of fn.blocks) {
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
      const { location, info } = instruction;
      if (location !== undefined) {
        if (location.kind !== 'DILocation') return invalid(instruction, 'the !dbg attachment is no location');
        const scope = outermost(location, 'inlinedAt')!.node('scope');
        if (scope !== knownScope && outermost(scope, 'scope') !== own)
          return invalid(instruction, 'the !dbg location lies in another function');
        knownScope = scope;
      }
      const problem = info.form === Form.call || info.form === Form.record ? callProblem(instruction) : undefined;
      if (problem !== undefined) return invalid(instruction, problem);
    }
  }
  return undefined;
}

/** Use one for a module: it remembers which function each subprogram belongs to. */
export class DebugInfoCheck {
  private readonly owners = new Map<MDNode, Func>();

  faultIn(fn: Func): InvalidIR | undefined {
    const own = fn.attachments.length ? fn.getMetadata('dbg') : undefined;
    if (!own) return undefined;
    if (own.kind !== 'DISubprogram') return invalid(fn, 'the !dbg attachment is no subprogram');
    if (fn.isDeclaration)
      return own.distinct ? invalid(fn, 'a declaration cannot have a distinct subprogram') : undefined;
    if (!own.distinct) return invalid(fn, 'a definition needs a distinct subprogram');
    const owner = this.owners.get(own);
    if (owner && owner !== fn && !owner.erased && owner.getMetadata('dbg') === own)
      return invalid(fn, `this function shares its subprogram with @${owner.name}`);
    this.owners.set(own, fn);
    return bodyFault(fn, own);
  }
}
