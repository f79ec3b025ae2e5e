/**
 * Gives the float operators the precision of OpenCL. Vulkan divides well only by numbers between 2⁻¹²⁶ and 2¹²⁶, so
 * any other divisor is scaled. A contracted `a * b + c` becomes the best multiply-add that the device has.
 *
 *   fdiv float %x, %y   ->   fmul (fdiv %x, (fmul %y, %scale)), %scale
 */
import {
  Builder,
  calledIntrinsic,
  CFG,
  Constant,
  Flag,
  FLOAT,
  type Func,
  type FunctionPass,
  HALF,
  type Instruction,
  pass,
} from 'passmill';
import { replaceNamed } from '../../spirv/dialect.ts';
import { BuiltinOptions, type BuiltinSettings, hasFusedFma, wantsNative } from './options.ts';
import { lanewise } from './rewrite.ts';
import { type Formula, type Term, termsAt } from './term.ts';

function divisorScale(y: Term): Term {
  // An instruction of GLSL would not be folded.
  const size = y.value instanceof Constant ? y.withSignOf(y.like(1)) : y.abs();
  const [isHuge, isTiny] = [size.gt(2 ** 126), size.lt(2 ** -126)];
  return y
    .like(1)
    .unless(isHuge, 2 ** -4)
    .unless(isTiny, 2 ** 24);
}

export function divide(x: Term, y: Term): Term {
  const scale = divisorScale(y);
  return scale.value === y.like(1).value ? x.div(y) : x.div(y.mul(scale)).mul(scale);
}

/** How clang tells of `-cl-mad-enable`. */
const allowsMad = (fn: Func): boolean => fn.attributes.fn.get('less-precise-fpmad')?.value === 'true';

@pass({
  name: 'clspv-float-arithmetic',
  summary: "Give division and contracted multiply-adds OpenCL's precision",
  inject: [BuiltinOptions],
  preserves: [CFG],
  role: 'lowering',
})
export class FloatArithmetic implements FunctionPass {
  constructor(private readonly settings: BuiltinSettings) {}

  run(fn: Func): void {
    const mayFuse = allowsMad(fn);
    for (const inst of fn.instructions) {
      if (mayFuse && inst.is('fadd', 'fsub', 'fmul')) inst.flags |= Flag.contract;
      const formula = this.formulaFor(inst);
      if (!formula) continue;
      const operands = termsAt(Builder.before(inst), inst.is('call') ? inst.args : inst.operands);
      replaceNamed(inst, lanewise(formula, operands).value);
    }
  }

  private formulaFor(inst: Instruction): Formula | undefined {
    const { settings } = this;
    const { scalar } = inst.type;
    if (inst.is('fdiv'))
      return scalar === FLOAT && !inst.hasFlag(Flag.arcp) && !settings.allNative ? divide : undefined;
    // Some drivers drop a conversion to float that is converted back, and with it the rounding.
    if (inst.is('sitofp', 'uitofp') && settings.padsConversions) return (x) => x.cast(inst.opcode, scalar).add(0);
    if (calledIntrinsic(inst)?.name !== 'fmuladd') return undefined;
    if (hasFusedFma(settings, scalar.bits)) return (x, y, z) => x.spirv('FmaKHR', x.type, y, z);
    if (scalar !== HALF || wantsNative(settings, 'fma') || allowsMad(inst.func!)) return undefined;
    return (x, y, z) => x.resize(FLOAT).glsl('Fma', y.resize(FLOAT), z.resize(FLOAT)).resize(HALF);
  }
}
