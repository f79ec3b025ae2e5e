/**
 * Replaces a loop that runs a small, known number of times by that many copies of its body. It does so where it pays
 * on a GPU: where the copies index a private array by constants, so that `sroa` can keep the array in registers; where
 * they are hardly larger than the loop; and where `#pragma unroll` asks. The loop must have one way out.
 *
 *     for (i = 0; i < 3; i++) sum += a[i];    ->    sum += a[0]; sum += a[1]; sum += a[2];
 */
import {
  type Analysis,
  type Block,
  type BranchInst,
  branchOnlyTo,
  cloneBlocks,
  Constant,
  ConstantInt,
  type DataLayout,
  foldInstruction,
  type Func,
  type FunctionPass,
  type Instruction,
  isLifetimeMarker,
  type Loop,
  type LoopInfo,
  Loops,
  MDNode,
  option,
  options,
  type OptionsOf,
  pass,
  removeUnreachableBlocks,
  simplifyInstruction,
  Statistics,
  underlyingObject,
  type Value,
  type ValueMap,
} from 'passmill';
import { mapValue } from 'passmill/low-level';

const UnrollOptions = options({
  threshold: option.int(
    'unroll-threshold',
    256,
    'How many instructions a loop may grow to if that frees a private array',
  ),
});

/** What any loop may grow by, and what one with a pragma may grow to. */
const FREE_GROWTH = 4;
const PRAGMA_SIZE = 16_384;
/** How deep a nest is unrolled, from the inside out. */
const MAX_NESTING = 3;

/** A loop with one edge in, one edge back, and one edge out that every round comes by. */
interface Shape {
  readonly header: Block;
  readonly entering: Block;
  readonly latch: Block;
  readonly test: BranchInst;
  /** The successor of the test that stays in the loop. */
  readonly staysAt: number;
  readonly blocks: readonly Block[];
}

function shapeOf(loop: Loop): Shape | undefined {
  const { header, blocks, exiting, latches, entering } = loop;
  if (header.useCount !== 2 || exiting.length !== 1 || (exiting[0] !== header && exiting[0] !== latches[0]))
    return undefined;
  const test = exiting[0].last!;
  const isPlain = (block: Block): boolean => block.last!.is('br', 'switch') && !block.isAddressTaken;
  if (!test.is('br') || !blocks.every(isPlain) || !entering[0].last!.is('br', 'switch')) return undefined;
  return {
    header,
    entering: entering[0],
    latch: latches[0],
    test,
    staysAt: loop.contains(test.successors[0]) ? 0 : 1,
    blocks,
  };
}

const canCopy = (instruction: Instruction): boolean =>
  !(
    instruction.is('alloca') ||
    instruction.type.kind === 'token' ||
    (instruction.isCall() && instruction.hasAttribute('noduplicate'))
  );

const isFree = (instruction: Instruction): boolean =>
  instruction.isDebug() ||
  isLifetimeMarker(instruction) ||
  (instruction.opcode === 'br' && instruction.operands.length === 1);

/** Runs the loop on what is constant in it. */
class Rehearsal {
  /** The values of the current round. */
  known = new Map<Value, Constant | undefined>();

  constructor(
    private readonly shape: Shape,
    private readonly body: readonly Instruction[],
    private readonly layout: DataLayout,
  ) {}

  private valueOf(value: Value): Constant | undefined {
    return value instanceof Constant ? value : this.known.get(value);
  }

  private knowsOperands({ operands }: Instruction): boolean {
    for (let index = 0; index < operands.length; index++) if (!this.valueOf(operands[index])) return false;
    return true;
  }

  /** Plays one round, and says whether another follows. Undefined if that is not constant. */
  round(from: Block): boolean | undefined {
    const { header, test, staysAt } = this.shape;
    this.known = new Map(header.phis.map((phi) => [phi, this.valueOf(phi.incomingFor(from)!)]));
    for (const instruction of this.body) {
      if (instruction.is('phi') || !this.knowsOperands(instruction)) continue;
      const result = foldInstruction(
        instruction,
        instruction.operands.map((operand) => this.valueOf(operand)!),
        this.layout,
      );
      if (result) this.known.set(instruction, result);
    }
    const condition = this.valueOf(test.condition!);
    return condition instanceof ConstantInt ? condition.isZero === (staysAt === 1) : undefined;
  }

  /** Whether the instruction is an address in a private array at an index that each round knows. */
  indexesPrivateArray(instruction: Instruction): boolean {
    if (!instruction.is('getelementptr') || !underlyingObject(instruction).is('alloca')) return false;
    const { indices } = instruction;
    return indices.some((index) => this.known.get(index)) && indices.every((index) => this.valueOf(index));
  }
}

