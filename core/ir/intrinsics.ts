/** The one table of LLVM's target-independent intrinsics, and the mangling of their names. */
import { once } from '../utils/basics.ts';
import type { Func } from './function.ts';
import type { Module } from './module.ts';
import { functionType, type Type } from './types.ts';
import type { Value } from './value.ts';

export interface IntrinsicInfo {
  /** Without `llvm.` and without type suffixes: `'memcpy'`, `'sadd.with.overflow'`. */
  readonly name: string;
  /** The types that the name's suffixes spell: 0 is the result, 1 the first parameter. */
  readonly overloaded: readonly number[];
  /** Touches no memory, always returns, and may be executed when it is not needed. */
  readonly pure: boolean;
  /** Works on each lane of a vector alone. */
  readonly lanewise: boolean;
}

const GROUPS: readonly (Omit<IntrinsicInfo, 'name'> & { names: string })[] = [
  {
    overloaded: [0],
    pure: true,
    lanewise: true,
    names: `abs smax smin umax umin bitreverse bswap ctpop ctlz cttz fshl fshr sadd.sat uadd.sat ssub.sat usub.sat sshl.sat
      ushl.sat smul.fix umul.fix smul.fix.sat umul.fix.sat sqrt sin cos tan asin acos atan atan2 sinh cosh tanh pow exp exp2
      exp10 log log2 log10 fma fmuladd fabs minnum maxnum minimum maximum minimumnum maximumnum copysign floor ceil trunc rint
      nearbyint round roundeven canonicalize arithmetic.fence`,
  },
  { overloaded: [0, 2], pure: true, lanewise: true, names: 'powi ldexp ptrmask' },
  {
    overloaded: [0, 1],
    pure: true,
    lanewise: true,
    names: 'lround llround lrint llrint fptosi.sat fptoui.sat scmp ucmp fptrunc.round',
  },
  { overloaded: [1], pure: true, lanewise: true, names: 'is.fpclass' },
  {
    overloaded: [1],
    pure: true,
    lanewise: false,
    names: `sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow
      sincos sincospi modf convert.to.fp16 is.constant expect expect.with.probability ssa.copy launder.invariant.group
      strip.invariant.group vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor
      vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.fmax vector.reduce.fmin
      vector.reduce.fmaximum vector.reduce.fminimum vector.reverse`,
  },
  { overloaded: [2], pure: true, lanewise: false, names: 'vector.reduce.fadd vector.reduce.fmul' },
  { overloaded: [0], pure: true, lanewise: false, names: 'convert.from.fp16' },
  { overloaded: [0, 1], pure: true, lanewise: false, names: 'objectsize' },
  { overloaded: [], pure: true, lanewise: false, names: 'frexp donothing' },
  { overloaded: [1, 2, 3], pure: false, lanewise: false, names: 'memcpy memmove memcpy.inline' },
  { overloaded: [1, 3], pure: false, lanewise: false, names: 'memset memset.inline' },
  {
    overloaded: [-1],
    pure: false,
    lanewise: false,
    names: 'lifetime.start lifetime.end invariant.start invariant.end',
  },
  { overloaded: [0, 1], pure: false, lanewise: false, names: 'masked.load masked.gather' },
  { overloaded: [1, 2], pure: false, lanewise: false, names: 'masked.store masked.scatter' },
  { overloaded: [1], pure: false, lanewise: false, names: 'prefetch' },
  {
    overloaded: [],
    pure: false,
    lanewise: false,
    names: `assume trap debugtrap ubsantrap sideeffect dbg.value dbg.declare dbg.assign dbg.label dbg.addr stacksave stackrestore
      va_start va_end va_copy annotation ptr.annotation var.annotation experimental.noalias.scope.decl
      experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop`,
  },
];

const table = once(
  () =>
    new Map<string, IntrinsicInfo>(
      GROUPS.flatMap(({ names, ...traits }) => names.split(/\s+/).map((name) => [name, { name, ...traits }] as const)),
    ),
);

/** The row for a full name such as `llvm.memcpy.p0.p0.i64`: that of the longest known prefix. */
export function intrinsicNamed(fullName: string): IntrinsicInfo | undefined {
  if (!fullName.startsWith('llvm.')) return undefined;
  for (let end = fullName.length; end > 'llvm.'.length; end = fullName.lastIndexOf('.', end - 1)) {
    const info = table().get(fullName.slice('llvm.'.length, end));
    if (info) return info;
  }
  return undefined;
}

