/** The builtins that compute: all but the work-item functions, images and printf. */
import type { OptionGroup, PassClass, Step } from 'passmill';
import { Sroa } from '../../generic/sroa/sroa.ts';
import { FloatArithmetic } from './arithmetic.ts';
import { ExpandBuiltins } from './expand.ts';
import { LowerIntegerBuiltins } from './lower-integers.ts';
import { LowerMathBuiltins } from './lower-math.ts';
import { BuiltinOptions } from './options.ts';
import { LowerSynchronization } from './synchronization.ts';

const EARLY = [ExpandBuiltins];
const LATE = [FloatArithmetic, LowerIntegerBuiltins, LowerMathBuiltins, LowerSynchronization];

/** Run ahead of inlining and optimizing, on what clang wrote. They may call the work-item functions. */
export const EARLY_BUILTINS: readonly Step[] = EARLY;

/** Run just ahead of `vulkan-legalize`. Builtins such as `sincos` have kept variables in memory until then. */
export const LATE_BUILTINS: readonly Step[] = [...LATE, Sroa];

export const BUILTIN_PASSES: readonly PassClass[] = [...EARLY, ...LATE];

export const BUILTIN_OPTIONS: readonly OptionGroup[] = [BuiltinOptions];
