/**
 * Turns `memcpy`, `memmove` and `memset` into loads and stores, in a loop if there are many. They work on the type that
 * the memory holds where that has no gaps, and otherwise on words.
 *
 *   call @llvm.memcpy(ptr %to, ptr %from, i64 8)   ->   %v = load <2 x float>, ptr %from
 *                                                       store <2 x float> %v, ptr %to
 */
import {
  aggregate,
  arrayType,
  Builder,
  calledIntrinsic,
  type CallInst,
  type Constant,
  ConstantInt,
  type DataLayout,
  Flag,
  type Func,
  type FunctionPass,
  GlobalVariable,
  I32,
  I8,
  int,
  intType,
  isAggregate,
  memberCount,
  memberType,
  numberOf,
  pass,
  splitBlock,
  type Type,
  type Value,
} from 'passmill';
import { gcd, repeatByte } from 'passmill/low-level';
import { hasExplicitLayout } from '../interface.ts';
import { type Address, Addresses, scaledIndex, variableOf } from './address.ts';
import { Locator } from './locate.ts';
import { type Offset, quotientOf } from './offset.ts';
import { describe } from './variables.ts';

const MAX_UNROLLED = 16;
const MAX_UNIT_BYTES = 256;

function isDense(type: Type, layout: DataLayout): boolean {
  if (!isAggregate(type)) return type.bits === 8 * layout.allocSize(type) && type.scalar.bits >= 8;
  const filled =
    type.kind === 'array' ||
    layout.allocSize(type) === type.fields.reduce((sum, field) => sum + layout.allocSize(field), 0);
  return filled && type.parts.every((part) => isDense(part, layout));
}

/** The members that start at the address, outermost first. */
function membersAt({ base, offset }: Address, layout: DataLayout): Type[] {
  const value = variableOf(base);
  if (!(value instanceof GlobalVariable) && !value.is('alloca')) return [];
  const { type, space } = describe(value);
  const members: Type[] = [];
  new Locator(type, layout, hasExplicitLayout(space)).locate(offset, 1, (member) => !members.push(member));
  return members;
}

class Copy {
  private readonly layout: DataLayout;
  private readonly sides: Address[];
  private readonly length: Offset;
  private readonly flags: number;
  private readonly unit: Type;
  private readonly size: number;
  /** The alignment of every unit. */
  private readonly align: number;

  constructor(
    private readonly call: CallInst,
    private readonly kind: string,
    addresses: Addresses,
  ) {
    const layout = (this.layout = call.module.dataLayout);
    const pointers = call.args.slice(0, kind === 'memset' ? 1 : 2);
    this.sides = pointers.map((pointer) => addresses.of(pointer));
    this.length = scaledIndex(call.operands[2], 1, true);
    this.flags = numberOf(call.operands[3]) ? Flag.volatile : 0;
    const alignments = this.sides.map(({ offset }, index) => {
      const stated = offset.terms.length ? Number(call.attributes.param(index).get('align')?.value ?? 1) : 1;
      return Math.max(gcd(offset.granule, 4), Math.min(stated, 4));
    });
    const word = alignments.reduce(gcd, this.length.granule);
    this.unit = this.memberUnit() ?? intType(8 * word);
    this.size = layout.allocSize(this.unit);
    this.align = word;
  }

  private memberUnit(): Type | undefined {
    const { layout, length, kind, call } = this;
    if (kind === 'memset' && !(call.operands[1] instanceof ConstantInt)) return undefined;
    const [first, ...others] = this.sides.map((side) => membersAt(side, layout));
    return first.find((type) => {
      const size = layout.allocSize(type);
      const suits = size >= 4 && size <= MAX_UNIT_BYTES && length.granule % size === 0 && isDense(type, layout);
      return suits && others.every((members) => members.includes(type));
    });
  }

  expand(): void {
    const { call, length, size } = this;
    const b = Builder.before(call);
    const count = length.terms.length ? undefined : length.constant / size;
    if (count !== undefined && count <= MAX_UNROLLED) {
      const indices = Array.from({ length: count }, (_, index) => int(I32, index));
      // Every load comes first, since the two ranges of a memmove may overlap.
      indices.map((index) => this.read(b, index)).forEach((value, index) => this.write(b, indices[index], value));
    } else this.loop(b, count ? int(I32, count) : quotientOf(b, b.resize(call.operands[2], I32), size));
    call.erase();
  }

  private unitAt(b: Builder, pointer: Value, index: Value): Value {
    return b.gep(arrayType(I8, this.size), pointer, [index]);
  }

  private read(b: Builder, index: Value): Value {
    const { unit, align, flags } = this;
    const source = this.call.operands[1];
    if (this.kind !== 'memset') return b.load(unit, this.unitAt(b, source, index), { align, flags });
    if (source instanceof ConstantInt) return filled(source.number, unit, b);
    return unit === I8 ? source : b.mul(b.resize(source, unit), repeatByte(1, unit, this.layout)!);
  }

  private write(b: Builder, index: Value, value: Value): void {
    b.store(value, this.unitAt(b, this.call.operands[0], index), { align: this.align, flags: this.flags });
  }

  private loop(before: Builder, count: Value): void {
    const { call } = this;
    const [to, from] = this.sides;
    const mayOverlap = this.kind === 'memmove' && variableOf(to.base) === variableOf(from.base);
    const backwards = mayOverlap ? before.icmp('sgt', to.offset.emit(before), from.offset.emit(before)) : undefined;
    const isEmpty = before.icmp('eq', count, 0);
    const head = call.block;
    const done = splitBlock(call, 'copy.done');
    const body = head.parent!.addBlock('copy', done);
    if (!(count instanceof ConstantInt)) head.last!.setOperands([isEmpty, done, body]);
    else head.last!.setOperands([body]);

    const b = Builder.atEnd(body);
    b.debugLoc = call.debugLoc;
    const step = b.phi(I32, [[int(I32, 0), head]]);
    const next = b.add(step, 1);
    const index = backwards ? b.select(backwards, b.sub(count, next), step) : step;
    this.write(b, index, this.read(b, index));
    step.addIncoming(next, body);
    b.condBr(b.icmp('ult', next, count), body, done);
  }
}

function filled(byte: number, type: Type, b: Builder): Value {
  const known = repeatByte(byte, type, b.module.dataLayout);
  if (known) return known;
  const members = Array.from({ length: memberCount(type) }, (_, index) => filled(byte, memberType(type, index)!, b));
  return aggregate(type, members as Constant[]);
}

@pass({
  name: 'vulkan-expand-copies',
  summary: 'Turn memcpy, memmove and memset into loads and stores',
  role: 'lowering',
  after: ['vulkan-resolve-pointer-choices'],
})
export class ExpandCopies implements FunctionPass {
  run(fn: Func): void {
    const addresses = new Addresses(fn.module.dataLayout);
    for (const call of fn.all('call').reverse()) {
      const kind = /^mem(cpy|move|set)(?=$|\.inline)/.exec(calledIntrinsic(call)?.name ?? '')?.[0];
      if (kind) new Copy(call, kind, addresses).expand();
    }
  }
}
