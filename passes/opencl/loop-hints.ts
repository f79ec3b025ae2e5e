/**
 * Hands `#pragma unroll` on to the driver, as the control mask of a loop's merge instruction.
 *
 *   br label %header, !llvm.loop !{!"llvm.loop.unroll.disable"}   ->   call @__spirv_LoopMerge(%exit, %latch, DontUnroll)
 */
import {
  type Analysis,
  type Block,
  Builder,
  CFG,
  type Func,
  type FunctionPass,
  type LoopInfo,
  Loops,
  type MDNode,
  pass,
  VOID,
} from 'passmill';
import { childNodes, isSpirvCall, spirvCall } from '../spirv/dialect.ts';
import { LoopControl } from '../spirv/enums.generated.ts';
import { SpirvTarget } from '../spirv/target.ts';

export const UNROLL = {
  disable: 'llvm.loop.unroll.disable',
  enable: 'llvm.loop.unroll.enable',
  full: 'llvm.loop.unroll.full',
  count: 'llvm.loop.unroll.count',
};

@pass({
  name: 'opencl-loop-hints',
  summary: 'Turn unroll hints into loop controls',
  inject: [SpirvTarget, Loops],
  preserves: [CFG],
  role: 'lowering',
})
export class LoopHints implements FunctionPass {
  constructor(
    private readonly target: SpirvTarget,
    private readonly loops: Analysis<LoopInfo>,
  ) {}

  run(fn: Func): void {
    const controlOf = ({ last }: Block): number[] | undefined =>
      last!.attachments.length ? this.control(last!.getMetadata('llvm.loop')) : undefined;
    if (!fn.blocks.some(controlOf)) return;
    // A block can be the merge block of only one loop.
    const taken = new Set<Block>();
    for (const loop of this.loops.of(fn).all) {
      const { header, latches } = loop;
      const control = latches.length === 1 ? controlOf(latches[0]) : undefined;
      const exit = [...header.successors, ...latches[0].successors].find(
        (block) => !loop.contains(block) && block.index > header.index && !taken.has(block),
      );
      if (
        !control ||
        !exit ||
        !header.last!.is('br') ||
        header.instructions.some((inst) => isSpirvCall(inst, 'LoopMerge'))
      )
        continue;
      taken.add(exit);
      spirvCall(Builder.atEnd(header), 'LoopMerge', VOID, [exit.address, latches[0].address, ...control]);
    }
  }

  private control(hints: MDNode | undefined): number[] | undefined {
    for (const hint of childNodes(hints)) {
      const [name, count] = [hint.string(0), hint.number(1)];
      if (name === UNROLL.disable || (name === UNROLL.count && count === 1)) return [LoopControl.DontUnroll];
      if (name === UNROLL.enable || name === UNROLL.full) return [LoopControl.Unroll];
      if (name === UNROLL.count && count && this.target.maxVersion >= 0x10400) return [LoopControl.PartialCount, count];
    }
    return undefined;
  }
}
