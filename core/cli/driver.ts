/** What all opt-like commands share: plugins, flags, passes, one or many inputs, outputs and diagnostics. */
import { mkdirSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import type { Host } from '../host/command.ts';
import { ClosedPipe, fileError, loadInput, writeOutput } from '../host/files.ts';
import { runLengthFor, tunedFor } from '../host/long-runs.ts';
import { type Source, UserError } from '../ir/source.ts';
import { compile, type Compiled, createSession, formatOf, type Recipe } from '../pipeline/compile.ts';
import { type Diagnostic, Diagnostics, formatDiagnostic } from '../pipeline/diagnostics.ts';
import { checkFlags, unknownFlag } from '../pipeline/flags.ts';
import {
  type GivenFlags,
  option,
  type Option,
  type OptionGroup,
  type OptionTable,
  type OptionValues,
  parseOptions,
} from '../pipeline/options.ts';
import { parsePipeline } from '../pipeline/parse-pipeline.ts';
import { PassCrash } from '../pipeline/pass-manager.ts';
import { passInfo, type Step } from '../pipeline/pass.ts';
import type { Registry } from '../pipeline/registry.ts';
import { provide, type Token, token } from '../pipeline/tokens.ts';
import { BrokenIR } from '../pipeline/verifier.ts';
import { byFlag, parseCommandLine, type Usage } from './command-line.ts';
import { CONFIG } from './config.ts';
import { reportError } from './errors.ts';
import { LOAD_PLUGIN, takeFlag, withPlugins } from './plugins.ts';

/** What the user asked for. */
export interface Request {
  /** Its registry has the user's plugins. */
  readonly host: Host;
  /** The passes that flags and `-passes=` name, in order. */
  readonly steps: readonly Step[];
  readonly inputs: readonly string[];
  /** The value of `-o`. */
  readonly output: string | undefined;
  readonly outDir: string | undefined;
  readonly flags: GivenFlags;
  /** With `keepsUnknownFlags`: the flags that are not passmill's, in order, as `-flag` or `-flag=value`. */
  readonly unknownFlags: readonly string[];
  /** The values of an option group. */
  get<Table extends OptionTable>(group: OptionGroup<Table>): OptionValues<Table>;
}

export interface DriverRecipe extends Recipe {
  /** Where the output of one input goes without `-o`. The default is standard output. */
  defaultOutput?(input: string): string;
  /** Replaces the printing of diagnostics. It is called after the output is written, and returns the exit status. */
  report?(diagnostics: readonly Diagnostic[]): number;
}

/** The work on one input. */
export interface Job {
  readonly request: Request;
  /** The inputs that each have a job. */
  readonly inputs: readonly string[];
  readonly input: string;
  readonly source: Source;
  readonly recipe: Recipe;
}

/** For instruments that write files. Undefined where passes run from the library. */
export const Job: Token<Job | undefined> = { ...token('job'), create: () => undefined };

export interface DriverSpec extends Pick<Usage, 'name' | 'description' | 'joined'> {
  /** The command's own flags. Passes and services may inject these groups too. */
  readonly options?: readonly OptionGroup[];
  /** Without `--out-dir` several inputs are one program: only the first is run, and its recipe reads the others. */
  readonly joinsInputs?: boolean;
  /** An unknown flag is no error, but is left to the recipe, which may hand it to another program. */
  readonly keepsUnknownFlags?: boolean;
  /** The help lists the flags of every pass, and not only the command's own and the common ones. */
  readonly listsAllOptions?: boolean;
  /** Text to end the help with. */
  epilogue?(host: Host): string;
  /** Called for each input, so it may depend on the file's name. */
  recipe(request: Request, input: string): DriverRecipe | Promise<DriverRecipe>;
}

const DRIVER_OPTIONS = {
  passes: option.repeated('passes', 'Run a pipeline such as a,function(b<option>,c). -NAME runs one pass', 'PIPELINE'),
  pass: option.repeated('pass', 'Run one pass', 'NAME'),
  output: option.string('o', undefined, 'Write to this file', 'FILE'),
  outDir: option.string('out-dir', undefined, 'Write the output of each input into this folder', 'DIR'),
  disableOutput: option.switch('disable-output', 'Write nothing'),
  printPasses: option.switch('print-passes', 'List the passes, pipelines and analyses'),
  remarks: option.string('pass-remarks', undefined, 'Show the remarks of the passes whose names match', 'REGEX'),
};

/** Whether every opt-like command has this flag, so that `-NAME` could never mean a pass. */
export const isReservedFlag = (name: string): boolean =>
  ['h', 'help', 'version'].includes(name) ||
  [...Object.values(DRIVER_OPTIONS), LOAD_PLUGIN, CONFIG].some(({ flag }) => flag === name);

async function passList(registry: Registry): Promise<string> {
  await registry.loadForListing();
  const row = (name: string, summary = ''): string => `  ${name.padEnd(48)} ${summary}`.trimEnd();
  const sections = registry.families.map(({ name, passes, pipelines, analyses }) => [
    `${name}:`,
    ...[...passes.map(passInfo), ...pipelines].map((step) => row(step.name, step.summary)).sort(),
    ...analyses.map((analysis) => row(`print<${analysis.name}>`, analysis.summary)),
  ]);
  return sections.flatMap((lines) => (lines.length > 1 ? `${lines.join('\n')}\n` : [])).join('\n');
}

async function parseRequest(spec: DriverSpec, args: readonly string[], host: Host): Promise<Request> {
  const { registry } = host;
  const own = [
    ...(spec.options ?? []).flatMap(({ table }) => Object.values(table)),
    ...Object.values(DRIVER_OPTIONS),
    LOAD_PLUGIN,
    CONFIG,
  ];
  for (const each of own) registry.options.set(each.flag, each);
  const passFlags = new Set<string>();
  const unknown = new Set<string>();
  const findOption = async (flag: string): Promise<Option<unknown>> => {
    await registry.search(flag);
    const known = registry.options.get(flag);
    if (known) return known;
    if (await registry.findStep(flag)) passFlags.add(flag);
    else if (spec.keepsUnknownFlags) unknown.add(flag);
    else throw unknownFlag(flag, registry, ['help', 'version']);
    return option.switch(flag, '');
  };
  const moreHelp = async (): Promise<{ options: Option<unknown>[]; text: string }> => {
    const text = spec.epilogue?.(host) ?? '';
    if (!spec.listsAllOptions)
      return { options: await registry.commonOptions(), text: `passmill --help lists those of all passes.\n${text}` };
    await registry.loadForListing();
    return { options: [...registry.options.values()], text };
  };
  const { operands, given } = await parseCommandLine(
    args,
    { ...spec, operands: '[input...]', options: own, findOption, moreHelp },
    host,
  );
  const steps: Step[] = [];
  for (const [flag, value] of given) {
    if (passFlags.has(flag))
      steps.push(...(await parsePipeline(value === 'true' ? flag : `${flag}<${value}>`, registry)));
    else if (flag === 'passes' || flag === 'pass') steps.push(...(await parsePipeline(value, registry)));
  }
  const flags = await checkFlags(
    byFlag(given.filter(([flag]) => !passFlags.has(flag) && !unknown.has(flag))),
    registry,
  );
  const { output, outDir } = parseOptions(DRIVER_OPTIONS, flags);
  return {
    host,
    steps,
    inputs: operands.length ? operands : ['-'],
    output,
    outDir,
    flags,
    unknownFlags: given.flatMap(([flag, value]) =>
      !unknown.has(flag) ? [] : value === 'true' ? `-${flag}` : `-${flag}=${value}`,
    ),
    get: ({ table }) => parseOptions(table, flags),
  };
}

/** Runs an opt-like command, and returns its exit status. */
export async function runDriver(spec: DriverSpec, args: readonly string[], outer: Host): Promise<number> {
  const { values: specifiers, rest } = takeFlag(LOAD_PLUGIN, args);
  const host = await withPlugins({ ...outer, registry: outer.registry.fork() }, specifiers);
  const request = await parseRequest(spec, rest, host);
  const { output, outDir } = request;
  const inputs = spec.joinsInputs && outDir === undefined ? request.inputs.slice(0, 1) : request.inputs;
  const { disableOutput, printPasses } = parseOptions(DRIVER_OPTIONS, request.flags);
  if (printPasses) {
    host.stdout.write(await passList(host.registry));
    return 0;
  }
  if (output !== undefined && outDir !== undefined) throw new UserError('-o and --out-dir cannot be used together');
  if (inputs.length > 1 && outDir === undefined && !disableOutput)
    throw new UserError(`${inputs.length} inputs need --out-dir DIR or -disable-output`);

  return tunedFor(
    inputs.length < MANY_INPUTS ? 'short' : 'long',
    () => runEach(spec, request, inputs),
    host.script !== undefined,
  );
}

/** From this many on, the inputs are one long run whatever their sizes. */
const MANY_INPUTS = 4;

async function runEach(spec: DriverSpec, request: Request, inputs: readonly string[]): Promise<number> {
  const { host } = request;
  const written = new Map<string, string>();
  let status = 0;
  // Among many inputs, each output is put in place while the next input is compiled.
  let writing = Promise.resolve(0);
  for (const input of inputs) {
    const write = async (path: string, output: readonly Uint8Array[]): Promise<void> => {
      if (inputs.length === 1) return writeOutput(host, path, output);
      const earlier = await writing;
      writing = writeOutput(host, path, output).then(
        () => earlier,
        (error) => reportError(error, host, input),
      );
    };
    let job: Job | undefined;
    try {
      const recipe = await spec.recipe(request, input);
      job = { request, inputs, input, source: await loadInput(host, input), recipe };
      status = Math.max(status, await runOn(job, recipe, written, write));
    } catch (error) {
      if (error instanceof ClosedPipe) throw error;
      const isBug = error instanceof PassCrash || error instanceof BrokenIR;
      const found = job && isBug ? await host.investigate?.(error, job) : undefined;
      status = await reportError(found?.error ?? error, host, inputs.length > 1 ? input : undefined);
      if (found) host.stderr.write(found.note);
    }
  }
  return Math.max(status, await writing);
}

async function runOn(
  job: Job,
  recipe: DriverRecipe,
  written: Map<string, string>,
  write: (path: string, output: readonly Uint8Array[]) => Promise<void>,
): Promise<number> {
  const { request, input, source } = job;
  const { host, flags } = request;
  const { disableOutput, remarks } = parseOptions(DRIVER_OPTIONS, flags);
  const remarked = remarkFilter(remarks);
  const { format } = recipe;
  const console = { out: (text: string) => host.stdout.write(text), err: (text: string) => host.stderr.write(text) };
  const session = createSession(host.registry, flags, console, [provide(Job, job), ...(recipe.provides ?? [])]);
  const diagnostics = session.get(Diagnostics);
  const print = (): void => {
    const shown = diagnostics.all.filter(({ severity, pass }) => severity !== 'remark' || remarked?.test(pass ?? ''));
    for (const diagnostic of shown) host.stderr.write(`${formatDiagnostic(diagnostic)}\n`);
  };
  try {
    const silent = { ...recipe, steps: [...recipe.steps, ...(format?.lowering ?? [])], format: undefined };
    const run = (): Promise<Compiled> => compile(source, disableOutput ? silent : recipe, session, host.registry);
    const length = job.inputs.length < MANY_INPUTS ? runLengthFor(source.bytes.length) : 'short';
    // Under other flags the reader would have to be compiled afresh.
    if (length !== 'short') await formatOf(source, host.registry);
    const { output } = await tunedFor(length, run, host.script !== undefined);
    if (output) await write(outputPath(input, format!.extensions[0], recipe, request, written), output);
  } catch (error) {
    print();
    throw error;
  }
  if (recipe.report) return recipe.report(diagnostics.all);
  print();
  return diagnostics.errorCount ? 1 : 0;
}

function remarkFilter(pattern: string | undefined): RegExp | undefined {
  try {
    return pattern === undefined ? undefined : new RegExp(pattern);
  } catch (error) {
    throw new UserError(`-pass-remarks: ${(error as Error).message}`);
  }
}

function outputPath(
  input: string,
  extension: string,
  recipe: DriverRecipe,
  { host, output, outDir }: Request,
  written: Map<string, string>,
): string {
  if (outDir === undefined) return output ?? recipe.defaultOutput?.(input) ?? '-';
  const path = join(outDir, (input === '-' ? 'stdin' : parse(input).name) + extension);
  if (written.has(path)) throw new UserError(`its output ${path} would replace that of ${written.get(path)}`);
  written.set(path, input);
  try {
    mkdirSync(resolve(host.cwd, outDir), { recursive: true });
  } catch (error) {
    throw fileError(`make the folder ${outDir}`, error);
  }
  return path;
}
