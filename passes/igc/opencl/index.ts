/** The passes that lower OpenCL's builtins, arguments, variables and metadata. */
import type { PassClass } from 'passmill';
import { AggregateArgsAnalysis } from './aggregate-args-analysis.ts';
import { AggregateArgsResolution } from './aggregate-args-resolution.ts';
import { BifTransforms } from './bif-transforms.ts';
import { BreakConstExpr } from './break-const-expr.ts';
import { BufferBoundsChecking } from './buffer-bounds-checking.ts';
import { BufferBoundsPatcher } from './buffer-bounds-patcher.ts';
import { CleanupIndirectlyReferenced } from './cleanup-indirectly-referenced.ts';
import { ConvertSpirvExecutionModes } from './convert-spirv-execution-modes.ts';
import { ConvertUserSemantic } from './convert-user-semantic.ts';
import { CorrectlyRoundedDivSqrt } from './correctly-rounded-div-sqrt.ts';
import { DeviceEnqueueAnalysis } from './device-enqueue-analysis.ts';
import { DeviceEnqueueResolution } from './device-enqueue-resolution.ts';
import { ErrorCheck } from './error-check.ts';
import { ExtensionFuncsAnalysis } from './extension-funcs-analysis.ts';
import { ExtensionFuncsResolution } from './extension-funcs-resolution.ts';
import { FoldWorkgroupSizes } from './fold-workgroup-sizes.ts';
import { HandleDevicelibAssert } from './handle-devicelib-assert.ts';
import { InsertDummyKernel } from './insert-dummy-kernel.ts';
import { KernelFunctionCloning } from './kernel-function-cloning.ts';
import { InlineLocalsResolution } from './locals/resolution.ts';
import { LowerImplicitArgIntrinsics } from './lower-implicit-arg-intrinsics.ts';
import { NamedBarriersResolution } from './named-barriers.ts';
import { PreImportAnalysis } from './pre-import-analysis.ts';
import { PreprocessSpvir } from './preprocess-spvir.ts';
import { InjectPrintf } from './printf/inject.ts';
import { PrintfResolution } from './printf/resolution.ts';
import { PrivateMemUsageAnalysis } from './private-mem-usage-analysis.ts';
import { ProcessBiCodeAssumption } from './process-bi-code-assumption.ts';
import { ProcessBuiltinMetadata } from './process-builtin-metadata.ts';
import { ProcessFuncAttributes } from './process-func-attributes.ts';
import { ProgramScopeAnalysis } from './program-scope/analysis.ts';
import { ProgramScopeResolution } from './program-scope/resolution.ts';
import { PurgeMetadata } from './purge-metadata.ts';
import { ResolveAtomics } from './resolve-atomics.ts';
import { RewriteLocalSize } from './rewrite-local-size.ts';
import { ScalarArgAsPointer } from './scalar-arg-as-pointer.ts';
import { SetFastMathFlags } from './set-fast-math-flags.ts';
import { SpirMetadataTranslation } from './spir-metadata-translation.ts';
import { SpirvDecorations } from './spirv-decorations.ts';

export const OPENCL_PASSES: readonly PassClass[] = [
  AggregateArgsAnalysis,
  AggregateArgsResolution,
  BifTransforms,
  BreakConstExpr,
  BufferBoundsChecking,
  BufferBoundsPatcher,
  CleanupIndirectlyReferenced,
  ConvertSpirvExecutionModes,
  ConvertUserSemantic,
  CorrectlyRoundedDivSqrt,
  DeviceEnqueueAnalysis,
  DeviceEnqueueResolution,
  ErrorCheck,
  ExtensionFuncsAnalysis,
  ExtensionFuncsResolution,
  FoldWorkgroupSizes,
  HandleDevicelibAssert,
  InjectPrintf,
  InlineLocalsResolution,
  InsertDummyKernel,
  KernelFunctionCloning,
  LowerImplicitArgIntrinsics,
  NamedBarriersResolution,
  PreImportAnalysis,
  PreprocessSpvir,
  PrintfResolution,
  PrivateMemUsageAnalysis,
  ProcessBiCodeAssumption,
  ProcessBuiltinMetadata,
  ProcessFuncAttributes,
  ProgramScopeAnalysis,
  ProgramScopeResolution,
  PurgeMetadata,
  ResolveAtomics,
  RewriteLocalSize,
  ScalarArgAsPointer,
  SetFastMathFlags,
  SpirMetadataTranslation,
  SpirvDecorations,
];
