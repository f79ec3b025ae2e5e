/**
 * Splits operations on the vectors that SPIR-V lacks into lanes: those of length 1, 5, 32 and so on, those of
 * pointers, and for shaders those longer than 4. What remains only moves such vectors, which the writer holds in arrays.
 * Bit casts of odd integers and of vectors of `i1` are split too.
 *
 *   fadd <1 x float> %a, %b   ->   insertelement poison, (fadd (extractelement %a, 0), (extractelement %b, 0)), 0
 */
import {
  Builder,
  calledIntrinsic,
  CFG,
  eraseIfDead,
  type Func,
  type FunctionPass,
  I1,
  I64,
  type Instruction,
  intType,
  type LoadInst,
  memberCount,
  numberOf,
  type OptionsOf,
  pass,
  poison,
  type StoreInst,
  type Type,
  type Value,
  vectorType,
} from 'passmill';
import { range } from 'passmill/low-level';
import { instructionsOn } from './dialect.ts';
import { isLegalVector, isOddInteger, maxVectorLength } from './legal-types.ts';
import { ShaderOptions, SpirvTarget } from './target.ts';

/** Whether the bits of a value are not where SPIR-V's wider or boolean type has them. */
const hasPackedLanes = (type: Type): boolean => isOddInteger(type) || (type.kind === 'vector' && type.element === I1);

class Splitter {
  private readonly lanes = new Map<Value, Value[]>();
  /** Bit casts whose lanes are computed where they are used, since most are not. */
  private readonly views = new Set<Instruction>();
  /** Values that may be dead at the end. */
  private readonly made: Value[] = [];

  constructor(private readonly maxLength: number) {}

  run(fn: Func): void {
    const mayBeSplit = (type: Type): boolean =>
      hasPackedLanes(type) || (type.kind === 'vector' && !isLegalVector(type, this.maxLength));
    for (const inst of instructionsOn(fn, mayBeSplit)) {
      const repacks = inst.is('bitcast') && (hasPackedLanes(inst.type) || hasPackedLanes(inst.source.type));
      if (repacks || this.isOdd(inst) || inst.operands.some((operand) => this.isOdd(operand)))
        this.split(inst, Builder.before(inst));
    }
    eraseIfDead(this.made);
    for (const view of this.views) if (!view.erased) this.split(view, Builder.before(view));
    eraseIfDead(this.made);
  }

  private isOdd({ type }: Value): boolean {
    return type.kind === 'vector' && !type.scalable && !isLegalVector(type, this.maxLength);
  }

  private lanesOf(b: Builder, value: Value): Value[] {
    if (value.type.kind !== 'vector') return [value];
    if (value.is('bitcast') && this.views.has(value)) return this.repack(b, this.lanesOf(b, value.source), value.type);
    const lanes = this.lanes.get(value) ?? range(value.type.length).map((lane) => b.extractElement(value, lane));
    this.made.push(...lanes);
    return lanes;
  }

  private split(inst: Instruction, b: Builder): void {
    if (inst.is('store')) return this.store(b, inst);
    const lanes = this.resultLanes(inst, b);
    if (!lanes) return;
    const whole =
      inst.type.kind === 'vector'
        ? lanes.reduce<Value>((vector, lane, index) => b.insertElement(vector, lane, index), poison(inst.type))
        : lanes[0];
    this.lanes.set(whole, lanes);
    this.made.push(whole);
    inst.replaceWith(whole);
  }

