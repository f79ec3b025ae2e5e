/**
 * Lowers LLVM's intrinsics for OpenCL: to its extended instructions where it has them, and else as for any target.
 *
 *   call @llvm.maxnum.f32(%a, %b)   ->   call @__spirv_ocl_fmax(%a, %b)
 */
import {
  type BinaryOpcode,
  Builder,
  type CastOpcode,
  errorAt,
  Flag,
  FLOAT,
  type FloatPredicate,
  I32,
  I64,
  type Instruction,
  int,
  MetadataValue,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  structType,
  undef,
  VOID,
  withScalar,
  attribute,
  AttributeSet,
} from 'passmill';
import { decorate, spirvCall, temporary } from '../spirv/dialect.ts';
import { Decoration, FPRoundingMode } from '../spirv/enums.generated.ts';
import {
  checkedProducts,
  type Expansion,
  EXPANSIONS,
  type Expansions,
  funnel,
  hasIrregularIntegers,
  reductions,
} from '../spirv/expansions.ts';
import { extendedSet } from '../spirv/grammar.ts';
import { lowerIntrinsics } from '../spirv/intrinsics.ts';
import { isLegalVector, isOddInteger } from '../spirv/legal-types.ts';
import { SpirvTarget } from '../spirv/target.ts';
import { MEMORY_INTRINSICS, outlined } from './memory-intrinsics.ts';

const SAME_NAMES =
  `acos asin atan atan2 ceil copysign cos cosh exp exp2 exp10 fabs floor fma log log2 log10 pow rint round
  sin sinh sqrt tan tanh trunc`.split(/\s+/);
const FLOAT_NAMES = {
  ...Object.fromEntries(SAME_NAMES.map((name) => [name, name])),
  maxnum: 'fmax',
  minnum: 'fmin',
  nearbyint: 'rint',
  roundeven: 'rint',
};
/** With how many of their arguments the instruction takes. */
const INTEGER_NAMES: Readonly<Record<string, readonly [string, number]>> = {
  abs: ['ocl_s_abs', 1],
  ctlz: ['ocl_clz', 1],
  cttz: ['ocl_ctz', 1],
  ctpop: ['BitCount', 1],
  'sadd.sat': ['ocl_s_add_sat', 2],
  'uadd.sat': ['ocl_u_add_sat', 2],
  'ssub.sat': ['ocl_s_sub_sat', 2],
  'usub.sat': ['ocl_u_sub_sat', 2],
};
const ROUNDING_MODES: Readonly<Record<string, FPRoundingMode>> = {
  'round.tonearest': FPRoundingMode.RTE,
  'round.towardzero': FPRoundingMode.RTZ,
  'round.upward': FPRoundingMode.RTP,
  'round.downward': FPRoundingMode.RTN,
};

const mapRows = <V>(table: Readonly<Record<string, V>>, make: (row: V, name: string) => Expansion): Expansions =>
  Object.fromEntries(Object.entries(table).map(([name, row]) => [name, make(row, name)]));

/** `afn` allows the `native_` form. */
function mathFunction(name: string): Expansion {
  const hasNative = (): boolean => extendedSet('OpenCL.std')!.get(`native_${name}`) !== undefined;
  const expansion: Expansion = (b, args, call) =>
    spirvCall(
      b,
      `ocl_${call.hasFlag(Flag.afn) && call.type.scalar === FLOAT && hasNative() ? 'native_' : ''}${name}`,
      call.type,
      args,
    );
  expansion.asInstruction = () => (hasNative() ? undefined : `ocl_${name}`);
  return expansion;
}

/** `expansion` where SPIR-V has the integer type, and the target-independent form where not. */
const forRegularIntegers =
  (name: string, expansion: Expansion): Expansion =>
  (b, args, call) =>
    (hasIrregularIntegers(call) ? EXPANSIONS[name] : expansion)(b, args, call);

const withExponent =
  (name: string): Expansion =>
  (b, [x, exponent], { type }) => {
    const limit = int(exponent.type, 0x7fffffff);
    const bounded =
      exponent.type.scalar.bits > 32
        ? b.intrinsic('smax', limit.type, [b.intrinsic('smin', limit.type, [exponent, limit]), b.not(limit)])
        : exponent;
    const narrow = b.resize(bounded, withScalar(exponent.type, I32), 'sext');
    return spirvCall(b, `ocl_${name}`, type, [
      x,
      type.kind === 'vector' && narrow.type === I32 ? b.splat(narrow, type.length) : narrow,
    ]);
  };

