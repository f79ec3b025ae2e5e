/**
 * Moves what every iteration of a loop computes alike to ahead of the loop.
 *
 *     loop: %k = mul i32 %a, %b           preheader: %k = mul i32 %a, %b
 *           %i.next = add i32 %i, %k  ->  loop:      %i.next = add i32 %i, %k
 *
 * An instruction goes straight to the outermost loop that it can leave. A load goes if nothing in the loop may write to
 * its address. What may trap goes only from the start of the header. Convergent calls and stores stay.
 */
import {
  Aliases,
  type AliasInfo,
  type Analysis,
  type Block,
  ensurePreheader,
  type Func,
  type FunctionPass,
  hasSideEffects,
  Instruction,
  isConvergent,
  isSafeToSpeculate,
  locationOf,
  type Loop,
  type LoopInfo,
  Loops,
  mayReadMemory,
  mayWriteMemory,
  pass,
  Statistics,
} from 'passmill';
import { Access, callReturns, dropGuardedFacts } from 'passmill/low-level';

/** A loop with more writes than this is taken to write everything. */
const MAX_WRITES = 64;

function writesByLoop(loops: LoopInfo): Map<Loop, Instruction[]> {
  const writes = new Map<Loop, Instruction[]>();
  for (const loop of loops.all.toReversed()) {
    const own = loop.ownBlocks.flatMap((block) => block.instructions.filter(mayWriteMemory));
    writes.set(loop, [...own, ...loop.children.flatMap((child) => writes.get(child)!)].slice(0, MAX_WRITES + 1));
  }
  return writes;
}

const canMove = (instruction: Instruction): boolean =>
  !instruction.is('phi', 'alloca') &&
  instruction.type.kind !== 'token' &&
  !instruction.isDebug() &&
  !hasSideEffects(instruction) &&
  !isConvergent(instruction);

class Hoisting {
  hoisted = 0;
  private writes: Map<Loop, Instruction[]> | undefined = undefined;
  private readonly preheaders = new Map<Loop, Block | undefined>();
  /** The loops that the new preheaders lie in, which `loops` does not know. */
  private readonly around = new Map<Block, Loop | undefined>();

  constructor(
    private readonly loops: LoopInfo,
    private readonly aliases: AliasInfo,
  ) {}

  visit(block: Block, loop: Loop): void {
    let alwaysRuns = block === loop.header;
    for (const instruction of block.instructions) {
      if (this.isInvariant(instruction, loop) && canMove(instruction)) {
        const isSafe = isSafeToSpeculate(instruction);
        const canLeave = (outer: Loop): boolean =>
          (isSafe || (alwaysRuns && outer === loop)) &&
          this.isInvariant(instruction, outer) &&
          this.readsAlike(instruction, outer);
        const target = loop.outermost(canLeave);
        if (target) this.hoist(instruction, target, alwaysRuns && target === loop);
      }
      if (alwaysRuns && instruction.isCall() && !instruction.isDebug()) alwaysRuns = callReturns(instruction);
    }
  }

  private isInvariant({ operands }: Instruction, loop: Loop): boolean {
    for (const operand of operands) {
      if (operand instanceof Instruction && loop.contains(this.around.get(operand.block) ?? operand.block))
        return false;
    }
    return true;
  }

  private readsAlike(instruction: Instruction, loop: Loop): boolean {
    if (!mayReadMemory(instruction)) return true;
    const location = instruction.is('load') ? locationOf(instruction, instruction.module.dataLayout) : undefined;
    if (location && this.aliases.isConstantMemory(location.pointer)) return true;
    const writes = (this.writes ??= writesByLoop(this.loops)).get(loop)!;
    if (!location || writes.length > MAX_WRITES) return writes.length === 0;
    return writes.every((write) => !(this.aliases.access(write, location) & Access.write));
  }

  private hoist(instruction: Instruction, loop: Loop, alwaysRuns: boolean): void {
    if (!this.preheaders.has(loop)) this.preheaders.set(loop, ensurePreheader(loop));
    const preheader = this.preheaders.get(loop);
    if (!preheader) return;
    this.around.set(preheader, loop.parent);
    instruction.insertBefore(preheader.last!);
    if (!alwaysRuns) dropGuardedFacts(instruction);
    this.hoisted++;
  }
}

@pass({
  name: 'licm',
  summary: 'Move invariant code out of loops',
  inject: [Loops, Aliases, Statistics],
  role: 'optimization',
})
export class Licm implements FunctionPass {
  constructor(
    private readonly loops: Analysis<LoopInfo>,
    private readonly aliases: Analysis<AliasInfo>,
    private readonly statistics: Statistics,
  ) {}

  run(fn: Func): void {
    const loops = this.loops.of(fn);
    if (!loops.all.length) return;
    const hoisting = new Hoisting(loops, this.aliases.of(fn));
    for (const block of loops.dominators.reversePostOrder) {
      const loop = loops.loopOf(block);
      if (loop) hoisting.visit(block, loop);
    }
    if (hoisting.hoisted) this.statistics.count('instructions hoisted', hoisting.hoisted);
  }
}
