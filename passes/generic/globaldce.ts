/**
 * Erases the functions and variables that nothing visible from outside the module leads to.
 *
 *     define internal void @a() { call void @b() ... }    ->  (both gone)
 *     define internal void @b() { call void @a() ... }
 */
import {
  type Block,
  Constant,
  Func,
  GlobalValue,
  type Linkage,
  type Module,
  type ModulePass,
  pass,
  Statistics,
  type Value,
} from 'passmill';
import type { Comdat } from 'passmill/low-level';

const DISCARDABLE: readonly Linkage[] = ['internal', 'private', 'linkonce', 'linkonce_odr', 'available_externally'];

/** Whether no other module can rely on this one to hold the global. */
export const isDiscardable = (global: GlobalValue): boolean =>
  global.isDeclaration || DISCARDABLE.includes(global.linkage);

function markOperands(block: Block, live: Set<Constant>): void {
  for (let instruction = block.first; instruction; instruction = instruction.next) {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand instanceof Constant && operand.refersToGlobal) live.add(operand);
    }
  }
}

function liveConstants(globals: readonly GlobalValue[], prepare?: (fn: Func) => void): Set<Constant> {
  const groups = new Map<Comdat | undefined, GlobalValue[]>();
  for (const global of globals) {
    if (global.comdat && !groups.get(global.comdat)?.push(global)) groups.set(global.comdat, [global]);
  }
  const live = new Set<Constant>(globals.filter((global) => !isDiscardable(global)));
  const mark = (value: Value): void => {
    if (value instanceof Constant && value.refersToGlobal) live.add(value);
  };
  for (const constant of live) {
    constant.operands.forEach(mark);
    if (constant instanceof Func && !constant.isDeclaration) {
      prepare?.(constant);
      for (const block of constant.blocks) markOperands(block, live);
    }
    if (!(constant instanceof GlobalValue)) continue;
    // The linker keeps or drops a comdat as a whole.
    groups.get(constant.comdat)?.forEach(mark);
    groups.delete(constant.comdat);
  }
  return live;
}

/** Returns how many it erased. `prepare` gets each definition that is found to be in use, before its body is searched. */
export function eraseUnusedGlobals({ globals }: Module, prepare?: (fn: Func) => void): number {
  const live = liveConstants(globals, prepare);
  const dead = globals.filter((global) => !live.has(global));
  for (const global of dead) global.dropReferences();
  for (const global of dead) global.erase();
  return dead.length;
}

@pass({
  name: 'globaldce',
  summary: 'Erase unused functions and variables',
  inject: [Statistics],
  role: 'optimization',
})
export class GlobalDce implements ModulePass {
  constructor(private readonly statistics: Statistics) {}

  runOnModule(module: Module): void {
    const count = eraseUnusedGlobals(module);
    if (count) this.statistics.count('globals erased', count);
  }
}
