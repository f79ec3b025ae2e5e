/** Prints the IR around passes, to standard error. */
import { Func } from '../../ir/function.ts';
import { printModule, printValue } from '../../text/print.ts';
import type { Unit } from '../analysis.ts';
import { Console } from '../diagnostics.ts';
import type { Instrument, PassRun } from '../instrumentation.ts';
import type { OptionsOf } from '../options.ts';
import { service } from '../tokens.ts';
import { PrintOptions } from './options.ts';

@service({ inject: [PrintOptions, Console] })
export class Printing implements Instrument {
  constructor(
    private readonly options: OptionsOf<typeof PrintOptions>,
    private readonly console: Console,
  ) {}

  get isActive(): boolean {
    const { before, after, beforeAll, afterAll, changed } = this.options;
    return before.length > 0 || after.length > 0 || beforeAll || afterAll || changed;
  }

  beforePipeline(module: Unit): void {
    if (this.options.changed) this.print('At Start', module);
  }

  beforePass(run: PassRun): void {
    if (this.options.beforeAll || this.options.before.includes(run.pass.name))
      this.print(`Before ${title(run)}`, run.unit);
  }

  afterPass(run: PassRun, changed: boolean): void {
    const { afterAll, after } = this.options;
    if (afterAll || after.includes(run.pass.name) || (changed && this.options.changed))
      this.print(`After ${title(run)}`, run.unit);
  }

  private print(when: string, unit: Unit): void {
    const { functions } = this.options;
    const shown = (unit instanceof Func ? [unit] : unit.functions).filter(
      (fn) => !functions.length || functions.includes(fn.name),
    );
    const text =
      unit instanceof Func || functions.length ? shown.map((fn) => `${printValue(fn)}\n`).join('') : printModule(unit);
    if (text) this.console.err(`; *** IR Dump ${when} ***\n${text}`);
  }
}

const title = ({ text, unit }: PassRun): string => `${text} on ${unit instanceof Func ? unit.name : '[module]'}`;
