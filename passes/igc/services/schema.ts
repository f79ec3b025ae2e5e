/** The fields of `!IGCMetadata` with their defaults, in the order in which IGC writes them. */
import type { Func, GlobalVariable } from 'passmill';
import {
  each,
  f32,
  flag,
  global,
  i32,
  list,
  map,
  opaque,
  optional,
  set,
  size,
  struct,
  text,
  u32,
  u64,
  u8,
  type ValueOf,
} from './codecs.ts';

const NONE = 0xffffffff;
const dimensions = struct(each(i32(), 'dim0 dim1 dim2'));

export const ARG_INFO = struct(
  each(i32(-1), 'argId explicitArgNum structArgOffset imgAccessFloatCoords imgAccessIntCoords'),
);
export type ArgInfo = ValueOf<typeof ARG_INFO>;

export const ARG_ALLOCATION = struct(each(i32(-1), 'type extensionType indexType'));
export type ArgAllocation = ValueOf<typeof ARG_ALLOCATION>;

export const INLINE_SAMPLER = struct({
  ...each(
    i32(),
    `m_Value addressMode index TCXAddressMode TCYAddressMode TCZAddressMode MagFilterType MinFilterType MipFilterType
    CompareFunc NormalizedCoords`,
  ),
  ...each(f32, 'BorderColorR BorderColorG BorderColorB BorderColorA'),
});
export type InlineSampler = ValueOf<typeof INLINE_SAMPLER>;

const rayTracingShader = struct({
  callableShaderType: text('NumberOfCallableShaderTypes'),
  ...each(flag(), 'isContinuation hasTraceRayPayload hasHitAttributes hasCallableData'),
  ShaderStackSize: u32(),
  ShaderHash: u64,
  ...each(text(), 'ShaderName ParentName'),
  SlotNum: optional(u32()),
  ...each(u32(), 'NOSSize globalRootSignatureSize'),
  ...each(opaque, 'Entries SpillUnions'),
  CustomHitAttrSizeInBytes: u32(),
  Types: struct({ FullFrameTys: opaque }),
  Aliases: list(text()),
  ...each(u32(), 'numSyncRTStacks NumCoherenceHintBits'),
  OriginatingShaderName: text(),
});

export const FUNCTION_METADATA = struct({
  localOffsets: list(struct({ m_Offset: i32(), m_Var: global<GlobalVariable>() })),
  ...each(dimensions, 'workGroupWalkOrder threadGroupSize threadGroupSizeHint'),
  vecTypeHint: text(),
  ...each(list(ARG_INFO), 'argInfoList implicitArgInfoList'),
  funcArgs: list(struct({ ...each(i32(-1), 'bufferLocationIndex bufferLocationCount'), isEmulationArg: flag() })),
  functionType: text<'KernelFunction' | 'CallableShader' | 'UserFunction'>('KernelFunction'),
  rtInfo: rayTracingShader,
  resAllocMD: struct({
    ...each(i32(), 'uavsNumType srvsNumType samplersNumType'),
    argAllocMDList: list(ARG_ALLOCATION),
    inlineSamplersMD: list(INLINE_SAMPLER),
  }),
  maxByteOffsets: list(u32()),
  ...each(flag(), 'IsInitializer IsFinalizer'),
  CompiledSubGroupsNumber: u32(),
  requiredSubGroupSize: i32(),
  hasInlineVmeSamplers: flag(),
  localSize: i32(),
  ...each(flag(), 'localIDPresent groupIDPresent'),
  privateMemoryPerWI: i32(),
  prevFPOffset: u32(),
  ...each(
    flag(),
    `globalIDPresent hasSyncRTCalls hasPrintfCalls hasIndirectCalls hasDPAS hasNonKernelArgLoad hasNonKernelArgStore
    hasNonKernelArgAtomic`,
  ),
  UserAnnotations: list(text()),
  m_OpenCLArgAddressSpaces: list(i32()),
  ...each(
    list(text()),
    'm_OpenCLArgAccessQualifiers m_OpenCLArgTypes m_OpenCLArgBaseTypes m_OpenCLArgTypeQualifiers m_OpenCLArgNames',
  ),
  m_OpenCLArgScalarAsPointers: set(i32()),
  m_OptsToDisablePerFunc: set(text()),
  ...each(u32(), 'maxRegNonUniformPressure maxRegUniformPressure bestGuessSimd'),
});
export type FunctionMetadata = ValueOf<typeof FUNCTION_METADATA>;

