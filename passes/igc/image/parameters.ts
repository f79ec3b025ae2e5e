import type { Argument } from 'passmill';
import { AccessQualifier } from '../../spirv/enums.generated.ts';
import { accessOf, handleType } from '../../spirv/handles.ts';
import type { FunctionMetadata } from '../services/index.ts';

export interface Resource {
  readonly kind: 'image' | 'sampler';
  readonly isWritable: boolean;
  /** The source declares it as bindless. */
  readonly isBindless: boolean;
}

/** What the parameter is, by IGC's metadata, by clang's, or by its type. Undefined unless an image or a sampler. */
export function resourceOf({ func, index, type }: Argument, entry: FunctionMetadata | undefined): Resource | undefined {
  const handle = handleType(type);
  const declared = entry?.m_OpenCLArgBaseTypes[index] || func.getMetadata('kernel_arg_base_type')?.string(index);
  const pointee = type.kind === 'pointer' && type.pointee?.kind === 'struct' ? String(type.pointee.name) : '';
  const [, bindless, kind] =
    /^(bindless_)?(image|sampler)\w*_t$/.exec(declared ?? '') ??
    /^(?:spirv|opencl)\.()(image|sampler)/.exec((handle?.name ?? pointee).toLowerCase()) ??
    [];
  if (!kind) return undefined;
  const access = entry?.m_OpenCLArgAccessQualifiers[index] ?? func.getMetadata('kernel_arg_access_qual')?.string(index);
  const isWritable =
    access?.includes('write') ?? (handle !== undefined && accessOf(handle) !== AccessQualifier.ReadOnly);
  return { kind: kind as Resource['kind'], isWritable, isBindless: Boolean(bindless) };
}
