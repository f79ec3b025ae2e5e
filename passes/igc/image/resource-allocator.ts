/**
 * Numbers each function's image and sampler parameters, in `resAllocMD`.
 *   @kernel(read_only %a, write_only %b, sampler %s, read_only %c)  ->  SRV 0, UAV 0, sampler 0, SRV 1
 * Buffers get their numbers when they are made stateful, and inline samplers when their uses are converted.
 */
import { Argument, CFG, Diagnostics, type Func, type Module, type ModulePass, pass } from 'passmill';
import { callsTo } from '../opencl/support/calls.ts';
import { ARG_ALLOCATION, IgcFunctions, IgcMetadata, Regkeys, ResourceType, indexOfSpace } from '../services/index.ts';
import { Extension, extensionsByName, MEDIA_BUILTINS } from './media.ts';
import { resourceOf } from './parameters.ts';
import { HandleTracing } from './tracing.ts';

const MOTION_ESTIMATION_WIDTH = 16;

@pass({
  name: 'igc-resource-allocator',
  summary: 'Number the image and sampler parameters',
  inject: [IgcMetadata, IgcFunctions, HandleTracing, Regkeys, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-add-implicit-args'],
})
export class ResourceAllocator implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly tracing: HandleTracing,
    private readonly regkeys: Regkeys,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    const extensions = this.mediaParameters(module);
    for (const fn of this.functions.all) this.allocate(fn, extensions);
  }

  private allocate(fn: Func, extensions: ReadonlyMap<Argument, number>): void {
    const entry = this.metadata.of(fn);
    const { UseBindlessImage, compOpt } = this.metadata.module;
    const prefersBindless = UseBindlessImage || compOpt.PreferBindlessImages;
    const counts = { uavsNumType: 0, srvsNumType: 0, samplersNumType: 0 };
    const byName = extensionsByName(fn);
    const argAllocMDList = fn.args.map((arg) => {
      const resource = resourceOf(arg, entry);
      if (!resource) return { ...ARG_ALLOCATION.read(), type: ResourceType.other };
      const extensionType = extensions.get(arg) ?? byName[arg.index] ?? Extension.none;
      const isSampler = resource.kind === 'sampler';
      const isBindless = prefersBindless || (resource.isBindless && this.regkeys.get('EnableFallbackToBindless'));
      const isUav = isBindless || resource.isBindless || resource.isWritable;
      const [type, counter] = isSampler
        ? ([isBindless ? ResourceType.bindlessSampler : ResourceType.sampler, 'samplersNumType'] as const)
        : isUav
          ? ([isBindless ? ResourceType.bindlessUav : ResourceType.uav, 'uavsNumType'] as const)
          : ([ResourceType.srv, 'srvsNumType'] as const);
      // A bindless parameter that is bound after all has its number in its address space.
      const space =
        resource.isBindless && !isBindless && arg.type.kind === 'pointer' ? arg.type.addressSpace : undefined;
      return { type, extensionType, indexType: space === undefined ? counts[counter]++ : indexOfSpace(space) };
    });
    Object.assign(entry.resAllocMD, counts, { argAllocMDList });
  }

  private mediaParameters(module: Module): Map<Argument, number> {
    const origins = this.tracing.origins();
    const extensions = new Map<Argument, number>();
    for (const { name, images, sampler, extension } of MEDIA_BUILTINS) {
      for (const call of callsTo(module, name)) {
        for (const operand of [...images, sampler ?? []].flat()) {
          const wanted = operand === sampler ? Extension.mediaSampler : extension;
          for (const { value } of origins.of(call.args[operand], call.func!)) {
            if (!(value instanceof Argument)) continue;
            if ((extensions.get(value) ?? wanted) !== wanted)
              this.diagnostics.error('Inconsistent use of image!', call);
            extensions.set(value, wanted);
          }
        }
        if (extension !== Extension.media) continue;
        const entry = this.metadata.of(call.func!);
        entry.requiredSubGroupSize ||= MOTION_ESTIMATION_WIDTH;
        if (entry.requiredSubGroupSize !== MOTION_ESTIMATION_WIDTH) this.diagnostics.error('SIMD16 is expected', call);
      }
    }
    return extensions;
  }
}
