/** IGC's passes in IGC's order. */
import { pipeline, type Step } from 'passmill';
import { Dce } from '../generic/dce.ts';
import { GlobalDce } from '../generic/globaldce.ts';
import { AlwaysInline } from '../generic/inline.ts';
import { InstCombine } from '../generic/instcombine/instcombine.ts';
import { Mem2Reg } from '../generic/mem2reg.ts';
import { Sroa } from '../generic/sroa/sroa.ts';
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
import { AggregateArgsAnalysis } from './opencl/aggregate-args-analysis.ts';
import { AggregateArgsResolution } from './opencl/aggregate-args-resolution.ts';
import { BifTransforms } from './opencl/bif-transforms.ts';
import { BreakConstExpr } from './opencl/break-const-expr.ts';
import { BufferBoundsChecking } from './opencl/buffer-bounds-checking.ts';
import { BufferBoundsPatcher } from './opencl/buffer-bounds-patcher.ts';
import { CleanupIndirectlyReferenced } from './opencl/cleanup-indirectly-referenced.ts';
import { ConvertSpirvExecutionModes } from './opencl/convert-spirv-execution-modes.ts';
import { ConvertUserSemantic } from './opencl/convert-user-semantic.ts';
import { CorrectlyRoundedDivSqrt } from './opencl/correctly-rounded-div-sqrt.ts';
import { DeviceEnqueueAnalysis } from './opencl/device-enqueue-analysis.ts';
import { DeviceEnqueueResolution } from './opencl/device-enqueue-resolution.ts';
import { ErrorCheck } from './opencl/error-check.ts';
import { ExtensionFuncsAnalysis } from './opencl/extension-funcs-analysis.ts';
import { ExtensionFuncsResolution } from './opencl/extension-funcs-resolution.ts';
import { FoldWorkgroupSizes } from './opencl/fold-workgroup-sizes.ts';
import { HandleDevicelibAssert } from './opencl/handle-devicelib-assert.ts';
import { InsertDummyKernel } from './opencl/insert-dummy-kernel.ts';
import { KernelFunctionCloning } from './opencl/kernel-function-cloning.ts';
import { InlineLocalsResolution } from './opencl/locals/resolution.ts';
import { LowerImplicitArgIntrinsics } from './opencl/lower-implicit-arg-intrinsics.ts';
import { NamedBarriersResolution } from './opencl/named-barriers.ts';
import { PreImportAnalysis } from './opencl/pre-import-analysis.ts';
import { PreprocessSpvir } from './opencl/preprocess-spvir.ts';
import { PrintfResolution } from './opencl/printf/resolution.ts';
import { PrivateMemUsageAnalysis } from './opencl/private-mem-usage-analysis.ts';
import { ProcessBiCodeAssumption } from './opencl/process-bi-code-assumption.ts';
import { ProcessBuiltinMetadata } from './opencl/process-builtin-metadata.ts';
import { ProcessFuncAttributes } from './opencl/process-func-attributes.ts';
import { ProgramScopeAnalysis } from './opencl/program-scope/analysis.ts';
import { ProgramScopeResolution } from './opencl/program-scope/resolution.ts';
import { PurgeMetadata } from './opencl/purge-metadata.ts';
import { ResolveAtomics } from './opencl/resolve-atomics.ts';
import { RewriteLocalSize } from './opencl/rewrite-local-size.ts';
import { ScalarArgAsPointer } from './opencl/scalar-arg-as-pointer.ts';
import { SetFastMathFlags } from './opencl/set-fast-math-flags.ts';
import { SpirMetadataTranslation } from './opencl/spir-metadata-translation.ts';
import { SpirvDecorations } from './opencl/spirv-decorations.ts';
import { UndefinedReferences } from './opencl/undefined-references.ts';
import { IgcMetadata, Regkeys } from './services/index.ts';
import { SubGroupResolution } from './work-items/sub-group-func-resolution.ts';
import { WorkGroupResolution } from './work-items/wg-func-resolution.ts';
import { WorkItemAnalysis } from './work-items/wi-func-analysis.ts';
import { WorkItemResolution } from './work-items/wi-func-resolution.ts';

