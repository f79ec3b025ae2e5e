/** The specialization constants of a module, and the values that `-spec-const` gives them. */
import { UserError } from 'passmill';
import { floatToBits } from 'passmill/low-level';
import { Decoration, Op } from '../../passes/spirv/enums.generated.ts';
import type { SpirvModule } from './module.ts';

export interface SpecConstant {
  readonly id: number;
  /** In bytes. */
  readonly size: number;
  /** `i32`, `f16`. */
  readonly type: string;
}

const TYPES = ['i1', 'i8', 'i16', 'i32', 'i64', 'f16', 'f32', 'f64'];
const FORMATS = { 16: 'half', 32: 'float', 64: 'double' } as const;

export function specConstantsOf({ instructions }: SpirvModule): SpecConstant[] {
  const specIds = new Map<number, number>();
  const types = new Map<number, string>();
  return instructions.flatMap(({ op, id, type, operands }) => {
    if (op === Op.Decorate && operands[1] === Decoration.SpecId) specIds.set(operands[0], operands[2]);
    if (op === Op.TypeBool || op === Op.TypeInt || op === Op.TypeFloat)
      types.set(id, `${op === Op.TypeFloat ? 'f' : 'i'}${operands[0] ?? 1}`);
    const [specId, name] = [specIds.get(id), types.get(type)];
    return specId === undefined || !name ? [] : { id: specId, size: Math.ceil(Number(name.slice(1)) / 8), type: name };
  });
}

/** A float is written in decimal, or as its bits in hexadecimal. */
function parseValue(text: string, type: string): bigint | undefined {
  const bits = Number(type.slice(1));
  if (/^0x[\da-f]+$/i.test(text) || (type[0] === 'i' && /^-?\d+$/.test(text))) {
    const value = BigInt(text);
    return value === (value < 0n ? BigInt.asIntN : BigInt.asUintN)(bits, value)
      ? BigInt.asUintN(bits, value)
      : undefined;
  }
  if (type[0] === 'i' || !/^[-+]?[\d.]/.test(text) || Number.isNaN(Number(text))) return undefined;
  const format = FORMATS[bits as 16];
  const value = floatToBits(format, Number(text));
  return BigInt.asUintN(bits - 1, value) === floatToBits(format, Infinity) ? undefined : value;
}

/** Reads `ID:TYPE:VALUE ID:TYPE:VALUE ...` into the bits of each value, by id. */
export function parseSpecConstants(given: readonly string[], module: SpirvModule): Map<number, bigint> {
  const items = given.flatMap((text) => text.split(' ')).filter(Boolean);
  const known = items.length ? specConstantsOf(module) : [];
  return new Map(
    items.map((item) => {
      const [id, type, text, ...more] = item.split(':');
      const invalid = (part: string, reason: string): UserError =>
        new UserError(`Invalid ${part} for '-spec-const' option! In "${item}": ${reason}`);
      if (!text || more.length) {
        throw new UserError(
          `Invalid format of -spec-const option: "${item}". Expected format: -spec-const "<id1:type1:value1 id2:type2:value2 ...>"`,
        );
      }
      if (!/^\d+$/.test(id) || Number(id) >= 2 ** 32) throw invalid('id', `"${id}" must be a 32-bit unsigned integer`);
      const constant = known.find((each) => each.id === Number(id));
      if (!constant)
        throw new UserError(
          `CL_INVALID_SPEC_ID. "${item}": There is no specialization constant with id = ${id} in the SPIR-V module.`,
        );
      if (!TYPES.includes(type))
        throw invalid('type', `"${type}" - is not allowed type. Allowed types are: ${TYPES.join(', ')}`);
      const value = parseValue(text, type);
      if (value === undefined)
        throw invalid(
          'value',
          `can't convert "${text}" to ${type.slice(1)}-bit ${type[0] === 'i' ? 'integer' : 'floating point'} number`,
        );
      const size = Math.ceil(Number(type.slice(1)) / 8);
      if (size !== constant.size) {
        throw new UserError(
          `CL_INVALID_VALUE. In "${item}": Size of type ${type} (${size} bytes) does not match the size of the specialization constant in the module (${constant.size} bytes)`,
        );
      }
      return [constant.id, value];
    }),
  );
}
