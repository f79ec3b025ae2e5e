/** Constructs passes and runs them, with instruments around each run and the analysis cache kept right. */
import { Func } from '../ir/function.ts';
import { Module } from '../ir/module.ts';
import { UserError, withHidden } from '../ir/source.ts';
import { AnalysisCache, type AnalysisToken, CFG, type Unit } from './analysis.ts';
import { Diagnostics } from './diagnostics.ts';
import { Instrumentation, type PassRun } from './instrumentation.ts';
import { Flags, type OptionGroup, parseOptions } from './options.ts';
import {
  type FunctionPass,
  type ModulePass,
  type Pass,
  type PassClass,
  passInfo,
  type PassInfo,
  type Step,
} from './pass.ts';
import { Session } from './session.ts';
import { service } from './tokens.ts';

/** A pass in a pipeline. It is constructed when it first runs, so that it sees what earlier passes did. */
export class PlannedPass {
  /** @internal */
  instance: Pass | undefined = undefined;
  readonly text: string;
  isRequired: boolean;
  /** @internal */
  readonly preserved: readonly AnalysisToken[];

  constructor(
    readonly info: PassInfo,
    /** @internal The option groups that its parameters change. */
    readonly overrides: ReadonlyMap<symbol, unknown>,
    parameters: string,
  ) {
    this.text = parameters ? `${info.name}<${parameters}>` : info.name;
    this.isRequired = info.role === 'lowering' || info.role === 'inspection';
    this.preserved = (info.preserves ?? []).filter((preserved) => preserved !== CFG);
  }
}

/** A pass threw something other than a `UserError`. That is a bug in the pass, so its stack trace is kept. */
export class PassCrash extends Error {
  declare readonly run: PassRun;

  constructor(run: PassRun, cause: unknown) {
    const where = run.unit instanceof Func ? ` on the function @${run.unit.name}` : '';
    super(`the pass '${run.pass.name}' failed${where}: ${cause instanceof Error ? cause.message : String(cause)}`, {
      cause,
    });
    this.name = 'PassCrash';
    withHidden(this, 'run', run);
  }
}

/** Inject it to run passes from inside a pass. */
@service({ name: 'pass-manager', inject: [Session, Module, Instrumentation, AnalysisCache, Diagnostics] })
export class PassManager {
  /** Later passes are not run on IR that a pass has reported an error in. */
  stopsAtError = true;

