/**
 * Answers each query about an image or sampler with its implicit argument, or for an inline sampler with a constant.
 *   call @__builtin_IB_get_image_width(%image)                 ->  %imageWidth
 *   call @__builtin_IB_get_image_width(select %c, %a, %b)      ->  select %c, %imageWidth, %imageWidth1
 *   call @__builtin_IB_is_normalized_coords(i32 17)            ->  8
 * A handle that cannot be traced is an error.
 */
import { Builder, CFG, int, type Module, type ModulePass, pass } from 'passmill';
import { IgcMetadata } from '../services/index.ts';
import { queryCalls, ResourceQueries } from './queries.ts';

@pass({
  name: 'igc-image-func-resolution',
  summary: 'Answer image and sampler queries from implicit arguments',
  inject: [ResourceQueries, IgcMetadata],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-image-func-analysis', 'igc-add-implicit-args'],
})
export class ImageFuncResolution implements ModulePass {
  constructor(
    private readonly queries: ResourceQueries,
    private readonly metadata: IgcMetadata,
  ) {}

  runOnModule(module: Module): void {
    const answer = this.queries.answerer('igc-image-func-analysis');
    for (const { call, query } of queryCalls(module)) {
      // Those are igc-conv-ocl-to-common's.
      if (this.metadata.module.UseBindlessImage && query.lane !== undefined) continue;
      const builder = Builder.before(call);
      const value = this.queries.isWaived(query.id) ? int(call.type, 0) : answer(query.id, call.args[0], call, builder);
      if (value) call.replaceWith(builder.resize(value, call.type, 'sext'));
    }
  }
}
