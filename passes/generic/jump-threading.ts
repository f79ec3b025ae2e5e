/**
 * Lets an edge skip a branch whose outcome it already decides.
 *
 *     a: br label %join                                   a: br label %no
 *     join: %c = phi i1 [false, %a], [%x, %b]         ->  join: br i1 %x, label %yes, label %no
 *           br i1 %c, label %yes, label %no
 *
 * The few other instructions of the block are copied onto the new path, so a block with a convergent call, an image or a
 * sampler stays. So do loop headers, which keeps reducible control flow reducible.
 */
import {
  type Analysis,
  type Block,
  Constant,
  ConstantInt,
  Dominators,
  type DominatorTree,
  foldInstruction,
  type Func,
  type FunctionPass,
  Handles,
  type Instruction,
  isConvergent,
  isLifetimeMarker,
  pass,
  type PhiInst,
  removeUnreachableBlocks,
  splitEdges,
  SsaUpdater,
  Statistics,
  type Use,
  type Value,
  type ValueMap,
} from 'passmill';
import { blockOfUse, mapValue, removeTrivialPhis, suffixed } from 'passmill/low-level';
import { cycleHeaders } from './simplifycfg/forward.ts';

/** How many instructions may be copied, over all new paths around one block. */
const MAX_COPIES = 4;

interface Bypass {
  readonly block: Block;
  /** What stands for the instructions of the block that is bypassed. */
  readonly values: ValueMap;
}

/** The phi that decides the block's branch, alone or compared with a constant. */
function decidingPhi(block: Block): PhiInst | undefined {
  const condition = block.last!.is('br', 'switch') ? block.last.condition : undefined;
  const compared = condition?.is('icmp') && condition.right instanceof Constant ? condition.left : condition;
  return compared?.is('phi') && compared.parent === block ? compared : undefined;
}

/** How many instructions each new path would need. */
function copyCost(block: Block, handles: Handles): number {
  let cost = 0;
  for (const instruction of block.instructions) {
    if (handles.has(instruction) || instruction.is('alloca')) return Infinity;
    if (isConvergent(instruction) || (instruction.isCall() && instruction.hasAttribute('noduplicate'))) return Infinity;
    const isFree = instruction.is('phi', 'br', 'switch') || instruction.isDebug() || isLifetimeMarker(instruction);
    if (!isFree && (instruction !== block.last!.operands[0] || instruction.useCount > 1)) cost++;
  }
  return cost;
}

/** The edges into the block whose way on is known, by where they go. */
function decidedEdges(block: Block, phi: PhiInst): Map<Block, Use<Instruction>[]> {
  const { operands, successors } = block.last!;
  const [condition] = operands;
  const cases = new Map(block.last!.is('switch') ? block.last.cases.map((entry) => [entry.value, entry.block]) : []);
  const decided = new Map<Block, Use<Instruction>[]>();
  for (const edge of block.uses) {
    let known: Value | undefined = phi.incomingFor(edge.user.block);
    if (known instanceof Constant && condition.is('icmp'))
      known = foldInstruction(condition, [known, condition.right as Constant], block.module.dataLayout);
    if (!(known instanceof ConstantInt) || !edge.user.is('br', 'switch')) continue;
    const target = block.last!.is('br') ? successors[known.isZero ? 1 : 0] : (cases.get(known) ?? successors[0]);
    if (!decided.get(target)?.push(edge)) decided.set(target, [edge]);
  }
  return decided;
}

function bypass(block: Block, edges: readonly Use<Instruction>[], target: Block): Bypass {
  const path = splitEdges(edges, suffixed(block, '.thread'));
  const values: ValueMap = new Map();
  for (const original of block.instructions.slice(0, -1)) {
    const copy = original.is('phi')
      ? original.removeEdge(path)
      : original.clone(original.operands.map((operand) => mapValue(operand, values))).insertBefore(path.last!);
    values.set(original, copy);
  }
  path.last!.setOperand(0, target);
  for (const phi of target.phis) phi.addIncoming(mapValue(phi.incomingFor(block)!, values), path);
  return { block: path, values };
}

/** Code further down now gets the block's values from it or from a path around it. */
function mergeValues(block: Block, bypasses: readonly Bypass[], dominators: DominatorTree): PhiInst[] {
  return block.instructions.flatMap((original) => {
    const outside = original.uses.filter((use) => blockOfUse(use) !== block);
    if (!outside.length || !bypasses[0].values.has(original)) return [];
    const updater = new SsaUpdater(original.type, dominators, {
      name: original.name,
      queried: outside.map(blockOfUse),
    }).define(block, original);
    for (const path of bypasses) updater.define(path.block, path.values.get(original)!);
    for (const use of outside) updater.rewriteUse(use);
    return updater.phis;
  });
}

@pass({
  name: 'jump-threading',
  summary: 'Let edges skip the branches that they already decide',
  inject: [Dominators, Statistics],
  role: 'optimization',
})
export class JumpThreading implements FunctionPass {
  constructor(
    private readonly dominators: Analysis<DominatorTree>,
    private readonly statistics: Statistics,
  ) {}

  run(fn: Func): void {
    if (!fn.blocks.some(decidingPhi)) return;
    removeUnreachableBlocks(fn);
    const before = this.dominators.of(fn);
    const headers = cycleHeaders(before);
    const handles = new Handles();
    const threaded: [Block, Bypass[]][] = [];
    for (const block of before.reversePostOrder) {
      const phi = headers.has(block) || block.isAddressTaken || block.isPad ? undefined : decidingPhi(block);
      const decided = phi ? [...decidedEdges(block, phi)].filter(([target]) => !headers.has(target)) : [];
      if (!decided.length || copyCost(block, handles) * decided.length > MAX_COPIES) continue;
      threaded.push([block, decided.map(([target, edges]) => bypass(block, edges, target))]);
    }
    if (!threaded.length) return;
    this.statistics.count('branches threaded', threaded.length);
    const after = this.dominators.of(fn);
    // Later blocks first, since their values may be those of earlier ones.
    removeTrivialPhis(
      threaded.reverse().flatMap(([block, bypasses]) => mergeValues(block, bypasses, after)),
      after,
    );
    removeUnreachableBlocks(fn);
  }
}
