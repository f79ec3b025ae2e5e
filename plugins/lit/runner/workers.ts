/**
 * Runs tests on threads, since only ending its thread stops a pass that never returns. A thread runs the same command
 * line as the process, so it loads the same plugins, and then serves tests instead of handing them out.
 */
import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { type TestResult, timedOut } from './run-test.ts';

export interface Runner {
  run(path: string, scratch: string): Promise<TestResult>;
  close(): Promise<unknown>;
}

const ROLE = 'passmill test thread';
/** Time for a thread to kill a child process at the limit, and so leave none behind. */
const GRACE_MS = 500;

export const isTestThread = (): boolean => workerData === ROLE;

/** Never returns: the main thread ends this one. */
export async function serveTests(run: Runner['run']): Promise<never> {
  parentPort!.postMessage('ready');
  for (;;) {
    const [{ path, scratch }] = await once(parentPort!, 'message');
    parentPort!.postMessage(await run(path, scratch));
  }
}

export class TestThread implements Runner {
  private worker: Worker | undefined;
  private settle: (result: TestResult) => void = () => undefined;

  /** `timeout` is in seconds, or 0 for none. */
  constructor(
    private readonly script: string,
    private readonly timeout: number,
  ) {}

  async run(path: string, scratch: string): Promise<TestResult> {
    if (!this.worker) {
      const failure = await this.exchange(() => this.start());
      if (!this.worker) return failure;
    }
    const stop = (): void => this.abandon(timedOut(this.timeout));
    const timer =
      this.timeout > 0 ? setTimeout(stop, Math.min(1000 * this.timeout + GRACE_MS, 2 ** 31 - 1)) : undefined;
    const result = await this.exchange(() => this.worker?.postMessage({ path, scratch }));
    clearTimeout(timer);
    return result;
  }

  async close(): Promise<unknown> {
    const { worker } = this;
    this.worker = undefined;
    return worker?.terminate();
  }

  private exchange(send: () => void): Promise<TestResult> {
    return new Promise((settle) => {
      this.settle = settle;
      send();
    });
  }

  private start(): void {
    const worker = (this.worker = new Worker(this.script, { argv: process.argv.slice(2), workerData: ROLE }));
    const lost = (why: string): void => {
      if (this.worker === worker) this.abandon({ verdict: 'UNRESOLVED', detail: `${why}\n` });
    };
    worker.on('message', (result: TestResult) => this.worker === worker && this.settle(result));
    worker.on('error', (error: Error) => lost(`the test ended with an uncaught error: ${error.message}`));
    worker.on('exit', (status) => lost(`the test called process.exit(${status})`));
  }

  /** The next test gets a new thread. */
  private abandon(result: TestResult): void {
    void this.close();
    this.settle(result);
  }
}
