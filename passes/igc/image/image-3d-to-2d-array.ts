/**
 * Notes for each image parameter whether its third coordinate is always a whole number. If so, the runtime may bind a
 * 3D image as a 2D array, which samples the same texels and has a better layout.
 *   sampleLptr(..., z = sitofp %k, ..., %image)  ->  the same, with imgAccessIntCoords of %image in argInfoList
 */
import {
  Argument,
  type CallInst,
  CFG,
  ConstantFloat,
  type Func,
  type Module,
  type ModulePass,
  numberOf,
  type Origins,
  pass,
  Undef,
  type Value,
} from 'passmill';
import {
  ARG_INFO,
  BUFFER_TYPES,
  BufferType,
  genIsaName,
  IgcFunctions,
  IgcMetadata,
  IMAGE_OPERANDS,
  resourceSpace,
} from '../services/index.ts';
import { HandleTracing } from './tracing.ts';

const Z_OPERAND = 3;

function isWholeNumber(coordinate: Value): boolean {
  const sources = new Set([coordinate]);
  for (const value of sources) {
    if (value.type.scalar.kind === 'int' || value instanceof Undef || value.is('sitofp', 'uitofp')) continue;
    if (value.is('phi', 'select', 'insertelement', 'extractelement'))
      for (const operand of value.operands) sources.add(operand);
    else if (!(value instanceof ConstantFloat) || !Number.isInteger(value.value)) return false;
  }
  return true;
}

@pass({
  name: 'igc-3d-to-2darray',
  summary: 'Note which 3D images could be bound as 2D arrays',
  inject: [IgcMetadata, IgcFunctions, HandleTracing],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-conv-ocl-to-common'],
})
export class Image3dTo2dArray implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly tracing: HandleTracing,
  ) {}

  runOnModule(module: Module): void {
    if (this.metadata.module.extensions.spvINTELBindlessImages) return;
    const origins = this.tracing.origins();
    for (const intrinsic of module.functions) {
      const name = genIsaName(intrinsic);
      if (name !== 'ldptr' && name !== 'sampleLptr') continue;
      for (const call of intrinsic.callers) {
        const field = isWholeNumber(call.args[Z_OPERAND]) ? 'imgAccessIntCoords' : 'imgAccessFloatCoords';
        for (const image of this.imagesOf(call, IMAGE_OPERANDS[name].image, origins))
          if (this.functions.has(image.func)) this.note(image, field);
      }
    }
  }

  private imagesOf(call: CallInst, operand: number, origins: Origins): Argument[] {
    return origins.of(call.args[operand], call.func!).flatMap(({ value, func }) => {
      if (value instanceof Argument) return [value];
      if (value.is('call') && genIsaName(value) === 'GetBufferPtr') {
        const indices = origins.of(value.args[0], func);
        return indices.flatMap((index) =>
          this.parametersAt(index.func, resourceSpace(numberOf(value.args[1]) ?? BufferType.resource, index.value)),
        );
      }
      return value.type.kind === 'pointer' ? this.parametersAt(func, value.type.addressSpace) : [];
    });
  }

  private parametersAt(fn: Func, space: number): Argument[] {
    const allocations = this.metadata.find(fn)?.resAllocMD.argAllocMDList ?? [];
    return fn.args.filter(({ index }) => {
      const type = BUFFER_TYPES[allocations[index]?.type];
      return type !== undefined && resourceSpace(type, allocations[index].indexType) === space;
    });
  }

  private note({ func, index }: Argument, field: 'imgAccessIntCoords' | 'imgAccessFloatCoords'): void {
    const { argInfoList } = this.metadata.of(func);
    if (!argInfoList.some(({ explicitArgNum }) => explicitArgNum === index))
      argInfoList.push({ ...ARG_INFO.read(), explicitArgNum: index });
    const info = argInfoList.find(({ explicitArgNum }) => explicitArgNum === index)!;
    info.imgAccessIntCoords = Math.max(info.imgAccessIntCoords, 0);
    info.imgAccessFloatCoords = Math.max(info.imgAccessFloatCoords, 0);
    info[field] = 1;
  }
}