const onlyIf = (condition: boolean, ...steps: Step[]): Step[] => (condition ? steps : []);

const RESOLVE_PAIRS = [ImageSamplerResolution, ResolveImageImplicitArgsForBindless];
const ADD_ARGUMENTS = [
  CallGraphAnalysis,
  PrepareInlineSamplerForBindless,
  AddImplicitArgs,
  ResolveInlineSamplerForBindless,
];

export const IgcImages = pipeline({
  name: 'igc-images',
  summary: 'Lower the image and sampler builtins to GenISA intrinsics',
  steps: [
    ...RESOLVE_PAIRS,
    ImageFuncAnalysis,
    ...ADD_ARGUMENTS,
    ResourceAllocator,
    SubGroupResolution,
    Dce,
    BuiltinsConverter,
    ImageFuncResolution,
    Image3dTo2dArray,
    FixResourcePtr,
    Dce,
    GlobalDce,
  ],
});

/** The build options choose which kind of surface, if any, buffers become. */
function bufferSteps({ module: { compOpt } }: IgcMetadata): Step[] {
  if (compOpt.UseBindlessMode && compOpt.UseLegacyBindlessMode) return [PromoteStatelessToBindless];
  if (compOpt.OptDisable || compOpt.GreaterThan4GBBufferRequired) return [];
  return [{ pass: StatelessToStateful, parameters: `mode=${compOpt.UseBindlessMode ? 'bindless' : 'bindful'}` }];
}

export const IgcOpenCl = pipeline({
  name: 'igc-opencl',
  summary: "IGC's OpenCL front half, on a module that has its builtin library linked in",
  inject: [IgcMetadata, Regkeys],
  steps: (metadata, regkeys) => [
    PreprocessSpvir,
    SpirMetadataTranslation,
    ConvertUserSemantic,
    ConvertSpirvExecutionModes,
    SpirvDecorations,
    Dce,
    KernelFunctionCloning,
    CorrectlyRoundedDivSqrt,
    BifTransforms,
    HandleDevicelibAssert,
    ...onlyIf(regkeys.get('BufferBoundsChecking'), BufferBoundsChecking),
    NamedBarriersResolution,
    ProcessBiCodeAssumption,
    PreImportAnalysis,
    Mem2Reg,
    ProcessFuncAttributes,
    SetFastMathFlags,
    UndefinedReferences,
    AlwaysInline,
    GlobalDce,
    ErrorCheck,
    BreakConstExpr,
    ProcessBuiltinMetadata,
    PurgeMetadata,
    Sroa,
    CleanupIndirectlyReferenced,
    ...onlyIf(metadata.module.compOpt.UniformWGS, RewriteLocalSize),
    FoldWorkgroupSizes,
    ...RESOLVE_PAIRS,
    PrintfResolution,
    ResolveAtomics,
    WorkItemAnalysis,
    ImageFuncAnalysis,
    Dce,
    ProgramScopeAnalysis,
    PrivateMemUsageAnalysis,
    AggregateArgsAnalysis,
    ExtensionFuncsAnalysis,
    DeviceEnqueueAnalysis,
    ...ADD_ARGUMENTS,
    ...onlyIf(regkeys.get('BufferBoundsChecking'), BufferBoundsPatcher),
    WorkItemResolution,
    ResourceAllocator,
    SubGroupResolution,
    WorkGroupResolution,
    AggregateArgsResolution,
    ExtensionFuncsResolution,
    DeviceEnqueueResolution,
    Dce,
    BuiltinsConverter,
    InlineLocalsResolution,
    ErrorCheck,
    ImageFuncResolution,
    Image3dTo2dArray,
    InstCombine,
    BreakConstExpr,
    ScalarArgAsPointer,
    ProgramScopeResolution,
    LowerImplicitArgIntrinsics,
    InsertDummyKernel,
    FixResourcePtr,
    PromoteResourceToDirect,
    ...bufferSteps(metadata),
    Dce,
    GlobalDce,
  ],
});
