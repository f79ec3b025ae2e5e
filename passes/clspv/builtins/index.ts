/** The builtins that compute: all but the work-item functions, images and printf. */
import type { OptionGroup, PassClass, Step } from 'passmill';

/** Run ahead of inlining and optimizing, on what clang wrote. They may call the work-item functions. */
export const EARLY_BUILTINS: readonly Step[] = [];

/** Run on optimized kernels whose arguments are bound, just ahead of `vulkan-legalize`. */
export const LATE_BUILTINS: readonly Step[] = [];

export const BUILTIN_PASSES: readonly PassClass[] = [];

export const BUILTIN_OPTIONS: readonly OptionGroup[] = [];
