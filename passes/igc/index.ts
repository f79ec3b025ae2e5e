import { definePlugin } from 'passmill';
import { FixResourcePtr } from './buffers/fix-resource-ptr.ts';
import { PromoteResourceToDirect } from './buffers/promote-resource-to-direct.ts';
import { PromoteStatelessToBindless } from './buffers/promote-stateless-to-bindless.ts';
import { StatelessToStateful } from './buffers/stateless-to-stateful.ts';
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
