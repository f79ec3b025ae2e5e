/**
 * Makes every value that leaves a loop pass through a phi in an exit block (loop-closed SSA form).
 *
 *     loop: %x = ...              loop: %x = ...
 *     exit: ret i32 %x        ->  exit: %x.lcssa = phi i32 [%x, %loop]
 *                                       ret i32 %x.lcssa
 *
 * Images, samplers and tokens are left as they are.
 */
import {
  type Analysis,
  type Block,
  blockOfUse,
  CFG,
  createInstruction,
  type Func,
  type FunctionPass,
  type Instruction,
  isHandleType,
  type Loop,
  type LoopInfo,
  Loops,
  pass,
  type PhiInst,
  SsaUpdater,
  suffixed,
} from 'passmill';

/** Finds the exits that a block dominates without looking at the others. */
class Exits {
  private readonly sorted = new Map<Loop, Block[]>();

  constructor(private readonly loops: LoopInfo) {
    for (const block of loops.dominators.preorder) {
      for (const from of block.predecessors) {
        for (let loop = loops.loopOf(from); loop && !loop.contains(block); loop = loop.parent) {
          const exits = this.sorted.get(loop);
          if (exits?.at(-1) === block) break;
          if (!exits?.push(block)) this.sorted.set(loop, [block]);
        }
      }
    }
  }

  dominatedBy(block: Block, loop: Loop): Block[] {
    const { dominators } = this.loops;
    const exits = this.sorted.get(loop) ?? [];
    const rank = (of: Block): number => dominators.tree.entered[dominators.graph.indexOf(of)];
    let start = 0;
    for (let high = exits.length; start < high;) {
      const middle = (start + high) >> 1;
      if (rank(exits[middle]) < rank(block)) start = middle + 1;
      else high = middle;
    }
    let end = start;
    while (end < exits.length && dominators.dominates(block, exits[end])) end++;
    return exits.slice(start, end);
  }
}

/** Closes the innermost loop around the value. Returns the phis that it made, which may lie in further loops. */
function close(value: Instruction, loops: LoopInfo, exits: Exits): PhiInst[] {
  const { dominators } = loops;
  const loop = loops.loopOf(value.block);
  if (!loop || !value.isUsed || isHandleType(value.type)) return [];
  const outside = value.uses.filter(
    (use) => !loop.contains(blockOfUse(use)) && dominators.isReachable(blockOfUse(use)),
  );
  if (!outside.length) return [];

  const name = suffixed(value, '.lcssa');
  const updater = new SsaUpdater(value.type, dominators, { name, within: value.block });
  const closing = new Set<PhiInst>();
  for (const exit of exits.dominatedBy(value.block, loop)) {
    if (!dominators.isAvailableAt(value, exit.first!)) continue;
    const incomingBlocks = exit.predecessors;
    const phi = createInstruction(
      'phi',
      value.type,
      incomingBlocks.map(() => value),
      { name, incomingBlocks },
    );
    phi.debugLoc = value.debugLoc;
    updater.define(exit, exit.insert(phi, exit.first));
    closing.add(phi);
    incomingBlocks.forEach((from, index) => loop.contains(from) || outside.push({ user: phi, index }));
  }
  for (const use of outside) updater.rewriteUse(use);
  for (const phi of closing) if (!phi.isUsed) phi.erase();
  return [...closing, ...updater.phis].filter((phi) => !phi.erased);
}

@pass({
  name: 'lcssa',
  summary: 'Pass values that leave a loop through phis at its exits',
  inject: [Loops],
  preserves: [CFG],
})
export class Lcssa implements FunctionPass {
  constructor(private readonly loops: Analysis<LoopInfo>) {}

  run(fn: Func): void {
    const loops = this.loops.of(fn);
    if (!loops.all.length) return;
    const exits = new Exits(loops);
    const values = fn.instructions;
    for (const value of values) for (const phi of close(value, loops, exits)) values.push(phi);
  }
}
