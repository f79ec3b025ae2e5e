/** Float literals, both ways. */
import { bitsToFloat, convertFloatBits, floatToBits } from '../ir/float.ts';
import type { FloatFormat } from '../ir/types.ts';

/** The formats that are always written in hexadecimal, with their letter and their number of digits. */
const OWN_SYNTAX: Partial<Record<FloatFormat, readonly [string, number]>> = {
  half: ['H', 4],
  bfloat: ['R', 4],
  x86_fp80: ['K', 20],
  fp128: ['L', 32],
  ppc_fp128: ['M', 32],
};

/** The 128-bit formats are written low half first. */
const swapHalves = (digits: string): string => (digits.length === 32 ? digits.slice(16) + digits.slice(0, 16) : digits);

/** Undefined if the text is no literal of the format, or if the format cannot hold its value exactly. */
export function parseFloatLiteral(text: string, format: FloatFormat): bigint | undefined {
  const [, letter, digits] = /^0x([HRKLM]?)([\da-fA-F]+)$/.exec(text) ?? [];
  if (letter) {
    const [own, length] = OWN_SYNTAX[format] ?? ['', 0];
    return letter === own && digits.length <= length
      ? BigInt(`0x${swapHalves(digits.padStart(length, '0'))}`)
      : undefined;
  }
  if (digits ? digits.length > 16 : !/^[-+]?\d+\.\d*([eE][-+]?\d+)?$/.test(text)) return undefined;
  const double = digits ? BigInt(`0x${digits}`) : floatToBits('double', Number(text));
  const bits = convertFloatBits(double, 'double', format);
  return convertFloatBits(bits, format, 'double') === double ? bits : undefined;
}

/** Six significant digits, as LLVM finds them: it drops low digits by truncation before it rounds the rest. */
function sixDigits(bits: bigint): string {
  const biased = Number((bits >> 52n) & 0x7ffn);
  let significand = BigInt.asUintN(52, bits) | (biased ? 1n << 52n : 0n);
  if (!significand) return '0.000000e+00';
  let binaryExponent = Math.max(biased, 1) - 1075;
  for (; !(significand & 1n); significand >>= 1n) binaryExponent++;
  significand *= binaryExponent < 0 ? 5n ** BigInt(-binaryExponent) : 1n << BigInt(binaryExponent);
  const dropped = Math.floor((Math.max(significand.toString(2).length - 20, 0) * 59) / 196);
  const kept = String(significand / 10n ** BigInt(dropped));
  const rounded = String(Number(kept.slice(0, 6).padEnd(6, '0')) + (kept[6] >= '5' ? 1 : 0));
  const exponent = Math.min(binaryExponent, 0) + dropped + kept.length - 1 + (rounded.length - 6);
  return `${rounded[0]}.${rounded.slice(1, 6)}0e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

export function floatLiteral(bits: bigint, format: FloatFormat): string {
  const own = OWN_SYNTAX[format];
  if (own) return `0x${own[0]}${swapHalves(bits.toString(16).toUpperCase().padStart(own[1], '0'))}`;
  const double = convertFloatBits(bits, format, 'double');
  const value = bitsToFloat('double', double);
  if (Number.isFinite(value) && Number(value.toPrecision(6)) === value) {
    const decimal = `${double >> 63n ? '-' : ''}${sixDigits(double)}`;
    if (Number(decimal) === value) return decimal;
  }
  return `0x${double.toString(16).toUpperCase()}`;
}
