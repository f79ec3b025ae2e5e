/** Verifies what passes leave behind. */
import { Func } from '../../ir/function.ts';
import { Instruction } from '../../ir/instruction.ts';
import { LocalValue } from '../../ir/local-value.ts';
import type { Module } from '../../ir/module.ts';
import { UserError } from '../../ir/source.ts';
import { debugInfoFault } from '../../verify/debug-info.ts';
import { verifyFunction } from '../../verify/function.ts';
import { type InvalidIR, verifyGlobals } from '../../verify/globals.ts';
import type { Unit } from '../analysis.ts';
import type { Instrument, PassRun } from '../instrumentation.ts';
import { option, options, type OptionsOf } from '../options.ts';
import { service, type Token, token } from '../tokens.ts';

export const VerifyOptions = options({
  disabled: option.switch('disable-verify', 'Verify neither the input nor the output'),
  each: option.switch('verify-each', 'Verify the IR after every pass'),
  preserved: option.switch('verify-preserved', 'Check after every pass that it preserves what it claims to'),
});

/** The test runners provide true, which turns on `-verify-each` and `-verify-preserved` short of `-disable-verify`. */
export const UnderTest: Token<boolean> = { ...token('under-test'), create: () => false };

const loadedOf = (module: Module): Func[] => module.functions.filter((fn) => !fn.isPending);

/** Bodies that are still in the source are verified when they are read. */
export function verifyLoaded(module: Module): void {
  verifyGlobals(module);
  loadedOf(module).forEach(verifyFunction);
}

/** Passes left IR that is not valid. */
export class BrokenIR extends UserError {}

/** A fault in the output of passes. The source line no longer shows it, so the instruction is quoted as it is now. */
export function verifyResult(verify: () => void, culprit: string, advice = ''): void {
  try {
    verify();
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

@service({ inject: [VerifyOptions, UnderTest] })
export class Verifying implements Instrument {
  /** Faulty debug info is no error in the input, and then no pass can be blamed for it. */
  private checksDebugInfo = true;

  constructor(
    private readonly options: OptionsOf<typeof VerifyOptions>,
    private readonly underTest: boolean,
  ) {}

  get isActive(): boolean {
    return this.options.each || (this.underTest && !this.options.disabled);
  }

  beforePipeline(module: Module): void {
    const verifyInput = module.onBodyLoaded;
    const look = (fn: Func): void => void (this.checksDebugInfo &&= !debugInfoFault(fn));
    loadedOf(module).forEach(look);
    module.onBodyLoaded = (fn) => (verifyInput?.(fn), look(fn));
  }

  afterPass({ pass, unit }: PassRun, changed: boolean): void {
    if (changed) verifyResult(() => this.verify(unit), `the pass '${pass.name}'`);
  }

  private verify(unit: Unit): void {
    if (unit instanceof Func) verifyFunction(unit);
    else verifyLoaded(unit);
    for (const fn of unit instanceof Func ? [unit] : loadedOf(unit)) {
      const fault = this.checksDebugInfo && debugInfoFault(fn);
      if (fault) throw fault;
    }
  }
}