const compilerOptions = struct({
  ...each(
    flag(),
    'DenormsAreZero BFTFDenormsAreZero CorrectlyRoundedDivSqrt OptDisable MadEnable NoSignedZeros NoNaNs',
  ),
  ...each(
    text<'FLOAT_DENORM_FLUSH_TO_ZERO' | 'FLOAT_DENORM_RETAIN'>('FLOAT_DENORM_FLUSH_TO_ZERO'),
    'FloatDenormMode16 FloatDenormMode32 FloatDenormMode64 FloatDenormModeBFTF',
  ),
  FloatRoundingMode: u32(),
  FloatCvtIntRoundingMode: u32(3),
  ...each(i32(-1), 'LoadCacheDefault StoreCacheDefault'),
  ...each(u32(), 'VISAPreSchedRPThreshold VISAPreSchedCtrl SetLoopUnrollThreshold'),
  ...each(
    flag(),
    `UnsafeMathOptimizations disableCustomUnsafeOpts disableReducePow disableSqrtOpt FiniteMathOnly FastRelaxedMath
    DashGSpecified FastCompilation`,
  ),
  UseScratchSpacePrivateMemory: flag(true),
  RelaxedBuiltins: flag(),
  ...each(
    flag(true),
    'SubgroupIndependentForwardProgressRequired GreaterThan2GBBufferRequired GreaterThan4GBBufferRequired',
  ),
  ...each(flag(), 'DisableA64WA ForceEnableA64WA'),
  PushConstantsEnable: flag(true),
  ...each(flag(), 'HasPositivePointerOffset HasBufferOffsetArg'),
  BufferOffsetArgOptional: flag(true),
  replaceGlobalOffsetsByZero: flag(),
  ...each(u32(), 'forcePixelShaderSIMDMode forceTotalGRFNum'),
  ...each(
    flag(),
    `pixelShaderDoNotAbortOnSpill UniformWGS disableVertexComponentPacking disablePartialVertexComponentPacking
    PreferBindlessImages UseBindlessMode`,
  ),
  UseLegacyBindlessMode: flag(true),
  ...each(
    flag(),
    `disableMathRefactoring atomicBranch spillCompression DisableEarlyOut ForceInt32DivRemEmu ForceInt32DivRemEmuSP
    DisableFastestSingleCSSIMD DisableFastestLinearScan UseStatelessforPrivateMemory EnableTakeGlobalAddress
    IsLibraryCompilation`,
  ),
  LibraryCompileSIMDSize: u32(),
  ...each(
    flag(),
    `FastVISACompile MatchSinCosPi ExcludeIRFromZEBinary EmitZeBinVISASections FP64GenEmulationEnabled
    FP64GenConvEmulationEnabled EnableUnsupportedFP64Poisoning allowDisableRematforCS DisableIncSpillCostAllAddrTaken
    DisableCPSOmaskWA DisableFastestGopt WaForceHalfPromotionComputeShader WaForceHalfPromotionPixelVertexShader
    DisableConstantCoalescing`,
  ),
  EnableUndefAlphaOutputAsRed: flag(true),
  ...each(
    flag(),
    `WaEnableALTModeVisaWA EnableLdStCombineforLoad EnableLdStCombinewithDummyLoad ForceUniformBuffer
    ForceUniformSurfaceSampler EnableIndependentSharedMemoryFenceFunctionality NewSpillCostFunction EnableVRT
    ForceLargeGRFNum4RQ DisableEUFusion DisableFDivToFMulInvOpt initializePhiSampleSourceWA
    WaDisableSubspanUseNoMaskForCB DisableLoosenSimd32Occu`,
  ),
  FastestS1Options: u32(),
  ...each(
    flag(),
    `DisableFastestForWaveIntrinsicsCS ForceLinearWalkOnLinearUAV DisableLscSamplerRouting
    UseBarrierControlFlowOptimization EnableDynamicRQManagement WaDisablePayloadCoalescing`,
  ),
  Quad8InputThreshold: u32(),
  ...each(flag(), 'UseResourceLoopUnrollNested DisableLoopUnroll'),
  ForcePushConstantMode: u32(),
  ...each(flag(), 'UseInstructionHoistingOptimization DisableResourceLoopDestLifeTimeStart UseLinearScanRA'),
});