/** An instruction that returns one result and stores the other. */
const withSecondResult =
  (name: string): Expansion =>
  (b, [x], call) => {
    const second = call.type.parts[1];
    if (second.scalar.kind === 'int' && second.scalar !== I32)
      throw errorAt(call, `InvalidBitWidth: Invalid bit width in input: ${second.scalar.bits}`);
    const slot = temporary(b, second);
    const first = spirvCall(b, `ocl_${name}`, x.type, [x, slot]);
    const parts = [first, b.load(second, slot)];
    for (const user of call.users) if (user.is('extractvalue')) user.replaceWith(parts[user.path[0]]);
    return call.isUsed ? spirvCall(b, 'CompositeConstruct', call.type, parts) : undefined;
  };

const withCarry =
  (instruction: string): Expansion =>
  (b, [x, y], call) => {
    const pair = structType([x.type, x.type]);
    const slot = temporary(b, pair);
    const computed = spirvCall(b, instruction, VOID, [slot, x, y]);
    computed.attributes = computed.attributes.withParam(0, AttributeSet.of(attribute('sret', pair)));
    const both = b.load(pair, slot);
    const [result, carry] = [0, 1].map((index) => b.extractValue(both, index));
    const overflowed = b.icmp('ne', carry, 0);
    return b.insertValue(b.insertValue(undef(call.type), result, 0), overflowed, 1);
  };

const saturating =
  (signed: boolean): Expansion =>
  (b, [x], { type }) => {
    const isOdd = isOddInteger(type) || type.scalar.bits === 1;
    const wide = spirvCall(b, `ConvertFTo${signed ? 'S' : 'U'}_sat`, isOdd ? withScalar(type, I64) : type, [x]);
    if (!isOdd) return wide;
    const limit = 1n << BigInt(type.scalar.bits - Number(signed));
    const [highest, lowest] = [int(wide.type, limit - 1n), int(wide.type, -limit)];
    const [isHigh, isLow] = [b.icmp(signed ? 'sge' : 'uge', wide, highest), signed && b.icmp('sle', wide, lowest)];
    const capped = b.select(isHigh, highest, wide);
    return b.resize(isLow ? b.select(isLow, lowest, capped) : capped, type);
  };

/** The target-independent expansion, in a function of its own. */
const helper = (name: string): Expansion =>
  forRegularIntegers(
    name,
    outlined((fn, intrinsic) => {
      const b = Builder.atEnd(fn.addBlock('entry'));
      b.ret(EXPANSIONS[name](b, [...fn.args], intrinsic.callers[0]));
    }),
  );

/** A scalar shift by nothing returns early; the lanes of a vector must be selected. */
function funnelShift(name: string): Expansion {
  const scalar = outlined((fn) => {
    const [high, low, count] = fn.args;
    const [entry, shift, keep] = ['entry', 'shift', 'keep'].map((label) => Builder.atEnd(fn.addBlock(label)));
    const amount = entry.binary('urem', count, count.type.bits);
    entry.condBr(entry.icmp('eq', amount, 0), keep.block, shift.block);
    shift.ret(funnel(shift, name === 'fshl', high, low, amount));
    keep.ret(name === 'fshl' ? high : low);
  });
  return forRegularIntegers(name, (b, args, call) =>
    (call.type.kind === 'vector' ? helper(name) : scalar)(b, args, call),
  );
}

