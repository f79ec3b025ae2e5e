/**
 * Lists an implicit argument for each property that a function asks of an image or sampler parameter.
 *   call @__builtin_IB_get_image_width(%image)  ->  the same, and imageWidth of %image in the function's list
 * An inline sampler needs none, and neither do the sizes of a bindless image.
 */
import { CFG, type Module, type ModulePass, pass } from 'passmill';
import { IgcMetadata, isResourceQuery } from '../services/index.ts';
import { queryCalls, ResourceQueries } from './queries.ts';
import { HandleTracing } from './tracing.ts';

@pass({
  name: 'igc-image-func-analysis',
  summary: 'List the implicit arguments that image and sampler queries need',
  inject: [ResourceQueries, HandleTracing, IgcMetadata],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-image-sampler-resolution', 'resolve-image-implicit-args-for-bindless'],
})
export class ImageFuncAnalysis implements ModulePass {
  constructor(
    private readonly queries: ResourceQueries,
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
  ) {}

  runOnModule(module: Module): void {
    const origins = this.tracing.originsInFunction();
    const changed = queryCalls(module).flatMap(({ call, query: { id, lane } }) => {
      const isInSurface = this.metadata.module.UseBindlessImage && lane !== undefined;
      return isInSurface || this.queries.isWaived(id) ? [] : this.queries.list(id, call.args[0], call.func!, origins);
    });
    for (const fn of new Set(changed.map((parameter) => parameter.func))) {
      const entry = this.metadata.of(fn);
      const queries = entry.implicitArgInfoList.filter(({ argId }) => isResourceQuery(argId));
      entry.implicitArgInfoList = [
        ...entry.implicitArgInfoList.filter(({ argId }) => !isResourceQuery(argId)),
        ...queries.sort((a, b) => a.argId - b.argId || a.explicitArgNum - b.explicitArgNum),
      ];
    }
  }
}
