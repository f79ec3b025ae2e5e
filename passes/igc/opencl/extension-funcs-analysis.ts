/**
 * Lists an implicit argument for each setting of video motion estimation that a function asks for.
 *   call @__builtin_IB_vme_subpixel_mode()  ->  the same, and vmeSubpixelMode in the function's list
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { ImplicitArgs } from '../services/index.ts';
import { MOTION_ESTIMATION_QUERIES, listQueries } from './support/queries.ts';

@pass({
  name: 'igc-extension-funcs-analysis',
  summary: 'List the implicit arguments that motion estimation needs',
  role: 'lowering',
  inject: [ImplicitArgs],
})
export class ExtensionFuncsAnalysis implements ModulePass {
  constructor(private readonly implicitArgs: ImplicitArgs) {}

  runOnModule(module: Module): void {
    listQueries(module, MOTION_ESTIMATION_QUERIES, this.implicitArgs);
  }
}
