/** `-opt-bisect-limit=N` numbers the runs of passes that may be skipped, and skips those past N. */
import { Console, Func, type Instrument, option, options, type OptionsOf, type PassRun, service } from 'passmill';

const BisectOptions = options({
  limit: option.int('opt-bisect-limit', undefined, 'Skip the optional passes after this many runs; -1 only lists them'),
});

@service({ inject: [BisectOptions, Console] })
export class Bisecting implements Instrument {
  private count = 0;

  constructor(
    private readonly options: OptionsOf<typeof BisectOptions>,
    private readonly console: Console,
  ) {}

  get isActive(): boolean {
    return this.options.limit !== undefined;
  }

  shouldRun({ text, unit, isRequired }: PassRun): boolean {
    if (isRequired) return true;
    const limit = this.options.limit!;
    const runs = ++this.count <= limit || limit < 0;
    const where = unit instanceof Func ? unit.name : '[module]';
    this.console.err(`BISECT: ${runs ? '' : 'NOT '}running pass (${this.count}) ${text} on ${where}\n`);
    return runs;
  }
}
