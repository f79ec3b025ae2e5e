/** Runs IR by the language reference, poison included. It shares no arithmetic with the folder that it checks. */
import {
  type Block,
  calledIntrinsic,
  type CallInst,
  Constant,
  ConstantFloat,
  ConstantInt,
  Flag,
  type Func,
  gepOffset,
  type Instruction,
  memberCount,
  type Type,
  Undef,
  type Value,
} from 'passmill';

/** An integer or address, a float, or null for poison. Undef counts as poison, which is the stricter reading. */
export type Lane = bigint | number | null;

/** The program has undefined behaviour. */
export class Undefined extends Error {}

const fail = (why: string): never => {
  throw new Undefined(why);
};

const scratch = new DataView(new ArrayBuffer(8));

function toBits(lane: Lane, width: number): bigint | null {
  if (typeof lane !== 'number') return lane;
  // The bits of a computed NaN may be any.
  if (Number.isNaN(lane)) return null;
  if (width === 32) scratch.setFloat32(0, lane);
  else scratch.setFloat64(0, lane);
  return scratch.getBigUint64(0) >> BigInt(64 - width);
}

function fromBits(bits: bigint, type: Type): Lane {
  if (type.kind !== 'float') return bits;
  scratch.setBigUint64(0, bits << BigInt(64 - type.bits));
  const value = type.bits === 32 ? scratch.getFloat32(0) : scratch.getFloat64(0);
  return Number.isNaN(value) ? bits : value;
}

/** A NaN that was made from bits keeps them while it is only moved. */
const asNumbers = (lanes: Lane[], type: Type) =>
  lanes.map((lane) => (type.scalar.kind === 'float' && typeof lane === 'bigint' ? NaN : lane));

/** Little-endian bits, one for each entry. */
const spread = (lanes: Lane[], type: Type) =>
  lanes.flatMap((lane) => {
    const bits = toBits(lane, type.scalar.bits);
    return Array.from({ length: type.scalar.bits }, (_, at) => (bits === null ? null : (bits >> BigInt(at)) & 1n));
  });

const gather = (bits: (bigint | null)[], type: Type): Lane[] =>
  Array.from({ length: memberCount(type) || 1 }, (_, lane) => {
    const own = bits.slice(lane * type.scalar.bits, (lane + 1) * type.scalar.bits);
    return own.includes(null)
      ? null
      : fromBits(
          own.reduceRight((sum, bit) => 2n * sum! + bit!, 0n)!,
          type.scalar,
        );
  });

function integerLane(name: string, instruction: Instruction, [a, b]: bigint[]): Lane {
  const [from, to] = [instruction.operands[0].type.scalar.bits, instruction.type.scalar.bits];
  const [x, y] = [a, b ?? 0n].map((value) => BigInt.asIntN(from, value));
  const has = (flag: number) => instruction.hasFlag(flag);
  const wrapping = (unsigned: bigint, signed: bigint) =>
    (has(Flag.nuw) && BigInt.asUintN(to, unsigned) !== unsigned) ||
    (has(Flag.nsw) && BigInt.asIntN(to, signed) !== signed)
      ? null
      : unsigned;
  const exact = (result: bigint, lost: bigint) => (has(Flag.exact) && lost ? null : result);
  if (/^(shl|lshr|ashr)$/.test(name) && b >= from) return null;
  if (/^s(div|rem)$/.test(name) && y === -1n && x === -(1n << BigInt(from - 1))) fail('signed overflow in a division');
  const operators: Record<string, () => Lane> = {
    add: () => wrapping(a + b, x + y),
    sub: () => wrapping(a - b, x - y),
    mul: () => wrapping(a * b, x * y),
    shl: () => wrapping(a << b, x << b),
    trunc: () => wrapping(a, x),
    udiv: () => exact(a / b, a % b),
    sdiv: () => exact(x / y, x % y),
    urem: () => a % b,
    srem: () => x % y,
    lshr: () => exact(a >> b, a % (1n << b)),
    ashr: () => exact(x >> b, a % (1n << b)),
    and: () => a & b,
    or: () => (has(Flag.disjoint) && a & b ? null : a | b),
    xor: () => a ^ b,
    zext: () => a,
    sext: () => x,
    uitofp: () => Number(a),
    sitofp: () => Number(x),
    smin: () => (x < y ? x : y),
    smax: () => (x > y ? x : y),
    umin: () => (a < b ? a : b),
    umax: () => (a > b ? a : b),
  };
  if (!instruction.is('icmp')) return operators[name]();
  const [p, q] = instruction.predicate[0] === 's' ? [x, y] : [a, b];
  return BigInt(
    { eq: p === q, ne: p !== q, lt: p < q, le: p <= q, gt: p > q, ge: p >= q }[instruction.predicate.slice(-2)]!,
  );
}

