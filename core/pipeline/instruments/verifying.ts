/** Verifies the IR after every pass that changes it. */
import { Func } from '../../ir/function.ts';
import type { Unit } from '../analysis.ts';
import type { Instrument, PassRun } from '../instrumentation.ts';
import type { OptionsOf } from '../options.ts';
import { service } from '../tokens.ts';
import { Verifier, verifyLoaded, verifyResult } from '../verifier.ts';
import { UnderTest, VerifyOptions } from './options.ts';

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
