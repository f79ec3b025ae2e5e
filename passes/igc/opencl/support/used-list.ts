import { aggregate, arrayType, type Constant, constantExpr, type GlobalValue, I8, type Module } from 'passmill';

/** Lists the globals in `@llvm.used`, which keeps optimizations from deleting what only metadata refers to. */
export function appendToUsed(module: Module, globals: readonly GlobalValue[]): void {
  if (!globals.length) return;
  const bytePointer = module.pointerTo(I8);
  const cast = (global: GlobalValue): Constant =>
    constantExpr('addrspacecast', bytePointer, [
      constantExpr('bitcast', module.pointerTo(I8, global.addressSpace), [global]),
    ]);
  const old = module.getVariable('llvm.used');
  const members = [...new Set([...(old?.initializer?.operands ?? []), ...globals.map(cast)])];
  old?.erase();
  const initializer = aggregate(arrayType(bytePointer, members.length), members);
  module.addVariable('llvm.used', initializer.type, { initializer, linkage: 'appending' }).section = 'llvm.metadata';
}
