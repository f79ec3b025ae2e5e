import { debugNode, type Func, type GlobalVariable, insertDebugValue } from 'passmill';

const FILE_SCOPES = new Set(['DICompileUnit', 'DINamespace', 'DIFile', undefined]);

/** Debuggers know a variable in local memory as one of the function that uses it, so this declares it there. */
export function declareInFunction(fn: Func, variables: Iterable<GlobalVariable>): void {
  const start = fn.instructions.find(({ debugLoc }) => debugLoc && !debugLoc.node('inlinedAt'))?.debugLoc;
  const subprogram = fn.getMetadata('dbg');
  if (!start || !subprogram) return;
  const before = fn.entry.instructions.find((instruction) => !instruction.isDebug())!;
  for (const value of variables) {
    const global = value.getMetadata('dbg')?.node('var');
    if (!global) continue;
    const [name, file, line, type] = ['name', 'file', 'line', 'type'].map((field) => global.get(field));
    const own = FILE_SCOPES.has(global.node('scope')?.kind) ? undefined : global.node('scope');
    const variable = debugNode('DILocalVariable', { name, scope: own ?? subprogram, file, line, type });
    const location = own ? debugNode('DILocation', { line: line ?? 0, scope: own, inlinedAt: start }) : start;
    insertDebugValue({ value, variable, location, isAddress: true }, before);
  }
}
