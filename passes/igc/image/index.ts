/** The image and sampler passes. They load by themselves, since they need little of the rest of the family. */
import { definePlugin } from 'passmill';
import { AddImplicitArgs } from './add-implicit-args.ts';
import { BuiltinsConverter } from './builtins-converter.ts';
import { CallGraphAnalysis } from './call-graph-analysis.ts';
import { Image3dTo2dArray } from './image-3d-to-2d-array.ts';
import { ImageFuncAnalysis } from './image-func-analysis.ts';
import { ImageFuncResolution } from './image-func-resolution.ts';
import { ImageSamplerResolution } from './image-sampler-resolution.ts';
import { PrepareInlineSamplerForBindless } from './prepare-inline-sampler-for-bindless.ts';
import { ResolveImageImplicitArgsForBindless } from './resolve-image-implicit-args-for-bindless.ts';
import { ResolveInlineSamplerForBindless } from './resolve-inline-sampler-for-bindless.ts';
import { ResourceAllocator } from './resource-allocator.ts';

export default definePlugin({
  name: 'igc',
  apiVersion: 1,
  prefix: 'igc-',
  passes: [
    AddImplicitArgs,
    BuiltinsConverter,
    CallGraphAnalysis,
    Image3dTo2dArray,
    ImageFuncAnalysis,
    ImageFuncResolution,
    ImageSamplerResolution,
    PrepareInlineSamplerForBindless,
    ResolveImageImplicitArgsForBindless,
    ResolveInlineSamplerForBindless,
    ResourceAllocator,
  ],
});
