/**
 * Clang declares each member of a `cbuffer` as a variable of its own, listed in `!hlsl.cbs`. This makes them members.
 *
 *   load float, ptr addrspace(12) @x   ->   %buffer = call @llvm.spv.resource.handlefrombinding(...)
 *                                           %x = call @llvm.spv.resource.getpointer(%buffer, i32 0)
 *                                           load float, ptr addrspace(12) %x
 */
import {
  Builder,
  type CallInst,
  CFG,
  Constant,
  errorAt,
  type Func,
  GlobalVariable,
  I32,
  Instruction,
  int,
  intrinsicName,
  isPadding,
  type MDNode,
  type Module,
  type ModulePass,
  pass,
  type Value,
} from 'passmill';

function bindingOf(buffer: GlobalVariable): CallInst {
  const [handle] = buffer.users.flatMap((user) => (user.is('store') ? [user.value] : []));
  if (handle?.is('call') && handle.args.every((arg) => arg instanceof Constant)) return handle;
  throw errorAt(buffer, `the constant buffer @${buffer.name} is never bound`);
}

function lowerMember(member: GlobalVariable, buffer: GlobalVariable, position: number): void {
  const { valueType } = buffer;
  const contents = valueType.kind === 'target' ? valueType.typeParams[0] : undefined;
  const fields = contents?.kind === 'struct' ? contents.fields : [];
  const index = fields.flatMap((field, at) => (isPadding(field) ? [] : [at]))[position];
  if (index === undefined)
    throw errorAt(member, `the constant buffer @${buffer.name} has no place for @${member.name}`);
  const name = intrinsicName('spv.resource.getpointer', member.type, [], [member.type, valueType]);
  const pointers = new Map<Func, Value>();
  for (const { user, index: operand } of member.uses) {
    if (!(user instanceof Instruction)) throw errorAt(member, `@${member.name} has no address outside a function`);
    const fn = user.func!;
    if (!pointers.has(fn)) {
      const b = Builder.atStart(fn.entry);
      pointers.set(
        fn,
        b.callNamed(name, member.type, [b.insert(bindingOf(buffer).clone()), int(I32, index)], member.name),
      );
    }
    user.setOperand(operand, pointers.get(fn)!);
  }
  member.erase();
}

function lowerBuffer(node: MDNode): void {
  const [buffer, ...members] = node.items.map((_, index) => node.value(index));
  if (!(buffer instanceof GlobalVariable)) return;
  members.forEach((member, position) => member instanceof GlobalVariable && lowerMember(member, buffer, position));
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
