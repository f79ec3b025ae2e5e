import { option, options } from '../pipeline/options.ts';

/** The options that every reader of LLVM IR honours. */
export const ReadOptions = options({
  opaquePointers: option.switch(
    'opaque-pointers',
    'Read typed pointers as opaque ones, and rename intrinsics to match',
  ),
});
