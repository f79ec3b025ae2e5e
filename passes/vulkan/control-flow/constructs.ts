/**
 * Rewires a reducible function into nested selections and loops, and copies no block.
 *
 * A block is placed as soon as all its predecessors lead into the flow at hand, so lanes meet as early as they can.
 * Where that flow also has other goals, a phi tells which one control is bound for, and a guard branches on it.
 */
import { type Block, Builder, type DominatorTree, errorAt, I32, int, type Value, VOID } from 'passmill';
import { spirvCall } from '../../spirv/dialect.ts';
import { type End, Flow } from './flow.ts';
import { loopControl, selectionControl } from './hints.ts';
import { type LoopConstruct, nestLoops } from './loop-nest.ts';

/** Deeper selections are put one after another, behind guards. Drivers nest far less than SPIR-V allows. */
const PREFERRED_DEPTH = 40;
/** Two of SPIR-V's universal limits. */
const MAX_DEPTH = 1023;
const MAX_CASES = 16383;

interface OpenLoop {
  readonly construct: LoopConstruct;
  readonly continues: End[];
  breaks: Flow;
}

export class Constructs {
  /** For each block that holds the input's phis, the edges that now enter it. */
  readonly arrivals = new Map<Block, End[]>();
  /** For each header, its merge block and then its continue target. */
  readonly declared = new Map<Block, Block[]>();
  private readonly blocks: readonly Block[];
  private readonly loopOf: readonly (LoopConstruct | undefined)[];
  private readonly entries: number[];
  private readonly merges = new Set<Block>();
  /** Blocks that only continue or break. */
  private readonly tails = new Set<Block>();
  private loop: OpenLoop | undefined = undefined;

  constructor(private readonly dominators: DominatorTree) {
    this.blocks = dominators.graph.blocks;
    this.loopOf = nestLoops(dominators);
    this.entries = dominators.graph.predecessors.map(
      (from, block) => new Set(from).size - (this.headedBy(block)?.latches.length ?? 0),
    );
    this.close(this.sequence(this.leave(0, 0), 0, true));
  }

  private headedBy(block: number): LoopConstruct | undefined {
    const loop = this.loopOf[block];
    return loop?.header === block ? loop : undefined;
  }

  /** Whether the block is placed in the body of the open loop. */
  private isLocal(block: number): boolean {
    return (this.headedBy(block) ? this.loopOf[block]!.parent : this.loopOf[block]) === this.loop?.construct;
  }

  private readonly isReady = (goal: number, arrivals: number): boolean =>
    arrivals === this.entries[goal] && this.isLocal(goal);

  private flow(end?: End, goal?: number, arrivals = 1): Flow {
    const flow = new Flow(this.isReady);
    if (end) flow.addGoal(goal!, arrivals).ends.push(end);
    return flow;
  }

  private addBlock(name: string): Block {
    return this.blocks[0].parent!.addBlock(name);
  }

  /** Ends a new block with a branch whose target is still open. */
  private openEnd(block: Block, goal: End['goal'], origin?: Block): End {
    Builder.atEnd(block).br(block);
    return { block, slots: [0], goal, origin };
  }

  private padded(end: End): End {
    const pad = this.addBlock('edge');
    this.connect([end], pad);
    return this.openEnd(pad, end.goal, end.origin);
  }

  /** Returns the ends that enter the target. Two from one block are kept apart, so that phis can tell them. */
  private connect(ends: readonly End[], target: Block): End[] {
    const sources = new Set<Block>();
    return ends.map((given) => {
      const end = sources.size < sources.add(given.block).size ? given : this.padded(given);
      for (const slot of end.slots) end.block.last!.setOperand(slot, target);
      return end;
    });
  }

  private arrive(flow: Flow, target: Block): End[] {
    if (flow.onMerge) this.merges.add(target);
    flow.onMerge?.(target);
    flow.onMerge = undefined;
    return this.connect(flow.ends, target);
  }

