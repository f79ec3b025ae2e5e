/**
 * The types that instructions take and give, from the specifications of SPIR-V, OpenCL.std and GLSL.std.450.
 *
 * A signature lists the result, then each operand. Each is a list of demands, which are named in traits.ts and
 * images.ts, or the name of a type such as `Sampler`. `a|b` is either. `*a` is about what a pointer points to.
 * `same@1` refers to operand 1, and a bare `same` to the result. `-` takes anything, and `...` repeats the last operand.
 */
export type Signatures = Readonly<Record<string, string>>;

const INTS = 'ints|intMatrix';
const FLOATS = 'floats|floatMatrix';
const PLAIN = 'numbers|bools';
const LIKE = `${INTS} lanes width`;
const ATOMIC = 'atomic *same, scope';
const PACKET = 'i32, i32';
const BLOCK = 'block, pointer, int, int';
const EVENTS = 'i32, pointer *DeviceEvent, pointer *DeviceEvent';
const BLOCK_2D = 'i32 constant, i32 constant, i32 constant, i32 constant';
const SURFACE = 'global, int, int, int, ints x2';

const pipeSignatures = (action: string, pipe: string): Signatures => ({
  [`${action}Pipe`]: `i32, ${pipe}, generic, ${PACKET}`,
  [`Reserved${action}Pipe`]: `i32, ${pipe}, ReserveId, i32, generic, ${PACKET}`,
  [`Reserve${action}PipePackets`]: `ReserveId, ${pipe}, i32, ${PACKET}`,
  [`GroupReserve${action}PipePackets`]: `ReserveId, scope, ${pipe}, i32, ${PACKET}`,
  [`Commit${action}Pipe`]: `-, ${pipe}, ReserveId, ${PACKET}`,
  [`GroupCommit${action}Pipe`]: `-, scope, ${pipe}, ReserveId, ${PACKET}`,
});

