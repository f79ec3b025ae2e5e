import type { Module } from '../ir/module.ts';
import { verifyFunction } from './function.ts';
import { verifyGlobals } from './globals.ts';

/** Checks types, terminators, phis, dominance, call signatures and linkage. Throws a `UserError` at the first fault. */
export function verifyModule(module: Module): void {
  verifyGlobals(module);
  for (const fn of module.functions) verifyFunction(fn);
}