function floatLane(name: string, instruction: Instruction, [a, b, c]: number[]): Lane {
  if (instruction.is('fcmp')) {
    const { predicate } = instruction;
    if (predicate === 'true' || predicate === 'false') return BigInt(predicate === 'true');
    if (Number.isNaN(a) || Number.isNaN(b)) return BigInt(predicate[0] === 'u');
    return BigInt(
      { eq: a === b, ne: a !== b, lt: a < b, le: a <= b, gt: a > b, ge: a >= b, rd: true, no: false }[
        predicate.slice(1)
      ]!,
    );
  }
  if (name === 'fptosi') {
    const whole = Number.isFinite(a) ? BigInt(Math.trunc(a)) : null;
    return whole !== null && BigInt.asIntN(instruction.type.scalar.bits, whole) === whole ? whole : null;
  }
  // `fma` is only given floats, whose product a double holds exactly.
  return {
    fadd: a + b,
    fsub: a - b,
    fmul: a * b,
    fdiv: a / b,
    fneg: -a,
    fabs: Math.abs(a),
    fma: a * b + c,
    fpext: a,
    fptrunc: a,
  }[name]!;
}

function computeLane(instruction: Instruction, inputs: Lane[]): Lane {
  const name = calledIntrinsic(instruction)?.name ?? instruction.opcode;
  if (name === 'select') return inputs[0] === null ? null : inputs[inputs[0] ? 1 : 2];
  if (/^[us](div|rem)$/.test(name) && !inputs[1]) fail('division by zero');
  if (
    /^s(div|rem)$/.test(name) &&
    inputs[0] === null &&
    BigInt.asIntN(instruction.type.scalar.bits, inputs[1] as bigint) === -1n
  )
    fail('poison by -1');
  if (inputs.includes(null)) return null;
  const result =
    typeof inputs[0] === 'number'
      ? floatLane(name, instruction, inputs as number[])
      : integerLane(name, instruction, inputs as bigint[]);
  const { bits } = instruction.type.scalar;
  const rounded =
    typeof result === 'bigint'
      ? BigInt.asUintN(bits, result)
      : result !== null && bits === 32
        ? Math.fround(result)
        : result;
  const floats = [...inputs, rounded].filter((lane) => typeof lane === 'number');
  if (instruction.hasFlag(Flag.nnan) && floats.some(Number.isNaN)) return null;
  return instruction.hasFlag(Flag.ninf) && floats.some((lane) => Math.abs(lane) === Infinity) ? null : rounded;
}

export class Run {
  readonly values = new Map<Value, Lane[]>();
  /** The arguments of each call to a declared function. */
  readonly seen: Lane[] = [];
  private readonly bits: (bigint | null)[];

  /** Pointer arguments are offsets into `heap`, whose final bytes count as seen. */
  constructor(fn: Func, args: Lane[][], heap: readonly number[]) {
    this.bits = heap.flatMap((byte) => Array.from({ length: 8 }, (_, at) => BigInt((byte >> at) & 1)));
    fn.args.forEach((arg, index) => this.values.set(arg, args[index]));
    for (
      let block: Block | undefined = fn.entry, from: Block | undefined;
      block;
      [from, block] = [block, this.next(block.last!)]
    ) {
      const inputs = block.phis.map((phi) => this.get(phi.incomingFor(from!)!));
      block.instructions
        .slice(0, -1)
        .forEach((instruction, at) => this.values.set(instruction, inputs[at] ?? this.execute(instruction)));
    }
    this.seen.push(...this.bits.slice(0, 8 * heap.length));
  }

