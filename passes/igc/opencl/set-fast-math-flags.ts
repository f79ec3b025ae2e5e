/**
 * Turns the program's relaxed-math options into flags on its instructions, in the functions whose attributes agree.
 *   fadd float %a, %b  ->  fadd fast float %a, %b
 */
import { calledIntrinsic, CFG, FAST_MATH, Flag, type Func, type FunctionPass, type Instruction, pass } from 'passmill';
import { IgcMetadata } from '../services/index.ts';
import { isTrue } from './support/linking.ts';

/** Their range reduction breaks under any of the flags. */
const EXACT_FUNCTIONS = new Set(['__ocl_svml_sin', '__ocl_svml_cos']);
const FAST_INTRINSICS = new Set(['pow', 'exp2', 'log', 'sqrt']);

function takesFlags(instruction: Instruction, flags: number): boolean {
  if (instruction.type.scalar.kind !== 'float') return false;
  if (!instruction.is('call')) return instruction.isBinary() || instruction.is('fneg');
  const intrinsic = calledIntrinsic(instruction);
  return !intrinsic || (flags === FAST_MATH && FAST_INTRINSICS.has(intrinsic.name));
}

@pass({
  name: 'igc-set-fast-math-flags',
  summary: 'Set fast-math flags from the compiler options',
  inject: [IgcMetadata],
  preserves: [CFG],
})
export class SetFastMathFlags implements FunctionPass {
  constructor(private readonly metadata: IgcMetadata) {}

  run(fn: Func): void {
    const options = this.metadata.module.compOpt;
    const rules = [
      [options.FastRelaxedMath, 'unsafe-fp-math', FAST_MATH],
      [options.NoSignedZeros || options.UnsafeMathOptimizations, 'no-signed-zeros-fp-math', Flag.nsz],
      [options.FiniteMathOnly, 'no-infs-fp-math', Flag.ninf],
      [options.FiniteMathOnly, 'no-nans-fp-math', Flag.nnan],
    ] as const;
    let flags = 0;
    for (const [isOn, attribute, bits] of rules) if (isOn && isTrue(fn.attributes.fn.get(attribute))) flags |= bits;
    if (!flags || EXACT_FUNCTIONS.has(fn.name)) return;
    for (const instruction of fn) if (takesFlags(instruction, flags)) instruction.flags |= flags;
  }
}
