/** `convert_<type>[_sat][_<rounding>]`, and casts between address spaces. */
import {
  AddressSpace,
  Builder,
  type CastOpcode,
  type Func,
  I1,
  type Instruction,
  memberCount,
  parseSourceType,
} from 'passmill';
import { asBytes, replaceNamed } from '../../spirv/dialect.ts';
import { StorageClass } from '../../spirv/enums.generated.ts';
import {
  callBuiltin,
  type Family,
  hasOpenclName,
  misfit,
  openclSpelling,
  qualified,
  type Rewrite,
  withSign,
} from './site.ts';

interface Conversion {
  /** The LLVM casts that do the same, where nothing is saturated or rounded. */
  readonly casts: readonly CastOpcode[];
  readonly fromUnsigned?: boolean;
  readonly toUnsigned?: boolean;
}

export const CONVERSIONS: Readonly<Record<string, Conversion>> = {
  SConvert: { casts: ['sext', 'trunc'] },
  UConvert: { casts: ['zext'], fromUnsigned: true, toUnsigned: true },
  SatConvertSToU: { casts: [], toUnsigned: true },
  SatConvertUToS: { casts: [], fromUnsigned: true },
  ConvertFToS: { casts: ['fptosi'] },
  ConvertFToU: { casts: ['fptoui'], toUnsigned: true },
  ConvertSToF: { casts: ['sitofp'] },
  ConvertUToF: { casts: ['uitofp'], fromUnsigned: true },
  FConvert: { casts: ['fpext', 'fptrunc'] },
};

export const CONVERT = /^convert_(u?)(?:char|short|int|long|half|float|double)(?:2|3|4|8|16)?(_sat)?(_rt[ezpn])?$/;
const SPACES = [
  { name: 'global', addressSpace: AddressSpace.global, storage: StorageClass.CrossWorkgroup },
  { name: 'local', addressSpace: AddressSpace.local, storage: StorageClass.Workgroup },
  { name: 'private', addressSpace: AddressSpace.private, storage: StorageClass.Function },
];
/** From the bits of a memory semantics to those of `cl_mem_fence_flags`. */
const FENCE_SHIFT = 8;

const convert =
  ([, toUnsigned, saturates = '', rounding = '']: RegExpExecArray): Rewrite =>
  (site) => {
    const { b, type } = site;
    const [value] = site.args;
    if (!value.type.bits || !type.bits || memberCount(value.type) !== memberCount(type))
      throw misfit(site.call, 'it converts numbers to as many numbers');
    const [from, to] = [site.isUnsigned(0) ? 'U' : 'S', toUnsigned ? 'U' : 'S'];
    const [fromFloat, toFloat] = [value.type, type].map(({ scalar }) => scalar.kind === 'float');
    if (!fromFloat && !toFloat) {
      if (saturates && from !== to) return site.spirv(`SatConvert${from}To${to}`, [value]);
      return saturates && type.bits < value.type.bits
        ? site.spirv(`${from}Convert_sat`, [value])
        : b.resize(value, type, from === 'U' ? 'zext' : 'sext');
    }
    if (value.type === type) return value;
    const name = fromFloat && toFloat ? 'FConvert' : fromFloat ? `ConvertFTo${to}` : `Convert${from}ToF`;
    const { casts } = CONVERSIONS[name];
    return saturates || rounding
      ? site.spirv(`${name}${saturates}${rounding}`, [value])
      : b.cast(type.bits < value.type.bits ? casts.at(-1)! : casts[0], value, type);
  };

/** Casts of vectors become `convert_` calls, since OpenCL C has no other spelling for them. */
export function convertVectorCasts(fn: Func): void {
  const isPlain = ({ type }: Pick<Instruction, 'type'>): boolean =>
    type.kind === 'vector' && type.element !== I1 && hasOpenclName(type);
  for (const inst of fn.instructions) {
    if (!inst.isCast() || !isPlain(inst) || !isPlain(inst.source)) continue;
    const conversion = Object.values(CONVERSIONS).find(({ casts }) => casts.includes(inst.opcode));
    if (!conversion) continue;
    const name = `convert_${openclSpelling(inst.type, conversion.toUnsigned && !conversion.fromUnsigned)}`;
    replaceNamed(
      inst,
      callBuiltin(Builder.before(inst), name, inst.type, [withSign(inst.source, Boolean(conversion.fromUnsigned))]),
    );
  }
}

export const CONVERSION: Family = {
  toSpirv(name) {
    const parts = CONVERT.exec(name);
    if (parts) return convert(parts);
    const space = SPACES.find((known) => name.replace(/^__/, '') === `to_${known.name}`);
    if (space) return (site) => site.spirv('GenericCastToPtrExplicit', [asBytes(site.b, site.args[0]), space.storage]);
    return name === 'get_fence'
      ? (site) => site.b.lshr(site.spirv('GenericPtrMemSemantics', site.args), FENCE_SHIFT)
      : undefined;
  },

  toOpencl({ entry: { name }, postfixes }) {
    if (Object.hasOwn(CONVERSIONS, name)) {
      const { fromUnsigned = false, toUnsigned } = CONVERSIONS[name];
      const saturates = name.startsWith('Sat') || postfixes.includes('sat');
      const rounding = postfixes.filter((postfix) => postfix.startsWith('rt'));
      const suffix = saturates ? ['sat', ...rounding] : rounding;
      return (site) =>
        site.opencl([`convert_${openclSpelling(site.type, toUnsigned)}`, ...suffix].join('_'), [
          withSign(site.args[0], fromUnsigned),
        ]);
    }
    if (name === 'GenericCastToPtrExplicit') {
      return (site) => {
        const space = SPACES.find(
          ({ addressSpace }) => site.type.kind === 'pointer' && site.type.addressSpace === addressSpace,
        );
        return space && site.opencl(`__to_${space.name}`, [site.args[0]], site.type, { isUnmangled: true });
      };
    }
    if (name !== 'GenericPtrMemSemantics') return undefined;
    return (site) =>
      site.b.shl(
        site.opencl('get_fence', [qualified(site.arg(0), { isConst: true, pointee: parseSourceType('void') })]),
        FENCE_SHIFT,
      );
  },

  /** Callers pass a storage class that this instruction does not take. */
  tidy: ({ entry }) =>
    entry.name === 'GenericCastToPtr' ? ({ b, args, type }) => b.reinterpret(args[0], type) : undefined,
};
