/**
 * Clang declares each member of a `cbuffer` as a variable of its own, listed in `!hlsl.cbs`. This makes them members.
 *
 *   load float, ptr addrspace(12) @x   ->   %buffer = call @llvm.spv.resource.handlefrombinding(...)
 *                                           %x = call @llvm.spv.resource.getpointer(%buffer, i32 0)
 *                                           load float, ptr addrspace(12) %x
 */
import {
  arrayType,
  type CallInst,
  CFG,
  Constant,
  type DataLayout,
  errorAt,
  GlobalVariable,
  I32,
  int,
  type MDNode,
  type Module,
  type ModulePass,
  pass,
  structType,
  targetType,
  type Type,
} from 'passmill';
import { isPadding, typeSuffix } from 'passmill/low-level';
import { replaceInFunctions } from '../interface.ts';
import { bufferContents, MAKES_HANDLE } from './bindings.ts';

/** Clang pads as HLSL does, where a vector of three ends with its last lane. In the data layout it is longer. */
function tightened(fields: readonly Type[], layout: DataLayout): Type[] {
  const tight = [...fields];
  fields.slice(0, -1).forEach((field, index) => {
    const excess = layout.allocSize(field) - layout.storeSize(field);
    if (field.kind !== 'vector' || !excess) return;
    const padding = isPadding(fields[index + 1]) ? layout.allocSize(fields[index + 1]) : 0;
    if (padding >= excess) tight[index + 1] = targetType('spirv.Padding', [], [padding - excess]);
    else tight[index] = arrayType(field.element, field.length);
  });
  return tight;
}

function bindingOf(buffer: GlobalVariable): CallInst {
  const [handle] = buffer.users.flatMap((user) => (user.is('store') ? [user.value] : []));
  const isBound = handle?.is('call') && MAKES_HANDLE.test(handle.callee.name);
  if (isBound && handle.args.every((arg) => arg instanceof Constant)) return handle;
  throw errorAt(buffer, `the constant buffer @${buffer.name} is never bound`);
}

function lowerBuffer(node: MDNode): void {
  const [buffer, ...members] = node.items.map((_, index) => node.value(index));
  if (!(buffer instanceof GlobalVariable)) return;
  const { valueType, module } = buffer;
  const contents = bufferContents(valueType);
  if (valueType.kind !== 'target' || contents?.kind !== 'struct')
    throw errorAt(buffer, `@${buffer.name} is no buffer that holds a struct`);
  const fields = contents.packed ? tightened(contents.fields, module.dataLayout) : contents.fields;
  const type = targetType(valueType.name, [structType(fields, contents.packed)], valueType.intParams);
  const indices = [...fields.keys()].filter((index) => !isPadding(fields[index]));
  members.forEach((member, position) => {
    if (!(member instanceof GlobalVariable)) return;
    if (position >= indices.length) throw errorAt(member, `@${buffer.name} has no place for @${member.name}`);
    replaceInFunctions(member, (b) => {
      const { callee, args } = bindingOf(buffer);
      const handle = b.callNamed(`${callee.name}.tight`, type, args);
      const name = `llvm.spv.resource.getpointer.${typeSuffix(member.type)}.${typeSuffix(type)}`;
      return b.callNamed(name, member.type, [handle, int(I32, indices[position])], member.name);
    });
  });
}

@pass({
  name: 'vulkan-lower-constant-buffers',
  summary: "Reach the members of HLSL's constant buffers through their buffer",
  preserves: [CFG],
  role: 'lowering',
})
export class LowerConstantBuffers implements ModulePass {
  runOnModule(module: Module): void {
    module.namedMetadata.get('hlsl.cbs')?.forEach(lowerBuffer);
    module.setNamedMetadata('hlsl.cbs', undefined);
  }
}
