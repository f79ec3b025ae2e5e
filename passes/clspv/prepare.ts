/**
 * Makes a program whole: only its kernels stay visible, and recursion is refused. A function that can only be lowered
 * as part of a kernel is marked for inlining, so that the optimizer sees the result.
 *
 *   define float @at(ptr addrspace(1) %p) noinline   ->   define internal float @at(ptr addrspace(1) %p) alwaysinline
 */
import {
  builtinName,
  CallGraph,
  Diagnostics,
  Func,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
} from 'passmill';
import { eraseUnusedGlobals } from '../generic/globaldce.ts';
import { holdsReference } from '../vulkan/inline.ts';
import { isWorkItemFunction } from './work-items.ts';

export const InliningOptions = options({
  inlinesAll: option.switch('inline-entry-points', 'Inline every function into the kernels'),
  keepsSingle: option.switch('no-inline-single', 'Do not inline a function just because it is called once'),
});

export const kernelsOf = (module: Module): Func[] => module.definitions.filter((fn) => fn.isKernel);

function markInline(fn: Func): void {
  fn.removeAttributes('noinline', 'optnone');
  fn.addAttributes('alwaysinline');
  for (const call of fn.callers) call.attributes = call.attributes.withFn(call.attributes.fn.without('noinline'));
}

/** From version 21 clang writes a kernel as a call of a function with its body. Moving that back is cheaper than inlining. */
function takeBackBody(kernel: Func): void {
  const body = kernel.module.getFunction(`__clang_ocl_kern_imp_${kernel.name}`);
  if (!body || body.isDeclaration || body.functionType !== kernel.functionType || body.useCount !== 1) return;
  kernel.deleteBody();
  kernel.takeBodyFrom(body);
  body.args.forEach((arg) => arg.replaceAllUsesWith(kernel.args[arg.index]));
  kernel.setMetadata('dbg', body.getMetadata('dbg'));
  body.erase();
}

@pass({
  name: 'clspv-prepare',
  summary: 'Keep what kernels reach, and mark what must be inlined into them',
  inject: [InliningOptions, Diagnostics],
  role: 'lowering',
})
export class PrepareProgram implements ModulePass {
  constructor(
    private readonly options: OptionsOf<typeof InliningOptions>,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    for (const name of ['llvm.used', 'llvm.compiler.used', 'llvm.global.annotations'])
      module.getVariable(name)?.erase();
    const constructors = module.getVariable('llvm.global_ctors');
    if (constructors)
      return this.diagnostics.error('Vulkan runs no constructors of program-scope variables', constructors);
    kernelsOf(module).forEach(takeBackBody);
    const hidden = module.globals.filter(
      (global) =>
        !global.isDeclaration && !(global instanceof Func && global.isKernel) && global.linkage !== 'appending',
    );
    for (const global of hidden) Object.assign(global, { linkage: 'internal', visibility: '', comdat: undefined });
    eraseUnusedGlobals(module);

    const graph = new CallGraph(module);
    const inlined = new Set<Func>();
    const needsKernel = (callee: Func): boolean =>
      callee.isDeclaration
        ? callee.name === 'printf' || isWorkItemFunction(builtinName(callee.name))
        : inlined.has(callee);
    for (const fn of graph.bottomUp) {
      if (graph.isRecursive(fn)) this.refuseRecursion(fn, graph);
      const isBound = graph.callees(fn).some(needsKernel);
      if (isBound) inlined.add(fn);
      if (!graph.callers(fn).length) continue;
      if (isBound || this.options.inlinesAll || fn.isKernel || holdsReference(fn.functionType)) markInline(fn);
      else if (this.options.keepsSingle) fn.linkage = 'external';
    }
  }

  private refuseRecursion(fn: Func, graph: CallGraph): void {
    const leadsBack = (callee: Func | undefined): boolean => Boolean(callee && graph.reachableFrom([callee]).has(fn));
    const call = fn.all('call').find(({ calledFunction }) => leadsBack(calledFunction));
    this.diagnostics.error(`recursion is not supported: this call leads back to '${builtinName(fn.name)}'`, call);
  }
}
