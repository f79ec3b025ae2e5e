import { definePlugin } from 'passmill';
import { FixResourcePtr } from './buffers/fix-resource-ptr.ts';
import { PromoteResourceToDirect } from './buffers/promote-resource-to-direct.ts';
import { PromoteStatelessToBindless } from './buffers/promote-stateless-to-bindless.ts';
import { StatelessToStateful } from './buffers/stateless-to-stateful.ts';
import { AddImplicitArgs } from './image/add-implicit-args.ts';
import { BuiltinsConverter } from './image/builtins-converter.ts';
import { CallGraphAnalysis } from './image/call-graph-analysis.ts';
import { Image3dTo2dArray } from './image/image-3d-to-2d-array.ts';
import { ImageFuncAnalysis } from './image/image-func-analysis.ts';
import { ImageFuncResolution } from './image/image-func-resolution.ts';
import { ImageSamplerResolution } from './image/image-sampler-resolution.ts';
import { PrepareInlineSamplerForBindless } from './image/prepare-inline-sampler-for-bindless.ts';
import { ResolveImageImplicitArgsForBindless } from './image/resolve-image-implicit-args-for-bindless.ts';
import { ResolveInlineSamplerForBindless } from './image/resolve-inline-sampler-for-bindless.ts';
import { ResourceAllocator } from './image/resource-allocator.ts';
import { OPENCL_PASSES } from './opencl/index.ts';
import { UndefinedReferences } from './opencl/undefined-references.ts';
import { IgcImages, IgcOpenCl } from './pipelines.ts';
import { SerializeMetadata } from './services/serialize-metadata.ts';
import { SubGroupResolution } from './work-items/sub-group-func-resolution.ts';
import { WorkGroupResolution } from './work-items/wg-func-resolution.ts';
import { WorkItemAnalysis } from './work-items/wi-func-analysis.ts';
import { WorkItemResolution } from './work-items/wi-func-resolution.ts';

export default definePlugin({
  name: 'igc',
  apiVersion: 1,
  prefix: 'igc-',
  passes: [
    SerializeMetadata,
    ImageSamplerResolution,
    ResolveImageImplicitArgsForBindless,
    ImageFuncAnalysis,
    CallGraphAnalysis,
    PrepareInlineSamplerForBindless,
    AddImplicitArgs,
    ResolveInlineSamplerForBindless,
    ResourceAllocator,
    BuiltinsConverter,
    ImageFuncResolution,
    Image3dTo2dArray,
    FixResourcePtr,
    PromoteResourceToDirect,
    PromoteStatelessToBindless,
    StatelessToStateful,
    WorkItemAnalysis,
    WorkItemResolution,
    WorkGroupResolution,
    SubGroupResolution,
    UndefinedReferences,
    ...OPENCL_PASSES,
  ],
  pipelines: [IgcImages, IgcOpenCl],
});
