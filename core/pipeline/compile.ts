/** One input from bytes to bytes: read, verify, run the passes, verify, write. */
import type { Func } from '../ir/function.ts';
import { Module } from '../ir/module.ts';
import { type Source, UserError } from '../ir/source.ts';
import { TEXT_FORMAT } from '../text/format.ts';
import { verifyGlobals } from '../verify/globals.ts';
import { AnalysisCache, type Unit } from './analysis.ts';
import { Console, Diagnostics } from './diagnostics.ts';
import type { Format, ModuleWriter } from './format.ts';
import { type Instrument, Instrumentation } from './instrumentation.ts';
import { mayUseInstruments, VerifyOptions } from './instruments/options.ts';
import { Flags, type GivenFlags } from './options.ts';
import { PassManager, type PlannedPass } from './pass-manager.ts';
import type { FunctionPass, Step } from './pass.ts';
import type { Registry } from './registry.ts';
import { Session } from './session.ts';
import { provide, type Provider } from './tokens.ts';
import { Verifier, verifyLoaded, verifyResult } from './verifier.ts';

/** What to do with each input. */
export interface Recipe {
  readonly steps: readonly Step[];
  /** The format to write; without one nothing is written. */
  readonly format?: Format;
  /** These come ahead of what plugins provide, so plugins can replace them. */
  readonly provides?: readonly Provider[];
  /** Replaces reading by magic number. */
  read?(source: Source, session: Session): Module | Promise<Module>;
  /** Runs on the module as it was read, before it is verified. */
  prepare?(module: Module, session: Session): void;
  /** Run all passes and write the module although a pass reported an error. */
  readonly ignoresErrors?: boolean;
}

export function createSession(
  registry: Registry,
  flags: GivenFlags,
  console: Console,
  provides: readonly Provider[] = [],
): Session {
  return new Session([
    provide(Flags, flags),
    provide(Console, console),
    ...provides,
    ...registry.plugins.flatMap((plugin) => plugin.provides ?? []),
  ]);
}

/** The format that the first bytes tell, loaded now if it was not. */
export async function formatOf(source: Source, registry: Registry): Promise<Format | undefined> {
  const looksLikeText =
    source.bytes.subarray(0, 4).every((byte) => byte >= 9 && byte < 0x7f) &&
    !/^\d/.test(String.fromCharCode(source.bytes[0]));
  if (!looksLikeText) return registry.detectFormat(source.bytes);
  // Plain text need not load the bundled formats, except the one that its extension names.
  await registry.findFormat(source.name.slice(source.name.lastIndexOf('.')));
  return registry.formats.find((known) => known.matches?.(source.bytes));
}

/** Reads a module in whichever format its first bytes tell. */
export async function readModule(source: Source, session: Session, registry: Registry): Promise<Module> {
  const format = await formatOf(source, registry);
  try {
    return (format?.read ? format : TEXT_FORMAT).read!(source, session);
  } catch (error) {
    if (!(error instanceof UserError && /\.(cl|clcpp|c|cpp|cu|hip|hlsl)$/i.test(source.name))) throw error;
    throw new UserError(
      `${source.name} looks like source code, not IR. Compile it first, as with clang -S -emit-llvm.`,
    );
  }
}

export interface Compiled {
  readonly module: Module;
  /** Undefined if there is no format, or if a pass reported an error. The session's `Diagnostics` tell which. */
  readonly output: readonly Uint8Array[] | undefined;
}

