/** Reports the time that each pass took, and what the passes counted. */
import { Console, Statistics } from '../diagnostics.ts';
import type { Instrument, PassRun } from '../instrumentation.ts';
import type { OptionsOf } from '../options.ts';
import { service } from '../tokens.ts';
import { ReportOptions } from './options.ts';

interface Totals {
  milliseconds: number;
  runs: number;
  changes: number;
}

@service({ inject: [ReportOptions, Statistics, Console] })
export class Reporting implements Instrument {
  private readonly totals = new Map<string, Totals>();
  /** The runs in progress: a pass may run others, whose time is not counted as its own. */
  private readonly open: { start: number; nested: number }[] = [];

  constructor(
    private readonly options: OptionsOf<typeof ReportOptions>,
    private readonly statistics: Statistics,
    private readonly console: Console,
  ) {}

  get isActive(): boolean {
    return this.options.times || this.options.statistics;
  }

  beforePass({ unit }: PassRun): void {
    if ('load' in unit) unit.load();
    this.open.push({ start: performance.now(), nested: 0 });
  }

  afterPass({ pass }: PassRun, changed: boolean): void {
    const { start, nested } = this.open.pop()!;
    const elapsed = performance.now() - start;
    if (this.open.length) this.open.at(-1)!.nested += elapsed;
    const totals = this.totals.get(pass.name) ?? { milliseconds: 0, runs: 0, changes: 0 };
    totals.milliseconds += elapsed - nested;
    totals.runs++;
    totals.changes += Number(changed);
    this.totals.set(pass.name, totals);
  }

  afterPipeline(): void {
    if (this.options.times) this.console.err(this.timeReport());
    if (this.options.statistics) this.console.err(this.statisticsReport());
  }

  private timeReport(): string {
    const rows = [...this.totals].sort(([, a], [, b]) => b.milliseconds - a.milliseconds);
    const sum = rows.reduce((total, [, { milliseconds }]) => total + milliseconds, 0);
    const line = (milliseconds: number, runs: string, name: string): string =>
      `${milliseconds.toFixed(2).padStart(10)} ${`${((100 * milliseconds) / (sum || 1)).toFixed(1)}%`.padStart(7)} ${runs.padStart(7)}  ${name}\n`;
    const lines = rows.map(([name, { milliseconds, runs }]) => line(milliseconds, String(runs), name));
    return `=== Pass execution timing report ===\n        ms   share    runs  pass\n${lines.join('')}${line(sum, '', 'Total')}`;
  }

  private statisticsReport(): string {
    const lines = [...this.totals].flatMap(([name, { changes }]) =>
      [['runs that changed the IR', changes] as const, ...(this.statistics.counts.get(name) ?? [])].map(
        ([what, count]) => `${String(count).padStart(8)} ${name} - ${what}\n`,
      ),
    );
    return `=== Statistics collected ===\n${lines.join('')}`;
  }
}
