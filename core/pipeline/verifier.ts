/** Verifies the input, and what passes leave behind. */
import type { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import { LocalValue } from '../ir/local-value.ts';
import type { Module } from '../ir/module.ts';
import { UserError } from '../ir/source.ts';
import { DebugInfoCheck } from '../verify/debug-info.ts';
import { verifyFunction } from '../verify/function.ts';
import { type InvalidIR, verifyGlobals } from '../verify/globals.ts';
import type { Unit } from './analysis.ts';
import { Diagnostics } from './diagnostics.ts';
import { service } from './tokens.ts';

/** Verifies one module's functions as they are read, and again once passes have been at them. */
@service({ inject: [Diagnostics] })
export class Verifier {
  /** Faulty debug info is no error in the input, and then no pass can be blamed for it. */
  private debugInfo: DebugInfoCheck | undefined = new DebugInfoCheck();

  constructor(private readonly diagnostics: Diagnostics) {}

  readonly input = (fn: Func): void => {
    verifyFunction(fn);
    const fault = this.debugInfo?.faultIn(fn);
    if (!fault) return;
    this.debugInfo = undefined;
    this.diagnostics.warning(`LLVM will drop this module's debug info: ${fault.reason}`, fault.value);
  };

  readonly output = (fn: Func): void => {
    verifyFunction(fn);
    const fault = this.debugInfo?.faultIn(fn);
    if (fault) throw fault;
  };
}

/** Bodies that are still in the source are verified when they are read. */
export function verifyLoaded(module: Module, verify: (fn: Func) => void): void {
  verifyGlobals(module);
  for (const fn of module.functions) if (!fn.isPending) verify(fn);
}

/** Passes left IR that is not valid. */
export class BrokenIR extends UserError {}

/** A fault in the output of passes. The source line no longer shows it, so the instruction is quoted as it is now. */
export function verifyResult<U extends Unit>(verify: (unit: U) => void, unit: U, culprit: string, advice = ''): void {
  try {
    verify(unit);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { value } = error as InvalidIR;
    const holder = value instanceof LocalValue ? value.func : value;
    const where = holder ? `\n  in @${holder.name}${value instanceof Instruction ? `: ${value}` : ''}` : '';
    throw new BrokenIR(
      `${culprit} left invalid IR: ${error.reason}${where}${advice}`,
      error.location && { ...error.location, excerpt: undefined },
    );
  }
}
