/** `passmill reduce` shrinks an input for as long as a command fails on it in one way. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { definePlugin, option, printModule, type Source, textToBytes, UserError, verifyModule } from 'passmill';
import {
  createSession,
  type Host,
  LOAD_PLUGIN,
  parseCommandLine,
  readInput,
  readModule,
  takeFlag,
  type Usage,
  withPlugins,
  writeOutput,
} from 'passmill/host';
import { errorOf, gistOf } from '../in-process.ts';
import { shrink } from './search.ts';

const TEST = option.repeated(
  'test',
  'Keep the inputs on which this shell command exits with 0; it gets their path',
  'COMMAND',
);
const CRASH = option.switch('crash', 'Keep the inputs on which the other arguments give the same error');
const OUTPUT = option.repeated('o', 'Write to this file (default: reduced.ll)', 'FILE');

const USAGE: Usage = {
  name: 'passmill reduce',
  description: `Shrinks a failing input to a few lines of valid IR.

  passmill reduce --crash -O2 in.ll
  passmill reduce --crash llc -mtriple=spirv-unknown-vulkan in.ll
  passmill reduce --test ./fails.sh in.ll`,
  operands: 'input',
  options: [TEST, CRASH, OUTPUT, LOAD_PLUGIN],
};

/** The best result so far is written this often, so that Ctrl-C loses little. */
const SAVE_MILLISECONDS = 1000;

type Test = (text: string) => Promise<boolean>;

const lineCount = (text: string): number => text.split('\n').length - 1;

async function validText(source: Source, host: Host): Promise<string> {
  const session = createSession(host.registry, new Map(), { out: () => undefined, err: () => undefined });
  const module = await readModule(source, session, host.registry);
  verifyModule(module);
  return printModule(Object.assign(module, { id: '' })).trimStart();
}

async function sameError(args: readonly string[], text: string, input: string, host: Host): Promise<Test> {
  const error = await errorOf(args, textToBytes(text), host);
  if (error === undefined) throw new UserError(`there is nothing to reduce: the command does not fail on ${input}`);
  if ((await errorOf(args, new Uint8Array(), host)) === error)
    throw new UserError(`${error}\nThe command fails like this on an empty input too.`);
  host.stderr.write(`Keeping the error: ${error}\n`);
  return async (candidate) => gistOf((await errorOf(args, textToBytes(candidate), host)) ?? '') === gistOf(error);
}

async function reduce(start: string, test: Test, output: string, host: Host): Promise<number> {
  let [tests, savedAt] = [0, performance.now()];
  const progress = (what: string, text: string): void =>
    host.stderr.write(
      `${String(lineCount(text)).padStart(8)} lines after ${String(tests).padStart(4)} tests: ${what}\n`,
    );
  progress('the input', start);
  const result = await shrink(start, {
    stillFails: (text) => (tests++, test(text)),
    gained: progress,
    async found(text): Promise<void> {
      const isFile =
        output !== '-' && (statSync(resolve(host.cwd, output), { throwIfNoEntry: false })?.isFile() ?? true);
      if (!isFile || performance.now() - savedAt < SAVE_MILLISECONDS) return;
      await writeOutput(host, output, text);
      savedAt = performance.now();
    },
  });
  await writeOutput(host, output, result);
  progress(`written to ${output === '-' ? 'standard output' : output}`, result);
  return 0;
}

async function run(args: readonly string[], outer: Host): Promise<number> {
  const plugins = takeFlag(LOAD_PLUGIN, args);
  const tests = takeFlag(TEST, plugins.rest);
  const { values: outputs, rest } = takeFlag(OUTPUT, tests.rest);
  const inner = rest.filter((arg) => !/^--?crash$/.test(arg));
  const isCrash = inner.length < rest.length;
  if (!isCrash || inner.includes('--help'))
    await parseCommandLine(
      tests.values.length ? args : inner.filter((arg) => /^--?(h|help|version)$/.test(arg)),
      USAGE,
      outer,
    );
  if (tests.values.length + Number(isCrash) !== 1) throw new UserError('give either --crash or --test COMMAND');
  if (!isCrash && inner.length > 1) throw new UserError('give one input');
  const isInput = (arg: string): boolean =>
    arg === '-' ||
    (!arg.startsWith('-') &&
      (inner.length === 1 || statSync(resolve(outer.cwd, arg), { throwIfNoEntry: false }) !== undefined));
  const at = inner.findLastIndex(isInput);
  if (at < 0) throw new UserError('none of the arguments is an input file');

  const host = await withPlugins(outer, plugins.values);
  const [input, output] = [inner[at], outputs.at(-1) ?? 'reduced.ll'];
  const text = await validText(readInput(host, input), host);
  if (isCrash) return reduce(text, await sameError(inner.toSpliced(at, 1), text, input, host), output, host);
  const { withShellTest } = await import('./shell-test.ts');
  return withShellTest(tests.values[0], text, host, (test) => reduce(text, test, output, host));
}

export default definePlugin({
  name: 'reduce',
  apiVersion: 1,
  commands: [{ name: 'reduce', description: 'Shrink an input on which something fails', run }],
});