  /** Leads all ends into a new block, which has no terminator yet. */
  private join(flow: Flow): Omit<End, 'slots'> {
    const block = this.addBlock('flow');
    const ends = this.arrive(flow, block);
    if (ends.length === 1) return { ...ends[0], block };
    if (flow.goals.size < 2) return { block, goal: flow.goals.keys().next().value ?? 0 };
    const goal = Builder.atEnd(block).phi(I32, [], 'goal');
    for (const end of ends) end.slots.forEach(() => goal.addIncoming(goalValue(end.goal), end.block));
    return { block, goal };
  }

  private funnel(flow: Flow): Flow {
    const { block, goal, origin } = this.join(flow);
    if (flow.ends.length) flow.ends = [this.openEnd(block, goal, origin)];
    else Builder.atEnd(block).unreachable();
    return flow;
  }

  /** Gives the construct that the flow leaves a merge block of its own. */
  private close(flow: Flow): Flow {
    return flow.onMerge ? this.funnel(flow) : flow;
  }

  /** Places every block that the flow alone leads to. */
  private sequence(start: Flow, depth: number, mayGuard = depth <= PREFERRED_DEPTH): Flow {
    let flow = start;
    while (flow.ready.length && (mayGuard || flow.goals.size === 1)) {
      const next = flow.ready.pop()!;
      if (depth >= MAX_DEPTH) throw errorAt(this.blocks[next], `SPIR-V cannot nest more than ${MAX_DEPTH} constructs`);
      if (flow.goals.size > 1) flow = this.guard(flow, next, depth);
      else if (this.headedBy(next)) flow = this.placeLoop(flow, this.loopOf[next]!, depth);
      else {
        this.arrivals.set(this.blocks[next], this.arrive(flow, this.blocks[next]));
        flow = this.leave(next, depth);
      }
    }
    return flow;
  }

  /** Branches on whether control is bound for `goal`. Returns that edge, and leaves the other goals in the flow. */
  private divert(flow: Flow, goal: number): End {
    const { block, goal: actual } = this.join(flow);
    const b = Builder.atEnd(block);
    b.condBr(b.icmp('eq', goalValue(actual), goal), block, block);
    flow.goals.delete(goal);
    flow.ends = [{ block, slots: [2], goal: actual }];
    return { block, slots: [1], goal };
  }

  private guard(flow: Flow, goal: number, depth: number): Flow {
    const taken = this.divert(flow, goal);
    const guarded = this.close(this.sequence(this.flow(taken, goal, this.entries[goal]), depth + 1));
    return this.select(taken.block, guarded, [flow], depth);
  }

  private arm(flow: Flow, depth: number): Flow {
    return depth < PREFERRED_DEPTH ? this.close(this.sequence(flow, depth + 1)) : flow;
  }

  /** Where the first arm never comes back and one other is left, that one follows the merge and is not nested. */
  private select(header: Block, first: Flow, others: readonly Flow[], depth: number): Flow {
    const follows = !first.ends.length && header.last!.is('br');
    const flow = others.reduce((all, arm) => all.union(follows ? arm : this.arm(arm, depth)), first);
    flow.onMerge = (merge) => this.declare(header, 'SelectionMerge', [merge], selectionControl(header.last!));
    return flow;
  }

  private declare(header: Block, name: string, targets: Block[], control: number): void {
    this.declared.set(header, targets);
    spirvCall(Builder.atEnd(header), name, VOID, [...targets.map((target) => target.address), control]);
  }

  private edgesOf(from: number): (End & { goal: number })[] {
    const block = this.blocks[from];
    const targets = this.dominators.graph.successors[from];
    if (!block.last!.is('br', 'switch', 'ret', 'unreachable'))
      throw errorAt(block.last, `'${block.last!.opcode}' has no form in a shader`);
    if (targets.length - 1 > MAX_CASES) throw errorAt(block.last, `a SPIR-V switch has at most ${MAX_CASES} cases`);
    const edges = new Map<number, number[]>();
    let position = 0;
    block.last!.operands.forEach(({ type }, slot) => {
      if (type.kind !== 'label') return;
      const target = targets[position++];
      if (!edges.get(target)?.push(slot)) edges.set(target, [slot]);
    });
    return [...edges].map(([goal, slots]) => ({ block, slots, goal, origin: block }));
  }

