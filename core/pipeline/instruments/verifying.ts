/** Verifies what passes leave behind. */
import { Func } from '../../ir/function.ts';
import { Instruction } from '../../ir/instruction.ts';
import { LocalValue } from '../../ir/local-value.ts';
import type { Module } from '../../ir/module.ts';
import { UserError } from '../../ir/source.ts';
import { DebugInfoCheck } from '../../verify/debug-info.ts';
import { verifyFunction } from '../../verify/function.ts';
import { type InvalidIR, verifyGlobals } from '../../verify/globals.ts';
import type { Unit } from '../analysis.ts';
import { Diagnostics } from '../diagnostics.ts';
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

@service({ inject: [VerifyOptions, UnderTest, Verifier] })
export class Verifying implements Instrument {
  constructor(
    private readonly options: OptionsOf<typeof VerifyOptions>,
    private readonly underTest: boolean,
    private readonly verifier: Verifier,
  ) {}

  get isActive(): boolean {
    return this.options.each || (this.underTest && !this.options.disabled);
  }

  afterPass({ pass, unit }: PassRun, changed: boolean): void {
    const { output } = this.verifier;
    const verify = (each: Unit): void => (each instanceof Func ? output(each) : verifyLoaded(each, output));
    if (changed) verifyResult(verify, unit, `the pass '${pass.name}'`);
  }
}
