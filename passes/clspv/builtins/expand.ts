/**
 * Expands the builtins that are plain IR, ahead of the optimizer: conversions, relational and simple integer functions,
 * those that load and store, and those of a whole work-group.
 *
 *   call i32 @_Z3maxjj(i32 %a, i32 %b)            ->   call i32 @llvm.umax.i32(i32 %a, i32 %b)
 *   call <2 x float> @_Z6vload2jPKf(i32 %i, %p)   ->   loads of %p[2 * %i] and %p[2 * %i + 1]
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { comparison } from '../../opencl/builtins/relational.ts';
import { type Rewrite, rowOf } from '../../opencl/builtins/site.ts';
import { conversion } from './conversions.ts';
import { plainIntegerBuiltins } from './integer.ts';
import { memoryBuiltin } from './memory.ts';
import { BuiltinOptions, type BuiltinSettings } from './options.ts';
import { integerBuiltin, rewriteBuiltins } from './rewrite.ts';
import { SELECTION } from './selection.ts';
import { workGroupBuiltin } from './work-groups.ts';

@pass({
  name: 'clspv-expand-builtins',
  summary: 'Expand the builtins that are plain IR',
  inject: [BuiltinOptions],
  role: 'lowering',
})
export class ExpandBuiltins implements ModulePass {
  constructor(private readonly settings: BuiltinSettings) {}

  runOnModule(module: Module): void {
    rewriteBuiltins(module, (name) => this.rewriteFor(name));
  }

  private rewriteFor(name: string): Rewrite | undefined {
    return (
      integerBuiltin(name, plainIntegerBuiltins) ??
      rowOf(SELECTION, name) ??
      comparison(name) ??
      conversion(name) ??
      workGroupBuiltin(name) ??
      memoryBuiltin(name, this.settings)
    );
  }
}
