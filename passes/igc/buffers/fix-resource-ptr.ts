/**
 * Removes the pointer arithmetic on the results of `GetBufferPtr`.
 *   constant index:  load (gep (GetBufferPtr 13, uav), 4)  ->  load (inttoptr 16), in the address space of UAV 13
 *   other index:     load (gep %buffer, 4)                 ->  call @llvm.genx.GenISA.ldraw.indexed(%buffer, 16)
 */
import {
  addressSpaceOf,
  Builder,
  type CallInst,
  CFG,
  ConstantInt,
  FLOAT,
  type GepInst,
  HALF,
  I32,
  type Instruction,
  int,
  type Module,
  type ModulePass,
  numberOf,
  Origins,
  pass,
  pointerType,
  type Type,
  type Value,
  zero,
} from 'passmill';
import { genIsaName, isIndirectSpace, resourceSpace, retypeGenIsaArgument } from '../services/index.ts';
import { hasRawForm, offsetTerms, replaceByRawAccess } from './addresses.ts';

/** A use of the buffer's pointer, or of one derived from it. Without an offset, it points at the start. */
interface Access {
  readonly user: Instruction;
  readonly index: number;
  readonly offset: Value | undefined;
}

function addOffset(gep: GepInst, start: Value | undefined): Value | undefined {
  const builder = Builder.before(gep);
  const type = start?.type ?? gep.indices[0]?.type;
  return offsetTerms(gep, gep.module.dataLayout).reduce<Value | undefined>((sum, { bytes, index }) => {
    const term = index ? builder.mul(builder.resize(index, type, 'sext'), bytes) : int(type, bytes);
    return sum ? builder.add(sum, term) : term;
  }, start);
}

function accessesOf(buffer: CallInst): Access[] {
  const accesses: Access[] = [];
  const pointers: [Instruction, Value | undefined][] = [[buffer, undefined]];
  for (const [pointer, offset] of pointers) {
    for (const { user, index } of pointer.uses) {
      if (user.is('bitcast')) pointers.push([user, offset]);
      else if (user.is('getelementptr') && user.type.kind === 'pointer') pointers.push([user, addOffset(user, offset)]);
      else accesses.push({ user, index, offset });
    }
  }
  return accesses;
}

const isAddress = ({ user, index }: Access): boolean => user.is('load') || (user.is('store') && index === 1);

function makeDirect(access: Access, space: number): void {
  const { user, index, offset } = access;
  const old = user.operands[index].type as Type & { kind: 'pointer' };
  const canRetype = isAddress(access) || genIsaName(user) !== undefined;
  // Any other user needs the old type, and so the index that the call carries.
  if (!canRetype && (space !== old.addressSpace || (offset && user.is('phi')))) return;
  const type = pointerType(space, old.pointee);
  const pointer = offset ? Builder.before(user).reinterpret(offset, type) : zero(type);
  if (user.is('call') && type !== old) retypeGenIsaArgument(user, index, pointer);
  else user.setOperand(index, pointer);
}

function makeIndexed({ user, offset }: Access, buffer: CallInst): void {
  const builder = Builder.before(user);
  const { type } = user.is('store') ? user.value : user;
  // The hardware's scalar stores take floats.
  if (user.is('store') && type.kind === 'int' && (type.bits === 16 || type.bits === 32))
    user.value = builder.cast('bitcast', user.value, type.bits === 32 ? FLOAT : HALF);
  replaceByRawAccess(user, builder, buffer, offset ? builder.resize(offset, I32, 'sext') : int(I32, 0));
}

@pass({
  name: 'igc-fix-resource-ptr',
  summary: 'Fold the pointers of GetBufferPtr into address spaces or indexed accesses',
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-conv-ocl-to-common'],
})
export class FixResourcePtr implements ModulePass {
  runOnModule(module: Module): void {
    const origins = new Origins(module);
    const buffers = module.functions
      .flatMap((fn) => (genIsaName(fn) === 'GetBufferPtr' ? fn.callers : []))
      .map((buffer) => ({ buffer, index: origins.only(buffer.args[0], buffer.func!), type: numberOf(buffer.args[1]) }));
    for (const { buffer, index, type } of buffers) {
      const isDirect =
        index instanceof ConstantInt && type !== undefined && !isIndirectSpace(addressSpaceOf(buffer.type));
      for (const access of accessesOf(buffer)) {
        if (isDirect) makeDirect(access, resourceSpace(type, index));
        else if (isAddress(access) && hasRawForm(access.user)) makeIndexed(access, buffer);
      }
    }
  }
}
