/** The builtins of the OpenCL.std extended instruction set, dot products and bit fields. */
import { I32, irTypeOfSource, memberCount, numberOf, type Value } from 'passmill';
import { enumerants, extendedSet } from '../../spirv/grammar.ts';
import type { SpirvTarget } from '../../spirv/target.ts';
import {
  type Family,
  keyOf,
  qualified,
  type Rewrite,
  rowOf,
  type Site,
  type Typed,
  unsigned,
  withSign,
} from './site.ts';

/** The builtins whose float overloads have another name. Their integer overloads start with `s_` or `u_`. */
const FLOAT_NAMES: Readonly<Record<string, string>> = { clamp: 'fclamp', max: 'fmax_common', min: 'fmin_common' };
/** The builtins that take a scalar where SPIR-V needs a vector. */
const SPLATTING = /^(f?min|f?max|clamp|mix|step|smoothstep|ldexp)$/;
const VECTOR_ACCESS = /^v(load|store)(a?_half)?(2|3|4|8|16)?(?:_(rt[ezpn]))?$/;
const BIT_OPERATIONS: Readonly<Record<string, string>> = {
  bit_reverse: 'BitReverse',
  bitfield_insert: 'BitFieldInsert',
  bitfield_extract_signed: 'BitFieldSExtract',
  bitfield_extract_unsigned: 'BitFieldUExtract',
};
const PACKED_4X8 = 0;

const isExtended = (name: string): boolean => extendedSet('OpenCL.std')!.get(name) !== undefined;

/** The arguments of an extended instruction with the signs and qualifiers that OpenCL C declares them with. */
export function extendedArguments(name: string, args: readonly Typed[]): Typed[] {
  return args.map((arg, index) => {
    if (name.startsWith('vload')) return index === 1 ? qualified(arg, { isConst: true }) : withSign(arg, index === 0);
    if (name === 'prefetch') return index ? unsigned(arg) : qualified(arg, { isConst: true });
    const isUnsigned =
      name.startsWith('u_') ||
      name === 'nan' ||
      (index === 1 && (name.startsWith('vstore') || name === 's_upsample')) ||
      (name.startsWith('shuffle') && index === args.length - 1);
    return isUnsigned ? unsigned(arg) : arg;
  });
}

function toExtended(name: string): Rewrite {
  const instructionFor = (site: Site): string | undefined => {
    const signed = `${site.isUnsigned(0) ? 'u' : 's'}_${name}`;
    const instruction =
      site.args[0].type.scalar.kind === 'int' && isExtended(signed) ? signed : (rowOf(FLOAT_NAMES, name) ?? name);
    return isExtended(instruction) ? `ocl_${instruction}` : undefined;
  };
  const needsSplat = ({ args, type }: Site): boolean =>
    SPLATTING.test(name) && args.some((arg) => arg.type.kind !== type.kind);
  const rewrite: Rewrite = (site) => {
    const { args, type, b } = site;
    const instruction = instructionFor(site);
    if (name === 'prefetch') return site.spirvMangled('ocl_prefetch', site.rest());
    return instruction
      ? site.spirv(
          instruction,
          args.map((arg) => (arg.type.kind === type.kind ? arg : b.unfolded().splat(arg, memberCount(type)))),
        )
      : undefined;
  };
  rewrite.asInstruction = (site) => (name === 'prefetch' || needsSplat(site) ? undefined : instructionFor(site));
  return rewrite;
}

function toVectorAccess([, action, half = '', length, rounding]: RegExpExecArray): Rewrite | undefined {
  const name = `v${action}${length ? `${half}n` : half.replace('a_', '_')}${rounding ? '_r' : ''}`;
  const literals = rounding
    ? [enumerants('FPRoundingMode')!.get(rounding.toUpperCase())!.value]
    : action === 'load' && length
      ? [Number(length)]
      : [];
  return isExtended(name) ? (site) => site.spirv(`ocl_${name}`, [...site.args, ...literals]) : undefined;
}

const fromVectorAccess =
  (name: string): Rewrite =>
  (site) => {
    const [, stem, isVector, isRounded] = /^(.*?)(n)?(_r)?$/.exec(name)!;
    const isLoad = name.startsWith('vload');
    const length = isVector ? memberCount(isLoad ? site.type : site.args[0].type) : '';
    const rounding = isRounded
      ? `_${enumerants('FPRoundingMode')!.get(numberOf(site.args[3])!)!.name.toLowerCase()}`
      : '';
    return site.opencl(`${stem}${length}${rounding}`, extendedArguments(name, site.rest().slice(0, isLoad ? 2 : 3)));
  };

