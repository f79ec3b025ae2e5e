/**
 * Replaces the initializer of each bindless inline sampler by the implicit argument that holds it.
 *   call @__bindless_sampler_initializer(i32 17)  ->  inttoptr %inlineSampler
 */
import { Builder, CFG, type Module, type ModulePass, numberOf, pass } from 'passmill';
import { callsTo } from '../opencl/support/calls.ts';
import { Implicit, ImplicitArgs } from '../services/index.ts';
import { BINDLESS_SAMPLER } from './tracing.ts';

const LISTED_BY = 'prepare-inline-sampler-for-bindless';

@pass({
  name: 'resolve-inline-sampler-for-bindless',
  summary: 'Replace bindless inline samplers by their implicit arguments',
  inject: [ImplicitArgs],
  preserves: [CFG],
  role: 'lowering',
  after: [LISTED_BY, 'igc-add-implicit-args'],
})
export class ResolveInlineSamplerForBindless implements ModulePass {
  constructor(private readonly implicitArgs: ImplicitArgs) {}

  runOnModule(module: Module): void {
    for (const call of callsTo(module, BINDLESS_SAMPLER)) {
      const sampler = this.implicitArgs.valueOf(
        call.func!,
        Implicit.inlineSampler,
        LISTED_BY,
        numberOf(call.args[0]) ?? NaN,
      );
      const builder = Builder.before(call);
      call.replaceWith(
        call.type.kind === 'int' ? builder.resize(sampler, call.type) : builder.reinterpret(sampler, call.type),
      );
    }
  }
}
