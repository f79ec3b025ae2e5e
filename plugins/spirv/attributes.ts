/** LLVM's flags and attributes, and the SPIR-V masks and decorations that mean the same. For both directions. */
import { Flag } from 'passmill';
import {
  Decoration,
  FPFastMathMode,
  FunctionControl,
  FunctionParameterAttribute,
} from '../../passes/spirv/enums.generated.ts';

export const FAST_MATH_MODES: readonly (readonly [flag: number, mode: FPFastMathMode])[] = [
  [Flag.nnan, FPFastMathMode.NotNaN],
  [Flag.ninf, FPFastMathMode.NotInf],
  [Flag.nsz, FPFastMathMode.NSZ],
  [Flag.arcp, FPFastMathMode.AllowRecip],
];

export const WRAP_DECORATIONS: readonly (readonly [flag: number, decoration: Decoration])[] = [
  [Flag.nsw, Decoration.NoSignedWrap],
  [Flag.nuw, Decoration.NoUnsignedWrap],
];

/** `Pure` and `Const` are left out: llvm-spirv reads each as the other. */
export const FUNCTION_CONTROLS: readonly (readonly [attribute: string, control: FunctionControl])[] = [
  ['alwaysinline', FunctionControl.Inline],
  ['noinline', FunctionControl.DontInline],
  ['optnone', FunctionControl.OptNoneEXT],
];

export const PARAMETER_ATTRIBUTES: readonly (readonly [attribute: string, FunctionParameterAttribute])[] = [
  ['byval', FunctionParameterAttribute.ByVal],
  ['noalias', FunctionParameterAttribute.NoAlias],
  ['nocapture', FunctionParameterAttribute.NoCapture],
  ['sret', FunctionParameterAttribute.Sret],
  ['readonly', FunctionParameterAttribute.NoWrite],
  ['readnone', FunctionParameterAttribute.NoReadWrite],
  ['zeroext', FunctionParameterAttribute.Zext],
  ['signext', FunctionParameterAttribute.Sext],
];

/** Parameter attributes that hold a number. */
export const PARAMETER_SIZES: readonly (readonly [attribute: string, Decoration])[] = [
  ['align', Decoration.Alignment],
  ['dereferenceable', Decoration.MaxByteOffset],
];
