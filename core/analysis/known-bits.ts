/** Which bits of an integer are known, in every lane, unless it is poison. It looks a few instructions back. */
import { intOf } from '../fold/fold.ts';
import { bitLength, isPowerOfTwo, lowBits, signBit, trailingZeros } from '../fold/integers.ts';
import type { IntRange } from '../ir/attributes.ts';
import { ConstantAggregate, type ConstantInt } from '../ir/constants.ts';
import { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Flag, type Opcode } from '../ir/opcodes.ts';
import type { Value } from '../ir/value.ts';
import type { PhiInst } from '../ir/views.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';

const MAX_DEPTH = 5;
const MAX_PHI_INPUTS = 4;

export class Bits {
  constructor(
    readonly width: number,
    /** The bits that are known to be 0. */
    readonly zeros = 0n,
    /** The bits that are known to be 1. */
    readonly ones = 0n,
  ) {}

  static exactly(width: number, value: bigint): Bits {
    return new Bits(width, lowBits(width) & ~value, value);
  }

  /** What all values from 0 to `most` share. */
  static atMost(width: number, most: bigint): Bits {
    return new Bits(width, lowBits(width) & ~lowBits(bitLength(most)));
  }

  /** The largest value, read as unsigned. The least is `ones`. */
  get most(): bigint {
    return lowBits(this.width) & ~this.zeros;
  }

  /** The least and the largest value, read as signed. */
  get signedBounds(): [bigint, bigint] {
    const unknownSign = signBit(this.width) & ~(this.zeros | this.ones);
    return [BigInt.asIntN(this.width, this.ones | unknownSign), BigInt.asIntN(this.width, this.most & ~unknownSign)];
  }

  get isUnknown(): boolean {
    return this.zeros === 0n && this.ones === 0n;
  }

  get isNonNegative(): boolean {
    return (this.zeros & signBit(this.width)) !== 0n;
  }

  get trailingZeros(): number {
    return trailingZeros(this.most, this.width);
  }

  /** What holds whichever of the two the value is. */
  either(other: Bits): Bits {
    return new Bits(this.width, this.zeros & other.zeros, this.ones & other.ones);
  }

  withZeros(zeros: bigint): Bits {
    return new Bits(this.width, this.zeros | (zeros & lowBits(this.width) & ~this.ones), this.ones);
  }

  cutTo(width: number): Bits {
    return new Bits(width, this.zeros & lowBits(width), this.ones & lowBits(width));
  }

  /** Applies one change of position to both masks. */
  map(width: number, move: (mask: bigint) => bigint): Bits {
    return new Bits(width, BigInt.asUintN(width, move(this.zeros)), BigInt.asUintN(width, move(this.ones)));
  }

  /** From the top bit down: `0000??10`. */
  toString(): string {
    const digit = (bit: bigint): string => ((this.zeros >> bit) & 1n ? '0' : (this.ones >> bit) & 1n ? '1' : '?');
    return Array.from({ length: this.width }, (_, index) => digit(BigInt(this.width - 1 - index))).join('');
  }
}

/** A bit of a sum is known where both inputs are, and the least and the largest sum carry alike into it. */
function sum(a: Bits, b: Bits, carry: bigint): Bits {
  const [least, most] = [a.ones + b.ones + carry, a.most + b.most + carry];
  const sameCarry = ~(least ^ a.ones ^ b.ones ^ most ^ a.most ^ b.most);
  const known = (a.zeros | a.ones) & (b.zeros | b.ones) & sameCarry;
  return new Bits(a.width, known & ~least, known & least);
}

const keepingSign = (instruction: Instruction, result: Bits, a: Bits, b: Bits): Bits =>
  instruction.hasFlag(Flag.nsw) && a.isNonNegative && b.isNonNegative ? result.withZeros(signBit(a.width)) : result;

/** The amount of a shift, if it is a constant in range. */
export function shiftAmount({ operands, type }: Instruction): bigint | undefined {
  const amount = intOf(operands[1]);
  return amount && amount.number < type.scalar.bits ? amount.value : undefined;
}

const BINARY: Partial<Record<Opcode, (a: Bits, b: Bits, instruction: Instruction) => Bits>> = {
  and: (a, b) => new Bits(a.width, a.zeros | b.zeros, a.ones & b.ones),
  or: (a, b) => new Bits(a.width, a.zeros & b.zeros, a.ones | b.ones),
  xor: (a, b) => new Bits(a.width, (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)),
  add: (a, b, instruction) => keepingSign(instruction, sum(a, b, 0n), a, b),
  sub: (a, b) => sum(a, new Bits(b.width, b.ones, b.zeros), 1n),
  mul(a, b, instruction) {
    const product = Bits.atMost(a.width, a.most * b.most).withZeros(lowBits(a.trailingZeros + b.trailingZeros));
    return keepingSign(instruction, product, a, b);
  },
  udiv: (a, b) => Bits.atMost(a.width, a.most / (b.ones || 1n)),
  urem: (a, b) => Bits.atMost(a.width, b.most && b.most <= a.most ? b.most - 1n : a.most),
  sdiv: (a, b) => (a.isNonNegative && b.isNonNegative ? Bits.atMost(a.width, a.most) : new Bits(a.width)),
  srem: (a) => (a.isNonNegative ? Bits.atMost(a.width, a.most) : new Bits(a.width)),
  shl(a, _, instruction) {
    const by = shiftAmount(instruction);
    if (by === undefined) return new Bits(a.width, lowBits(a.trailingZeros));
    return keepingSign(instruction, a.map(a.width, (mask) => mask << by).withZeros(lowBits(Number(by))), a, a);
  },
  lshr(a, _, instruction) {
    const by = shiftAmount(instruction);
    if (by === undefined) return Bits.atMost(a.width, a.most);
    return a.map(a.width, (mask) => mask >> by).withZeros(~lowBits(a.width - Number(by)));
  },
  ashr(a, _, instruction) {
    const by = shiftAmount(instruction);
    if (by !== undefined) return a.map(a.width, (mask) => BigInt.asIntN(a.width, mask) >> by);
    return a.isNonNegative ? Bits.atMost(a.width, a.most) : new Bits(a.width);
  },
};

