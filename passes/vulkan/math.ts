/**
 * Turns LLVM's own intrinsics and `srem` into GLSL.std.450 instructions, with whatever it takes to keep their meaning.
 *
 *   call float @llvm.floor.f32(float %x)   ->   call float @__spirv_glsl_Floor(float %x)
 *   call float @llvm.round.f32(float %x)   ->   truncate, then step away from zero if a half or more was lost
 */
import {
  type BinaryInst,
  Builder,
  type CallInst,
  CFG,
  errorAt,
  Flag,
  float,
  HALF,
  I32,
  int,
  intType,
  isNonNegative,
  type Module,
  type ModulePass,
  pass,
  structType,
  type Type,
  type Value,
  withScalar,
} from 'passmill';
import { replaceNamed, spirvCall } from '../spirv/dialect.ts';
import { type Expansion, EXPANSIONS, type Expansions, hasIrregularIntegers, pairOf } from '../spirv/expansions.ts';
import { lowerIntrinsics } from '../spirv/intrinsics.ts';

/** A GLSL.std.450 instruction whose result has the type of its first operand. */
export const glsl = (b: Builder, name: string, ...args: Value[]): Value =>
  spirvCall(b, `glsl_${name}`, args[0].type, args);

export const resizeFloat = (b: Builder, x: Value, type: Type): Value =>
  b.cast(type.bits < x.type.bits ? 'fptrunc' : 'fpext', x, type);

const times = (b: Builder, x: Value, factor: number): Value => b.binary('fmul', x, float(x.type, factor));

function copySign(b: Builder, magnitude: Value, sign: Value): Value {
  const { bits } = sign.type.scalar;
  const type = withScalar(sign.type, intType(bits));
  const mask = 1n << BigInt(bits - 1);
  const [kept, taken] = [magnitude, sign].map((value) => b.reinterpret(value, type));
  return b.reinterpret(b.or(b.and(kept, int(type, mask - 1n)), b.and(taken, int(type, mask))), sign.type);
}

/** GLSL's Round may take a half either way. */
function roundAway(b: Builder, x: Value): Value {
  const size = glsl(b, 'FAbs', x);
  const whole = glsl(b, 'Trunc', size);
  const isHalf = b.fcmp('oge', b.binary('fsub', size, whole), float(x.type, 0.5));
  return copySign(b, b.select(isHalf, b.binary('fadd', whole, float(x.type, 1)), whole), x);
}

/** GLSL's Pow is undefined for a negative base, and for a zero base unless the exponent is positive. */
function power(b: Builder, x: Value, y: Value, call: CallInst): Value {
  if (call.hasFlag(Flag.afn) && y === call.operands[1]) return glsl(b, 'Pow', x, y);
  const number = (value: number): Value => float(x.type, value);
  const isWhole = (value: Value): Value => b.fcmp('oeq', glsl(b, 'Trunc', value), value);
  const size = glsl(b, 'FAbs', x);
  const ofZero = b.select(b.fcmp('olt', y, number(0)), number(Infinity), number(0));
  const plain = b.select(b.and(b.fcmp('oeq', x, number(0)), b.fcmp('ord', y, y)), ofZero, glsl(b, 'Pow', size, y));
  const isOne = b.or(b.fcmp('oeq', y, number(0)), b.fcmp('oeq', size, number(1)));
  const magnitude = b.select(isOne, number(1), plain);
  const signed = b.select(b.and(isWhole(y), b.not(isWhole(times(b, y, 0.5)))), copySign(b, magnitude, x), magnitude);
  const isFiniteNegative = b.and(b.fcmp('olt', x, number(0)), b.fcmp('ogt', x, number(-Infinity)));
  return b.select(b.and(isFiniteNegative, b.not(isWhole(y))), number(NaN), signed);
}

const named = (names: Readonly<Record<string, string>>): Expansions =>
  Object.fromEntries(
    Object.entries(names).map(([intrinsic, name]): [string, Expansion] => [
      intrinsic,
      (b, args) => glsl(b, name, ...args),
    ]),
  );

const wrapped = (table: Expansions, wrap: (expand: Expansion, name: string) => Expansion): Expansions =>
  Object.fromEntries(Object.entries(table).map(([name, expand]) => [name, wrap(expand, name)]));

