/** Checks a pass's `preserves` list. A false claim would hand later passes a stale analysis. */
import { Func } from '../../ir/function.ts';
import { UserError } from '../../ir/source.ts';
import { type AnalysisToken, CFG, type Preserved, type Unit } from '../analysis.ts';
import type { Instrument, PassRun } from '../instrumentation.ts';
import type { OptionsOf } from '../options.ts';
import { Session } from '../session.ts';
import { service } from '../tokens.ts';
import { UnderTest, VerifyOptions } from './options.ts';

/** Called after the pass. Tells how the claim failed, if it did. */
type Claim = () => string | undefined;

const edgesOf = (fn: Func): unknown[] => fn.blocks.flatMap((block) => [block, ...block.successors, undefined]);

@service({ inject: [VerifyOptions, UnderTest, Session] })
export class Preserving implements Instrument {
  private readonly claims = new WeakMap<PassRun, Claim[]>();

  constructor(
    private readonly options: OptionsOf<typeof VerifyOptions>,
    private readonly underTest: boolean,
    private readonly session: Session,
  ) {}

  get isActive(): boolean {
    return this.options.preserved || (this.underTest && !this.options.disabled);
  }

  beforePass(run: PassRun): void {
    this.claims.set(
      run,
      (run.pass.preserves ?? []).flatMap((preserved) => this.claimsOf(preserved, run.unit)),
    );
  }

  afterPass(run: PassRun, changed: boolean): void {
    for (const claim of (changed && this.claims.get(run)) || []) {
      const fault = claim();
      if (fault)
        throw new UserError(
          `the pass '${run.pass.name}' claims to preserve ${fault}\nMend the pass, or take that out of its 'preserves' list.`,
        );
    }
  }

  private claimsOf(preserved: Preserved, unit: Unit): Claim[] {
    const functions = unit instanceof Func ? [unit] : unit.definitions;
    if (preserved === CFG) return functions.map(cfgClaim);
    if (!preserved.print) return [];
    const units = preserved.scope === 'function' ? functions : unit instanceof Func ? [] : [unit];
    return units.map((each) => this.analysisClaim(preserved, each));
  }

  /** The result from before the pass, as the pass left it, must print as a fresh one does. */
  private analysisClaim(token: AnalysisToken, unit: Unit): Claim {
    const analysis = this.session.get(token);
    analysis.of(unit);
    return () => {
      if (unit instanceof Func && (unit.erased || unit.isDeclaration)) return undefined;
      const kept = token.print!(analysis.of(unit), unit);
      analysis.invalidate(unit);
      const fresh = token.print!(analysis.of(unit), unit);
      const where = unit instanceof Func ? ` of @${unit.name}` : '';
      return kept === fresh
        ? undefined
        : `the analysis '${token.name}'${where}, but it kept\n${kept}\nwhere a fresh one is\n${fresh}`;
    };
  }
}

function cfgClaim(fn: Func): Claim {
  const before = edgesOf(fn);
  return () => {
    const after = fn.erased ? before : edgesOf(fn);
    const isSame = after.length === before.length && after.every((block, index) => block === before[index]);
    return isSame ? undefined : `the CFG, but it changed the blocks or edges of @${fn.name}`;
  };
}
