/** Conversion between JavaScript numbers and the bits of LLVM's float formats. */
import type { FloatFormat } from './types.ts';

const scratch = new DataView(new ArrayBuffer(8));

/** Exponent and fraction widths. x86_fp80 also stores its leading 1, which is not counted here. */
const WIDTHS = {
  half: [5, 10],
  bfloat: [8, 7],
  float: [8, 23],
  double: [11, 52],
  x86_fp80: [15, 63],
  fp128: [15, 112],
} as const;

const mask = (bits: number): bigint => (1n << BigInt(bits)) - 1n;

function shiftRoundingToEven(value: bigint, right: number): bigint {
  if (right <= 0) return value << BigInt(-right);
  const kept = value >> BigInt(right);
  const twiceLost = (value & mask(right)) << 1n;
  const unit = 1n << BigInt(right);
  return twiceLost > unit || (twiceLost === unit && (kept & 1n) === 1n) ? kept + 1n : kept;
}

/** Converts between IEEE formats, rounding to nearest even. A NaN keeps the top of its payload and its quiet bit. */
function convertIeee(bits: bigint, from: readonly [number, number], to: readonly [number, number]): bigint {
  const [fromExponent, fromFraction] = from;
  const [toExponent, toFraction] = to;
  const sign = (bits >> BigInt(fromExponent + fromFraction)) << BigInt(toExponent + toFraction);
  const exponent = Number((bits >> BigInt(fromFraction)) & mask(fromExponent));
  const fraction = bits & mask(fromFraction);
  const infinity = mask(toExponent) << BigInt(toFraction);
  if (exponent === 2 ** fromExponent - 1) {
    const payload = fraction << BigInt(toFraction - fromFraction);
    return sign | infinity | (fraction && !payload ? 1n << BigInt(toFraction - 1) : payload);
  }
  const significand = exponent ? fraction | (1n << BigInt(fromFraction)) : fraction;
  if (!significand) return sign;
  const lowBit = Math.max(exponent, 1) - (2 ** (fromExponent - 1) - 1) - fromFraction;
  const bias = 2 ** (toExponent - 1) - 1;
  const biased = Math.max(lowBit + significand.toString(2).length - 1 + bias, 1);
  // Adding lets a significand that rounds up carry into the exponent.
  const magnitude =
    (BigInt(biased - 1) << BigInt(toFraction)) + shiftRoundingToEven(significand, biased - bias - toFraction - lowBit);
  return sign | (magnitude < infinity ? magnitude : infinity);
}

/** The bits of the nearest value in another format. A ppc_fp128 is treated as its leading double. */
export function convertFloatBits(bits: bigint, from: FloatFormat, to: FloatFormat): bigint {
  if (from === to) return bits;
  if (from === 'double' ? to === 'float' : from === 'float' && to === 'double') {
    const value = bitsToFloat(from, bits);
    // The processor does this faster, but it would make a NaN quiet.
    if (!Number.isNaN(value)) return floatToBits(to, value);
  }
  if (from === 'ppc_fp128') return convertFloatBits(bits & mask(64), 'double', to);
  if (to === 'ppc_fp128') return convertFloatBits(bits, from, 'double');
  const ieee = from === 'x86_fp80' ? ((bits >> 64n) << 63n) | (bits & mask(63)) : bits;
  const result = convertIeee(ieee, WIDTHS[from], WIDTHS[to]);
  if (to !== 'x86_fp80') return result;
  const signAndExponent = result >> 63n;
  return (signAndExponent << 64n) | (signAndExponent & mask(15) ? 1n << 63n : 0n) | (result & mask(63));
}

/** The bits of the value nearest to `value`. */
export function floatToBits(format: FloatFormat, value: number): bigint {
  if (Number.isNaN(value)) return convertFloatBits(0x7ff8000000000000n, 'double', format);
  if (format === 'float') {
    scratch.setFloat32(0, value);
    return BigInt(scratch.getUint32(0));
  }
  scratch.setFloat64(0, value);
  return convertFloatBits(scratch.getBigUint64(0), 'double', format);
}

/** Exact for formats up to double; the nearest double for wider ones. */
export function bitsToFloat(format: FloatFormat, bits: bigint): number {
  if (format === 'float') {
    scratch.setUint32(0, Number(bits));
    return scratch.getFloat32(0);
  }
  scratch.setBigUint64(0, convertFloatBits(bits, format, 'double'));
  return scratch.getFloat64(0);
}
