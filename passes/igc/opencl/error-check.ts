/**
 * Reports what the platform cannot run: `double` where it is neither native nor emulated, kernel arguments that are too
 * large together, and `byval` arguments in shared memory. If the options ask to poison such kernels, a function that
 * needs `double` gets the attribute "uses-fp64-math" instead of an error.
 *   fadd double %a, %b  ->  error: Double type is not supported on this platform.
 */
import {
  AddressSpace,
  addressSpaceOf,
  Diagnostics,
  type Func,
  type FunctionPass,
  type Instruction,
  type Opcode,
  pass,
  stringAttribute,
} from 'passmill';
import { IgcFunctions, IgcMetadata, ImplicitArgs, Platform, Regkeys } from '../services/index.ts';
import { Fp64Emulation, usesDouble } from './support/fp64.ts';
import { copiedType } from './support/struct-args.ts';

const MAX_ARGUMENT_BYTES = 2048;

/** Besides casts, what the emulation of conversions can do with a `double`. */
const MOVES = new Set<Opcode>([
  'load',
  'store',
  'extractelement',
  'insertelement',
  'shufflevector',
  'extractvalue',
  'insertvalue',
  'phi',
  'select',
  'fcmp',
  'call',
  'ret',
]);

const isArithmetic = (instruction: Instruction): boolean =>
  instruction.is('call')
    ? /^llvm\.(fabs|fma|sqrt|genx\.GenISA\.fma\.rt[npz])\b/.test(instruction.callee.name)
    : instruction.is('fadd', 'fsub', 'fmul', 'fdiv');

@pass({
  name: 'igc-error-check',
  summary: 'Report what the platform cannot run',
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, ImplicitArgs, Platform, Regkeys, Fp64Emulation, Diagnostics],
})
export class ErrorCheck implements FunctionPass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly implicitArgs: ImplicitArgs,
    private readonly platform: Platform,
    private readonly regkeys: Regkeys,
    private readonly emulation: Fp64Emulation,
    private readonly diagnostics: Diagnostics,
  ) {}

  run(fn: Func): void {
    if (!this.platform.hasFp64 || this.emulation.isFull)
      for (const instruction of fn) if (usesDouble(instruction)) this.checkDouble(instruction, fn);
    if (this.functions.isKernel(fn)) this.checkArgumentSize(fn);
    for (const arg of fn.args.filter(copiedType)) {
      const space = addressSpaceOf(arg.type);
      if (space !== AddressSpace.private && space !== AddressSpace.generic)
        this.diagnostics.error('ByVal argument with addrspace different than Generic/Private is not supported.', fn);
    }
  }

  private checkDouble(instruction: Instruction, fn: Func): void {
    const { isFull, hasConversions } = this.emulation;
    if (isFull) {
      if (!hasConversions) return;
      const message =
        'Used two options for FP64 emulation: for FP64 conversion emu (-cl/-ze-fp64-gen-conv-emu) and FP64 full emu ' +
        '(-cl/-ze-fp64-gen-emu). The FP64 conversion emu flag will be ignored by the compiler.';
      this.diagnostics.warning(message, instruction);
      return;
    }
    const computes = isArithmetic(instruction);
    if (hasConversions && !computes && (instruction.isCast() || MOVES.has(instruction.opcode))) return;
    const poisons = this.metadata.module.compOpt.EnableUnsupportedFP64Poisoning;
    const message = hasConversions
      ? `${computes ? 'Double arithmetic operation is not supported' : 'Instruction is not valid'} on this platform ` +
        `with FP64 conversion emulation mode (poison FP64 kernels is ${poisons ? 'enabled' : 'disabled'}).`
      : 'Double type is not supported on this platform.';
    if (!poisons) return this.diagnostics.error(message, instruction);
    fn.addAttributes(stringAttribute('uses-fp64-math'));
    if (hasConversions && computes) this.diagnostics.warning(message, instruction);
  }

  private checkArgumentSize(kernel: Func): void {
    const { implicitArgs } = this;
    const explicit = kernel.args.slice(
      0,
      implicitArgs.areAdded(kernel) ? implicitArgs.explicitCount(kernel) : undefined,
    );
    const total = explicit.reduce(
      (sum, arg) => sum + kernel.module.dataLayout.allocSize(copiedType(arg) ?? arg.type),
      0,
    );
    const limit = this.regkeys.get('OverrideOCLMaxParamSize') || MAX_ARGUMENT_BYTES;
    if (total <= limit) return;
    const message = `Total size of kernel arguments exceeds limit! Total arguments size: ${total}, limit: ${limit}`;
    this.diagnostics.error(message, kernel);
  }
}