  /** An edge that continues or leaves the open loop needs no more thought, and gives an empty flow. */
  private follow(edge: End & { goal: number }): Flow {
    const { goal } = edge;
    if (this.isLocal(goal)) return this.flow(edge, goal);
    const loop = this.loop!;
    const end = edge.block.last!.is('switch') ? this.padded(edge) : edge;
    if (goal === loop.construct.header) loop.continues.push(end);
    else loop.breaks = loop.breaks.union(this.flow(end, goal));
    return this.flow();
  }

  /** Places what the block's branch alone leads to. A loop's header needs no selection to break or continue. */
  private leave(from: number, depth: number, isLoopHeader = false): Flow {
    const block = this.blocks[from];
    const arms = this.edgesOf(from).map((edge) => this.follow(edge));
    const open = arms.filter(({ ends }) => ends.length);
    if (!block.last!.is('switch') && (arms.length < 2 || !open.length || isLoopHeader)) {
      if (!open.length) this.tails.add(block);
      return open[0] ?? this.flow();
    }
    const size = ({ ready: [first] }: Flow): number => this.dominators.tree.weight[first] ?? 0;
    const rank = (arm: Flow): number => (arm.ends.length ? size(arm) : -1);
    if (block.last!.is('br') && rank(arms[1]) < rank(arms[0])) arms.reverse();
    return this.select(block, this.arm(arms[0], depth), arms.slice(1), depth);
  }

  /** A block cannot head both a loop and a selection, so the phis of one that would move to a new block. */
  private headerFor({ header }: LoopConstruct): Block {
    const block = this.blocks[header];
    const inside = new Set(this.dominators.graph.successors[header].filter((target) => this.isLocal(target)));
    if (block.last!.is('br') && inside.size < 2) return block;
    const top = this.addBlock('loop');
    for (const phi of block.phis) top.insert(phi);
    Builder.atEnd(top).br(block);
    return top;
  }

  private placeLoop(entry: Flow, construct: LoopConstruct, depth: number): Flow {
    const control = loopControl(construct.latches.map((latch) => this.blocks[latch].last!));
    if (entry.onMerge || entry.ends[0].block.last!.is('switch')) this.funnel(entry);
    const outer = this.loop;
    const loop: OpenLoop = (this.loop = { construct, continues: [], breaks: this.flow() });
    const header = this.headerFor(construct);
    const entering = this.arrive(entry, header);
    const first = this.leave(construct.header, depth + 1, header === this.blocks[construct.header]);
    this.finishBody(this.sequence(first, depth + 1, true), loop);
    const latch = this.latchFor(loop);
    this.arrivals.set(header, [...entering, ...this.connect([latch], header)]);

    this.loop = outer;
    const flow = this.flow();
    flow.ends = loop.breaks.ends;
    for (const [goal, arrivals] of loop.breaks.goals) flow.addGoal(goal, arrivals);
    flow.onMerge = (merge) => this.declare(header, 'LoopMerge', [merge, latch.block], control);
    return flow;
  }

  /** What is left at the end of a body comes from inner loops that continue or leave this one. */
  private finishBody(rest: Flow, loop: OpenLoop): void {
    const { header } = loop.construct;
    if (rest.goals.has(header) && rest.goals.size > 1) loop.continues.push(this.divert(rest, header));
    this.close(rest);
    if (rest.goals.has(header)) loop.continues.push(...rest.ends);
    else loop.breaks = loop.breaks.union(rest);
  }

  /** The one back edge. Its block is the continue target. */
  private latchFor({ continues, construct }: OpenLoop): End {
    const [{ block }] = continues;
    const isFit =
      continues.length === 1 &&
      this.tails.has(block) &&
      !this.merges.has(block) &&
      block.users.every((branch) => !branch.is('switch'));
    if (isFit) return continues[0];
    const latch = this.addBlock('continue');
    this.connect(continues, latch);
    return this.openEnd(latch, construct.header, continues.length === 1 ? continues[0].origin : undefined);
  }
}

const goalValue = (goal: End['goal']): Value => (typeof goal === 'number' ? int(I32, goal) : goal);
