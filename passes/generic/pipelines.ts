/**
 * The standard pipelines. `-O1` and `-O2` promote stack slots, then finish one function at a time, callees first: inline
 * into it, then optimize it. So the inliner weighs and copies code that is already small.
 */
import {
  type Analysis,
  Argument,
  type CallGraph,
  Calls,
  type Func,
  type LoopInfo,
  Loops,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  pipeline,
  type Step,
  VOID,
} from 'passmill';
import { PassManager, type PlannedPass } from 'passmill/low-level';
import { Adce } from './adce.ts';
import { Dse } from './dse.ts';
import { EarlyCse } from './early-cse.ts';
import { eraseUnusedGlobals, GlobalDce } from './globaldce.ts';
import { Gvn } from './gvn.ts';
import { AlwaysInline, InlineOptions, Inliner } from './inline.ts';
import { InstCombine } from './instcombine/instcombine.ts';
import { JumpThreading } from './jump-threading.ts';
import { Licm } from './licm.ts';
import { LoopUnroll } from './loop-unroll.ts';
import { MemcpyOpt } from './memcpyopt.ts';
import { Sccp } from './sccp.ts';
import { SimplifyCfg } from './simplifycfg/simplifycfg.ts';
import { Sroa } from './sroa/sroa.ts';

const BEFORE_INLINING: readonly Step[] = [Sroa];

/** Passes that run one after another. Some are worth their time only with a loop, or if the last stage changed anything. */
interface Stage {
  readonly steps: readonly Step[];
  readonly needs?: 'loop' | 'change';
}

/** `instcombine` costs the most, so it runs when the control flow has its shape, and again only if a slot was freed. */
const AFTER_INLINING: Readonly<Record<'O1' | 'O2', readonly Stage[]>> = {
  O1: [
    { steps: [Sccp, Sroa, JumpThreading, SimplifyCfg, EarlyCse, InstCombine] },
    { steps: [Adce], needs: 'loop' },
    { steps: [SimplifyCfg] },
  ],
  O2: [
    { steps: [Sccp, MemcpyOpt, Sroa, JumpThreading, SimplifyCfg] },
    { steps: [LoopUnroll, Sroa], needs: 'loop' },
    { steps: [InstCombine] },
    { steps: [Sroa] },
    { steps: [InstCombine], needs: 'change' },
    { steps: [Licm], needs: 'loop' },
    { steps: [{ pass: Gvn, parameters: 'skips-untouched' }, Dse] },
    { steps: [Adce], needs: 'loop' },
    { steps: [SimplifyCfg] },
    { steps: [Sroa] },
    { steps: [InstCombine, Gvn, SimplifyCfg], needs: 'change' },
  ],
};

interface PlannedStage extends Pick<Stage, 'needs'> {
  readonly plan: readonly PlannedPass[];
}

const BottomUpOptions = options({
  level: option.choice('bottom-up-level', ['O1', 'O2'], 'O2', 'Which passes bottom-up runs on each function'),
});

/** Whether the function only hands its arguments on to another, as the kernels that clang writes do. */
function isWrapper({ entry: { first: call, last }, attributes }: Func): boolean {
  if (!call!.is('call') || call.next !== last || !last!.is('ret')) return false;
  if (call.type !== VOID && last.value !== call) return false;
  return call.args.every((arg) => arg instanceof Argument && !attributes.param(arg.index).has('byval'));
}

@pass({
  name: 'bottom-up',
  summary: 'Drop unused functions, then inline into each other one and optimize it, callees first',
  inject: [PassManager, Inliner, Calls, Loops, InlineOptions, BottomUpOptions],
})
export class BottomUp implements ModulePass {
  private readonly planned = new Map<Step, PlannedPass[]>();

  constructor(
    private readonly manager: PassManager,
    private readonly inliner: Inliner,
    private readonly calls: Analysis<CallGraph, Module>,
    private readonly loops: Analysis<LoopInfo>,
    private readonly inlining: OptionsOf<typeof InlineOptions>,
    private readonly options: OptionsOf<typeof BottomUpOptions>,
  ) {}

  runOnModule(module: Module): void {
    const { manager, inliner } = this;
    const before = this.plan(BEFORE_INLINING);
    const after = AFTER_INLINING[this.options.level].map(({ steps, needs }) => ({
      needs,
      plan: this.plan(steps),
    }));
    // Most of a front end's output goes with its slots. Straight after parsing, that is cheapest for the collector.
    eraseUnusedGlobals(module, (fn) => manager.runOnFunction(before, fn));
    const graph = this.calls.of(module);
    // What moves into its only caller is optimized there.
    const postponed = new Set<Func>();
    for (const fn of graph.bottomUp) {
      if (fn.erased) continue;
      // A wrapper gets a body that is optimized already.
      const isDone = isWrapper(fn) && !graph.callees(fn).some((callee) => postponed.has(callee));
      inliner.inlineInto(fn, graph, this.inlining.threshold);
      if (isDone) continue;
      if (inliner.isBoundToGo(fn)) postponed.add(fn);
      else this.optimize(fn, after);
    }
    for (const fn of postponed) if (!fn.erased) this.optimize(fn, after);
  }

  /** A pass that occurs several times is constructed once. */
  private plan(steps: readonly Step[]): PlannedPass[] {
    for (const step of steps) if (!this.planned.has(step)) this.planned.set(step, this.manager.plan([step]));
    return steps.flatMap((step) => this.planned.get(step)!);
  }

  private optimize(fn: Func, stages: readonly PlannedStage[]): void {
    let hasChanged = false;
    for (const { plan, needs } of stages) {
      const { edits } = fn;
      if (needs === 'loop' ? this.hasLoop(fn) : !needs || hasChanged) this.manager.runOnFunction(plan, fn);
      hasChanged = fn.edits !== edits;
    }
  }

  private hasLoop(fn: Func): boolean {
    if (!fn.entry.next) return false;
    const { all, isReducible } = this.loops.of(fn);
    return all.length > 0 || !isReducible;
  }
}

export const O0 = pipeline({ name: 'O0', summary: 'Only inline what must be', steps: [AlwaysInline] });

const optimizing = (level: string): Step[] => [{ pass: BottomUp, parameters: `level=${level}` }, GlobalDce];

export const O1 = pipeline({ name: 'O1', summary: 'Inline, promote to SSA and simplify', steps: optimizing('O1') });
export const O2 = pipeline({ name: 'O2', summary: 'As O1, and optimize loops and memory', steps: optimizing('O2') });
