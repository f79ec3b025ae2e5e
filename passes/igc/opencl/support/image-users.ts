/** Which functions handle images. IGC must inline those to learn which image a builtin is about. */
import type { Func, Type } from 'passmill';
import type { FunctionMetadata } from '../../services/index.ts';
import { calleesOf, reachable } from './calls.ts';

export const TYPE_HINTS = 'non_kernel_arg_type_hints';

export function isImageType(type: Type): boolean {
  const named = type.kind === 'pointer' ? type.pointee : type;
  if (named?.kind === 'target') return /^spirv\.(Sampled)?Image$/.test(named.name);
  return (
    named?.kind === 'struct' && named.opaque && /^(opencl\.image\w*_t|spirv\.(Sampled)?Image)/.test(String(named.name))
  );
}

const holdsImage = (type: Type): boolean =>
  [...reachable([type], (outer) => (outer.kind === 'function' ? [] : outer.parts))].some(isImageType);

/** With opaque pointers, only its name tells that a SYCL accessor holds an image. */
const isSyclImageAccessor = ({ name }: Func): boolean =>
  name.startsWith('_Z') && ['sycl', 'accessor', 'image'].every((word) => name.includes(word));

export function takesImage(fn: Func, entry: FunctionMetadata | undefined): boolean {
  const typeNames = [...(entry?.m_OpenCLArgBaseTypes ?? []), ...(fn.getMetadata(TYPE_HINTS)?.items ?? [])];
  return (
    fn.functionType.params.some(holdsImage) ||
    typeNames.some((name) => typeof name === 'string' && /image/i.test(name)) ||
    [fn, ...calleesOf(fn)].some(isSyclImageAccessor)
  );
}
