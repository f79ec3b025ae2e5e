/** Analyses: results that are computed on demand and kept until a pass makes them stale. */
import { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import { type Dependency, type ResolvedAll, service, type Token } from './tokens.ts';

/** What a pass or an analysis runs on. */
export type Unit = Func | Module;

/** What injecting an analysis yields. */
export interface Analysis<Result, On extends Unit = Func> {
  /**
   * The result for the unit. Once a pass has asked, it gets that same result until it ends, whatever it edits. The
   * exception is an analysis of the control-flow graph alone, which is always up to date.
   */
  of(unit: On): Result;
  /** Makes the next `of` compute the result again. */
  invalidate(unit: On): void;
}

export interface AnalysisDeclaration<Result, On extends Unit, D extends readonly Dependency[]> {
  /** As in `-passes='print<name>'`. */
  readonly name: string;
  readonly summary?: string;
  readonly inject?: D;
  /** The result depends only on the blocks and the edges between them. */
  readonly cfgOnly?: boolean;
  compute(unit: On, ...dependencies: ResolvedAll<D>): Result;
  /** The result as text. Tests also use it to check a pass's claim to preserve the analysis. */
  print?(result: Result, unit: On): string;
}

export interface AnalysisToken<Result = unknown, On extends Unit = Unit> extends Token<Analysis<Result, On>> {
  readonly name: string;
  readonly summary: string;
  readonly scope: 'function' | 'module';
  readonly cfgOnly: boolean;
  print?(result: Result, unit: On): string;
}

/** In `preserves`: the pass changes no block and no edge. */
export const CFG = Symbol.for('passmill.cfg');
export type Preserved = AnalysisToken | typeof CFG;

interface Entry {
  readonly result: unknown;
  /** The unit's count of edits when the result was right. */
  edits: number;
  /** The last run of a pass that asked for it. */
  turn: number;
}

/** A result that a pass claims to preserve, with its unit's count of edits ahead of the pass. */
interface Kept {
  readonly token: AnalysisToken;
  readonly unit: Unit;
  readonly edits: number;
}

const NOTHING_KEPT: readonly Kept[] = [];

const editsOf = (token: AnalysisToken, unit: Unit): number =>
  token.cfgOnly && unit instanceof Func ? unit.cfgEdits : unit.edits;

@service({ name: 'analysis-cache' })
export class AnalysisCache {
  private readonly units = new Map<Unit, Map<AnalysisToken, Entry>>();
  private turn = 0;

  /** The result that is kept for the unit, if it is up to date. */
  peek<Result>(token: AnalysisToken<Result>, unit: Unit): Result | undefined {
    const entry = this.units.get(unit)?.get(token);
    return entry?.edits === editsOf(token, unit) ? (entry.result as Result) : undefined;
  }

  /** @internal */
  get(token: AnalysisToken, unit: Unit, compute: () => unknown): unknown {
    let entries = this.units.get(unit);
    if (!entries) this.units.set(unit, (entries = new Map()));
    let entry = entries.get(token);
    if (!entry || (entry.edits !== editsOf(token, unit) && (token.cfgOnly || entry.turn !== this.turn))) {
      entries.set(token, (entry = { result: compute(), edits: editsOf(token, unit), turn: 0 }));
    }
    entry.turn = this.turn;
    return entry.result;
  }

  /** Drops one result, or all results for the unit. */
  forget(unit: Unit, token?: AnalysisToken): void {
    if (token) this.units.get(unit)?.delete(token);
    else this.units.delete(unit);
  }

  /** @internal Call ahead of a pass, and give the result to `endPass`. */
  beginPass(unit: Unit, module: Module, preserved: readonly AnalysisToken[]): readonly Kept[] {
    this.turn++;
    if (preserved.length === 0) return NOTHING_KEPT;
    const units = unit === module ? [module, ...module.functions] : [unit, module];
    const kept: Kept[] = [];
    for (const token of preserved)
      for (const each of units) kept.push({ token, unit: each, edits: editsOf(token, each) });
    return kept;
  }

  /** @internal Keeps the results that the pass preserves. */
  endPass(kept: readonly Kept[]): void {
    for (let index = 0; index < kept.length; index++) {
      const { token, unit, edits } = kept[index];
      const entry = this.units.get(unit)?.get(token);
      if (entry && entry.edits >= edits) entry.edits = editsOf(token, unit);
    }
    this.turn++;
  }
}

function declare<Result, On extends Unit, D extends readonly Dependency[]>(
  scope: AnalysisToken['scope'],
  { name, summary = '', inject, cfgOnly = false, compute, print }: AnalysisDeclaration<Result, On, D>,
): AnalysisToken<Result, On> {
  const token: AnalysisToken<Result, On> = {
    key: Symbol.for(`passmill.analysis.${name}`),
    label: name,
    name,
    summary,
    scope,
    cfgOnly,
    print,
    inject: [AnalysisCache, ...(inject ?? [])],
    create: (cache: AnalysisCache, ...dependencies: unknown[]) => ({
      of: (unit) => cache.get(token, unit, () => compute(unit, ...(dependencies as ResolvedAll<D>))) as Result,
      invalidate: (unit) => cache.forget(unit, token),
    }),
  };
  return token;
}

/** Declares an analysis of one function. Inject the result, and list it in a plugin to make it printable. */
export function analysis<Result, const D extends readonly Dependency[] = []>(
  declaration: AnalysisDeclaration<Result, Func, D>,
): AnalysisToken<Result, Func> {
  return declare('function', declaration);
}

/** Declares an analysis of the whole module. */
export function moduleAnalysis<Result, const D extends readonly Dependency[] = []>(
  declaration: AnalysisDeclaration<Result, Module, D>,
): AnalysisToken<Result, Module> {
  return declare('module', declaration);
}
