/** Renames intrinsics whose names spell typed pointers, once the module's pointers are opaque. */
import type { Func } from './function.ts';
import { isLlvmIntrinsic } from './intrinsics.ts';
import type { Module } from './module.ts';

const LEAF = /^(isVoid|Metadata|x86mmx|x86amx|ppcf128|bf16|[if]\d+)/;

/** Reads one mangled type at the start of `text`. Returns it without pointees, and the text that is left. */
function stripPointees(text: string, structNames: readonly string[]): [string, string] | undefined {
  const [pointer] = /^p\d+/.exec(text) ?? [];
  if (pointer)
    return [pointer, stripPointees(text.slice(pointer.length), structNames)?.[1] ?? text.slice(pointer.length)];
  const [sequence] = /^(nxv|v|a)\d+/.exec(text) ?? [];
  if (sequence) {
    const element = stripPointees(text.slice(sequence.length), structNames);
    return element && [sequence + element[0], element[1]];
  }
  const [list] = /^(sl_|f_)/.exec(text) ?? [];
  if (list) {
    let [done, rest] = [list, text.slice(list.length)];
    for (let part = stripPointees(rest, structNames); part; part = stripPointees(rest, structNames))
      [done, rest] = [done + part[0], part[1]];
    const [close] = /^(s|(vararg)?f)/.exec(rest) ?? [];
    return close === undefined ? undefined : [done + close, rest.slice(close.length)];
  }
  const leaf = structNames.find((name) => text.startsWith(name)) ?? LEAF.exec(text)?.[0];
  return leaf === undefined ? undefined : [leaf, text.slice(leaf.length)];
}

function opaqueName(name: string, structNames: readonly string[]): string {
  let [done, rest] = ['', name];
  for (let dot = rest.indexOf('.'); dot >= 0; dot = rest.indexOf('.')) {
    [done, rest] = [done + rest.slice(0, dot + 1), rest.slice(dot + 1)];
    const type = stripPointees(rest, structNames);
    if (type && /^(\.|$)/.test(type[1])) [done, rest] = [done + type[0], type[1]];
  }
  return done + rest;
}

/** `llvm.memcpy.p0i8.p1i8.i64` becomes `llvm.memcpy.p0.p1.i64`. Declarations that come to share a name are merged. */
export function remangleIntrinsics(module: Module): void {
  const candidates = module.functions.filter(
    ({ name }) => name.startsWith('llvm.') && /p\d+[a-z]/.test(name) && isLlvmIntrinsic(name) && name.length < 4096,
  );
  if (!candidates.length) return;
  const structNames = module.structTypes
    .flatMap(({ name }) => [`s_${name}s`, `s_${name}`])
    .sort((a, b) => b.length - a.length);
  for (const fn of candidates) renameIntrinsic(fn, opaqueName(fn.name, structNames));
}

/** Gives an intrinsic a new name, or merges it with the declaration that has that name already. */
export function renameIntrinsic(fn: Func, name: string): void {
  if (name === fn.name) return;
  const twin = fn.module.getFunction(name);
  if (twin?.functionType === fn.functionType) {
    fn.replaceAllUsesWith(twin);
    fn.erase();
    return;
  }
  fn.name = name;
  // LLVM declares the intrinsic anew, which puts it last.
  fn.module.insert(fn);
}
