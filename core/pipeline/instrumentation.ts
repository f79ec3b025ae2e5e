import type { Module } from '../ir/module.ts';
import type { Unit } from './analysis.ts';
import type { PassInfo } from './pass.ts';
import { service } from './tokens.ts';

/** One run of one pass on one function or module. */
export interface PassRun {
  readonly pass: PassInfo;
  /** The pass as `-passes=` would name it, with its parameters. */
  readonly text: string;
  readonly unit: Unit;
  /** The pass is a lowering or an inspection, or stands in a pipeline that is required. It must not be skipped. */
  readonly isRequired: boolean;
}

/** Hooks around passes. Timing, printing, verifying and bisecting are all instruments. */
export interface Instrument {
  /** False leaves the instrument out of the run, as when none of its flags is given. */
  readonly isActive?: boolean;
  beforePipeline?(module: Module): void;
  /** Return false to skip the run. */
  shouldRun?(run: PassRun): boolean;
  beforePass?(run: PassRun): void;
  afterPass?(run: PassRun, changed: boolean): void;
  /** The pass threw, or another instrument found its result wrong. */
  passFailed?(run: PassRun, error: unknown): void;
  /** After the last pass, and before the module is verified and written. It may still edit the module. */
  afterPipeline?(module: Module): void;
  /** Last of all, also after a failure: `error` is what was thrown, if anything. */
  afterRun?(error: unknown): void | Promise<void>;
}

/** The instruments of this run. A service may add one of its own, for instance to write its state back at the end. */
@service({ name: 'instrumentation' })
export class Instrumentation {
  readonly instruments: Instrument[] = [];

  add(instrument: Instrument): void {
    this.instruments.push(instrument);
  }
}