/** The first words of the names that LLVM 14 to 22 define outside the table. */
const otherFamilies = once(
  () =>
    new Set(
      `aarch64 addressofreturnaddress adjust alloc allow amdgcn arm asan bpf call callbr clear_cache clmul
  codeview coro dx eh experimental fake flt frameaddress gcread gcroot gcwrite get hexagon hwasan icall init instrprof load
  localaddress localescape localrecover loongarch loop masked matrix mips nvvm objc pcmarker ppc preserve protected
  pseudoprobe ptrauth public r600 read_register read_volatile_register readcyclecounter readsteadycounter reloc reset
  returnaddress riscv s390 sdiv seh set sponentry spv stackaddress stackguard stackprotector start stepvector swift test
  thread threadlocal type udiv ve vector vp vscale wasm write_register x86 xcore xray`.split(/\s+/),
    ),
);

/** Whether LLVM itself defines the name's family. To LLVM, any other `llvm.*` name is its vendor's plain function. */
export const isLlvmIntrinsic = (name: string): boolean =>
  name.startsWith('llvm.') && (intrinsicNamed(name) !== undefined || otherFamilies().has(name.split('.')[1]));

const byFunction = new WeakMap<Value, { name: string; info: IntrinsicInfo | undefined }>();

/** The row of the intrinsic that `value` calls, if it is such a call. */
export function calledIntrinsic(value: Value): IntrinsicInfo | undefined {
  if (!value.is('call')) return undefined;
  const { callee } = value;
  const { name } = callee;
  if (!name.startsWith('llvm.')) return undefined;
  let known = byFunction.get(callee);
  if (known?.name !== name) byFunction.set(callee, (known = { name, info: intrinsicNamed(name) }));
  return known.info;
}

const FLOAT_SUFFIXES = {
  half: 'f16',
  bfloat: 'bf16',
  float: 'f32',
  double: 'f64',
  x86_fp80: 'f80',
  fp128: 'f128',
  ppc_fp128: 'ppcf128',
};
const SIMPLE_SUFFIXES = {
  void: 'isVoid',
  metadata: 'Metadata',
  x86_mmx: 'x86mmx',
  x86_amx: 'x86amx',
  label: 'label',
  token: 'token',
};

/** A type as it is spelled in an intrinsic's name: `v4f32`, `p1`, `p0i8`. */
export function typeSuffix(type: Type): string {
  const parts = (): string[] => type.parts.map(typeSuffix);
  switch (type.kind) {
    case 'int':
      return `i${type.bits}`;
    case 'float':
      return FLOAT_SUFFIXES[type.format];
    case 'pointer':
      return `p${type.addressSpace}${parts()}`;
    case 'vector':
      return `${type.scalable ? 'nx' : ''}v${type.length}${parts()}`;
    case 'array':
      return `a${type.length}${parts()}`;
    case 'struct':
      return type.name === undefined
        ? `sl_${parts().join('')}s`
        : `s_${typeof type.name === 'string' ? type.name : ''}s`;
    case 'function':
      return `f_${parts().join('')}${type.variadic ? 'vararg' : ''}f`;
    case 'target':
      return `t${[type.name, ...parts(), ...type.intParams].join('_')}t`;
    default:
      return SIMPLE_SUFFIXES[type.kind];
  }
}

/** The full name of an intrinsic with this signature. One outside the table needs its overloaded types given. */
export function intrinsicName(
  name: string,
  result: Type,
  params: readonly Type[],
  overloads?: readonly Type[],
): string {
  const signature = [result, ...params];
  const positions = table().get(name)?.overloaded;
  if (!overloads && !positions)
    throw new Error(`llvm.${name} is not in the table of intrinsics, so name its overloaded types`);
  const types = overloads ?? (name === 'frexp' ? result.parts : positions!.map((position) => signature.at(position)!));
  return ['llvm', name, ...types.map(typeSuffix)].join('.');
}

/** `declareIntrinsic(module, 'fma', FLOAT, [FLOAT, FLOAT, FLOAT])` is `@llvm.fma.f32`. */
export function declareIntrinsic(
  module: Module,
  name: string,
  result: Type,
  params: readonly Type[],
  overloads?: readonly Type[],
): Func {
  const [fullName, type] = [intrinsicName(name, result, params, overloads), functionType(result, params)];
  const known = module.getFunction(fullName);
  // LLVM accepts a declaration whose suffix does not spell its types, and renames it.
  if (known && !overloads && known.functionType !== type && known.args.length === params.length)
    known.name = intrinsicName(name, known.returnType, known.functionType.params);
  return module.declare(fullName, type);
}