export const CORE: Signatures = {
  'Undef PoisonKHR': 'value',
  ConstantNull: 'nullable',
  'ConstantTrue ConstantFalse': 'bool',
  'ConstantComposite SpecConstantComposite CompositeConstruct': 'constituents, value, ...',
  ConstantSampler: 'Sampler',
  ConstantPipeStorage: 'PipeStorage',
  SizeOf: 'i32, pointer',
  'CopyObject FreezeKHR': 'value, same',
  CompositeExtract: 'member@1, value',
  CompositeInsert: 'value, member@2, same',
  VectorExtractDynamic: 'element@1, Vector|CooperativeMatrixKHR, int',
  VectorInsertDynamic: 'Vector|CooperativeMatrixKHR, same, element, int',
  VectorShuffle: 'Vector shuffled, Vector components, Vector components, lane, ...',
  AssumeTrueKHR: '-, bool',
  ExpectKHR: 'ints|bools, same, same',
  LoopMerge: '-, label, label, control',
  SelectionMerge: '-, label, control',
  DemoteToHelperInvocation: '-',

  Load: 'value, pointer *same, access',
  Store: '-, writable *same@2, value, access',
  CopyMemory: '-, writable *value, pointer target@1, access',
  CopyMemorySized: '-, writable, pointer, int nonzero, access',
  'AccessChain InBoundsAccessChain': 'chained@2, pointer, int, ...',
  'PtrAccessChain InBoundsPtrAccessChain': 'chained@3, pointer, int, ...',
  ArrayLength: 'i32, pointer *Struct',
  ImageTexelPointer: 'texel *number, pointer *Image, ints, int',
  'PtrEqual PtrNotEqual': 'bool, pointer, same@1',
  PtrDiff: 'int, pointer, same@1',
  GenericPtrMemSemantics: 'i32, generic',
  'LifetimeStart LifetimeStop': '-, private Pointer, sized',
  SaveMemoryINTEL: 'pointer',
  RestoreMemoryINTEL: '-, pointer',
  UntypedPrefetchKHR: '-, global, int, i32 constant, ...',

  'ConvertFToU ConvertFToS': `${INTS}, ${FLOATS} lanes`,
  'ConvertSToF ConvertUToF': `${FLOATS}, ${INTS} lanes`,
  'UConvert SConvert': `${INTS}, ${INTS} lanes resized`,
  FConvert: `${FLOATS}, ${FLOATS} lanes resized`,
  'SatConvertSToU SatConvertUToS': 'ints, ints lanes',
  QuantizeToF16: 'floats 32, same',
  ConvertPtrToU: 'int, pointer',
  ConvertUToPtr: 'pointer, int',
  PtrCastToGeneric: 'generic, named target',
  GenericCastToPtr: 'named, generic target',
  GenericCastToPtrExplicit: 'named, generic target, storage',
  Bitcast: 'numbers|pointer|intMatrix|floatMatrix, numbers|pointer|intMatrix|floatMatrix bitcast',
  ConvertFToBF16INTEL: `${INTS} 16, ${FLOATS} 32 lanes`,
  ConvertBF16ToFINTEL: `${FLOATS} 32, ${INTS} 16 lanes`,
  RoundFToTF32INTEL: `${FLOATS} 32, same`,

  'SNegate IAdd ISub IMul SDiv UDiv': `${INTS}, ${LIKE}, ...`,
  'UMod SRem SMod Not BitwiseOr BitwiseXor BitwiseAnd BitReverse': 'ints, same, ...',
  'FNegate FAdd FSub FMul FDiv': `${FLOATS} computed, same, ...`,
  'FRem FMod FmaKHR ArithmeticFenceEXT': 'floats computed, same, ...',
  'DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse': 'floats 32, same',
  'ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical': 'ints, same, ints lanes',
  BitFieldInsert: 'ints, same, same, int, int',
  'BitFieldSExtract BitFieldUExtract': 'ints, same, int, int',
  BitCount: 'ints, ints lanes',
  BitwiseFunctionINTEL: 'ints, same, same, same, i32 constant',
  'IAddCarry ISubBorrow UMulExtended SMulExtended': 'pair@1, ints, same@1',
  Dot: 'float, Vector components, same@1',
  'SDot UDot SUDot': 'int, Vector|i32 ints narrower|x1 packing@3, same@1',
  'SDotAccSat UDotAccSat SUDotAccSat': 'int, Vector|i32 ints narrower|x1 packing@4, same@1, same',
  VectorTimesScalar: 'Vector floats computed, same, element',
  MatrixTimesScalar: 'Matrix|CooperativeMatrixKHR, same, number',
  MatrixTimesVector: 'Vector column@1, Matrix, Vector row@1',
  VectorTimesMatrix: 'Vector row@2, Vector column@2, Matrix',
  MatrixTimesMatrix: 'Matrix, Matrix, Matrix',
  OuterProduct: 'Matrix, Vector column, Vector row',
  Transpose: 'Matrix, Matrix',

  'Any All': 'bool, Vector bools',
  'IsNan IsInf IsFinite IsNormal SignBitSet': 'bools, floats computed lanes',
  [`LessOrGreater Ordered Unordered FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan
  FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual FUnordGreaterThanEqual`]:
    'bools, floats computed lanes, same@1',
  [`IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual
  SLessThanEqual`]: 'bools, ints lanes, same@1',
  'LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot': 'bools, same, ...',
  Select: `${PLAIN}|pointer, bools lanes, same, same`,

  SampledImage: 'SampledImage, Image image samplable, Sampler',
  Image: 'image@1, SampledImage',
  'ImageSampleImplicitLod ImageSampleExplicitLod':
    'numbers x4 texels, SampledImage samplable imageOperands@3, numbers 32 coordinate',
  'ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod':
    'number texels, SampledImage samplable imageOperands@4, floats 32 coordinate, float 32',
  ImageGather: 'numbers x4 texels, SampledImage gatherable imageOperands@4, floats 32 coordinate, i32',
  ImageDrefGather: 'numbers x4 texels, SampledImage gatherable imageOperands@4, floats 32 coordinate, float 32',
  ImageFetch: 'numbers x4 texels, Image fetchable imageOperands@3, ints 32 coordinate',
  ImageRead: 'numbers texels, Image storable imageOperands@3, ints 32 coordinate',
  ImageWrite: '-, Image storable imageOperands@4, ints 32 coordinate, numbers texels',
  'ImageQueryFormat ImageQueryOrder': 'int, Image',
  ImageQuerySizeLod: 'ints extent, Image leveled, i32',
  ImageQuerySize: 'ints extent, Image unleveled',
  ImageQueryLod: 'floats x2, SampledImage leveled, floats 32',
  ImageQueryLevels: 'int, Image leveled',
  ImageQuerySamples: 'int, Image multisampled',
  ConvertHandleToImageINTEL: 'Image, size',
  ConvertHandleToSamplerINTEL: 'Sampler, size',
  ConvertHandleToSampledImageINTEL: 'SampledImage, size',

  AtomicLoad: `number computed, ${ATOMIC}, loading`,
  AtomicStore: '-, atomic *same@4, scope, storing, number computed',
  AtomicExchange: `number computed, ${ATOMIC}, semantics, same`,
  'AtomicCompareExchange AtomicCompareExchangeWeak': `int, ${ATOMIC}, semantics, loading weaker@3, same, same`,
  [`AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd
  AtomicOr AtomicXor`]: `int, ${ATOMIC}, semantics, same`,
  'AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT': `float computed, ${ATOMIC}, semantics, same`,
  AtomicFlagTestAndSet: 'bool, atomic *i32, scope, semantics',
  AtomicFlagClear: '-, atomic *i32, scope, storing',
  'ControlBarrier ControlBarrierArriveINTEL ControlBarrierWaitINTEL': '-, scope, scope, semantics',
  MemoryBarrier: '-, scope, semantics',
  NamedBarrierInitialize: 'NamedBarrier, i32',
  MemoryNamedBarrier: '-, NamedBarrier, scope, semantics',
  ReadClockKHR: 'ints clockValue, clock',

  GroupAsyncCopy: 'Event, scope, global|local *numbers|*bools, global|local target@2 elsewhere@2, size, size, Event',
  UntypedGroupAsyncCopyKHR: 'Event, scope, global|local, global|local elsewhere@2, int, int, int, Event',
  GroupWaitEvents: '-, scope, i32, pointer *Event',
  'GroupAll GroupAny': 'bool, scope, bool',
  GroupBroadcast: `${PLAIN}, scope, same, ints x1|x2|x3`,
  'GroupIAdd GroupUMin GroupSMin GroupUMax GroupSMax GroupIMulKHR GroupBitwiseAndKHR GroupBitwiseOrKHR GroupBitwiseXorKHR':
    'ints, scope, operation, same',
  'GroupFAdd GroupFMin GroupFMax GroupFMulKHR': 'floats, scope, operation, same',
  'GroupLogicalAndKHR GroupLogicalOrKHR GroupLogicalXorKHR': 'bools, scope, operation, same',
  GroupNonUniformElect: 'bool, group',
  'GroupNonUniformAll GroupNonUniformAny': 'bool, group, bool',
  GroupNonUniformAllEqual: `bool, group, ${PLAIN} computed`,
  [`GroupNonUniformBroadcast GroupNonUniformBroadcastFirst GroupNonUniformShuffle GroupNonUniformShuffleXor
  GroupNonUniformShuffleUp GroupNonUniformShuffleDown GroupNonUniformQuadBroadcast`]: `${PLAIN}, group, same, int`,
  GroupNonUniformQuadSwap: `${PLAIN}, group, same, int constant`,
  GroupNonUniformRotateKHR: `${PLAIN}, group, same, int, int power`,
  GroupNonUniformBallot: 'ints 32 x4, group, bool',
  'GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract': 'bool, group, ints 32 x4, int',
  GroupNonUniformBallotBitCount: 'int, group, operation, ints 32 x4',
  'GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB': 'int, group, ints 32 x4',
  [`GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformSMax
  GroupNonUniformUMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor`]:
    'ints, group, operation, same, int power',
  'GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMin GroupNonUniformFMax':
    'floats computed, group, operation, same, int power',
  'GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor':
    'bools, group, operation, same, int power',
  SubgroupBallotKHR: 'ints 32 x4, bool',
  'SubgroupAllKHR SubgroupAnyKHR SubgroupAllEqualKHR': 'bool, bool',
  'SubgroupFirstInvocationKHR SubgroupReadInvocationKHR': `${PLAIN}, same, int`,
  'SubgroupShuffleINTEL SubgroupShuffleXorINTEL': 'numbers, same, i32',
  'SubgroupShuffleDownINTEL SubgroupShuffleUpINTEL': 'numbers, same, same, i32',
  SubgroupBlockReadINTEL: 'numbers, pointer',
  SubgroupBlockWriteINTEL: '-, writable, numbers',
  SubgroupBlockPrefetchINTEL: '-, pointer, int, access',
  'SubgroupImageBlockReadINTEL SubgroupImageMediaBlockReadINTEL': 'numbers, Image, ints, int, int',
  SubgroupImageBlockWriteINTEL: '-, Image, ints, numbers',
  SubgroupImageMediaBlockWriteINTEL: '-, Image, ints, int, int, numbers',
  'Subgroup2DBlockLoadINTEL Subgroup2DBlockLoadTransformINTEL Subgroup2DBlockLoadTransposeINTEL Subgroup2DBlockPrefetchINTEL': `-, ${BLOCK_2D}, ${SURFACE}, private`,
  Subgroup2DBlockStoreINTEL: `-, ${BLOCK_2D}, private, ${SURFACE}`,
  SubgroupMatrixMultiplyAccumulateINTEL: 'numbers, i32 constant, numbers, numbers, numbers',
  CooperativeMatrixLoadKHR: 'CooperativeMatrixKHR, pointer *numbers, i32 constant strided, int, access',
  CooperativeMatrixStoreKHR: '-, writable *numbers, CooperativeMatrixKHR, i32 constant strided, int, access',
  CooperativeMatrixMulAddKHR:
    'CooperativeMatrixKHR product, CooperativeMatrixKHR, CooperativeMatrixKHR, CooperativeMatrixKHR',

  ...pipeSignatures('Read', 'Pipe reading'),
  ...pipeSignatures('Write', 'Pipe writing'),
  'GetNumPipePackets GetMaxPipePackets': `i32, Pipe, ${PACKET}`,
  IsValidReserveId: 'bool, ReserveId',
  CreatePipeFromPipeStorage: 'Pipe, PipeStorage',

  EnqueueMarker: `i32, Queue, ${EVENTS}`,
  EnqueueKernel: `i32, Queue, i32, Struct|pointer, ${EVENTS}, ${BLOCK}, int|pointer, ...`,
  'GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize': `i32, Struct|pointer, ${BLOCK}`,
  'GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple GetKernelMaxNumSubgroups': `i32, ${BLOCK}`,
  GetKernelLocalSizeForSubgroupCount: `i32, i32, ${BLOCK}`,
  'RetainEvent ReleaseEvent': '-, DeviceEvent',
  CreateUserEvent: 'DeviceEvent',
  IsValidEvent: 'bool, DeviceEvent',
  SetUserEventStatus: '-, DeviceEvent, i32',
  CaptureEventProfilingInfo: '-, DeviceEvent, i32, pointer',
  GetDefaultQueue: 'Queue',
  BuildNDRange: 'Struct, int|Array, same@1, same@1',
};