/** `llvm.experimental.constrained.*`. OpenCL has no exceptions, and rounds to nearest except in conversions. */
const constrained: Expansion = (b, args, call) => {
  const name = call.callee.name.split('.')[3];
  const words = args.flatMap((arg) =>
    arg instanceof MetadataValue && typeof arg.metadata === 'string' ? arg.metadata : [],
  );
  const [x, y, ...rest] = args.filter((arg) => !(arg instanceof MetadataValue));
  const mode = ROUNDING_MODES[words[0]];
  if (/^(fptosi|fptoui|sitofp|uitofp|fptrunc|fpext)$/.test(name)) {
    const cast = b.unfolded().cast(name as CastOpcode, x, call.type) as Instruction;
    if (mode !== undefined) decorate(cast, Decoration.FPRoundingMode, mode);
    return cast;
  }
  if (mode) throw errorAt(call, `OpenCL cannot round '${name}' other than to nearest`);
  if (/^fcmps?$/.test(name)) return b.fcmp(words[0] as FloatPredicate, x, y);
  return /^f(add|sub|mul|div|rem)$/.test(name)
    ? b.binary(name as BinaryOpcode, x, y)
    : b.intrinsic(name, call.type, y ? [x, y, ...rest] : [x]);
};

const OPENCL_EXPANSIONS: Expansions = {
  ...EXPANSIONS,
  ...MEMORY_INTRINSICS,
  ...mapRows(FLOAT_NAMES, mathFunction),
  ...mapRows(INTEGER_NAMES, ([instruction, count], name) =>
    forRegularIntegers(name, (b, args, { type }) => spirvCall(b, instruction, type, args.slice(0, count))),
  ),
  ...reductions((b, vector, lane) =>
    vector.type.kind === 'vector' && isLegalVector(vector.type, 16)
      ? spirvCall(b, 'VectorExtractDynamic', vector.type.element, [vector, lane])
      : b.extractElement(vector, lane),
  ),
  ...checkedProducts((b, [x, y], signed) => [
    b.mul(x, y),
    spirvCall(b, `ocl_${signed ? 's' : 'u'}_mul_hi`, x.type, [x, y]),
  ]),
  powi: withExponent('pown'),
  ldexp: withExponent('ldexp'),
  frexp: withSecondResult('frexp'),
  modf: withSecondResult('modf'),
  sincos: withSecondResult('sincos'),
  'uadd.with.overflow': forRegularIntegers('uadd.with.overflow', withCarry('IAddCarry')),
  'usub.with.overflow': forRegularIntegers('usub.with.overflow', withCarry('ISubBorrow')),
  'fptosi.sat': saturating(true),
  'fptoui.sat': saturating(false),
  bswap: helper('bswap'),
  bitreverse: helper('bitreverse'),
  fshl: funnelShift('fshl'),
  fshr: funnelShift('fshr'),
  'experimental.constrained': constrained,
};

export const IntrinsicOptions = options({
  usesMad: option.switch(
    'spirv-replace-fmuladd-with-ocl-mad',
    "Write llvm.fmuladd as OpenCL's mad, not as a product and a sum",
    true,
  ),
  extendedSet: option.choice(
    'spirv-ext-inst',
    ['none', 'OpenCL.std'],
    undefined,
    'The extended instructions that llvm.fmuladd may become',
  ),
});

@pass({
  name: 'opencl-lower-intrinsics',
  summary: "Lower LLVM's intrinsics for OpenCL",
  inject: [SpirvTarget, IntrinsicOptions],
  role: 'lowering',
})
export class LowerOpenclIntrinsics implements ModulePass {
  constructor(
    private readonly target: SpirvTarget,
    private readonly options: OptionsOf<typeof IntrinsicOptions>,
  ) {}

  runOnModule(module: Module): void {
    const table = { ...OPENCL_EXPANSIONS };
    if (this.options.usesMad && this.options.extendedSet !== 'none') table.fmuladd = mathFunction('mad');
    if (this.target.allowsExtension('SPV_KHR_bit_instructions')) {
      table.bitreverse = forRegularIntegers('bitreverse', (b, args, { type }) =>
        spirvCall(b, 'BitReverse', type, args),
      );
    }
    if (this.target.allowsExtension('SPV_KHR_expect_assume')) {
      table.assume = (b, args) => spirvCall(b, 'AssumeTrueKHR', VOID, args);
      table.expect = (b, args, { type }) => spirvCall(b, 'ExpectKHR', type, args.slice(0, 2));
    }
    if (this.target.allowsExtension('SPV_INTEL_variable_length_array')) {
      table.stacksave = (b, args, { type }) => spirvCall(b, 'SaveMemoryINTEL', type, args);
      table.stackrestore = (b, args) => spirvCall(b, 'RestoreMemoryINTEL', VOID, args);
    }
    lowerIntrinsics(module, table);
  }
}