  private resultLanes(inst: Instruction, b: Builder): Value[] | undefined {
    const { type } = inst;
    if (inst.is('load')) return this.load(b, inst);
    if (inst.is('bitcast') && type.scalar.kind !== 'pointer') return this.repack(b, this.lanesOf(b, inst.source), type);
    if (inst.is('shufflevector')) {
      const sources = [...this.lanesOf(b, inst.left), ...this.lanesOf(b, inst.right)];
      return inst.mask.map((lane) => sources[lane] ?? poison(type.scalar));
    }
    if (inst.is('extractelement', 'insertelement')) {
      const [lanes, position] = [this.lanesOf(b, inst.vector), numberOf(inst.index)];
      const choose = (lane: number, chosen: Value, other: Value): Value => {
        if (position !== undefined) return position === lane ? chosen : other;
        return lane < 2 ** inst.index.type.bits ? b.select(b.icmp('eq', inst.index, lane), chosen, other) : other;
      };
      if (inst.is('insertelement')) return lanes.map((old, lane) => choose(lane, inst.value, old));
      return [lanes.reduce((other, value, lane) => choose(lane, value, other))];
    }
    const intrinsic = calledIntrinsic(inst);
    if (
      !inst.isBinary() &&
      !inst.isCast() &&
      !inst.is('icmp', 'fcmp', 'fneg') &&
      !inst.is('select', 'getelementptr', 'freeze') &&
      !intrinsic?.lanewise
    )
      return undefined;
    const operands = (inst.is('call') ? inst.args : inst.operands).map((operand) => this.lanesOf(b, operand));
    return range(memberCount(type)).map((lane) => {
      const scalars = operands.map((lanes) => lanes[lane] ?? lanes[0]);
      if (intrinsic) return b.intrinsic(intrinsic.name, type.scalar, scalars, { flags: inst.flags });
      const scalar = inst.clone(scalars);
      scalar.mutateType(type.scalar);
      return b.insert(scalar);
    });
  }

  /** The lanes of `type` that hold the same bits as `sources`. */
  private repack(b: Builder, sources: readonly Value[], type: Type): Value[] {
    const [from, to] = [sources[0].type.bits, type.scalar.bits];
    const lanes = range(memberCount(type) || 1).map((lane) => {
      const parts: Value[] = [];
      for (let index = Math.floor((lane * to) / from); index * from < (lane + 1) * to; index++) {
        const shift = index * from - lane * to;
        const bits = b.reinterpret(sources[index], intType(from));
        const part = b.resize(shift < 0 ? b.lshr(bits, -shift) : bits, intType(to));
        parts.push(shift > 0 ? b.shl(part, shift) : part);
      }
      return b.reinterpret(
        parts.reduce((low, high) => b.or(low, high)),
        type.scalar,
      );
    });
    this.made.push(...lanes);
    return lanes;
  }

  /** Calls `access` with the address and the details of each lane. */
  private eachLane<T>(
    b: Builder,
    inst: LoadInst | StoreInst,
    type: Type,
    access: (pointer: Value, details: { align: number; flags: number }, lane: number) => T,
  ): T[] {
    const first = b.pointerTo(type.scalar, inst.pointer);
    const size = b.module.dataLayout.allocSize(type.scalar);
    return range(memberCount(type)).map((lane) => {
      const align = Math.min(inst.align || size, (lane * size) & -(lane * size) || Infinity);
      return access(lane ? b.inboundsGep(type.scalar, first, [lane]) : first, { align, flags: inst.flags }, lane);
    });
  }

  private load(b: Builder, inst: LoadInst): Value[] | undefined {
    const { type } = inst;
    if (hasPackedLanes(type)) return undefined;
    // Such a load is mostly an optimizer's view of a vector of longs, and one access is better than many.
    const longs = type.bits % 64 || this.maxLength <= 4 ? undefined : vectorType(I64, type.bits / 64);
    if (longs && isLegalVector(longs, this.maxLength)) {
      const whole = b.load(longs, b.pointerTo(longs, inst.pointer), { align: inst.align || 1, flags: inst.flags });
      const view = b.create('bitcast', type, [whole]);
      this.views.add(view);
      this.made.push(view);
      inst.replaceWith(view);
      return undefined;
    }
    return this.eachLane(b, inst, type, (pointer, details) => b.load(type.scalar, pointer, details));
  }

  private store(b: Builder, inst: StoreInst): void {
    if (hasPackedLanes(inst.value.type)) return;
    const lanes = this.lanesOf(b, inst.value);
    this.eachLane(b, inst, inst.value.type, (pointer, details, lane) => b.store(lanes[lane], pointer, details));
    inst.erase();
  }
}

@pass({
  name: 'spirv-legalize-vectors',
  summary: 'Split operations on vectors that SPIR-V lacks into lanes',
  inject: [SpirvTarget, ShaderOptions],
  preserves: [CFG],
  role: 'lowering',
})
export class LegalizeVectors implements FunctionPass {
  constructor(
    private readonly target: SpirvTarget,
    private readonly options: OptionsOf<typeof ShaderOptions>,
  ) {}

  run(fn: Func): void {
    new Splitter(maxVectorLength(this.options.shader, this.target)).run(fn);
  }
}
