/** Runs one test file and gives its verdict, under lit's names. */
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { onLine, ScriptError } from './errors.ts';
import { type Programs, type Surroundings, TimeLimitError } from './programs.ts';
import { conditionsThatAre, expandRunLines, readDirectives, type RunLine } from './script.ts';
import { parseCommandLine } from './shell-syntax.ts';
import { Shell } from './shell.ts';

export const OUTCOMES = {
  PASS: 'passed',
  XFAIL: 'passed',
  UNSUPPORTED: 'skipped',
  FAIL: 'failed',
  XPASS: 'failed',
  UNRESOLVED: 'failed',
  TIMEOUT: 'failed',
} as const;

export interface TestResult {
  verdict: keyof typeof OUTCOMES;
  /** Why the test was skipped, or the commands that ran and what they printed. */
  detail: string;
  /** Whether its CHECK lines were rewritten. */
  updated?: boolean;
}

export interface TestSettings {
  /** What REQUIRES, UNSUPPORTED, XFAIL and `%if` can ask for, besides `system-linux` and its like. */
  features?: readonly string[];
  /** Text to replace in RUN lines, such as `{ '%target': '-arch=spirv32' }`. */
  substitutions?: Readonly<Record<string, string>>;
  /** Seconds that one test may take, or 0 for no limit. */
  timeout?: number;
  /** Where to keep each test's `%t` files. Without it they are deleted. */
  tempDir?: string;
}

export interface RunSettings extends TestSettings {
  /** A folder from `makeScratch`, which tests use one after another. */
  scratch: string;
}

export const makeScratch = (): string => mkdtempSync(join(tmpdir(), 'passmill-test-'));
export const removeScratch = (path: string): void => rmSync(path, { recursive: true, force: true });

export const timedOut = (seconds: number | undefined): TestResult => ({
  verdict: 'TIMEOUT',
  detail: `stopped at the time limit of ${seconds} s\n`,
});

const SYSTEM = `system-${process.platform === 'win32' ? 'windows' : process.platform}`;

/** `path` is absolute. */
export async function runTest(
  path: string,
  settings: RunSettings,
  env: Surroundings['env'],
  find: Programs['find'],
): Promise<TestResult> {
  const features = [SYSTEM, ...(settings.features ?? [])];
  try {
    const directives = readDirectives(readFileSync(path, 'utf8'));
    if (!directives.some(({ keyword }) => keyword === 'RUN')) throw new ScriptError('the test has no RUN line');
    const missing = conditionsThatAre(false, 'REQUIRES', directives, features);
    if (missing.length > 0) return { verdict: 'UNSUPPORTED', detail: `requires ${missing.join(', ')}` };
    const barring = conditionsThatAre(true, 'UNSUPPORTED', directives, features);
    if (barring.length > 0) return { verdict: 'UNSUPPORTED', detail: `unsupported with ${barring.join(', ')}` };
    const mustFail = conditionsThatAre(true, 'XFAIL', directives, features).length > 0;

    const runs = expandRunLines(directives, features, settings.substitutions ?? {});
    const deadline = settings.timeout ? Date.now() + 1000 * settings.timeout : Infinity;
    const shell = new Shell(path, workingFolder(path, settings), env, { find, deadline });
    const { verdict, detail } = await runLines(path, runs, shell);
    if (!mustFail) return { verdict, detail };
    return verdict === 'FAIL'
      ? { verdict: 'XFAIL', detail }
      : { verdict: 'XPASS', detail: `${detail}the test is marked XFAIL, but passed\n` };
  } catch (error) {
    if (error instanceof TimeLimitError) return timedOut(settings.timeout);
    if (!(error instanceof ScriptError)) throw error;
    return { verdict: 'UNRESOLVED', detail: `${path}:${error.line ?? 1}:1: error: ${error.message}\n` };
  }
}

/** An empty folder for one test. Emptying a folder is much quicker than making and removing one. */
function workingFolder(test: string, { tempDir, scratch }: RunSettings): string {
  if (tempDir || !existsSync(scratch)) mkdirSync(tempDir ?? scratch, { recursive: true });
  if (tempDir) return mkdtempSync(join(tempDir, `${basename(test)}-`));
  for (const name of readdirSync(scratch)) removeScratch(join(scratch, name));
  return scratch;
}

async function runLines(path: string, runs: readonly RunLine[], shell: Shell): Promise<TestResult> {
  const parsed = runs.map(({ command, line }) => ({ line, pipelines: onLine(line, () => parseCommandLine(command)) }));
  for (const { line, pipelines } of parsed) {
    const status = await shell.run(pipelines).catch((error: unknown) => {
      if (error instanceof ScriptError) error.line = line;
      throw error;
    });
    if (status !== 0) return { verdict: 'FAIL', detail: `${shell.log.bytes}${path}:${line}: this RUN line failed\n` };
  }
  return { verdict: 'PASS', detail: shell.log.bytes.toString() };
}
