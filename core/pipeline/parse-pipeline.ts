/** Reads what `-passes=` takes: `a,function(b<option>,c),print<domtree>,default<O2>`. */
import type { Func } from '../ir/function.ts';
import { LIMITS } from '../ir/limits.ts';
import type { Module } from '../ir/module.ts';
import { UserError } from '../ir/source.ts';
import type { Analysis, AnalysisToken, Unit } from './analysis.ts';
import { Console } from './diagnostics.ts';
import { pass, type PassClass, passInfo, pipeline, type Step } from './pass.ts';
import type { Registry } from './registry.ts';
import { didYouMean } from './suggest.ts';

/** LLVM needs these to nest its kinds of pass. Here a pass's own kind decides how it runs, so they only group. */
const GROUPS = new Set(['module', 'cgscc', 'function', 'loop', 'loop-mssa']);
const ELEMENT = /\s*([^\s,()<>]+)(?:<([^<>]*)>)?\s*/y;

export async function parsePipeline(text: string, registry: Registry, within: readonly string[] = []): Promise<Step[]> {
  const steps: Step[] = [];
  const open: string[] = [];
  const fail = (problem: string, at: number): never => {
    throw new UserError(
      `${problem} at column ${at + 1} of the pipeline '${text.length > 200 ? `${text.slice(0, 200)}...` : text}'`,
    );
  };
  if (!text.trim()) return steps;
  for (let at = 0; ; at++) {
    ELEMENT.lastIndex = at;
    const [whole, name, parameters] = ELEMENT.exec(text) ?? fail('expected a pass', at);
    at += whole.length;
    if (text[at] === '(') {
      if (!GROUPS.has(name)) fail(`only ${[...GROUPS].join(', ')} can hold passes, not '${name}',`, at);
      if (open.push(name) > LIMITS.nesting) fail('the nesting is too deep', at);
      continue;
    }
    const step = await resolveStep(name, parameters, registry, within);
    if (
      typeof step === 'function' &&
      passInfo(step).scope === 'module' &&
      open.some((group) => group !== 'module' && group !== 'cgscc')
    ) {
      fail(`'${name}' is a module pass, so it cannot run inside ${open.at(-1)}(...),`, at - whole.length);
    }
    steps.push(step);
    for (; text[at] === ')' || text[at] === ' '; at++)
      if (text[at] === ')' && !open.pop()) fail("there is no '(' for the ')'", at);
    if (at === text.length) return open.length ? fail("expected ')'", at) : steps;
    if (text[at] !== ',') fail("expected ','", at);
  }
}

async function resolveStep(
  name: string,
  parameters: string | undefined,
  registry: Registry,
  within: readonly string[] = [],
): Promise<Step> {
  if (name === 'default' && parameters) return resolveStep(parameters, undefined, registry, within);
  if ((name === 'print' || name === 'require') && parameters) {
    const analysis = await registry.findAnalysis(parameters);
    if (!analysis)
      throw new UserError(
        `unknown analysis '${parameters}'.${didYouMean(
          parameters,
          registry.analyses.map((known) => known.name),
        )}`,
      );
    return analysisPass(analysis, name);
  }
  const step = await registry.findStep(name);
  if (!step)
    throw new UserError(
      `unknown pass '${name}'.${didYouMean(name, registry.steps.keys()) || ' -print-passes lists them all.'}`,
    );
  if (typeof step === 'function') return parameters ? { pass: step, parameters } : step;
  if (parameters) throw new UserError(`the pipeline '${name}' takes no parameters`);
  if (typeof step.steps !== 'string') return step;
  if (within.includes(step.name)) throw new UserError(`the pipeline '${step.name}' holds itself`);
  return pipeline({ ...step, steps: await parsePipeline(step.steps, registry, [...within, step.name]) });
}

/** A pass that computes the analysis and, for `print`, writes it to standard error as LLVM does. */
function analysisPass(token: AnalysisToken, verb: 'print' | 'require'): PassClass {
  if (verb === 'print' && !token.print) throw new UserError(`the analysis '${token.name}' cannot be printed`);
  class OnUnit {
    constructor(
      private readonly analysis: Analysis<unknown, Unit>,
      private readonly console: Console,
    ) {}

    protected show(unit: Unit, heading: string): void {
      const result = this.analysis.of(unit);
      if (verb === 'print')
        this.console.err(`${token.name} of ${heading}:\n${token.print!(result, unit)}\n`.replace(/\n+$/, '\n'));
    }
  }
  class OnFunction extends OnUnit {
    run(fn: Func): void {
      this.show(fn, `@${fn.name}`);
    }
  }
  class OnModule extends OnUnit {
    runOnModule(module: Module): void {
      this.show(module, 'the module');
    }
  }
  return pass({ name: `${verb}<${token.name}>`, role: 'inspection', inject: [token, Console] })(
    token.scope === 'function' ? OnFunction : OnModule,
  );
}