const pushConstants = struct({
  pushableAddresses: list(struct({ addressOffset: u32(), isStatic: flag() })),
  bindlessPushInfo: list(u32()),
  dynamicBufferInfo: struct({ ...each(u32(), 'firstIndex numOffsets'), forceDisabled: flag() }),
  MaxNumberOfPushedBuffers: u32(),
  ...each(u32(NONE), 'inlineConstantBufferSlot inlineConstantBufferOffset inlineConstantBufferGRFOffset'),
  ...each(opaque, 'constants inputs'),
  constantReg: map(u32(), i32()),
  simplePushInfoArr: list(
    struct({
      cbIdx: u32(),
      ...each(i32(-1), 'pushableAddressGrfOffset pushableOffsetGrfOffset'),
      ...each(u32(), 'offset size'),
      ...each(flag(), 'isStateless isBindless'),
      simplePushLoads: map(u32(), i32()),
    }),
    4,
  ),
  simplePushBufferUsed: u32(),
  pushAnalysisWIInfos: list(struct({ argDependency: i32() })),
  ...each(u32(), 'inlineRTGlobalPtrOffset rtSyncSurfPtrOffset'),
});

const pixelShader = struct({
  BlendStateDisabledMask: u8(),
  ...each(
    flag(),
    `SkipSrc0Alpha DualSourceBlendingDisabled ForceEnableSimd32 DisableSimd32WithDiscard outputDepth outputStencil
    outputMask blendToFillEnabled forceEarlyZ hasVersionedLoop forceSingleSourceRTWAfterDualSourceRTW`,
  ),
  NumSamples: u8(),
  ...each(list(i32()), 'blendOptimizationMode colorOutputMask'),
  WaDisableVRS: flag(),
});

const computeShader = struct({
  ...each(u32(), 'maxWorkGroupSize waveSize'),
  ComputeShaderSecondCompile: opaque,
  forcedSIMDSize: u8(),
  ...each(u32(), 'forceTotalGRFNum VISAPreSchedRPThreshold VISAPreSchedCtrl SetLoopUnrollThreshold'),
  ...each(
    flag(),
    `forceSpillCompression allowLowerSimd disableSimd32Slicing disableSplitOnSpill enableNewSpillCostFunction
    forceVISAPreSched disableLocalIdOrderOptimizations disableDispatchAlongY`,
  ),
  neededThreadIdLayout: optional(text()),
  forceTileYWalk: flag(),
  atomicBranch: u32(),
  ...each(flag(), 'spillCompression disableEarlyOut walkOrderEnabled'),
  walkOrderOverride: u32(),
  ResForHfPacking: list(list(u32())),
});

const meshShader = struct({
  PrimitiveTopology: u32(3),
  ...each(
    u32(),
    `MaxNumOfPrimitives MaxNumOfVertices MaxNumOfPerPrimitiveOutputs MaxNumOfPerVertexOutputs WorkGroupSize
    WorkGroupMemorySizeInBytes`,
  ),
  IndexFormat: u32(6),
  SubgroupSize: u32(),
});

const rayTracingModule = struct({
  ...each(u32(), 'RayQueryAllocSizeInBytes NumContinuations'),
  RTAsyncStackAddrspace: u32(NONE),
  RTAsyncStackSurfaceStateOffset: optional(u32()),
  SWHotZoneAddrspace: u32(NONE),
  SWHotZoneSurfaceStateOffset: optional(u32()),
  SWStackAddrspace: u32(NONE),
  SWStackSurfaceStateOffset: optional(u32()),
  RTSyncStackAddrspace: u32(NONE),
  RTSyncStackSurfaceStateOffset: optional(u32()),
  doSyncDispatchRays: flag(),
  ...each(text('Xe'), 'MemStyle GlobalDataStyle'),
  uberTileDimensions: optional(list(u32(), 2)),
  numSyncRTStacks: u32(),
});

