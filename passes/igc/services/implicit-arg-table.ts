/** The arguments that the runtime passes to a kernel beyond those in its source. A row's position is its id. */
import { AddressSpace, FLOAT, I16, I32, I64, I8, type Module, type Type, vectorType } from 'passmill';

export interface ImplicitArgInfo {
  readonly id: number;
  /** The name that the parameter gets. */
  readonly name: string;
  /** A type, or the address space of a pointer to bytes. */
  readonly element: Type | number;
  readonly count: number;
  /** The work-items that all see one value. */
  readonly uniformIn: 'grid' | 'work-group' | 'thread' | 'work-item';
  readonly align: 'dword' | 'qword' | 'pointer' | 'grf';
  readonly inConstantBuffer: boolean;
  /** The GenISA intrinsic that yields it in a function that is no kernel. */
  readonly intrinsic?: string;
}

type Row = Omit<ImplicitArgInfo, 'id'>;

function row(name: string, element: Type | number, details: Partial<Row> = {}): Row {
  const align = typeof element === 'number' ? 'pointer' : element === I64 ? 'qword' : 'dword';
  return { name, element, count: 1, uniformIn: 'grid', align, inConstantBuffer: true, ...details };
}

const { global: GLOBAL, constant: CONSTANT, private: PRIVATE } = AddressSpace;
const IN_REGISTER = { align: 'grf', inConstantBuffer: false } as const;
const PER_LANE = { ...IN_REGISTER, count: 16, uniformIn: 'work-item' } as const;

