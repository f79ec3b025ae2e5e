/** The library's counterpart of the command line. */
import { Module } from '../ir/module.ts';
import { Source, UserError, withHidden } from '../ir/source.ts';
import { joinBytes } from '../ir/strings.ts';
import { printModule } from '../text/print.ts';
import { compile, createSession } from './compile.ts';
import { conversionSteps } from './conversion.ts';
import { type Console, type Diagnostic, Diagnostics, formatDiagnostic } from './diagnostics.ts';
import { checkFlags } from './flags.ts';
import { parsePipeline } from './parse-pipeline.ts';
import { passInfo, type Step } from './pass.ts';
import { API_VERSION, type Plugin } from './plugin.ts';
import { dependenciesOf, type Registry } from './registry.ts';
import type { Provider } from './tokens.ts';

type FlagValue = string | number | boolean;

export interface OptimizeOptions {
  /** What `-passes=` takes, or a list of such texts, pass classes and pipelines. */
  readonly passes?: string | readonly (string | Step)[];
  /** Command-line flags without their dashes: `{ 'opaque-pointers': true, regkey: ['A', 'B=3'] }`. */
  readonly flags?: Readonly<Record<string, FlagValue | readonly FlagValue[]>>;
  readonly plugins?: readonly Plugin[];
  /** Services to give or replace for this run. */
  readonly provides?: readonly Provider[];
  /** The name or extension of the format of `bytes`. The default is LLVM IR text. */
  readonly format?: string;
  /** The input's name in messages. */
  readonly name?: string;
  /** Gets what passes and flags such as `print-after-all` print. Without it, that is collected in `log`. */
  readonly console?: Console;
}

export interface Optimized {
  readonly module: Module;
  /** The output in the chosen format. */
  readonly bytes: Uint8Array;
  /** The output if its format is text, and otherwise the module as LLVM IR. */
  readonly text: string;
  /** Warnings and remarks. */
  readonly diagnostics: readonly Diagnostic[];
  readonly log: string;
}

/** Passes reported errors. */
export class CompileError extends UserError {
  declare readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(
      diagnostics
        .filter(({ severity }) => severity === 'error')
        .map(formatDiagnostic)
        .join('\n'),
    );
    withHidden(this, 'diagnostics', diagnostics);
  }
}

/** `optimize` over any registry. A module that is given is edited in place. */
export async function optimizeWith(
  base: Registry,
  input: string | Uint8Array | Module,
  options: OptimizeOptions = {},
): Promise<Optimized> {
  const registry = base.fork();
  const { plugins = [] } = options;
  const given = [options.passes ?? []].flat();
  const injected = given.flatMap((step) => (typeof step === 'function' && passInfo(step).inject) || []);
  await registry.loadContributors([...injected, ...plugins.flatMap(dependenciesOf)]);
  for (const plugin of plugins) registry.add(plugin);
  registry.add({ name: 'options', apiVersion: API_VERSION, provides: options.provides });
  registry.addOptions(injected);
  const steps: Step[] = [];
  for (const step of given) steps.push(...(typeof step === 'string' ? await parsePipeline(step, registry) : [step]));
  const format = await registry.findFormat(options.format ?? 'llvm');
  if (!format?.writer) throw new UserError(`there is no format '${options.format}' to write`);
  const flags = await checkFlags(
    new Map(Object.entries(options.flags ?? {}).map(([flag, value]) => [flag, [value].flat().map(String)])),
    registry,
  );
  steps.push(...(await conversionSteps(flags, registry)));

  let log = '';
  const collect = (text: string): void => void (log += text);
  const session = createSession(registry, flags, options.console ?? { out: collect, err: collect });
  const source = input instanceof Module ? input : new Source(options.name ?? '<string>', input);
  const { module, output } = await compile(source, { steps, format }, session, registry);
  const diagnostics = session.get(Diagnostics).all;
  if (!output) throw new CompileError(diagnostics);
  const bytes = joinBytes(output);
  return {
    module,
    bytes,
    diagnostics,
    log,
    get text(): string {
      return format.isText ? new TextDecoder().decode(bytes) : printModule(module);
    },
  };
}
