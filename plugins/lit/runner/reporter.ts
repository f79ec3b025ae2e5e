/** What `passmill test` prints: each failure as it happens, a progress bar on a terminal, and the totals last. */
import { Writable } from 'node:stream';
import type { MultiBar, SingleBar } from 'cli-progress';
import type { Host } from 'passmill/host';
import picocolors from 'picocolors';
import { countOf, type FinishedTest } from './junit.ts';
import { OUTCOMES } from './run-test.ts';

export class Reporter {
  readonly finished: FinishedTest[] = [];
  private readonly colors: ReturnType<typeof picocolors.createColors>;
  private progress: { screen: MultiBar; bar: SingleBar } | undefined;

  constructor(
    private readonly host: Host,
    private readonly verbose: boolean,
  ) {
    this.colors = picocolors.createColors(host.stdout.isTerminal && !host.env.NO_COLOR);
  }

  async start(total: number): Promise<void> {
    if (!this.host.stdout.isTerminal) return;
    const { MultiBar } = await import('cli-progress');
    const terminal = new Writable({
      write: (chunk: Buffer, _, done) => {
        this.host.stdout.write(chunk);
        done();
      },
    });
    const stream = Object.assign(terminal, { isTTY: true, columns: process.stdout.columns || 80 });
    const screen = new MultiBar({ stream, clearOnComplete: true, linewrap: true, format: '[{bar}] {value}/{total}' });
    this.progress = { screen, bar: screen.create(total, 0) };
  }

  add(test: FinishedTest): void {
    this.finished.push(test);
    this.progress?.bar.increment();
    const outcome = OUTCOMES[test.verdict];
    if (test.updated) this.print(`UPDATED ${test.name}\n`);
    if (outcome !== 'failed' && !this.verbose) return;
    const paint = this.colors[({ passed: 'green', skipped: 'yellow', failed: 'red' } as const)[outcome]];
    const detail = { passed: '', skipped: ` (${test.detail})`, failed: `\n${test.detail.replace(/^(?=.)/gm, '  ')}` }[
      outcome
    ];
    this.print(`${paint(test.verdict)} ${test.name}${detail}\n`);
  }

  /** Returns the exit status. */
  finish(): number {
    this.progress?.screen.update();
    this.progress?.screen.stop();
    const failures = this.finished
      .filter(({ verdict }) => OUTCOMES[verdict] === 'failed')
      .map(({ name }) => `  ${name}\n`);
    if (failures.length > 1) this.host.stdout.write(`Failed:\n${failures.sort().join('')}`);
    const totals = (['passed', 'failed', 'skipped'] as const).map(
      (outcome) => `${countOf(this.finished, outcome)} ${outcome}`,
    );
    this.host.stdout.write(`${totals.join(', ')}\n`);
    return failures.length > 0 ? 1 : 0;
  }

  private print(text: string): void {
    if (this.progress) this.progress.screen.log(text);
    else this.host.stdout.write(text);
  }
}
