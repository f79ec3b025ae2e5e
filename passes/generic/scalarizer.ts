/**
 * Splits operations on vectors into one for each lane, for targets whose lanes are separate registers. Vectors are put
 * together again only where something still needs them. With `<load-store>` it also splits loads and stores.
 *
 *     %s = fadd <2 x float> %a, %b    ->    %s.i0 = fadd float %a.i0, %b.i0
 *                                           %s.i1 = fadd float %a.i1, %b.i1
 */
import {
  type Analysis,
  Builder,
  calledIntrinsic,
  CFG,
  Constant,
  Dominators,
  type DominatorTree,
  eraseIfDead,
  type Func,
  type FunctionPass,
  Instruction,
  type LoadInst,
  numberOf,
  option,
  options,
  type OptionsOf,
  pass,
  type PhiInst,
  poison,
  type StoreInst,
  type Type,
  type Value,
  vectorType,
} from 'passmill';
import { alignmentAt, isLanewise, laneCount, suffixed } from 'passmill/low-level';

const ScalarizerOptions = options({
  loadStore: option.switch('scalarize-load-store', 'Also split loads and stores of vectors'),
});

const eachLane = <T>(type: Type, make: (lane: number) => T): T[] =>
  Array.from({ length: laneCount(type) }, (_, lane) => make(lane));

/** No instruction can stand behind a terminator, or between the phis and the pad of an exception handler. */
const canBeTakenApart = (value: Value): boolean =>
  !(value instanceof Instruction) || !(value.isTerminator || (value.is('phi') && value.block.isPad));

class Scalarization {
  private readonly lanes = new Map<Value, Value[]>();
  /** The instructions whose lanes are now computed apart. */
  private readonly replaced: Instruction[] = [];
  private readonly phis: PhiInst[] = [];
  private readonly made: Value[] = [];

  constructor(
    private readonly fn: Func,
    private readonly dominators: DominatorTree,
    private readonly splitsMemory: boolean,
  ) {}

  run(): void {
    for (const block of this.dominators.reversePostOrder) for (const instruction of block) this.visit(instruction);
    for (const phi of this.phis)
      this.lanes.get(phi)!.forEach((copy, lane) =>
        phi.operands.forEach((input, edge) => {
          const from = phi.incomingBlocks[edge];
          (copy as PhiInst).addIncoming(
            this.dominators.isReachable(from) ? this.laneOf(input, lane) : poison(copy.type),
            from,
          );
        }),
      );
    // They may use each other round a loop, so all of them let go before it is asked which are still needed.
    const inputs = this.replaced.flatMap(({ operands }) => operands);
    for (const old of this.replaced)
      old.setOperands(old.operands.map((operand) => (laneCount(operand.type) ? poison(operand.type) : operand)));
    for (const old of this.replaced) {
      if (old.isUsed) old.replaceAllUsesWith(this.gather(old));
      old.erase();
    }
    eraseIfDead([...inputs, ...this.made]);
  }

  private gather(old: Instruction): Value {
    const build = Builder.after(old);
    build.debugLoc ??= old.block.firstNonPhi!.debugLoc;
    const put = (vector: Value, scalar: Value, lane: number): Value =>
      build.insertElement(vector, scalar, lane, suffixed(old, `.upto${lane}`));
    const whole = this.lanes.get(old)!.reduce(put, poison(old.type));
    if (whole instanceof Instruction) whole.takeName(old);
    return whole;
  }

  /** A scalar serves every lane. A vector that stays whole is taken apart where it is defined. */
  private laneOf(value: Value, lane: number): Value {
    if (!laneCount(value.type)) return value;
    const member = value instanceof Constant ? value.member(lane) : undefined;
    if (member) return member;
    let lanes = this.lanes.get(value);
    if (!lanes) this.lanes.set(value, (lanes = []));
    if (lanes[lane]) return lanes[lane];
    const build = value instanceof Instruction ? Builder.after(value) : Builder.atStart(this.fn.entry);
    this.made.push((lanes[lane] = build.extractElement(value, lane, suffixed(value, `.i${lane}`))));
    return lanes[lane];
  }

  private visit(instruction: Instruction): void {
    const hasLanes = laneCount(instruction.type) > 0;
    if (!(hasLanes || instruction.is('extractelement', 'store')) || !instruction.operands.every(canBeTakenApart))
      return;
    if (instruction.is('store')) return this.splitStore(instruction);
    if (instruction.is('extractelement')) {
      const { vector, index } = instruction;
      const lane = numberOf(index) ?? Infinity;
      const known = this.lanes.get(vector)?.[lane];
      if (known && known !== instruction) instruction.replaceWith(known);
      return;
    }
    const lanes = canBeTakenApart(instruction) ? this.split(instruction) : undefined;
    if (!lanes) return;
    this.lanes.set(instruction, lanes);
    this.replaced.push(instruction);
    for (const lane of lanes) this.made.push(lane);
  }

