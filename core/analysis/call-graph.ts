import { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import { quoteName } from '../ir/strings.ts';
import { moduleAnalysis } from '../pipeline/analysis.ts';
import { stronglyConnectedComponents } from './components.ts';

/** Which functions call which directly. Declarations are included. */
export class CallGraph {
  /** The strongly connected components, each after those that it calls. */
  readonly components: readonly (readonly Func[])[];
  private readonly calleeSets = new Map<Func, Set<Func>>();
  private readonly callerLists = new Map<Func, Func[]>();
  private readonly componentOf = new Map<Func, readonly Func[]>();
  private readonly indirectCallers = new Set<Func>();

  constructor({ functions }: Module) {
    for (const fn of functions) this.callerLists.set(fn, []);
    const positions = new Map(functions.map((fn, position) => [fn, position]));
    const edges = functions.map((fn) => this.scan(fn).map((callee) => positions.get(callee)!));
    this.components = stronglyConnectedComponents(edges).map((members) => members.map((at) => functions[at]));
    for (const component of this.components) for (const fn of component) this.componentOf.set(fn, component);
  }

  private scan(fn: Func): Func[] {
    const callees = new Set<Func>();
    for (const block of fn.blocks) {
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        if (!instruction.isCall()) continue;
        const { callee } = instruction;
        if (callee instanceof Func) callees.add(callee);
        else this.indirectCallers.add(fn);
      }
    }
    this.calleeSets.set(fn, callees);
    for (const callee of callees) this.callerLists.get(callee)!.push(fn);
    return [...callees];
  }

  /** The definitions, each after those that it calls, as far as recursion allows. */
  get bottomUp(): Func[] {
    return this.components.flat().filter((fn) => !fn.isDeclaration);
  }

  callees(fn: Func): Func[] {
    return [...(this.calleeSets.get(fn) ?? [])];
  }

  callers(fn: Func): readonly Func[] {
    return this.callerLists.get(fn) ?? [];
  }

  /** Whether the function calls through a pointer, a cast or an alias, or holds inline assembly. */
  callsIndirectly(fn: Func): boolean {
    return this.indirectCallers.has(fn);
  }

  /** Whether direct calls lead from the function back to itself. */
  isRecursive(fn: Func): boolean {
    return (this.componentOf.get(fn)?.length ?? 0) > 1 || (this.calleeSets.get(fn)?.has(fn) ?? false);
  }

  /** The roots and all that they call, however indirectly. */
  reachableFrom(roots: Iterable<Func>): Set<Func> {
    const reached = new Set(roots);
    for (const fn of reached) for (const callee of this.callees(fn)) reached.add(callee);
    return reached;
  }
}

const nameOf = (fn: Func): string => `@${quoteName(fn.name)}`;

export const Calls = moduleAnalysis({
  name: 'callgraph',
  summary: 'Which functions call which, callees first',
  compute: (module) => new CallGraph(module),
  print: (graph) =>
    graph.bottomUp
      .map((fn) => {
        const callees = [...graph.callees(fn).map(nameOf), ...(graph.callsIndirectly(fn) ? ['(indirect)'] : [])];
        return [`  ${nameOf(fn)}${graph.isRecursive(fn) ? ' (recursive)' : ''}:`, ...callees].join(' ');
      })
      .join('\n'),
});