/** Copies all rounds but the last, which the loop's own blocks play, so that later code keeps its operands. */
function unroll({ header, entering, latch, test, staysAt, blocks }: Shape, rounds: number): void {
  const { phis } = header;
  latch.last!.setMetadata('llvm.loop', undefined);
  let from = entering;
  for (let round = 1; round < rounds; round++) {
    const map: ValueMap = new Map();
    const copies = cloneBlocks(blocks, header.parent!, map, { suffix: `.${round}`, before: header });
    const [firstCopy] = copies;
    const copyOf = <V extends Value>(value: V): V => mapValue(value, map) as V;
    const [nextFrom, testCopy] = [copyOf(latch), copyOf(test)];
    const inputs = phis.map((phi) => phi.removeEdge(from));
    for (const phi of phis) phi.addIncoming(copyOf(phi.incomingFor(latch)!), nextFrom);
    phis.forEach((phi, index) => copyOf(phi).replaceWith(inputs[index]));
    testCopy.setOperands([testCopy.successors[staysAt]]);
    testCopy.setMetadata('prof', undefined);
    retarget(nextFrom, firstCopy, header);
    retarget(from, header, firstCopy);
    from = nextFrom;
    simplify(copies);
  }
  branchOnlyTo(test.block, test.successors[1 - staysAt]);
  for (const phi of phis) phi.replaceWith(phi.incomingFor(from)!);
  simplify(blocks);
}

/** Folds the counter into its users, so that `sroa` can follow at once. */
function simplify(blocks: readonly Block[]): void {
  for (const instruction of blocks.flatMap((block) => block.instructions)) {
    const simpler = simplifyInstruction(instruction, instruction.module.dataLayout);
    if (simpler) instruction.replaceWith(simpler);
  }
}

function retarget({ last }: Block, old: Block, target: Block): void {
  last!.setOperand(last!.operands.indexOf(old), target);
}

@pass({
  name: 'loop-unroll',
  summary: 'Unroll short loops in full where that pays',
  inject: [Loops, UnrollOptions, Statistics],
  role: 'optimization',
})
export class LoopUnroll implements FunctionPass {
  constructor(
    private readonly loops: Analysis<LoopInfo>,
    private readonly settings: OptionsOf<typeof UnrollOptions>,
    private readonly statistics: Statistics,
  ) {}

  run(fn: Func): void {
    if (!this.loops.of(fn).all.length) return;
    removeUnreachableBlocks(fn);
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      const innermost = this.loops.of(fn).all.filter((loop) => !loop.children.length);
      const plans = innermost.flatMap((loop) => this.plan(loop) ?? []);
      if (!plans.length) return;
      for (const { shape, rounds } of plans) unroll(shape, rounds);
      this.statistics.count('loops unrolled', plans.length);
      removeUnreachableBlocks(fn);
      if (!plans.some(({ isNested }) => isNested)) return;
    }
  }

  /** `rounds` is how often the header runs. */
  private plan(loop: Loop): { shape: Shape; rounds: number; isNested: boolean } | undefined {
    const hints = loop.metadata?.items.map((hint) => (hint instanceof MDNode ? hint.string(0) : undefined)) ?? [];
    const shape = hints.includes('llvm.loop.unroll.disable') ? undefined : shapeOf(loop);
    const body = shape?.blocks.flatMap((block) => block.instructions).filter((instruction) => !isFree(instruction));
    if (!shape || !body?.every(canCopy)) return undefined;
    const rehearsal = new Rehearsal(shape, body, shape.header.module.dataLayout);
    let goesOn = rehearsal.round(shape.entering);
    if (goesOn === undefined) return undefined;
    const isAsked = hints.includes('llvm.loop.unroll.enable') || hints.includes('llvm.loop.unroll.full');
    const freesArray = body.some((instruction) => rehearsal.indexesPrivateArray(instruction));
    const limit = isAsked ? PRAGMA_SIZE : freesArray ? this.settings.threshold : body.length + FREE_GROWTH;
    const remaining = body.filter(
      (instruction) => !instruction.is('phi') && instruction !== shape.test && !rehearsal.known.get(instruction),
    );
    // A loop that tests at its top runs its header once more than its body.
    const spare = shape.test.block === shape.latch ? 0 : 1;
    let rounds = 1;
    for (; goesOn; rounds++) {
      if ((rounds + 1 - spare) * Math.max(remaining.length, body.length / 4) > limit) return undefined;
      goesOn = rehearsal.round(shape.latch);
    }
    return goesOn === false ? { shape, rounds, isNested: loop.parent !== undefined } : undefined;
  }
}