  private split(instruction: Instruction): Value[] | undefined {
    const { type, operands } = instruction;
    const name = (lane: number): string => suffixed(instruction, `.i${lane}`);
    const build = Builder.before(instruction);
    if (instruction.is('phi')) {
      this.phis.push(instruction);
      return eachLane(type, (lane) => build.phi(type.scalar, [], { name: name(lane), flags: instruction.flags }));
    }
    if (instruction.is('shufflevector')) {
      const length = laneCount(instruction.left.type);
      return instruction.mask.map((from) =>
        from < 0 ? poison(type.scalar) : this.laneOf(operands[from < length ? 0 : 1], from % length),
      );
    }
    if (instruction.is('insertelement')) {
      const target = numberOf(instruction.index);
      if (target === undefined) return undefined;
      return eachLane(type, (lane) => (lane === target ? instruction.value : this.laneOf(instruction.vector, lane)));
    }
    if (instruction.is('load')) {
      if (!this.canSplitAccess(instruction, type)) return undefined;
      return eachLane(type, (lane) => this.accessLane(instruction, type, lane, name(lane)));
    }
    if (!isLanewise(instruction)) return instruction.is('bitcast') ? this.splitBitcast(instruction, build) : undefined;
    return eachLane(type, (lane) => {
      const inputs = operands.map((operand) => this.laneOf(operand, lane));
      const copy = instruction.is('call')
        ? build.intrinsic(calledIntrinsic(instruction)!.name, type.scalar, inputs.slice(0, instruction.argCount), {
            flags: instruction.flags,
          })
        : build.insert(instruction.clone(inputs));
      copy.mutateType(type.scalar);
      copy.attachments = instruction.attachments;
      copy.name = name(lane);
      return copy;
    });
  }

  /** Each wide lane is cast to or from a short vector of narrow ones. */
  private splitBitcast({ operands: [source], type }: Instruction, build: Builder): Value[] | undefined {
    const [from, to] = [laneCount(source.type), laneCount(type)];
    if (!from || (from % to && to % from)) return undefined;
    if (from > to) {
      const ratio = from / to;
      const group = (lane: number): Value[] =>
        eachLane(vectorType(type.scalar, ratio), (part) => this.laneOf(source, lane * ratio + part));
      return eachLane(type, (lane) => build.cast('bitcast', build.vector(group(lane)), type.scalar));
    }
    const short = vectorType(type.scalar, to / from);
    const groups = eachLane(source.type, (lane) => build.cast('bitcast', this.laneOf(source, lane), short));
    return groups.flatMap((group) => eachLane(short, (part) => build.extractElement(group, part)));
  }

  /** Lanes such as i1 are packed more tightly in a vector than in an array. */
  private canSplitAccess(access: LoadInst | StoreInst, type: Type): boolean {
    const layout = this.fn.module.dataLayout;
    return (
      this.splitsMemory &&
      access.isSimple &&
      laneCount(type) > 0 &&
      layout.sizeInBits(type.scalar) === 8 * layout.allocSize(type.scalar)
    );
  }

  private accessLane(access: LoadInst | StoreInst, type: Type, lane: number, name = ''): Value {
    const layout = this.fn.module.dataLayout;
    const build = Builder.before(access);
    const first = build.pointerTo(type.scalar, access.pointer);
    const pointer = lane ? build.gep(type.scalar, first, [lane]) : first;
    const align = alignmentAt(access.align || layout.abiAlign(type), lane * layout.allocSize(type.scalar));
    return access.is('store')
      ? build.store(this.laneOf(access.value, lane), pointer, { align })
      : build.load(type.scalar, pointer, { name, align });
  }

  private splitStore(store: StoreInst): void {
    const { value } = store;
    if (!this.canSplitAccess(store, value.type)) return;
    eachLane(value.type, (lane) => this.accessLane(store, value.type, lane));
    store.erase();
  }
}

@pass({
  name: 'scalarizer',
  summary: 'Split vector operations into scalar ones',
  inject: [Dominators, ScalarizerOptions],
  preserves: [CFG],
})
export class Scalarizer implements FunctionPass {
  constructor(
    private readonly dominators: Analysis<DominatorTree>,
    private readonly settings: OptionsOf<typeof ScalarizerOptions>,
  ) {}

  run(fn: Func): void {
    new Scalarization(fn, this.dominators.of(fn), this.settings.loadStore).run();
  }
}
