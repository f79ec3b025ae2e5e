/** Checks that a function's debug info is its own. LLVM reads a module where it is not, but drops all its debug info. */
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { MDNode } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';
import { invalid, type InvalidIR } from './globals.ts';

/** What `outermost` has found so far. A node on a cycle has no end. */
type Ends = Map<MDNode, MDNode | undefined>;

/** Follows a location to the one that was not inlined, and a scope to its subprogram. */
function outermost(start: MDNode | undefined, ends: Ends): MDNode | undefined {
  if (start === undefined || start.kind === 'DISubprogram') return start;
  if (ends.has(start)) return ends.get(start);
  const chain = [start];
  let end: MDNode | undefined;
  for (const node of chain) {
    ends.set(node, undefined);
    const next =
      node.kind === 'DISubprogram' ? undefined : node.node(node.kind === 'DILocation' ? 'inlinedAt' : 'scope');
    if (next && !ends.has(next)) chain.push(next);
    else end = next ? ends.get(next) : node;
  }
  for (const node of chain) ends.set(node, end);
  return end;
}

const subprogramOf = (node: MDNode | undefined, ends: Ends): MDNode | undefined => outermost(node?.node('scope'), ends);

function callProblem(instruction: Instruction, ends: Ends): string | undefined {
  const location = instruction.debugLoc;
  if (!location) {
    const callee = instruction.isCall() ? instruction.calledFunction : undefined;
    const isInlinable = callee && !callee.isDeclaration && !callee.isInterposable && callee.getMetadata('dbg');
    return isInlinable || instruction.isDebug()
      ? 'in a function with debug info, this call needs a !dbg location'
      : undefined;
  }
  const variable = instruction.isDebug() ? instruction.variable : undefined;
  return variable instanceof MDNode && subprogramOf(variable, ends) !== subprogramOf(location, ends)
    ? 'the variable and the !dbg location lie in different functions'
    : undefined;
}

function bodyFault(fn: Func, own: MDNode): InvalidIR | undefined {
  const ends: Ends = new Map();
  let checked: MDNode | undefined;
  for (const block of fn.blocks) {
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
      const { location, info } = instruction;
      if (location !== undefined && location !== checked) {
        checked = location;
        if (location.kind !== 'DILocation') return invalid(instruction, 'the !dbg attachment is no location');
        const inlinedAt = location.node('inlinedAt');
        if (subprogramOf(inlinedAt ? outermost(inlinedAt, ends) : location, ends) !== own)
          return invalid(instruction, 'the !dbg location lies in another function');
      }
      const problem = info.form === Form.call || info.form === Form.record ? callProblem(instruction, ends) : undefined;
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
