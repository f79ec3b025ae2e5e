/**
 * Turns each cycle that has several entries into a loop. Its new header, a guard, sends control on to the block that it
 * was heading for. No code is copied, so convergent calls keep their place.
 *
 *     entry: br i1 %c, label %a, label %b        irr.guard: %irr.target = phi i32 ...
 *     a: br label %b                         ->             switch i32 %irr.target, label %a [i32 1, label %b]
 *     b: br i1 %d, label %a, label %exit         and every edge to %a or %b now goes to the guard
 */
import {
  type AllocaInst,
  type Analysis,
  type Block,
  Builder,
  type DominatorTree,
  errorAt,
  type Func,
  type FunctionPass,
  I32,
  type Instruction,
  int,
  type Loop,
  type LoopInfo,
  Loops,
  pass,
  promoteAllocas,
  removeUnreachableBlocks,
  splitEdges,
  type Type,
  type Use,
} from 'passmill';
import { blockOfUse, canSplitEdgesInto, stronglyConnectedComponents } from 'passmill/low-level';

/** A block that the guard leads to, and its edges from outside and from inside the cycle. */
interface Target {
  readonly block: Block;
  readonly edges: readonly Use<Instruction>[][];
}

/**
 * The targets of each cycle that is left once the back edges of loops are ignored: its entries, and the blocks at which
 * cycles within it close. Those within a loop that lies on the cycle are left for the next round.
 */
function findCycles(loops: LoopInfo): Target[][] {
  const { graph, tree } = loops.dominators;
  const forward = graph.successors.map((targets, from) => targets.filter((to) => !tree.dominates(to, from)));
  const closing = new Set(loops.irreducibleEdges.map(([, to]) => graph.blocks[to]));
  const levelOf = (block: Block): Loop | undefined =>
    loops.isHeader(block) ? loops.loopOf(block)!.parent : loops.loopOf(block);
  const cycles = stronglyConnectedComponents(forward).filter((component) => component.length > 1);
  return cycles.map((component) => {
    const members = new Set(component.sort((a, b) => a - b).map((node) => graph.blocks[node]));
    const candidates = [...members].map((block) => {
      const edges = block.uses.filter(({ user }) => !loops.dominators.dominates(block, user.block));
      return {
        block,
        edges: [false, true].map((inside) => edges.filter(({ user }) => members.has(user.block) === inside)),
      };
    });
    const level = levelOf(candidates.find(({ edges }) => edges[0].length)!.block);
    return candidates.filter(({ block, edges }) => edges[0].length || (closing.has(block) && levelOf(block) === level));
  });
}

/** Values cross the guards in stack slots, which are promoted at the end. */
class Slots {
  readonly all: AllocaInst[] = [];

  constructor(private readonly fn: Func) {}

  add(type: Type, name: string): AllocaInst {
    this.all.push(Builder.atStart(this.fn.entry).alloca(type, name));
    return this.all.at(-1)!;
  }
}

function addGuard(targets: readonly Target[], slots: Slots): void {
  const blocked = targets.find(({ block }) => !canSplitEdgesInto(block));
  if (blocked)
    throw errorAt(blocked.block, 'cannot give this cycle one entry: an indirect branch or an exception enters it');
  const [first] = targets;
  const guard = first.block.parent!.addBlock('irr.guard', first.block);
  const builder = Builder.atEnd(guard);
  builder.debugLoc = first.block.last!.debugLoc;
  const choice = slots.add(I32, 'irr.target');
  targets.forEach(({ block, edges }, number) => {
    const ways = edges.filter((group) => group.length).map((group) => splitEdges(group));
    for (const phi of block.phis) {
      const slot = slots.add(phi.type, phi.name);
      for (const way of ways) Builder.atEnd(way).store(phi.removeEdge(way), slot);
      phi.addIncoming(builder.load(phi.type, slot), guard);
    }
    for (const way of ways) {
      Builder.atEnd(way).store(int(I32, number), choice);
      way.last!.setOperand(0, guard);
    }
  });
  const cases = targets.map(({ block }, number) => ({ value: int(I32, number), block }));
  builder.switch(builder.load(I32, choice), first.block, cases.slice(1));
}

/** A guard opens paths that never run, on which a use may come without its definition. */
function restoreDominance(fn: Func, dominators: DominatorTree, slots: Slots): void {
  for (const value of fn.instructions) {
    const broken = value.uses.filter((use) => !dominators.isAvailableFor(value, use));
    if (!broken.length) continue;
    if (value.type.kind === 'token' || value.isTerminator)
      throw errorAt(value, 'cannot give this cycle one entry: this value cannot pass through a phi');
    const slot = slots.add(value.type, value.name);
    Builder.after(value).store(value, slot);
    for (const use of broken) {
      const builder = use.user.is('phi') ? Builder.atEnd(blockOfUse(use)) : Builder.before(use.user);
      use.user.setOperand(use.index, builder.load(value.type, slot));
    }
  }
}

@pass({
  name: 'fix-irreducible',
  summary: 'Turn cycles with several entries into loops',
  inject: [Loops],
  role: 'lowering',
})
export class FixIrreducible implements FunctionPass {
  constructor(private readonly loops: Analysis<LoopInfo>) {}

  run(fn: Func): void {
    if (this.loops.of(fn).isReducible) return;
    removeUnreachableBlocks(fn);
    const slots = new Slots(fn);
    while (!this.loops.of(fn).isReducible) for (const cycle of findCycles(this.loops.of(fn))) addGuard(cycle, slots);
    const { dominators } = this.loops.of(fn);
    restoreDominance(fn, dominators, slots);
    promoteAllocas(slots.all, dominators);
  }
}
