/**
 * Gives every pointer a pointee type, and casts where two types meet. Images, samplers and the like become pointers to
 * opaque structs.
 *
 *   define void @k(ptr %p, target("spirv.Sampler") %s)   ->  define void @k(float* %p, %opencl.sampler_t addrspace(2)* %s)
 *     store float 1.0, ptr %p                            ->    store float 1.0, float* %p
 *     %n = load i32, ptr %p                              ->    %1 = bitcast float* %p to i32*
 *                                                              %n = load i32, i32* %1
 */
import {
  addressSpaceOf,
  aggregate,
  type Analysis,
  type AnyCall,
  arrayType,
  type Block,
  Builder,
  Constant,
  type Func,
  functionType,
  GlobalAlias,
  GlobalVariable,
  I8,
  InlineAsm,
  type Instruction,
  mapTypes,
  type Module,
  type ModulePass,
  pass,
  type PointeeTypeInfo,
  PointeeTypes,
  pointerType,
  structType,
  type TargetType,
  type Type,
  UserError,
  type Value,
  VOID,
  withScalar,
} from 'passmill';
import { castPointerConstant, nestedMemberType } from 'passmill/low-level';
import { handleAddressSpace } from '../../spirv/handles.ts';
import { handleStruct } from './handle-structs.ts';

function handlePointer(module: Module, handle: TargetType): Type {
  if (!handle.name.startsWith('spirv.'))
    throw new UserError(`no pointer can stand for the type ${handle}`, { file: module.id, line: 0, column: 0 });
  return module.pointerTo(handleStruct(module, handle), handleAddressSpace(handle));
}

/** For an LLVM that has opaque pointers but no target types. */
export function targetTypesToPointers(module: Module): void {
  mapTypes(module, (type) => (type.kind === 'target' ? handlePointer(module, type) : undefined));
}

/** `pointer`, a pointer or a vector of them, with another pointee. */
const pointingTo = (pointee: Type, pointer: Value): Type =>
  withScalar(pointer.type, pointerType(addressSpaceOf(pointer.type), pointee));

function callOperandType(call: AnyCall, index: number): Type | undefined {
  const { functionType, operands } = call;
  if (index === operands.length - 1) return pointingTo(functionType, call.callee);
  if (index < functionType.params.length) return functionType.params[index];
  const copied = call.attributes.param(index).get('byval')?.value as Type | undefined;
  return copied && pointingTo(copied, operands[index]);
}

/** The type that an operand which is a pointer must have; undefined if any will do. */
function requiredType(user: Instruction, index: number): Type | undefined {
  const operand = user.operands[index];
  if (user.isCall()) return callOperandType(user, index);
  if (user.is('getelementptr')) return pointingTo(user.sourceType, operand);
  if (user.is('load')) return pointingTo(user.type, operand);
  if (user.is('store')) {
    // `null` fits whatever pointers the memory holds, which spares a cast of the address.
    const held = user.pointer.type.kind === 'pointer' ? user.pointer.type.pointee! : I8;
    if (index === 1) return pointingTo(user.value.type, operand);
    return operand instanceof Constant &&
      held.kind === 'pointer' &&
      held.addressSpace === addressSpaceOf(operand.type) &&
      operand.type.kind === 'pointer'
      ? held
      : undefined;
  }
  if (user.is('atomicrmw', 'cmpxchg')) {
    const held = user.is('cmpxchg') ? user.type.parts[0] : user.type;
    return index ? held : pointingTo(held, operand);
  }
  if (user.is('icmp')) return (user.left instanceof Constant ? user.right : user.left).type;
  if (user.is('ret')) return user.func!.returnType;
  if (user.is('insertvalue')) return nestedMemberType(user.type, user.path);
  if (user.is('extractelement', 'insertelement', 'shufflevector')) return withScalar(operand.type, user.type.scalar);
  return user.is('phi', 'select', 'freeze') ? user.type : undefined;
}

function castConstant(constant: Constant, type: Type): Constant {
  if (!(constant instanceof InlineAsm) || type.kind !== 'pointer' || type.pointee?.kind !== 'function')
    return castPointerConstant(constant, type);
  return new InlineAsm(type, type.pointee, constant.text, constant.constraints, constant.markers);
}

function insertCasts(fn: Func): void {
  /** A cast serves the rest of its block, and one for a phi stands at the end of the block that the value comes from. */
  const casts = new Map<Block, Map<Value, Value[]>>();
  const cast = (value: Value, type: Type, builder: Builder): Value => {
    if (value instanceof Constant) return castConstant(value, type);
    const inBlock = casts.get(builder.block) ?? casts.set(builder.block, new Map()).get(builder.block)!;
    const made = inBlock.get(value) ?? inBlock.set(value, []).get(value)!;
    return made.find((known) => known.type === type) ?? made[made.push(builder.cast('bitcast', value, type)) - 1];
  };
  const mend = (user: Instruction): void =>
    user.operands.forEach((operand, index) => {
      const type = operand.type.scalar.kind === 'pointer' ? requiredType(user, index) : undefined;
      if (!type || type === operand.type) return;
      user.setOperand(
        index,
        cast(operand, type, user.is('phi') ? Builder.atEnd(user.incomingBlocks[index]) : Builder.before(user)),
      );
    });
  const { instructions } = fn;
  for (const instruction of instructions) if (!instruction.is('phi')) mend(instruction);
  for (const instruction of instructions) if (instruction.is('phi')) mend(instruction);
}

/** LLVM insists that the lists of constructors and destructors hold pointers to functions. */
function retypeConstructors(list: GlobalVariable): void {
  const entries = (list.initializer?.operands ?? []).map((entry) => {
    const [priority, fn, data] = [0, 1, 2].map((index) => entry.member(index)!);
    const fields = [priority, castConstant(fn, pointingTo(functionType(VOID, []), fn)), data];
    return aggregate(structType(fields.map(({ type }) => type)), fields);
  });
  if (!entries.length) return list.erase();
  const type = arrayType(entries[0].type, entries.length);
  list.mutateType(pointerType(list.addressSpace, type), type);
  list.initializer = aggregate(type, entries);
}

@pass({
  name: 'convert-typed-pointers',
  summary: 'Infer pointee types, and turn opaque pointers and target types into typed pointers',
  inject: [PointeeTypes],
  role: 'lowering',
})
export class ConvertToTypedPointers implements ModulePass {
  constructor(private readonly pointees: Analysis<PointeeTypeInfo, Module>) {}

  runOnModule(module: Module): void {
    if (module.dialect.pointers === 'typed') return targetTypesToPointers(module);
    const pointees = this.pointees.of(module);
    module.dialect.pointers = 'typed';
    mapTypes(
      module,
      (type) => {
        if (type.kind === 'target') return handlePointer(module, type);
        return type.kind === 'pointer' && !type.pointee ? pointerType(type.addressSpace, I8) : undefined;
      },
      pointees,
    );
    for (const global of module.globals) {
      if (global instanceof GlobalAlias) global.target = castConstant(global.target, global.type);
      else if (global instanceof GlobalVariable && /^llvm\.global_[cd]tors$/.test(global.name))
        retypeConstructors(global);
      else if (global instanceof GlobalVariable && global.initializer && global.initializer.type !== global.valueType)
        global.initializer = castConstant(global.initializer, global.valueType);
    }
    module.definitions.forEach(insertCasts);
    module.noteEdit();
  }
}
