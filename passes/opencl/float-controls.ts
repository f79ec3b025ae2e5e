/**
 * Intel's `"VCFloatControl"` attribute, the value of the GPU's control register, as the decorations of
 * SPV_INTEL_float_controls2. For both directions.
 */
import { Decoration, FPRoundingMode } from '../spirv/enums.generated.ts';

export const FLOAT_CONTROL = 'VCFloatControl';

const ROUNDING_SHIFT = 4;
const ROUNDING_MODES = [FPRoundingMode.RTE, FPRoundingMode.RTP, FPRoundingMode.RTN, FPRoundingMode.RTZ];
const ALTERNATIVE_MODE = 1;
/** The bit that keeps denormals, by the width of the float. */
const DENORMAL_BITS = new Map([
  [16, 1 << 10],
  [32, 1 << 7],
  [64, 1 << 6],
]);

/** Each decoration's number, then its operands. */
export const floatControlDecorations = (control: number): number[][] =>
  [...DENORMAL_BITS].flatMap(([width, keepsDenormals]) => [
    [Decoration.FunctionRoundingModeINTEL, width, ROUNDING_MODES[(control >> ROUNDING_SHIFT) & 3]],
    [Decoration.FunctionDenormModeINTEL, width, control & keepsDenormals ? 0 : 1],
    [Decoration.FunctionFloatingPointModeINTEL, width, control & ALTERNATIVE_MODE],
  ]);

/** Undefined if none of the decorations is about floats. */
export function floatControlOf(decorations: readonly (readonly number[])[]): number | undefined {
  const parts = decorations.flatMap(([kind, width, mode]) => {
    if (kind === Decoration.FunctionRoundingModeINTEL) return ROUNDING_MODES.indexOf(mode) << ROUNDING_SHIFT;
    if (kind === Decoration.FunctionDenormModeINTEL) return mode ? 0 : (DENORMAL_BITS.get(width) ?? 0);
    return kind === Decoration.FunctionFloatingPointModeINTEL ? mode : [];
  });
  return parts.length ? parts.reduce((control, bits) => control | bits) : undefined;
}
