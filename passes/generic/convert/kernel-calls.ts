import { cloneFunction, type Module } from 'passmill';
import { lacks } from './versions.ts';

const FORBIDDEN_SINCE = 21;

/** A newer LLVM lets nothing call a kernel, so calls go to a copy of it that is a plain function. */
export function convertKernelCalls(module: Module, version: number): void {
  for (const kernel of version < FORBIDDEN_SINCE ? [] : module.functions) {
    if (!kernel.isKernel || !kernel.callers.length) continue;
    if (kernel.isDeclaration)
      throw lacks(version, `a call to the kernel @${kernel.name}, whose body is elsewhere`, kernel.callers[0]);
    const copy = cloneFunction(kernel, `${kernel.name}.called`);
    copy.callingConv = kernel.callingConv === 'spir_kernel' ? 'spir_func' : '';
    Object.assign(copy, { linkage: 'internal', visibility: '', dllStorage: '', comdat: undefined });
    copy.attachments = copy.attachments.filter(({ kind }) => kind === 'dbg');
    for (const call of kernel.callers) Object.assign(call, { callee: copy, callingConv: copy.callingConv });
  }
}