/** From `!range` or a `range` attribute, if that is one range that does not wrap. */
function declaredBits(instruction: Instruction, width: number): Bits {
  const node = instruction.getMetadata('range');
  const ranges = instruction.isCall()
    ? (instruction.attributes.result.get('range') ?? instruction.calledFunction?.attributes.result.get('range'))
    : undefined;
  if (!node && !ranges) return new Bits(width);
  const range = (ranges?.value as readonly IntRange[] | undefined)?.[0];
  const bound = (index: number): bigint | undefined => (node?.value(index) as ConstantInt | undefined)?.signed;
  const [lower, upper] = node?.items.length === 2 ? [bound(0), bound(1)] : [range?.lower, range?.upper];
  if (lower === undefined || upper === undefined) return new Bits(width);
  const [least, most] = [BigInt.asUintN(width, lower), BigInt.asUintN(width, upper - 1n)];
  return least <= most ? Bits.atMost(width, most) : new Bits(width);
}

function callBits(call: Instruction, width: number, depth: number): Bits {
  const name = calledIntrinsic(call)?.name;
  if (name === 'ctpop' || name === 'ctlz' || name === 'cttz') return Bits.atMost(width, BigInt(width));
  if (!name || !/^[su](min|max)$/.test(name)) return declaredBits(call, width);
  const [a, b] = [knownBits(call.operands[0], depth), knownBits(call.operands[1], depth)];
  const either = a.either(b);
  if (name === 'umin') return either.withZeros(Bits.atMost(width, a.most < b.most ? a.most : b.most).zeros);
  return name === 'smax' && (a.isNonNegative || b.isNonNegative) ? either.withZeros(signBit(width)) : either;
}

/** A counter keeps the trailing zeros that its start and step share, and its sign if it cannot wrap. */
function phiBits(phi: PhiInst, width: number, depth: number): Bits {
  if (phi.operands.length > MAX_PHI_INPUTS) return new Bits(width);
  // Inputs are hardly followed, since phis multiply the paths.
  const shallow = Math.max(depth, MAX_DEPTH - 1);
  let bits: Bits | undefined;
  let kept = lowBits(width);
  let counts = false;
  for (const input of phi.operands) {
    if (input.is('add') && input.left === phi) {
      const step = knownBits(input.right, MAX_DEPTH);
      kept &= lowBits(step.trailingZeros) | (step.isNonNegative && input.hasFlag(Flag.nsw) ? signBit(width) : 0n);
      counts = true;
    } else if (input !== phi) {
      const known = knownBits(input, shallow);
      bits = bits?.either(known) ?? known;
    }
  }
  if (!bits) return new Bits(width);
  return counts ? new Bits(width, kept & (lowBits(bits.trailingZeros) | (bits.zeros & signBit(width)))) : bits;
}

function instructionBits(instruction: Instruction, width: number, depth: number): Bits {
  const operand = (index: number): Bits => knownBits(instruction.operands[index], depth);
  const binary = BINARY[instruction.opcode];
  if (binary) {
    const left = operand(0);
    // Nothing is known of a sum if nothing is of one term.
    return left.isUnknown && instruction.is('add', 'sub', 'xor') ? left : binary(left, operand(1), instruction);
  }
  switch (instruction.opcode) {
    case 'trunc':
      return operand(0).cutTo(width);
    case 'zext': {
      const source = operand(0);
      return new Bits(width, source.zeros | (lowBits(width) - lowBits(source.width)), source.ones);
    }
    case 'sext': {
      const source = operand(0);
      return source.map(width, (mask) => BigInt.asIntN(source.width, mask));
    }
    case 'select':
      return operand(1).either(operand(2));
    case 'extractelement':
      return operand(0);
    case 'phi':
      return phiBits(instruction as PhiInst, width, depth);
    case 'call':
      return callBits(instruction, width, depth);
    default:
      return declaredBits(instruction, width);
  }
}

/** For an integer or a vector of them. Nothing is kept, so the answer is right after any edit. */
export function knownBits(value: Value, depth = 0): Bits {
  const width = value.type.scalar.bits;
  if (value instanceof Instruction)
    return depth < MAX_DEPTH ? instructionBits(value, width, depth + 1) : declaredBits(value, width);
  const constant = intOf(value);
  if (constant) return Bits.exactly(width, constant.value);
  if (!(value instanceof ConstantAggregate)) return new Bits(width);
  return value.operands.map((lane) => knownBits(lane)).reduce((all, lane) => all.either(lane));
}

export const isNonNegative = (value: Value): boolean => knownBits(value).isNonNegative;

/** The exponent, if the value is a constant power of two in every lane. */
export function exactLog2(value: Value): number | undefined {
  const constant = intOf(value);
  return constant && isPowerOfTwo(constant.value) ? bitLength(constant.value) - 1 : undefined;
}

export const KnownBits = analysis({
  name: 'known-bits',
  summary: 'The bits of each integer that are always 0 or always 1',
  compute: () => ({ get: (value: Value): Bits => knownBits(value) }),
  print(known, fn): string {
    const nameOf = valueNamer(fn);
    return fn.instructions
      .filter(({ type }) => type.scalar.kind === 'int')
      .map((instruction) => `  ${nameOf(instruction)}: ${known.get(instruction)}`)
      .join('\n');
  },
});
