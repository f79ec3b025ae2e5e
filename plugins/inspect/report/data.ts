/** What the report's page is given, as JSON. Lists refer to each other by position. */

export interface PassTotals {
  readonly name: string;
  milliseconds: number;
  runs: number;
  changes: number;
}

export interface Version {
  /** The pass that made it; -1 for the input. */
  readonly pass: number;
  /** Positions in `Report.lines`. None once a function is deleted. */
  readonly lines: readonly number[];
}

/** A function, or all that lies outside functions. */
export interface History {
  readonly name: string;
  readonly isKernel: boolean;
  readonly versions: Version[];
}

export interface TrailStep {
  readonly func: string;
  readonly text: string;
}

export interface Handle {
  readonly kernel: string;
  readonly kind: 'image' | 'sampler';
  /** The parameter, or the value at which the trails start. */
  readonly name: string;
  readonly details: string;
  readonly isLost: boolean;
  /** One for each call that takes the handle, from its origin to that call. */
  readonly trails: (readonly TrailStep[])[];
}

export interface Remark {
  readonly severity: string;
  readonly pass: string;
  readonly func: string;
  readonly message: string;
}

export interface Report {
  readonly input: string;
  readonly command: string;
  /** What ended the run, if anything did. */
  readonly failure: string;
  readonly passes: readonly PassTotals[];
  /** Each different line of IR, once. */
  readonly lines: readonly string[];
  readonly histories: readonly History[];
  readonly handles: readonly Handle[];
  readonly remarks: readonly Remark[];
}
