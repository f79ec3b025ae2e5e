/**
 * Completes `igc-buffer-bounds-checking` once the kernels have their implicit arguments.
 *   call @__bufferboundschecking.bufferSizePlaceholder(i64 0)  ->  %bufferSize
 */
import { type Module, type ModulePass, numberOf, pass } from 'passmill';
import { Implicit, ImplicitArgs } from '../services/index.ts';
import { SIZE_PLACEHOLDER } from './buffer-bounds-checking.ts';

@pass({
  name: 'igc-buffer-bounds-checking-patcher',
  summary: 'Give the bounds checks the sizes of their buffers',
  role: 'lowering',
  inject: [ImplicitArgs],
  after: ['igc-buffer-bounds-checking', 'igc-add-implicit-args'],
})
export class BufferBoundsPatcher implements ModulePass {
  constructor(private readonly implicitArgs: ImplicitArgs) {}

  runOnModule(module: Module): void {
    const placeholder = module.getFunction(SIZE_PLACEHOLDER);
    for (const call of placeholder?.callers ?? []) {
      const position = numberOf(call.args[0]);
      call.replaceWith(
        this.implicitArgs.valueOf(call.func!, Implicit.bufferSize, 'igc-buffer-bounds-checking', position),
      );
    }
    placeholder?.erase();
  }
}