  constructor(
    private readonly session: Session,
    private readonly module: Module,
    private readonly instrumentation: Instrumentation,
    private readonly cache: AnalysisCache,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Expands pipelines into passes, and checks their parameters and their order. */
  plan(steps: readonly Step[]): PlannedPass[] {
    const plan = this.expand(steps);
    const firstAt = (name: string): number => plan.findIndex(({ info }) => info.name === name);
    plan.forEach(({ info }, position) => {
      const late = info.after?.find((name) => firstAt(name) > position);
      if (late) throw new UserError(`'${info.name}' builds on '${late}', so it must come after it`);
    });
    return plan;
  }

  private expand(steps: readonly Step[]): PlannedPass[] {
    return steps.flatMap((step) => {
      if (typeof step === 'function') return this.configure(step, '');
      if ('pass' in step) return this.configure(step.pass, step.parameters);
      if (typeof step.steps === 'string')
        throw new Error(`the text of the pipeline '${step.name}' must go through parsePipeline`);
      const injected = (): never[] => step.inject.map((dependency) => this.session.get(dependency) as never);
      const passes = this.expand(typeof step.steps === 'function' ? step.steps(...injected()) : step.steps);
      if (step.isRequired) for (const planned of passes) planned.isRequired = true;
      return passes;
    });
  }

  /** Parameters are `key=value`, `key` or `no-key`, separated by semicolons. A key is an option's name or flag. */
  private configure(passClass: PassClass, parameters: string): PlannedPass {
    const info = passInfo(passClass);
    if (!parameters) return new PlannedPass(info, new Map(), '');
    const groups = (info.inject ?? []).filter((dependency): dependency is OptionGroup => 'table' in dependency);
    const known = groups
      .flatMap(({ table }) => Object.entries(table))
      .map(([key, { flag }]) => ({ key: key.replace(/[A-Z]/g, '-$&').toLowerCase(), flag }));
    const flagOf = (name: string): string | undefined =>
      known.find(({ key, flag }) => name === key || name === flag)?.flag;
    const given = new Map<string, string[]>();
    for (const parameter of parameters.split(';')) {
      const [name, ...value] = parameter.split('=');
      const flag = flagOf(name) ?? (value.length ? undefined : flagOf(name.replace(/^no-/, '')));
      if (!flag)
        throw new UserError(
          `'${info.name}' has no parameter '${name}'${known.length ? `; it has ${known.map(({ key }) => key).join(', ')}` : ''}`,
        );
      given.set(flag, [
        ...(given.get(flag) ?? []),
        value.length ? value.join('=') : String(flagOf(name) !== undefined),
      ]);
    }
    const flags = new Map([...this.session.get(Flags), ...given]);
    return new PlannedPass(
      info,
      new Map(groups.map(({ key, table }) => [key, parseOptions(table, flags)])),
      parameters,
    );
  }

  private get hasStopped(): boolean {
    return this.stopsAtError && this.diagnostics.errorCount > 0;
  }

  /** Runs the plan on the module. Neighbouring function passes all run on one function before the next. */
  run(plan: readonly PlannedPass[]): void {
    for (let start = 0, end = 1; start < plan.length && !this.hasStopped; start = end++) {
      if (plan[start].info.scope === 'module') {
        this.runOne(plan[start], this.module);
        continue;
      }
      while (plan[end]?.info.scope === 'function') end++;
      const group = plan.slice(start, end);
      for (const fn of this.module.functions) this.runOnFunction(group, fn);
      for (const planned of group) this.finish(planned);
    }
  }

  /** Runs function passes on one function. */
  runOnFunction(plan: readonly PlannedPass[], fn: Func): void {
    const errors = this.diagnostics.errorCount;
    for (let index = 0; index < plan.length; index++) {
      const planned = plan[index];
      if (fn.isDeclaration || (this.stopsAtError && this.diagnostics.errorCount > errors)) return;
      if (planned.info.role !== 'optimization' || !fn.hasAttribute('optnone')) this.runOne(planned, fn);
    }
  }

  private instanceOf(planned: PlannedPass): Pass {
    const { class: passClass, name, inject = [] } = planned.info;
    return (planned.instance ??= this.session.construct(passClass, name, inject, planned.overrides));
  }

  private finish(planned: PlannedPass): void {
    if (!(planned.info.class.prototype as FunctionPass).finish) return;
    const run: PassRun = { pass: planned.info, text: planned.text, unit: this.module, isRequired: true };
    this.guard(planned, run, () => (this.instanceOf(planned) as FunctionPass).finish!(this.module));
  }

  private runOne(planned: PlannedPass, unit: Unit): void {
    const { instruments } = this.instrumentation;
    const run: PassRun = { pass: planned.info, text: planned.text, unit, isRequired: planned.isRequired };
    let isWanted = true;
    // Every instrument is asked, since some count the runs.
    for (let index = 0; index < instruments.length; index++)
      if (instruments[index].shouldRun?.(run) === false) isWanted = false;
    if (isWanted) this.guard(planned, run, this.perform);
  }

  private perform(planned: PlannedPass, run: PassRun): void {
    const { module, cache } = this;
    const { instruments } = this.instrumentation;
    const { unit } = run;
    const instance = this.instanceOf(planned);
    for (let index = 0; index < instruments.length; index++) instruments[index].beforePass?.(run);
    const { edits } = module;
    const kept = cache.beginPass(unit, module, planned.preserved);
    const result: unknown =
      unit === module ? (instance as ModulePass).runOnModule(module) : (instance as FunctionPass).run(unit as Func);
    if (result instanceof Promise) {
      result.catch(() => undefined);
      throw new Error('a pass must not be async');
    }
    cache.endPass(kept);
    for (let index = instruments.length - 1; index >= 0; index--)
      instruments[index].afterPass?.(run, module.edits !== edits);
  }

  private guard(planned: PlannedPass, run: PassRun, action: (planned: PlannedPass, run: PassRun) => void): void {
    const outer = this.diagnostics.currentPass;
    this.diagnostics.currentPass = run.pass.name;
    try {
      action.call(this, planned, run);
    } catch (error) {
      if (error instanceof PassCrash) throw error;
      for (const instrument of this.instrumentation.instruments) instrument.passFailed?.(run, error);
      throw error instanceof UserError ? error : new PassCrash(run, error);
    } finally {
      this.diagnostics.currentPass = outer;
    }
  }
}