export const UNTYPED_VENDORS = /^(SubgroupAvc|VmeImage|ArbitraryFloat|Fixed|FPGAReg|(Read|Write)PipeBlocking)/;

const HALVES = '*float *16';

/** Extended instructions take neither bfloat nor long vectors. */
export const EXTENDED_DEMANDS = 'computed standard';

export const EXTENDED: Readonly<Record<string, Signatures | undefined>> = {
  'OpenCL.std': {
    [`acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi erfc erf exp
    exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma log log2 log10 log1p logb mad maxmag minmag nextafter
    pow powr remainder rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc half_cos half_divide half_exp
    half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan
    native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_powr
    native_recip native_rsqrt native_sin native_sqrt native_tan fclamp degrees fmax_common fmin_common mix radians step
    smoothstep sign`]: 'floats, same, ...',
    'fract modf sincos': 'floats, same, output *same',
    'frexp lgamma_r': 'floats, same, output *ints *32 *lanes',
    remquo: 'floats, same, same, output *ints *32 *lanes',
    ilogb: 'ints 32, floats lanes',
    'ldexp pown rootn': 'floats, same, ints 32 lanes',
    nan: 'floats, ints lanes width',
    cross: 'floats x3|x4, same, same',
    'distance length fast_distance fast_length': 'float, floats short components, same@1',
    'normalize fast_normalize': 'floats short, same',
    [`s_abs s_abs_diff s_add_sat u_add_sat s_hadd u_hadd s_rhadd u_rhadd s_clamp u_clamp clz ctz s_mad_hi u_mad_sat
    s_mad_sat s_max u_max s_min u_min s_mul_hi rotate s_sub_sat u_sub_sat popcount u_abs u_abs_diff u_mul_hi u_mad_hi`]:
      'ints, same, ...',
    'u_upsample s_upsample': 'ints, ints lanes half, same@1',
    's_mad24 u_mad24 s_mul24 u_mul24': 'ints 32, same, ...',
    vloadn: 'Vector numbers, size, input *element, count',
    vstoren: 'void, Vector numbers, size, output *element@1',
    vload_half: `float, size, input ${HALVES}`,
    'vload_halfn vloada_halfn': `Vector floats, size, input ${HALVES}, count`,
    'vstore_half vstore_half_r': `void, float 32|64, size, output ${HALVES}`,
    'vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r': `void, Vector floats 32|64, size, output ${HALVES}`,
    shuffle: 'numbers even, even components, ints lanes width',
    shuffle2: 'numbers even, even components, same@1, ints lanes width',
    printf: 'i32, input, value, ...',
    prefetch: 'void, global *numbers, size',
    bitselect: 'numbers, same, ...',
    select: 'numbers, same, same, ints lanes width',
  },
  'GLSL.std.450': {
    [`Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt FMin FMax FClamp FMix Step SmoothStep Fma
    Normalize FaceForward Reflect NMin NMax NClamp`]: 'floats, same, ...',
    'Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2':
      'floats 16|32, same, ...',
    'SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb': 'ints, same, ...',
    'FindSMsb FindUMsb': 'ints 32, same',
    Modf: 'floats, same, writable *same',
    ModfStruct: 'pair@1, floats',
    Frexp: 'floats, same, writable *ints *32 *lanes',
    FrexpStruct: 'split@1, floats',
    Ldexp: 'floats, same, ints lanes',
    'PackSnorm4x8 PackUnorm4x8': 'i32, floats 32 x4',
    'PackSnorm2x16 PackUnorm2x16 PackHalf2x16': 'i32, floats 32 x2',
    'UnpackSnorm4x8 UnpackUnorm4x8': 'floats 32 x4, i32',
    'UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16': 'floats 32 x2, i32',
    PackDouble2x32: 'float 64, ints 32 x2',
    UnpackDouble2x32: 'ints 32 x2, float 64',
    'Length Distance': 'float, floats components, same@1',
    Cross: 'floats x3, same, same',
    Refract: 'floats, same, same, float',
  },
  'NonSemantic.DebugPrintf': { DebugPrintf: 'void' },
};