const ROWS = {
  r0: row('r0', I32, { ...IN_REGISTER, count: 8, uniformIn: 'thread', intrinsic: 'getR0' }),
  payloadHeader: row('payloadHeader', I32, {
    count: 8,
    uniformIn: 'work-group',
    align: 'grf',
    intrinsic: 'getPayloadHeader',
  }),
  globalOffset: row('globalOffset', I32, { count: 3, uniformIn: 'work-group', intrinsic: 'getGlobalOffset' }),
  workDim: row('workDim', I32, { intrinsic: 'getWorkDim' }),
  numGroups: row('numWorkGroups', I32, { count: 3, intrinsic: 'getNumWorkGroups' }),
  globalSize: row('globalSize', I32, { count: 3, intrinsic: 'getGlobalSize' }),
  localSize: row('localSize', I32, { count: 3, uniformIn: 'work-group', intrinsic: 'getLocalSize' }),
  enqueuedLocalSize: row('enqueuedLocalSize', I32, { count: 3, intrinsic: 'getEnqueuedLocalSize' }),
  localIdX: row('localIdX', I16, { ...PER_LANE, intrinsic: 'getLocalID.X' }),
  localIdY: row('localIdY', I16, { ...PER_LANE, intrinsic: 'getLocalID.Y' }),
  localIdZ: row('localIdZ', I16, { ...PER_LANE, intrinsic: 'getLocalID.Z' }),
  constantBase: row('constBase', CONSTANT),
  globalBase: row('globalBase', GLOBAL),
  privateBase: row('privateBase', PRIVATE, { intrinsic: 'getPrivateBase' }),
  printfBuffer: row('printfBuffer', GLOBAL, { intrinsic: 'getPrintfBuffer' }),
  bufferOffset: row('bufferOffset', I32),
  structFloat: row('const_reg_fp32', FLOAT),
  structQword: row('const_reg_qword', I64),
  structDword: row('const_reg_dword', I32),
  structWord: row('const_reg_word', I16),
  structByte: row('const_reg_byte', I8),
  // IGC's spelling.
  imageHeight: row('imageHeigt', I32),
  imageWidth: row('imageWidth', I32),
  imageDepth: row('imageDepth', I32),
  imageMipLevels: row('imageNumMipLevels', I32),
  imageDataType: row('imageDataType', I32),
  imageOrder: row('imageOrder', I32),
  imageArraySize: row('imageArrSize', I32),
  imageSamples: row('imageNumSamples', I32),
  samplerAddress: row('smpAddress', I32),
  samplerNormalized: row('smpNormalized', I32),
  samplerSnap: row('smpSnapWA', I32),
  inlineSampler: row('inlineSampler', I64),
  vmeBlockType: row('vmeMbBlockType', I32),
  vmeSubpixelMode: row('vmeSubpixelMode', I32),
  vmeSadAdjustMode: row('vmeSadAdjustMode', I32),
  vmeSearchPathType: row('vmeSearchPathType', I32),
  defaultDeviceQueue: row('deviceEnqueueDefaultDeviceQueue', GLOBAL),
  eventPool: row('deviceEnqueueEventPool', GLOBAL),
  maxWorkGroupSize: row('deviceEnqueueMaxWorkgroupSize', I32),
  parentEvent: row('deviceEnqueueParentEvent', I32),
  preferredWorkGroupMultiple: row('deviceEnqueuePreferedWorkgroupMultiple', I32),
  objectId: row('deviceEnqueueGetObjectId', I32),
  blockSimdSize: row('deviceEnqueueGetBlockSimdSize', I32),
  localWindowStart: row('localMemStatelessWindowStartAddr', GLOBAL),
  localWindowSize: row('localMemStatelessWindowSize', I32),
  privateMemorySize: row('PrivateMemStatelessSize', I32),
  stageInGridOrigin: row('stageInGridOrigin', I32, { count: 3, align: 'grf', intrinsic: 'getStageInGridOrigin' }),
  stageInGridSize: row('stageInGridSize', I32, { count: 3, align: 'grf', intrinsic: 'getStageInGridSize' }),
  syncBuffer: row('syncBuffer', GLOBAL, { inConstantBuffer: false, intrinsic: 'getSyncBuffer' }),
  rtGlobalBuffer: row('globalPointer', GLOBAL, { ...IN_REGISTER, intrinsic: 'getRtGlobalBufferPtr' }),
  rtLocalBuffer: row('localPointer', GLOBAL, { align: 'qword', inConstantBuffer: false }),
  rtInlinedData: row('inlinedData', GLOBAL, { ...IN_REGISTER, count: 2 }),
  rtStackId: row('stackID', I16, PER_LANE),
  bindlessOffset: row('bindlessOffset', I32),
  implicitArgBuffer: row('implicitArgBuffer', GLOBAL),
  assertBuffer: row('assertBufferPointer', GLOBAL, { ...IN_REGISTER, intrinsic: 'getAssertBufferPtr' }),
  indirectDataPointer: row('indirectDataPointer', GLOBAL, { intrinsic: 'getIndirectDataPtr' }),
  scratchPointer: row('scratchPointer', GLOBAL, { intrinsic: 'getScratchPtr' }),
  regionGroupSize: row('regionGroupSize', I32, { count: 3, intrinsic: 'getRegionGroupSize' }),
  regionGroupCount: row('regionGroupWGCount', I32, { intrinsic: 'getRegionGroupWGCount' }),
  regionGroupBarrierBuffer: row('regionGroupBarrierBuffer', GLOBAL, { intrinsic: 'getRegionGroupBarrierBufferPtr' }),
  bufferSize: row('bufferSize', I64),
};

export const IMPLICIT_ARGS: readonly ImplicitArgInfo[] = Object.values(ROWS).map((info, id) => ({ ...info, id }));

/** The ids: `Implicit.r0` is 0. */
export const Implicit = Object.fromEntries(Object.keys(ROWS).map((key, id) => [key, id])) as Readonly<
  Record<keyof typeof ROWS, number>
>;

export const isStructPiece = (id: number): boolean => id >= Implicit.structFloat && id <= Implicit.structByte;

/** A property of an image or sampler. */
export const isResourceQuery = (id: number): boolean => id >= Implicit.imageHeight && id <= Implicit.samplerSnap;

export function implicitArgType(module: Module, id: number): Type {
  const { element, count, uniformIn } = IMPLICIT_ARGS[id];
  const scalar = typeof element === 'number' ? module.pointerTo(I8, element) : element;
  return count === 1 || uniformIn === 'work-item' ? scalar : vectorType(scalar, count);
}

/** The id of the argument that a GenISA intrinsic, such as `'getR0'`, yields. */
export const implicitArgOfIntrinsic = (intrinsic: string | undefined): number | undefined =>
  intrinsic === undefined ? undefined : IMPLICIT_ARGS.find((info) => info.intrinsic === intrinsic)?.id;
