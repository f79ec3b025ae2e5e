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
  CFG,
  type Func,
  type FunctionPass,
  Handles,
  type Instruction,
  type LoopInfo,
  Loops,
  pass,
  type PhiInst,
} from 'passmill';
import { blockOfUse, createInstruction, suffixed } from 'passmill/low-level';

/**
 * Closes the loops around the value, and returns the phis that this took, which may lie in further loops. A
 * use gets the phi in its highest dominator outside the loops that it leaves: that is an exit, or the block where exits meet.
 */
function close(value: Instruction, loops: LoopInfo, handles: Handles): Iterable<PhiInst> {
  const { dominators } = loops;
  const loop = loops.loopOf(value.block);
  if (!loop || !value.isUsed || handles.has(value)) return [];
  const name = value.name.includes('.lcssa') ? value.name.replace(/\d+$/, '') : suffixed(value, '.lcssa');
  const phis = new Map<Block, PhiInst>();
  const valueIn = (block: Block): Instruction => {
    const left = dominators.isReachable(block) ? loop.outermost((outer) => !outer.contains(block)) : undefined;
    if (!left) return value;
    const top = dominators.highestDominator(block, (at) => !left.contains(at) && dominators.dominates(left.header, at));
    if (!phis.has(top)) phis.set(top, top.insert(createInstruction('phi', value.type, [], { name }), top.first));
    return phis.get(top)!;
  };
  for (const use of value.uses) use.user.setOperand(use.index, valueIn(blockOfUse(use)));
  for (const [block, phi] of phis) {
    phi.debugLoc = value.debugLoc;
    for (const from of block.predecessors) phi.addIncoming(valueIn(from), from);
  }
  return phis.values();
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
    const values = fn.instructions;
    const handles = new Handles();
    for (const value of values) for (const phi of close(value, loops, handles)) values.push(phi);
  }
}
