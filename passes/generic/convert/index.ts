/** Conversion between the dialects of LLVM 14 to 22: what `--llvm-version` and `--typed-pointers` run. */
import { contribute, definePlugin, PointeeHints, PointeeTypes } from 'passmill';
import { ConvertDialect } from './dialect.ts';
import { ConvertToOpaquePointers } from './opaque-pointers.ts';
import { openclPointeeHint } from './opencl-pointees.ts';
import { ConvertToTypedPointers } from './typed-pointers.ts';

export default definePlugin({
  name: 'convert',
  apiVersion: 1,
  prefix: 'convert-',
  passes: [ConvertDialect, ConvertToOpaquePointers, ConvertToTypedPointers],
  analyses: [PointeeTypes],
  provides: [contribute(PointeeHints, openclPointeeHint)],
});
