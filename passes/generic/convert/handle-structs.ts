/** The opaque structs that images, samplers and the like point to where LLVM has no target types. */
import { type Module, type StructType, type TargetType, VOID } from 'passmill';
import { ACCESS_SUFFIXES, accessOf, openclTypeName, spirvTypeName } from '../../spirv/handles.ts';

/** As clang names it if OpenCL C has the type, and otherwise as the SPIR-V translator does. */
function structName(handle: TargetType): string {
  const [dim = 0, depth = 0, , , sampled = 0, format = 0] = handle.intParams;
  const isOpencl =
    handle.name !== 'spirv.Image' ||
    (handle.typeParams[0] === VOID && !sampled && !format && depth < 2 && [0, 1, 2, 5].includes(dim));
  const name = isOpencl ? openclTypeName(handle) : undefined;
  if (!name)
    return spirvTypeName(handle)
      .replace(/^__spirv_/, 'spirv.')
      .replace('__', '._');
  const access = accessOf(handle);
  return `opencl.${name}${access === undefined ? '' : `_${ACCESS_SUFFIXES[access]}`}_t`;
}

export function handleStruct(module: Module, handle: TargetType): StructType {
  const name = structName(handle);
  const known = module.getStruct(name);
  return known?.opaque ? known : module.addStruct(name);
}
