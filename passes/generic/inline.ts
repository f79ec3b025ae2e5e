/**
 * Replaces calls by the bodies of their callees, callees first.
 *
 *     define internal i32 @twice(i32 %x) { %y = shl i32 %x, 1 ... }
 *     %r = call i32 @twice(i32 %a)    ->  %y.i = shl i32 %a, 1
 *
 * `always-inline` takes only the calls that are marked `alwaysinline`. `inline` also takes those whose cost is under
 * the threshold. Neither unrolls recursion. A function that is private to the module goes once its last call has.
 */
import {
  type Analysis,
  type CallGraph,
  type CallInst,
  Calls,
  Constant,
  Diagnostics,
  type Func,
  inlineCall,
  inliningObstacle,
  type Instruction,
  isHandleType,
  isLifetimeMarker,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  service,
  Statistics,
  underlyingObject,
} from 'passmill';
import { isStaticAlloca } from 'passmill/low-level';
import { isDiscardable } from './globaldce.ts';

export const InlineOptions = options({
  threshold: option.int('inline-threshold', 225, 'The largest cost at which a call is inlined; an instruction costs 5'),
});

const INSTRUCTION_COST = 5;
/** What inlining is likely to save, in instructions. */
const SAVED = { call: 6, argument: 1, constant: 1, stackSlot: 5, handle: 5, hint: 20, lastCall: 3000 };
/** A function that has grown to this many instructions takes in only what it must. */
const MAX_CALLER_SIZE = 50_000;

const isFree = (instruction: Instruction): boolean =>
  instruction.is('bitcast', 'phi', 'alloca', 'ret') ||
  (instruction.is('br') && !instruction.condition) ||
  instruction.isDebug() ||
  isLifetimeMarker(instruction);

const isRealCall = (instruction: Instruction): instruction is CallInst =>
  instruction.is('call') && !instruction.calledFunction?.isIntrinsic;

const isForced = (call: CallInst): boolean => call.hasAttribute('alwaysinline') && !call.attributes.fn.has('noinline');

const featuresOf = (fn: Func): unknown => fn.attributes.fn.get('target-features')?.value;

function savings(call: CallInst, callee: Func): number {
  let saved = SAVED.call + (callee.hasAttribute('inlinehint') ? SAVED.hint : 0);
  for (const arg of call.args) {
    saved += SAVED.argument;
    if (arg instanceof Constant) saved += SAVED.constant;
    else if (underlyingObject(arg).is('alloca')) saved += SAVED.stackSlot;
    else if (isHandleType(arg.type)) saved += SAVED.handle;
  }
  return saved;
}

/** Decides which calls to inline, and does so. */
@service({ name: 'inliner', inject: [Diagnostics, Statistics] })
export class Inliner {
  private readonly sizes = new WeakMap<Func, { edits: number; size: number }>();

  constructor(
    private readonly diagnostics: Diagnostics,
    private readonly statistics: Statistics,
  ) {}

  /** Inlines into one function, whose callees should be done. Without a threshold only forced calls are taken. */
  inlineInto(caller: Func, graph: CallGraph, threshold?: number): void {
    if (graph.callees(caller).every((callee) => callee.isDeclaration)) return;
    const { instructions } = caller;
    const calls = instructions.filter(
      (call): call is CallInst => call.is('call') && call.calledFunction?.isDeclaration === false,
    );
    const counts = new Map<Func, number>();
    for (const call of calls) counts.set(call.calledFunction!, (counts.get(call.calledFunction!) ?? 0) + 1);
    const mayChoose = threshold !== undefined && !caller.hasAttribute('optnone');
    let size = instructions.length;
    for (const call of calls.reverse()) {
      const callee = call.calledFunction!;
      if (!isForced(call)) {
        const isOnlyCall = counts.get(callee) === 1 && graph.callers(callee).length === 1;
        if (!mayChoose || size > MAX_CALLER_SIZE || this.costOf(call, isOnlyCall) > threshold) continue;
        size += this.sizeOf(callee);
      }
      this.inline(call, graph);
    }
    for (const callee of counts.keys()) if (isDiscardable(callee) && !callee.comdat && !callee.isUsed) callee.erase();
  }

  /** Whether the function has one call, which is all but sure to take in its body and leave it unused. */
  isBoundToGo(fn: Func): boolean {
    return fn.hasLocalLinkage && !fn.hasAttribute('noinline') && fn.useCount === 1 && this.sizeOf(fn) < SAVED.lastCall;
  }

  private inline(call: CallInst, graph: CallGraph): void {
    const caller = call.func!;
    const callee = call.calledFunction!;
    const obstacle = graph.isRecursive(callee)
      ? 'the callee is recursive'
      : callee.isInterposable
        ? 'the linker may replace the callee'
        : inliningObstacle(call);
    if (obstacle)
      return this.diagnostics.remark(`'${callee.name}' is not inlined into '${caller.name}': ${obstacle}`, call);
    this.diagnostics.remark(`'${callee.name}' inlined into '${caller.name}'`, call);
    this.statistics.count('calls inlined');
    inlineCall(call);
  }

  private costOf(call: CallInst, isOnlyCall: boolean): number {
    const callee = call.calledFunction!;
    if (call.hasAttribute('noinline') || featuresOf(call.func!) !== featuresOf(callee)) return Infinity;
    const isLastCall = isOnlyCall && callee.hasLocalLinkage && callee.useCount === 1;
    return INSTRUCTION_COST * (this.sizeOf(callee) - savings(call, callee) - (isLastCall ? SAVED.lastCall : 0));
  }

  /** Infinite for a function that is better not copied at all. */
  private sizeOf(fn: Func): number {
    const known = this.sizes.get(fn);
    if (known?.edits === fn.edits) return known.size;
    let size = 0;
    for (const instruction of fn.instructions) {
      const isFixed = instruction.is('alloca')
        ? !isStaticAlloca(instruction)
        : instruction.isCall() && instruction.hasAttribute('noduplicate');
      if (isFixed) size = Infinity;
      else if (!isFree(instruction)) size += isRealCall(instruction) ? SAVED.call + instruction.argCount : 1;
    }
    this.sizes.set(fn, { edits: fn.edits, size });
    return size;
  }
}

@pass({
  name: 'inline',
  summary: 'Inline the calls that are cheap enough',
  inject: [Inliner, Calls, InlineOptions],
  role: 'optimization',
})
export class Inline implements ModulePass {
  constructor(
    private readonly inliner: Inliner,
    private readonly calls: Analysis<CallGraph, Module>,
    private readonly options: OptionsOf<typeof InlineOptions>,
  ) {}

  runOnModule(module: Module): void {
    const graph = this.calls.of(module);
    for (const fn of graph.bottomUp) this.inliner.inlineInto(fn, graph, this.options.threshold);
  }
}

@pass({ name: 'always-inline', summary: 'Inline the calls that are marked alwaysinline', inject: [Inliner, Calls] })
export class AlwaysInline implements ModulePass {
  constructor(
    private readonly inliner: Inliner,
    private readonly calls: Analysis<CallGraph, Module>,
  ) {}

  runOnModule(module: Module): void {
    const graph = this.calls.of(module);
    for (const fn of graph.bottomUp) this.inliner.inlineInto(fn, graph);
  }
}
