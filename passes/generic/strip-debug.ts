/**
 * Removes all debug info.
 *
 *     #dbg_value(i32 %a, !7, ...)
 *     %x = add i32 %a, 1, !dbg !9    ->  %x = add i32 %a, 1
 */
import { CFG, type DebugField, type Func, MDNode, type Module, type ModulePass, pass, tuple } from 'passmill';

const DEBUG_ATTACHMENTS = new Set(['dbg', 'heapallocsite', 'DIAssignID']);
const isDebugNode = (item: DebugField): boolean => item instanceof MDNode && item.kind !== undefined;

/** A loop's ID without the locations of the loop. Undefined if nothing else is in it. */
function withoutLocations(id: MDNode): MDNode | undefined {
  if (!id.items.some(isDebugNode)) return id;
  const hints = id.items.filter((item) => item !== id && !isDebugNode(item));
  const stripped = tuple([], { distinct: true });
  stripped.setItems([stripped, ...hints]);
  return hints.length ? stripped : undefined;
}

function stripBody(fn: Func): void {
  const loopIds = new Map<MDNode, MDNode | undefined>();
  for (const instruction of fn) {
    if (instruction.isDebug()) {
      instruction.erase();
      continue;
    }
    for (const kind of DEBUG_ATTACHMENTS) instruction.setMetadata(kind, undefined);
    const id = instruction.getMetadata('llvm.loop');
    if (!id) continue;
    if (!loopIds.has(id)) loopIds.set(id, withoutLocations(id));
    instruction.setMetadata('llvm.loop', loopIds.get(id));
  }
}

export function stripDebugInfo(module: Module): void {
  for (const fn of module.definitions) stripBody(fn);
  for (const global of module.globals) {
    if (global.getMetadata('dbg')) global.attachments = global.attachments.filter(({ kind }) => kind !== 'dbg');
    if (global.name.startsWith('llvm.dbg.') && !global.isUsed) global.erase();
  }
  for (const name of module.namedMetadata.keys())
    if (/^llvm\.(dbg\.|gcov$|debugify$)/.test(name)) module.setNamedMetadata(name, undefined);
}

@pass({ name: 'strip-debug', summary: 'Remove all debug info', preserves: [CFG] })
export class StripDebug implements ModulePass {
  runOnModule(module: Module): void {
    stripDebugInfo(module);
  }
}
