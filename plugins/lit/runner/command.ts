/** `passmill test PATH...` */
import { availableParallelism } from 'node:os';
import { relative, resolve } from 'node:path';
import { option, options, type OptionsOf, UserError } from 'passmill';
import { fileError, type Host, reportError, tunedFor, writeOutput } from 'passmill/host';
import { LIT_COMMANDS } from '../catalog.ts';
import { parseFlags } from '../flags.ts';
import { discoverTests } from './discover.ts';
import { inProcessTools, withTestChecks } from './in-process.ts';
import { junitReport } from './junit.ts';
import { Reporter } from './reporter.ts';
import { makeScratch, removeScratch, runTest, type TestSettings } from './run-test.ts';
import { isTestThread, type Runner, serveTests, TestThread } from './workers.ts';

const DEFAULT_TIMEOUT = 60;
/** Each thread warms up anew, and V8 already compiles on a second core, so more threads pay only for long runs. */
const SECONDS_WORTH_SHARING = 12 / availableParallelism();

const TestOptions = options({
  features: option.list('feature', 'Features for REQUIRES, UNSUPPORTED, XFAIL and %if'),
  substitutions: option.repeated('substitute', 'Replace text in RUN lines, as in %target=-arch=spirv32', 'NAME=TEXT'),
  filter: option.string('filter', undefined, 'Run only the tests whose path matches', 'REGEX'),
  shard: option.string('shard', undefined, 'Run only the Kth of N equal shares', 'K/N'),
  timeout: option.int(
    'timeout',
    undefined,
    `Seconds that one test may take, or 0 for no limit (default: ${DEFAULT_TIMEOUT})`,
  ),
  jobs: option.int('j', undefined, 'Run this many tests at once (default: up to one for each core)'),
  update: option.switch('update-checks', 'Rewrite the CHECK lines of each test from its output'),
  watch: option.switch('watch', 'Run again when a test or a source file changes'),
  junit: option.string('junit', undefined, 'Write a JUnit XML report', 'FILE'),
  tempDir: option.string('temp-dir', undefined, "Keep each test's %t files in this folder", 'DIR'),
  verbose: option.switch('v', 'List every test'),
});

type Flags = OptionsOf<typeof TestOptions>;

const USAGE = { name: 'passmill test', description: LIT_COMMANDS.test, operands: '[PATH...]', joined: ['j'] };

function settingsOf(flags: Flags, host: Host): TestSettings & { timeout: number } {
  const configured = host.config?.test ?? {};
  const given = flags.substitutions.map(
    (text) => /^([^=]+)=(.*)$/s.exec(text)?.slice(1) ?? refuse('substitute', 'NAME=TEXT', text),
  );
  if ((flags.jobs ?? 1) < 1) refuse('j', 'a number above 0', flags.jobs);
  if ((flags.timeout ?? 0) < 0) refuse('timeout', 'a number of seconds', flags.timeout);
  return {
    features: [...(configured.features ?? []), ...flags.features],
    substitutions: { ...configured.substitutions, ...Object.fromEntries(given) },
    timeout: flags.timeout ?? configured.timeout ?? DEFAULT_TIMEOUT,
    tempDir: flags.tempDir && resolve(host.cwd, flags.tempDir),
  };
}

function refuse(flag: string, expected: string, given: unknown): never {
  throw new UserError(`-${flag} takes ${expected}, not '${given}'`);
}

function selectTests(paths: readonly string[], { filter = '', shard = '1/1' }: Flags, host: Host): string[] {
  const [share, shares] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [0, 0];
  if (share < 1 || share > shares) refuse('shard', 'K/N, with K from 1 to N', shard);
  let tests: string[];
  try {
    const wanted = new RegExp(filter);
    tests = discoverTests(paths).filter((path) => wanted.test(relative(host.cwd, path)));
  } catch (error) {
    if (error instanceof SyntaxError) refuse('filter', 'a regular expression', filter);
    throw fileError(`read ${(error as NodeJS.ErrnoException).path}`, error);
  }
  if (tests.length === 0) throw new UserError(filter ? `no test matches '${filter}'` : 'found no file with a RUN line');
  return tests.filter((_, index) => index % shares === share - 1);
}

const MANY_TESTS = 200;

async function runAll(tests: readonly string[], makeRunner: () => Runner, flags: Flags, host: Host): Promise<number> {
  const reporter = new Reporter(host, flags.verbose);
  await reporter.start(tests.length);
  let next = 0;
  const work = async (): Promise<void> => {
    const runner = makeRunner();
    const scratch = makeScratch();
    try {
      while (next < tests.length) {
        const path = tests[next++];
        const start = performance.now();
        const result = await runner.run(path, scratch);
        reporter.add({ ...result, name: relative(host.cwd, path), seconds: (performance.now() - start) / 1000 });
      }
    } finally {
      await runner.close();
      removeScratch(scratch);
    }
  };
  const working = [work()];
  const jobs = host.script ? Math.min(flags.jobs ?? availableParallelism(), tests.length) : 1;
  const begun = performance.now();
  const addThreads = (): void => {
    const secondsLeft = ((performance.now() - begun) / 1000 / next) * (tests.length - next);
    if (flags.jobs || secondsLeft > SECONDS_WORTH_SHARING) while (working.length < jobs) working.push(work());
  };
  addThreads();
  const timer = setInterval(addThreads, 1000);
  await working[0].finally(() => clearInterval(timer));
  await Promise.all(working);
  const status = reporter.finish();
  if (flags.junit) await writeOutput(host, flags.junit, junitReport(reporter.finished));
  return status;
}

export async function run(args: readonly string[], host: Host): Promise<number> {
  const { flags, operands } = await parseFlags(TestOptions, USAGE, args, host);
  const settings = settingsOf(flags, host);
  const testHost = withTestChecks(host);
  const tools = inProcessTools(testHost);
  const runHere: Runner['run'] = async (path, scratch) =>
    flags.update
      ? (await import('../update/update.ts')).updateTest(path, { ...settings, scratch }, testHost)
      : runTest(path, { ...settings, scratch }, host.env, tools);
  const { script } = host;
  if (script && isTestThread()) return serveTests(runHere);

  const makeRunner = (): Runner =>
    script ? new TestThread(script, settings.timeout) : { run: runHere, close: async () => undefined };
  const paths = (operands.length > 0 ? operands : ['.']).map((path) => resolve(host.cwd, path));
  const tests = selectTests(paths, flags, host);
  if (!flags.watch)
    return tunedFor(tests.length < MANY_TESTS ? 'short' : 'long', () => runAll(tests, makeRunner, flags, host));

  const { watchFiles } = await import('./watch.ts');
  return watchFiles([host.cwd, ...paths], settings.tempDir, async (changed) => {
    try {
      const all = selectTests(paths, flags, host);
      const onlyTests = changed.length > 0 && changed.every((path) => all.includes(path));
      await runAll(onlyTests ? changed : all, makeRunner, flags, host);
    } catch (error) {
      await reportError(error, host);
    }
  });
}