const TRANSCENDENTAL: Expansions = {
  ...named({ sin: 'Sin', cos: 'Cos', tan: 'Tan', asin: 'Asin', acos: 'Acos', atan: 'Atan', atan2: 'Atan2' }),
  ...named({ sinh: 'Sinh', cosh: 'Cosh', tanh: 'Tanh', exp: 'Exp', exp2: 'Exp2', log: 'Log', log2: 'Log2' }),
  exp10: (b, [x]) => glsl(b, 'Exp2', times(b, x, Math.log2(10))),
  log10: (b, [x]) => times(b, glsl(b, 'Log2', x), Math.log10(2)),
  pow: (b, [x, y], call) => power(b, x, y, call),
  powi: (b, [x, n], call) => {
    const y = b.cast('sitofp', n, withScalar(n.type, x.type.scalar));
    return power(b, x, x.type.kind === 'vector' && y.type !== x.type ? b.splat(y, x.type.length) : y, call);
  },
};

const withoutDoubles: Parameters<typeof wrapped>[1] = (expand, name) => (b, args, call) => {
  if (call.type.scalar.bits > 32) throw errorAt(call, `Vulkan has no llvm.${name} on ${call.type.scalar}`);
  return expand(b, args, call);
};

const INTEGER: Expansions = {
  ...named({ smin: 'SMin', smax: 'SMax', umin: 'UMin', umax: 'UMax' }),
  abs: (b, [x]) => glsl(b, 'SAbs', x),
};

const WORDS: Expansions = {
  bitreverse: (b, [x]) => spirvCall(b, 'BitReverse', x.type, [x]),
  ctlz: (b, [x]) => b.sub(int(x.type, 31), glsl(b, 'FindUMsb', x)),
  cttz: (b, [x]) => glsl(b, 'UMin', glsl(b, 'FindILsb', x), int(x.type, 32)),
};

/** Leaves the types that do not suit to the expansions that every target shares. */
const where = (table: Expansions, suits: (call: CallInst) => boolean): Expansions =>
  wrapped(table, (expand, name) => (b, args, call) => (suits(call) ? expand : EXPANSIONS[name])(b, args, call));

const TABLE: Expansions = {
  ...EXPANSIONS,
  ...wrapped(TRANSCENDENTAL, withoutDoubles),
  ...where(INTEGER, (call) => !hasIrregularIntegers(call)),
  ...where(WORDS, ({ type }) => type.scalar === I32),
  ...named({ sqrt: 'Sqrt', fabs: 'FAbs', floor: 'Floor', ceil: 'Ceil', trunc: 'Trunc', fma: 'Fma', fmuladd: 'Fma' }),
  ...named({ roundeven: 'RoundEven', rint: 'RoundEven', nearbyint: 'RoundEven', minnum: 'NMin', maxnum: 'NMax' }),
  round: (b, [x]) => roundAway(b, x),
  copysign: (b, [x, y]) => copySign(b, x, y),
  ldexp: (b, [x, exponent]) => glsl(b, 'Ldexp', x, exponent),
  modf: (b, args, { type }) => spirvCall(b, 'glsl_ModfStruct', type, args),
  frexp: (b, [x], { type }) => {
    const parts = spirvCall(b, 'glsl_FrexpStruct', structType([x.type, withScalar(x.type, I32)]), [x]);
    return pairOf(b, type, b.extractValue(parts, 0), b.resize(b.extractValue(parts, 1), type.parts[1], 'sext'));
  },
  'convert.to.fp16': (b, [x], { type }) => b.reinterpret(resizeFloat(b, x, HALF), type),
  'convert.from.fp16': (b, [x], { type }) => resizeFloat(b, b.reinterpret(x, HALF), type),
};

/** Vulkan leaves a remainder undefined if an operand is negative. */
function lowerRemainder(inst: BinaryInst<'srem'>): void {
  const { left, right } = inst;
  if (isNonNegative(left) && isNonNegative(right)) return;
  const b = Builder.before(inst);
  replaceNamed(inst, b.sub(left, b.mul(b.binary('sdiv', left, right), right)));
}

@pass({
  name: 'vulkan-lower-math',
  summary: "Turn LLVM's intrinsics into GLSL.std.450 instructions",
  preserves: [CFG],
  role: 'lowering',
})
export class LowerMath implements ModulePass {
  runOnModule(module: Module): void {
    lowerIntrinsics(module, TABLE);
    for (const fn of module.definitions) fn.all('srem').forEach(lowerRemainder);
  }
}
