/** Literal numbers in SPIR-V assembly. */
import { Op } from '../../passes/spirv/enums.generated.ts';
import { decodeNumber, encodeNumber, SpirvError, type SpirvInst } from './module.ts';

const FRACTION_BITS: Readonly<Record<number, number>> = { 16: 10, 32: 23, 64: 52 };
const BFLOAT16 = 0;

interface FloatFormat {
  readonly bits: number;
  readonly fractionBits: number;
  readonly bias: number;
}

function floatFormat(type: SpirvInst): FloatFormat {
  const [bits, encoding] = type.operands;
  const fractionBits = encoding === BFLOAT16 ? 7 : FRACTION_BITS[bits];
  if (!fractionBits) throw new SpirvError(`${bits}-bit float literals are not supported`);
  return { bits, fractionBits, bias: 2 ** (bits - fractionBits - 2) - 1 };
}

/** Finite 32- and 64-bit floats print in decimal; the others in hexadecimal, which keeps every bit. */
function formatFloat(value: bigint, { bits, fractionBits, bias }: FloatFormat): string {
  const sign = value >> BigInt(bits - 1) ? '-' : '';
  const exponent = Number(BigInt.asUintN(bits - 1, value) >> BigInt(fractionBits));
  const fraction = BigInt.asUintN(fractionBits, value);
  if (!exponent && !fraction) return `${sign}0`;
  if (bits >= 32 && exponent && exponent <= 2 * bias) {
    const number = (1 + Number(fraction) / 2 ** fractionBits) * 2 ** (exponent - bias);
    let digits = 1;
    while (bits === 32 && Math.fround(Number(number.toPrecision(digits))) !== number) digits++;
    return sign + (bits === 32 ? Number(number.toPrecision(digits)) : number);
  }
  const significand = exponent ? fraction | (1n << BigInt(fractionBits)) : fraction;
  const width = significand.toString(2).length - 1;
  const power = Math.max(exponent, 1) - bias - fractionBits + width;
  const digits = (significand << BigInt(-width & 3)).toString(16).slice(1).replace(/0+$/, '');
  return `${sign}0x1${digits && `.${digits}`}p${power < 0 ? '' : '+'}${power}`;
}

/** The magnitude of a literal as `significand * 2 ** power`. */
function exactValue(text: string): [significand: bigint, power: number] {
  const hex = /^0x([\da-f]+)(?:\.([\da-f]*))?p([-+]?\d{1,5})$/i.exec(text);
  if (hex) return [BigInt(`0x${hex[1]}${hex[2] ?? ''}`), Number(hex[3]) - 4 * (hex[2]?.length ?? 0)];
  let number = /^[\d.]/.test(text) ? Number(text) : NaN;
  if (!Number.isFinite(number)) throw new SpirvError(`'${text}' is not a float`);
  let power = 0;
  for (; !Number.isInteger(number); power--) number *= 2;
  return [BigInt(number), power];
}

function parseFloatBits(text: string, { bits, fractionBits, bias }: FloatFormat): bigint {
  const sign = text[0] === '-' ? 1n << BigInt(bits - 1) : 0n;
  const [significand, power] = exactValue(text.replace(/^[-+]/, ''));
  if (!significand) return sign;
  const exponent = Math.max(significand.toString(2).length - 1 + power, 1 - bias);
  const dropped = BigInt(exponent - fractionBits - power);
  let kept = significand >> dropped;
  const rest = (significand - (kept << dropped)) * 2n;
  if (dropped > 0n && rest + (kept & 1n) > 1n << dropped) kept++;
  // The leading one of `kept` carries into the exponent field. One past the top spells infinity and NaN.
  const magnitude = (BigInt(exponent + bias - 1) << BigInt(fractionBits)) + kept;
  if (magnitude >> BigInt(fractionBits) > 2 * bias + Number(/p/i.test(text)))
    throw new SpirvError(`${text} is out of range`);
  return sign | magnitude;
}

export function formatLiteral(words: readonly number[], type: SpirvInst): string {
  const [bits, signed] = type.operands;
  const value = BigInt.asUintN(bits, decodeNumber(words));
  if (type.op === Op.TypeFloat) return formatFloat(value, floatFormat(type));
  return String(signed ? BigInt.asIntN(bits, value) : value);
}

export function parseLiteral(text: string, type: SpirvInst): number[] {
  const [bits, signed] = type.operands;
  if (type.op === Op.TypeFloat) return encodeNumber(parseFloatBits(text, floatFormat(type)), bits);
  if (!/^-?(\d+|0x[\da-f]+)$/i.test(text)) throw new SpirvError(`'${text}' is not an integer`);
  const value = text[0] === '-' ? -BigInt(text.slice(1)) : BigInt(text);
  if (value !== (value < 0n ? BigInt.asIntN : BigInt.asUintN)(bits, value))
    throw new SpirvError(`${text} does not fit in ${bits} bits`);
  return signed ? encodeNumber(BigInt.asIntN(bits, value), Math.max(bits, 32)) : encodeNumber(value, bits);
}
