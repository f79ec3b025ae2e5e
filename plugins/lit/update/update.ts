/** `passmill test --update-checks`: runs a test with a recorder in FileCheck's place, and writes checks that fit. */
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UserError } from 'passmill';
import { type Host, readInput, writeOutput } from 'passmill/host';
import { parseCheckRequest } from '../filecheck/command.ts';
import { fileCheck, type FileCheckOptions } from '../filecheck/index.ts';
import { ScriptError } from '../runner/errors.ts';
import { hostIn, inProcessTools } from '../runner/in-process.ts';
import type { Tool } from '../runner/programs.ts';
import { type RunSettings, runTest, type TestResult } from '../runner/run-test.ts';
import { type CheckedOutput, rewriteChecks } from './rewrite.ts';

export async function updateTest(path: string, settings: RunSettings, host: Host): Promise<TestResult> {
  const tools = inProcessTools(host);
  const outputs: (CheckedOutput & { options: FileCheckOptions })[] = [];
  const folders = new Set([dirname(path)]);
  const recorder: Tool = async (args, surroundings) => {
    const inner = hostIn(surroundings, host);
    const { checkFile = '', inputFile, options } = await parseCheckRequest(args, inner);
    if (resolve(inner.cwd, checkFile) !== path) return tools('FileCheck')!(args, surroundings);
    const output = Buffer.from(readInput(inner, inputFile).bytes).toString();
    outputs.push({ prefixes: options.checkPrefixes ?? ['CHECK'], output, options });
    folders.add(inner.cwd);
    return 0;
  };
  try {
    const recorded = await runTest(path, settings, host.env, (name) => (name === 'FileCheck' ? recorder : tools(name)));
    // The checks of a test marked XFAIL say what is wanted, not what happens.
    if (recorded.verdict === 'XPASS') return runTest(path, settings, host.env, tools);
    if (recorded.verdict !== 'PASS' || outputs.length === 0) return recorded;

    const bytes = readFileSync(path);
    if (!isUtf8(bytes)) throw new ScriptError('the file is not UTF-8');
    const before = bytes.toString();
    const after = rewriteChecks(
      before,
      outputs,
      [...folders].sort((a, b) => b.length - a.length),
    );
    for (const { output, options } of outputs) {
      const { status, message } = fileCheck(after, output, options);
      if (status !== 0) throw new ScriptError(`the new checks would not pass:\n${message}`);
    }
    if (after !== before) await writeOutput(host, path, after);
    return { ...(await runTest(path, settings, host.env, tools)), updated: after !== before };
  } catch (error) {
    if (!(error instanceof ScriptError || error instanceof UserError)) throw error;
    return { verdict: 'UNRESOLVED', detail: `${path}: error: not updated: ${error.message}\n` };
  }
}
