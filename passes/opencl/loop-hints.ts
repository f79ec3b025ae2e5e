/**
 * Hands `#pragma unroll` and `#pragma ivdep` on to the driver, as the control mask of a loop's merge instruction.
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
import { enumerants } from '../spirv/grammar.ts';
import { SpirvTarget } from '../spirv/target.ts';

/** By the bit, in the order of the operands. For both directions. Those that `counts` take a number. */
export const LOOP_HINTS: readonly { name: string; control: LoopControl; counts?: boolean }[] = [
  { name: 'llvm.loop.unroll.enable', control: LoopControl.Unroll },
  { name: 'llvm.loop.unroll.disable', control: LoopControl.DontUnroll },
  { name: 'llvm.loop.ivdep.enable', control: LoopControl.DependencyInfinite },
  { name: 'llvm.loop.ivdep.safelen', control: LoopControl.DependencyLength, counts: true },
  { name: 'llvm.loop.unroll.count', control: LoopControl.PartialCount, counts: true },
];

/** The hints that one of the table says as well. */
function usualName(hint: MDNode): string | undefined {
  const name = hint.string(0);
  if (name === 'llvm.loop.unroll.full') return 'llvm.loop.unroll.enable';
  return name === 'llvm.loop.unroll.count' && hint.number(1) === 1 ? 'llvm.loop.unroll.disable' : name;
}

/** The controls that each may not come with. */
const OVERRIDDEN_BY: Partial<Record<LoopControl, number>> = {
  [LoopControl.Unroll]: LoopControl.DontUnroll,
  [LoopControl.DependencyLength]: LoopControl.DependencyInfinite,
  [LoopControl.PartialCount]: LoopControl.DontUnroll,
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

  /** The mask, then its operands. */
  private control(hints: MDNode | undefined): number[] | undefined {
    const given = new Map(childNodes(hints).map((hint) => [usualName(hint), hint.number(1)]));
    const found = LOOP_HINTS.filter(
      ({ name, control, counts }) =>
        (counts ? given.get(name) : given.has(name)) &&
        enumerants('LoopControl')!.get(control)!.version <= this.target.maxVersion,
    );
    const maskOf = (some: typeof LOOP_HINTS): number => some.reduce((mask, { control }) => mask | control, 0);
    const kept = found.filter(({ control }) => !(maskOf(found) & (OVERRIDDEN_BY[control] ?? 0)));
    return kept.length
      ? [maskOf(kept), ...kept.flatMap(({ name, counts }) => (counts ? given.get(name)! : []))]
      : undefined;
  }
}