export async function compile(
  input: Source | Module,
  recipe: Recipe,
  session: Session,
  registry: Registry,
): Promise<Compiled> {
  const module =
    input instanceof Module
      ? input
      : await (recipe.read ? recipe.read(input, session) : readModule(input, session, registry));
  session.set(Module, module);
  const instrumentation = session.get(Instrumentation);
  const standard = mayUseInstruments(session) ? (await import('./instruments/standard.ts')).STANDARD_INSTRUMENTS : [];
  const classes = [...standard, ...registry.plugins.flatMap((plugin) => plugin.instruments ?? [])];
  for (const instrument of classes.map((each) => session.get<Instrument>(each))) {
    if (instrument.isActive !== false) instrumentation.add(instrument);
  }
  let thrown: unknown;
  try {
    return { module, output: new Compilation(module, recipe, session).run() };
  } catch (error) {
    throw (thrown = error);
  } finally {
    for (const instrument of instrumentation.instruments) if (instrument.afterRun) await instrument.afterRun(thrown);
  }
}

class Compilation {
  private readonly manager: PassManager;
  private readonly diagnostics: Diagnostics;
  private readonly verifier: Verifier;
  private readonly verifies: boolean;
  /** The count of each function's edits when it was verified as output. */
  private readonly verifiedAt = new Map<Func, number>();

  constructor(
    private readonly module: Module,
    private readonly recipe: Recipe,
    private readonly session: Session,
  ) {
    this.manager = session.get(PassManager);
    this.diagnostics = session.get(Diagnostics);
    this.manager.stopsAtError = !recipe.ignoresErrors;
    this.verifier = session.get(Verifier);
    this.verifies = !session.get(VerifyOptions).disabled;
  }

  private get hasFailed(): boolean {
    return !this.recipe.ignoresErrors && this.diagnostics.errorCount > 0;
  }

  run(): readonly Uint8Array[] | undefined {
    const { module, recipe, session, manager } = this;
    const plan = manager.plan([...recipe.steps, ...(recipe.format?.lowering ?? [])]);
    recipe.prepare?.(module, session);
    if (this.verifies) {
      module.onBodyLoaded = this.verifier.input;
      verifyLoaded(module, this.verifier.input);
    }
    const { instruments } = session.get(Instrumentation);
    const endPipeline = (): void => instruments.forEach((instrument) => instrument.afterPipeline?.(module));
    for (const instrument of instruments) instrument.beforePipeline?.(module);

    const streamed = plan.splice(plan.findLastIndex(needsWholeModule) + 1);
    manager.run(plan);
    if (!streamed.length || this.hasFailed) endPipeline();
    if (this.hasFailed) return undefined;
    const writer = this.stream(streamed);
    if (streamed.length) endPipeline();
    if (this.hasFailed) return undefined;
    this.verifyOutput(verifyGlobals, module);
    for (const fn of module.functions)
      if (!fn.isPending && this.verifiedAt.get(fn) !== fn.edits) this.verifyOutput(this.verifier.output, fn);
    const output = writer?.finish();
    return this.hasFailed ? undefined : output;
  }

  /** Takes each function in turn through the last passes, the verifier and the writer, so that its body can be freed. */
  private stream(passes: readonly PlannedPass[]): ModuleWriter | undefined {
    const { module, session } = this;
    const cache = session.get(AnalysisCache);
    const writer = this.recipe.format?.writer?.(module, session);
    let edits = -1;
    const finishFunction = (fn: Func): void => {
      fn.load();
      this.manager.runOnFunction(passes, fn);
      if (fn.erased || this.hasFailed) return;
      this.verifyOutput(this.verifier.output, fn);
      edits = fn.edits;
      writer?.take?.(fn);
    };
    module.functions.forEach((fn) => {
      if (fn.erased) return;
      edits = -1;
      // A writer that takes the whole module at the end would only read each body again.
      if (writer && !writer.take) finishFunction(fn);
      else fn.borrow(finishFunction);
      if (!fn.isPending) this.verifiedAt.set(fn, edits);
      cache.forget(fn);
    });
    return writer;
  }

  private verifyOutput<U extends Unit>(verify: (unit: U) => void, unit: U): void {
    if (this.verifies) verifyResult(verify, unit, 'the passes', '\n  -verify-each names the pass.');
  }
}

const needsWholeModule = ({ info }: PlannedPass): boolean =>
  info.scope === 'module' || (info.class.prototype as FunctionPass).finish !== undefined;
