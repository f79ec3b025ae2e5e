/** `--report=FILE` records what each pass did, and writes it as one HTML page, also when the run fails. */
import { Diagnostics, type Instrument, Module, option, options, type OptionsOf, type PassRun, service } from 'passmill';
import { Job } from 'passmill/host';
import { commandText } from '../command-text.ts';
import { writeSideFile } from '../side-files.ts';
import type { Handle, PassTotals } from './data.ts';
import { findHandles } from './handles.ts';
import { Histories } from './histories.ts';

const ReportOptions = options({
  file: option.string('report', undefined, 'Write what each pass did as one HTML page', 'FILE'),
});

const INPUT = -1;
/** Stands for the changes that no pass made, such as those of a service that writes its state back. */
const OUTSIDE_PASSES = '(end of the pipeline)';

@service({ inject: [ReportOptions, Module, Diagnostics, Job] })
export class Recording implements Instrument {
  private readonly passes: PassTotals[] = [];
  /** The passes in progress, by position: a pass may run others. */
  private readonly open: number[] = [];
  private histories: Histories | undefined = undefined;
  private handles: readonly Handle[] = [];
  private resumedAt = 0;

  constructor(
    private readonly options: OptionsOf<typeof ReportOptions>,
    private readonly module: Module,
    private readonly diagnostics: Diagnostics,
    private readonly job: Job | undefined,
  ) {}

  get isActive(): boolean {
    return this.options.file !== undefined;
  }

  beforePipeline(module: Module): void {
    module.loadAll();
    this.histories = new Histories(module);
    this.histories.update(module, INPUT);
    this.handles = findHandles(module);
  }

  beforePass({ text, unit }: PassRun): void {
    this.record(unit);
    this.open.push(this.positionOf(text));
  }

  afterPass({ unit }: PassRun, changed: boolean): void {
    this.record(unit);
    const totals = this.passes[this.open.pop()!];
    totals.runs++;
    totals.changes += Number(changed);
  }

  /** Credits the time and the changes since the last call to the innermost pass. Recording itself is not timed. */
  private record(unit: PassRun['unit']): void {
    const pass = this.open.at(-1);
    if (pass !== undefined) {
      this.passes[pass].milliseconds += performance.now() - this.resumedAt;
      this.histories!.update(unit, pass);
    }
    this.resumedAt = performance.now();
  }

  private positionOf(name: string): number {
    const position = this.passes.findIndex((totals) => totals.name === name);
    return position >= 0 ? position : this.passes.push({ name, milliseconds: 0, runs: 0, changes: 0 }) - 1;
  }

  async afterRun(error: unknown): Promise<void> {
    const { histories, passes, job } = this;
    if (!histories) return;
    const last = this.open.at(-1) ?? passes.length;
    histories.update(this.module, last);
    if ([...histories.all.values()].some(({ versions }) => versions.at(-1)!.pass === passes.length))
      this.positionOf(OUTSIDE_PASSES);
    const { all } = this.diagnostics;
    const { pageOf } = await import('./html.ts');
    const page = pageOf({
      input: job?.source.name ?? '',
      command: commandText(job?.request.host.args ?? []),
      failure: (error as Error | undefined)?.message ?? all.find(({ severity }) => severity === 'error')?.message ?? '',
      passes,
      lines: [...histories.lines.keys()],
      histories: [...histories.all.values()],
      handles: this.handles,
      remarks: all.map(({ severity, pass = '', func, message }) => ({
        severity,
        pass,
        func: func?.name ?? '',
        message,
      })),
    });
    await writeSideFile(job, this.options.file!, page);
  }
}