export const MODULE_METADATA = struct({
  isPrecise: flag(),
  compOpt: compilerOptions,
  FuncMD: map(global<Func>(), FUNCTION_METADATA),
  pushInfo: pushConstants,
  psInfo: pixelShader,
  csInfo: computeShader,
  msInfo: meshShader,
  taskInfo: struct(each(u32(), 'MaxNumOfOutputs WorkGroupSize WorkGroupMemorySizeInBytes SubgroupSize')),
  NBarrierCnt: u32(),
  rtInfo: rayTracingModule,
  CurUniqueIndirectIdx: u32(),
  inlineDynTextures: map(u32(), list(u32(), 8)),
  inlineResInfoData: list(
    struct({
      textureID: u32(),
      SurfaceType: u32(7),
      ...each(u32(), 'WidthOrBufferSize Height Depth SurfaceArray QWidth QHeight MipCount'),
    }),
  ),
  immConstant: struct({ data: list(u8()), ...each(map(u32(), u32()), 'sizes zeroIdxs') }),
  stringConstants: set(global<GlobalVariable>()),
  /** Constants, constant strings and globals. */
  inlineBuffers: list(struct({ alignment: i32(), allocSize: size(), Buffer: list(u8()) }), 3),
  ...each(
    list(struct(each(i32(), 'PointerBufferIndex PointerOffset PointeeAddressSpace PointeeBufferIndex'))),
    'GlobalPointerProgramBinaryInfos ConstantPointerProgramBinaryInfos',
  ),
  ...each(
    list(struct({ ...each(u32(), 'BufferOffset PointerSize'), Symbol: text() })),
    'GlobalBufferAddressRelocInfo ConstantBufferAddressRelocInfo',
  ),
  forceLscCacheList: map(u32(), u32()),
  SrvMap: opaque,
  RasterizerOrderedByteAddressBuffer: list(u32()),
  RasterizerOrderedViews: set(u32()),
  MinNOSPushConstantSize: u32(),
  inlineProgramScopeOffsets: map(global<GlobalVariable>(), size()),
  shaderData: struct({ numReplicas: u32() }),
  URBInfo: struct({ ...each(flag(), 'has64BVertexHeaderInput has64BVertexHeaderOutput'), hasVertexHeader: flag(true) }),
  ...each(
    flag(),
    `UseBindlessImage UseBindlessImageWithSamplerTracking enableRangeReduce allowMatchMadOptimizationforVS
    disableMatchMadOptimizationForCS disableMemOptforNegativeOffsetLoads enableThreeWayLoadSpiltOpt
    statefulResourcesNotAliased disableMixMode genericAccessesResolved disableSeparateSpillPvtScratchSpace
    enableSeparateSpillPvtScratchSpace disableSeparateScratchWA enableRemoveUnusedTGMFence`,
  ),
  privateMemoryPerWI: u32(),
  PrivateMemoryPerFG: map(global<Func>(), u32()),
  m_OptsToDisable: set(text()),
  capabilities: struct({ globalVariableDecorationsINTEL: flag() }),
  extensions: struct({ spvINTELBindlessImages: flag() }),
  m_ShaderResourceViewMcsMask: list(u64, 2),
  computedDepthMode: u32(),
  isHDCFastClearShader: flag(),
  argRegisterReservations: list(u32(), 1),
  ...each(u8(), 'SIMD16_SpillThreshold SIMD32_SpillThreshold'),
  m_CacheControlOption: struct(
    each(
      u8(),
      'LscLoadCacheControlOverride LscStoreCacheControlOverride TgmLoadCacheControlOverride TgmStoreCacheControlOverride',
    ),
  ),
  ModuleUsesBindless: flag(),
  ...each(opaque, 'predicationMap lifeTimeStartMap HitGroups'),
});
export type ModuleMetadata = ValueOf<typeof MODULE_METADATA>;