  private next(terminator: Instruction): Block | undefined {
    if (terminator.is('unreachable')) fail('unreachable');
    if (!terminator.is('br') || !terminator.condition) return terminator.successors[0];
    return terminator.successors[(this.get(terminator.condition)[0] ?? fail('a branch on poison')) ? 0 : 1];
  }

  private get(value: Value): Lane[] {
    if (!(value instanceof Constant)) return this.values.get(value)!;
    if (value.type.kind === 'vector')
      return Array.from({ length: value.type.length }, (_, lane) => this.get(value.member(lane)!)[0]);
    if (value instanceof ConstantInt || value instanceof ConstantFloat) return [value.value];
    if (value instanceof Undef) return [null];
    throw new Error(`cannot run ${value}`);
  }

  private at(pointer: Value): number {
    return 8 * Number(this.get(pointer)[0] ?? fail('a poison address'));
  }

  private write(pointer: Value, bits: (bigint | null)[]): Lane[] {
    this.bits.splice(this.at(pointer), bits.length, ...bits);
    return [];
  }

  private read(pointer: Value, count: number) {
    return this.bits.slice(this.at(pointer), this.at(pointer) + count);
  }

  private call({ callee, args }: CallInst): Lane[] {
    const size = () => Number(this.get(args[2])[0]);
    if (callee.name.startsWith('llvm.memmove')) return this.write(args[0], this.read(args[1], 8 * size()));
    if (callee.name.startsWith('llvm.memset'))
      return this.write(args[0], spread(Array(size()).fill(this.get(args[1])[0]), args[1].type));
    this.seen.push(...args.flatMap((arg) => asNumbers(this.get(arg), arg.type)));
    return [];
  }

  private execute(instruction: Instruction): Lane[] {
    const { type, operands, module } = instruction;
    if (instruction.is('call') && type.kind === 'void') return this.call(instruction);
    if (instruction.is('load')) return gather(this.read(instruction.pointer, type.bits), type);
    if (instruction.is('store'))
      return this.write(instruction.pointer, spread(this.get(instruction.value), instruction.value.type));
    if (instruction.is('alloca')) {
      const size = module.dataLayout.allocSize(instruction.allocatedType);
      return [BigInt(this.bits.push(...Array<null>(8 * size).fill(null)) / 8 - size)];
    }
    const inputs = (instruction.is('call') ? instruction.args : operands).map((operand) => this.get(operand));
    const [a, b, c] = inputs;
    if (instruction.is('getelementptr')) {
      if (inputs.flat().includes(null)) return [null];
      let address = a[0] as bigint;
      const fixed = gepOffset(instruction, module.dataLayout, (index, stride) => {
        address += BigInt.asIntN(index.type.bits, this.get(index)[0] as bigint) * BigInt(stride);
      });
      return [address + BigInt(fixed!)];
    }
    if (instruction.is('bitcast')) return gather(spread(a, operands[0].type), type);
    if (instruction.is('extractelement')) return [b[0] === null ? null : (a[Number(b[0])] ?? null)];
    if (instruction.is('insertelement'))
      return a.map((lane, at) => (c[0] === null || c[0] >= a.length ? null : at === Number(c[0]) ? b[0] : lane));
    if (instruction.is('shufflevector')) return instruction.mask.map((from) => [...a, ...b][from] ?? null);
    const numbers = instruction.is('select') ? inputs : inputs.map((input, at) => asNumbers(input, operands[at].type));
    return Array.from({ length: memberCount(type) || 1 }, (_, lane) =>
      computeLane(
        instruction,
        numbers.map((input) => input[input.length > 1 ? lane : 0]),
      ),
    );
  }
}

/** Poison may become anything, and everything else must stay. */
export const refines = (after: readonly Lane[], before: readonly Lane[]) =>
  after.length === before.length && before.every((lane, index) => lane === null || Object.is(lane, after[index]));
