/** What OpenCL's mangled names and kernel metadata tell of the pointers in a signature. */
import {
  demangle,
  type Func,
  I8,
  irTypeOfSource,
  type Module,
  parseSourceType,
  type PointeeHint,
  pointerType,
  type SourceType,
  type Type,
} from 'passmill';
import { handleNamed } from '../../spirv/handles.ts';
import { handleStruct } from './handle-structs.ts';

const ACCESS_SUFFIXES: Readonly<Record<string, string>> = { write_only: '_wo', read_write: '_rw' };

function handlePointer(module: Module, name: string): Type | undefined {
  const handle = handleNamed(name);
  return handle && pointerType(0, handleStruct(module, handle));
}

/** Undefined where the spelling says too little, as with a struct's name. */
function typedPointer(module: Module, type: SourceType): Type | undefined {
  if (type.kind === 'named') return handlePointer(module, type.name);
  if (type.kind !== 'pointer') return undefined;
  const pointee = irTypeOfSource(type.pointee);
  return pointee && pointerType(type.addressSpace, pointee.kind === 'void' || pointee.bits === 1 ? I8 : pointee);
}

export function kernelArgument(fn: Func, index: number): Type | undefined {
  const [spelling = '', access = '', qualifiers = ''] = ['base_type', 'access_qual', 'type_qual'].map((kind) =>
    fn.getMetadata(`kernel_arg_${kind}`)?.string(index),
  );
  const handle = qualifiers.includes('pipe') ? 'pipe' : /^(\w+)_t$/.exec(spelling)?.[1];
  if (handle) return handlePointer(fn.module, `opencl.${handle}${ACCESS_SUFFIXES[access] ?? ''}`);
  const plain = spelling.replace(/ __attribute__\(\(ext_vector_type\((\d+)\)\)\)/, '$1');
  return /^[a-z]+\d*\*$/.test(plain) && plain !== 'void*' ? typedPointer(fn.module, parseSourceType(plain)) : undefined;
}

export const openclPointeeHint: PointeeHint = (fn) => {
  const { name, module, args } = fn;
  if (name === '__translate_sampler_initializer') return { result: handlePointer(module, 'ocl_sampler'), params: [] };
  if (name === 'printf') return { params: [pointerType(0, I8)] };
  if (fn.getMetadata('kernel_arg_base_type')) return { params: args.map(({ index }) => kernelArgument(fn, index)) };
  const params = demangle(name)?.params;
  // The lists differ where the ABI adds or splits a parameter.
  if (params?.length !== args.length) return undefined;
  return { params: params.map((param) => typedPointer(module, param)) };
};
