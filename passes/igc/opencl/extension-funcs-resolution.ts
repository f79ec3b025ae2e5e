/**
 * Lowers the builtins of video motion estimation: its settings, and the wrapping of its payloads in opaque pointers.
 *   __builtin_IB_vme_subpixel_mode()           ->  %vmeSubpixelMode
 *   __builtin_IB_vme_helper_get_as_T(%v)       ->  a new alloca that holds %v
 *   __builtin_IB_vme_helper_get_handle_T(%p)   ->  load from %p
 */
import { Builder, type Module, type ModulePass, pass } from 'passmill';
import { ImplicitArgs } from '../services/index.ts';
import { callsTo } from './support/calls.ts';
import { MOTION_ESTIMATION_QUERIES, resolveQueries } from './support/queries.ts';

@pass({
  name: 'igc-extension-funcs-resolution',
  summary: 'Lower the builtins of video motion estimation',
  role: 'lowering',
  inject: [ImplicitArgs],
  after: ['igc-extension-funcs-analysis', 'igc-add-implicit-args'],
})
export class ExtensionFuncsResolution implements ModulePass {
  constructor(private readonly implicitArgs: ImplicitArgs) {}

  runOnModule(module: Module): void {
    resolveQueries(module, MOTION_ESTIMATION_QUERIES, this.implicitArgs, 'igc-extension-funcs-analysis');
    for (const call of callsTo(module, /^__builtin_IB_vme_helper_get_handle/)) {
      const builder = Builder.before(call);
      call.replaceWith(builder.load(call.type, builder.pointerTo(call.type, call.args[0])));
    }
    for (const call of callsTo(module, /^__builtin_IB_vme_helper_get_as/)) {
      const [payload] = call.args;
      const slot = Builder.atStart(call.func!.entry).alloca(payload.type);
      const builder = Builder.before(call);
      builder.store(payload, slot);
      call.replaceWith(builder.reinterpret(slot, call.type));
    }
  }
}
