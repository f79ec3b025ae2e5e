/**
 * Erases everything that no effect depends on (Cytron et al., 1991), including cycles of phis, branches, and loops that
 * are sure to end.
 *
 *     br i1 %c, label %then, label %end
 *     then: %x = add i32 %a, 1              ->  br label %end
 *     end:  %unused = phi i32 [%x, %then], ...
 */
import {
  type Analysis,
  type Block,
  branchOnlyTo,
  ConstantInt,
  type Func,
  type FunctionPass,
  hasSideEffects,
  Instruction,
  type Loop,
  type LoopInfo,
  Loops,
  MDNode,
  pass,
  poison,
  PostDominators,
  type PostDominatorTree,
  removeUnreachableBlocks,
  Statistics,
  Flag,
  type Value,
} from 'passmill';

/** Whether `value` is a phi of the header, or that phi's next value, and each round adds to it in a way that cannot go on for ever. */
function countsWithoutWrapping(value: Value, loop: Loop): boolean {
  const phi = value.is('add') ? value.left : value;
  if (!phi.is('phi') || phi.parent !== loop.header) return false;
  const steps = phi.operands.filter((_, index) => loop.contains(phi.incomingBlocks[index]));
  const [step] = steps;
  if (steps.some((other) => other !== step) || !step.is('add') || step.left !== phi) return false;
  return step.right instanceof ConstantInt && !step.right.isZero && (step.flags & (Flag.nsw | Flag.nuw)) !== 0;
}

/** Whether running for ever without an effect would be undefined behaviour. */
function mustEnd(loop: Loop): boolean {
  const fn = loop.header.parent!;
  if (fn.hasAttribute('mustprogress') || fn.hasAttribute('willreturn')) return true;
  if (loop.metadata?.items.some((hint) => hint instanceof MDNode && hint.string(0) === 'llvm.loop.mustprogress'))
    return true;
  // A counter that overflows becomes poison, and each round branches on it.
  const { latches } = loop;
  return [loop.header, ...(latches.length === 1 ? latches : [])].some(({ last }) => {
    const condition = last!.is('br') ? last.condition : undefined;
    return condition?.is('icmp') && condition.operands.some((operand) => countsWithoutWrapping(operand, loop));
  });
}

class Liveness {
  readonly live = new Set<Instruction>();
  private readonly needed = new Set<Block>();

  constructor(private readonly postDominators: PostDominatorTree) {}

  /** Whether the block runs matters, so the branches that decide it are live. */
  private need(block: Block): void {
    if (this.needed.size === this.needed.add(block).size) return;
    const { frontiers, graph } = this.postDominators;
    frontiers.take(graph.indexOf(block), (controller) => this.live.add(graph.blocks[controller].last!));
  }

  propagate(): void {
    const { live } = this;
    for (const instruction of live) {
      for (const operand of instruction.operands) if (operand instanceof Instruction) live.add(operand);
      this.need(instruction.block);
      if (instruction.is('phi')) for (const from of instruction.incomingBlocks) this.need(from);
    }
    this.postDominators.frontiers.restore();
  }
}

@pass({
  name: 'adce',
  summary: 'Erase the instructions, branches and loops that no effect depends on',
  inject: [PostDominators, Loops, Statistics],
  role: 'optimization',
})
export class Adce implements FunctionPass {
  constructor(
    private readonly postDominators: Analysis<PostDominatorTree>,
    private readonly loops: Analysis<LoopInfo>,
    private readonly statistics: Statistics,
  ) {}

  run(fn: Func): void {
    const postDominators = this.postDominators.of(fn);
    const { instructions } = fn;
    const liveness = new Liveness(postDominators);
    const { live } = liveness;
    for (const instruction of instructions)
      if (hasSideEffects(instruction) && !instruction.is('br', 'switch')) live.add(instruction);
    for (const block of this.fixedBranches(fn, postDominators)) live.add(block.last!);
    liveness.propagate();

    const dead = instructions.filter((instruction) => !live.has(instruction) && !instruction.isDebug());
    const branches = dead.filter((instruction) => instruction.isTerminator && instruction.operands.length > 1);
    const values = dead.filter((instruction) => !instruction.isTerminator);
    for (const value of values) if (value.isUsed) value.replaceUsesWith(poison(value.type), () => true);
    for (const value of values) value.erase();
    if (values.length) this.statistics.count('instructions erased', values.length);
    if (branches.length) this.foldBranches(branches, postDominators);
  }

  /** The blocks whose branches stay because they may keep the function from returning, or belong to a named structure. */
  private fixedBranches(fn: Func, { graph, reachesExit }: PostDominatorTree): Block[] {
    const loops = this.loops.of(fn);
    return [
      ...graph.blocks.filter((block, node) => !reachesExit[node] || block.isAddressTaken),
      ...loops.irreducibleEdges.map(([from]) => graph.blocks[from]),
      ...loops.all.flatMap((loop) => (mustEnd(loop) ? [] : loop.latches)),
    ];
  }

  /** Any successor would do, as long as the choices together lead to the exit. */
  private foldBranches(branches: readonly Instruction[], { graph, tree }: PostDominatorTree): void {
    const distance = graph.blocks.map(() => 0);
    tree.reversePostOrder.forEach((node, position) => (distance[node] = position));
    const fn = branches[0].func!;
    for (const { block } of branches) {
      const successors = graph.successors[graph.indexOf(block)];
      branchOnlyTo(
        block,
        graph.blocks[successors.reduce((best, next) => (distance[next] < distance[best] ? next : best))],
      );
    }
    this.statistics.count('branches erased', branches.length);
    removeUnreachableBlocks(fn);
  }
}