/** `dot`, `dot_acc_sat`, and their `4x8packed_su_int` forms. */
const toDot =
  ([, accumulates, packedSigns]: RegExpExecArray): Rewrite =>
  (site) => {
    const { args, b } = site;
    if (site.type.kind === 'float')
      return args[0].type.kind === 'vector' ? site.spirv('Dot', args) : b.binary('fmul', args[0], args[1]);
    const signs = packedSigns ?? [0, 1].map((index) => (site.isUnsigned(index) ? 'u' : 's')).join('');
    const factors = signs === 'us' ? [args[1], args[0]] : args.slice(0, 2);
    const name = `${signs[0] === signs[1] ? signs[0].toUpperCase() : 'SU'}Dot${accumulates ? 'AccSat' : ''}`;
    return site.spirv(name, [...factors, ...args.slice(2), ...(packedSigns ? [PACKED_4X8] : [])]);
  };

const fromIntegerDot =
  ([, prefix, accumulates]: RegExpExecArray): Rewrite =>
  (site) => {
    const signs = prefix === 'SU' ? 'su' : prefix.toLowerCase().repeat(2);
    const isPacked = site.args[0].type.kind !== 'vector';
    const args = site.args
      .slice(0, accumulates ? 3 : 2)
      .map((arg, index) => withSign(arg, index < 2 ? isPacked || signs[index] === 'u' : signs === 'uu'));
    return site.opencl(
      `dot${accumulates ? '_acc_sat' : ''}${isPacked ? `_4x8packed_${signs}_${signs === 'uu' ? 'uint' : 'int'}` : ''}`,
      args,
    );
  };

function fromBitOperation(name: string, { args, b }: Site): Typed[] {
  const count = (value: Value): Typed => unsigned(b.resize(value, I32));
  return args.map((arg, index) =>
    index > 0 && index >= args.length - 2 ? count(arg) : withSign(arg, name.endsWith('unsigned')),
  );
}

/** An untyped pointer does not tell how large its elements are, so the instruction for it counts bytes. */
const prefetchBytes: Rewrite = (site) => {
  const { source } = site.arg(0);
  const element = source.kind === 'pointer' ? irTypeOfSource(source.pointee) : undefined;
  const size = element?.bits ? site.b.module.dataLayout.allocSize(element) : 1;
  return site.spirv('UntypedPrefetchKHR', [site.args[0], size > 1 ? site.b.mul(site.args[1], size) : site.args[1]]);
};

const untypedPrefetch = (name: string, target: SpirvTarget): Rewrite | undefined =>
  name === 'prefetch' && target.allowsExtension('SPV_KHR_untyped_pointers') ? prefetchBytes : undefined;

export const MATH: Family = {
  toSpirv(name, target) {
    const access = VECTOR_ACCESS.exec(name);
    if (access) return toVectorAccess(access);
    const dot = /^dot(_acc_sat)?(?:_4x8packed_([su]{2})_u?int)?$/.exec(name);
    if (dot) return toDot(dot);
    const bitOperation = rowOf(BIT_OPERATIONS, name);
    if (bitOperation) return (site) => site.spirv(bitOperation, site.args);
    // These are the instructions' own names, which a program is free to use.
    if (/^([su]_|v(load|store))/.test(name) || keyOf(FLOAT_NAMES, name)) return undefined;
    return isExtended(name) || isExtended(`s_${name}`)
      ? (untypedPrefetch(name, target) ?? toExtended(name))
      : undefined;
  },

  tidy: ({ entry }, target) => untypedPrefetch(entry.name, target),

  toOpencl({ entry: { name }, set }) {
    if (set === 'OpenCL.std') {
      if (/^v(load|store)/.test(name)) return fromVectorAccess(name);
      if (name === 'printf')
        return (site) => site.opencl(name, site.rest(), site.type, { isUnmangled: true, fixedCount: 1 });
      return (site) =>
        site.opencl(keyOf(FLOAT_NAMES, name) ?? name.replace(/^[su]_/, ''), extendedArguments(name, site.rest()));
    }
    if (name === 'Dot') return (site) => site.opencl('dot', site.args);
    const dot = /^(S|U|SU)Dot(AccSat)?$/.exec(name);
    if (dot) return fromIntegerDot(dot);
    const bitOperation = keyOf(BIT_OPERATIONS, name);
    return bitOperation ? (site) => site.opencl(bitOperation, fromBitOperation(bitOperation, site)) : undefined;
  },
};
