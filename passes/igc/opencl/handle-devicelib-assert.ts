/**
 * Drops the SYCL device library's fallback for a failed `assert`, so that the driver's own builtin is linked in.
 *   define void @__devicelib_assert_fail(...) { ... }  ->  declare void @__devicelib_assert_fail(...)
 */
import { type Module, type ModulePass, pass } from 'passmill';

@pass({ name: 'igc-handle-devicelib-assert', summary: "Drop the body of SYCL's __devicelib_assert_fail" })
export class HandleDevicelibAssert implements ModulePass {
  runOnModule(module: Module): void {
    const fn = module.getFunction('__devicelib_assert_fail');
    if (!fn || fn.isDeclaration) return;
    fn.dropReferences();
    fn.linkage = 'external';
    fn.comdat = undefined;
    fn.attachments = [];
  }
}
