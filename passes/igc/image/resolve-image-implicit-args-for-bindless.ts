/**
 * Reads the properties of a bindless image from the record that the runtime keeps behind its surface state.
 *   call @__builtin_IB_get_image_height(%image)  ->  call @llvm.genx.GenISA.ldraw.indexed(%image + 64, offset 16)
 * It does nothing unless the module has UseBindlessImage, or SPIR-V's extension for bindless images.
 */
import { bool, Builder, CFG, I32, I8, int, type Module, type ModulePass, pass } from 'passmill';
import { BINDLESS_INDEX, BufferType, callGenIsa, IgcMetadata, Regkeys, resourceSpace } from '../services/index.ts';
import { surfaceStates } from './bindless.ts';
import { queryCalls } from './queries.ts';
import { handleAsInteger } from './tracing.ts';

@pass({
  name: 'resolve-image-implicit-args-for-bindless',
  summary: 'Read the properties of bindless images from memory',
  inject: [IgcMetadata, Regkeys],
  preserves: [CFG],
  role: 'lowering',
})
export class ResolveImageImplicitArgsForBindless implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    const { UseBindlessImage, extensions } = this.metadata.module;
    if (!UseBindlessImage && !extensions.spvINTELBindlessImages) return;
    const pointerType = module.pointerTo(I8, resourceSpace(BufferType.bindless, BINDLESS_INDEX));
    for (const { call, query } of queryCalls(module)) {
      if (!query.field) continue;
      const builder = Builder.before(call);
      const address = builder.add(handleAsInteger(call.args[0], builder), surfaceStates(1, builder, this.regkeys));
      const record = builder.reinterpret(address, pointerType, 'imageImplicitArgs');
      const field = query.field.map((bytes) => int(I32, bytes));
      call.replaceWith(callGenIsa(builder, 'ldraw.indexed', call.type, [record, ...field, bool(false)]));
    }
  }
}
