/** Finding and renaming builtins, and following calls up and down. */
import { builtinName, type CallInst, Func, type Module } from 'passmill';

export function functionsNamed(module: Module, name: string | RegExp): Func[] {
  if (typeof name !== 'string') return module.functions.filter((fn) => name.test(fn.name));
  const fn = module.getFunction(name);
  return fn ? [fn] : [];
}

/** The calls to the functions so named, in program order. Only the bodies that hold one are read. */
export function callsTo(module: Module, name: string | RegExp): CallInst[] {
  const holders = new Set(functionsNamed(module, name).flatMap(callersOf));
  return holders.size ? module.functions.flatMap((fn) => (holders.has(fn) ? fn.callsTo(name) : [])) : [];
}

export const callersOf = (fn: Func): Func[] => fn.callers.map((call) => call.func!);

export const calleesOf = (fn: Func): Func[] =>
  fn.all('call').flatMap(({ callee }) => (callee instanceof Func ? [callee] : []));

/** The starting points and all that `next` leads to from them, nearest first. */
export function reachable<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(starts);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** `withBuiltinName('_Z4sqrtf', 'sqrt_cr')` is `_Z7sqrt_crf`. */
export function withBuiltinName(symbol: string, name: string): string {
  const old = builtinName(symbol);
  return old === symbol ? name : symbol.replace(`${old.length}${old}`, `${name.length}${name}`);
}

/** Makes the calls to a declaration go to the builtin with another name and the same type. */
export function renameBuiltin(fn: Func, name: string): void {
  if (name === fn.name) return;
  if (!fn.module.getGlobal(name)) {
    fn.name = name;
    return;
  }
  fn.replaceAllUsesWith(fn.module.declare(name, fn.functionType));
  fn.erase();
}
