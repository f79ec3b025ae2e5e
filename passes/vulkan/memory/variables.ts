/** What logical addressing needs to know of a variable, and how to give it another type. */
import {
  AddressSpace,
  addressSpaceOf,
  aggregate,
  Argument,
  arrayType,
  Builder,
  byteArray,
  type Constant,
  ConstantInt,
  type DataLayout,
  errorAt,
  GlobalVariable,
  intType,
  isHandleType,
  isSized,
  memberCount,
  memberType,
  numberOf,
  type Type,
  Undef,
  undef,
  type Value,
  zero,
} from 'passmill';
import { foldBitcast, readConstant } from 'passmill/low-level';
import { literalNode } from '../../spirv/dialect.ts';
import { isDescriptorArray, Space, SPEC_LENGTH } from '../interface.ts';
import { isPacked } from './layout.ts';

export interface Variable {
  readonly value: Value;
  /** Of one element, for an array of descriptors. */
  readonly type: Type;
  readonly space: number;
  /** Its type is agreed with another stage or with the driver. */
  readonly isFixed: boolean;
}

const OWN_SPACES: readonly number[] = [Space.function, Space.private, Space.workgroup];
const FIXED_SPACES: readonly number[] = [Space.input, Space.output, Space.uniformConstant];

/** What a library function's parameter points to: the largest type that it is used as. */
export function pointeeOf(parameter: Argument): Type | undefined {
  const layout = parameter.parent.module.dataLayout;
  const types = parameter.uses.flatMap(({ user }) => {
    if (user.is('getelementptr')) return [user.sourceType];
    if (user.is('load', 'store')) return [(user.is('load') ? user : user.value).type];
    return [];
  });
  return types.sort((a, b) => layout.allocSize(b) - layout.allocSize(a))[0];
}

function globalSpace(global: GlobalVariable): number {
  const { addressSpace, initializer, isConstant } = global;
  if (addressSpace === Space.workgroup) {
    if (!initializer || initializer.isZero || initializer instanceof Undef) return addressSpace;
    throw errorAt(global, `work-group memory can only start as zeros, unlike @${global.name}`);
  }
  if (initializer && (isConstant || addressSpace === Space.function || addressSpace === AddressSpace.constant))
    return Space.private;
  const isOwn = OWN_SPACES.includes(addressSpace);
  if (isOwn && !initializer) throw errorAt(global, `@${global.name} is used but not defined`);
  if (!Object.values<number>(Space).includes(addressSpace))
    throw errorAt(global, `a shader has no variables in address space ${addressSpace}`);
  return addressSpace;
}

export function describe(value: Value, user?: Value): Variable {
  if (value instanceof GlobalVariable) {
    const { valueType } = value;
    if (!isSized(valueType)) throw errorAt(value, `@${value.name} has no size`);
    const space = globalSpace(value);
    const type = isDescriptorArray(value) ? memberType(valueType, 0)! : valueType;
    return { value, type, space, isFixed: FIXED_SPACES.includes(space) };
  }
  if (value.is('alloca')) {
    const count = numberOf(value.count);
    if (count === undefined) throw errorAt(value, 'a shader cannot have an array of variable length');
    if (isHandleType(value.allocatedType))
      throw errorAt(value, 'a shader cannot keep an image or a sampler in a variable');
    const type = count === 1 ? value.allocatedType : arrayType(value.allocatedType, count || 1);
    return { value, type, space: Space.function, isFixed: false };
  }
  if (value instanceof Argument && OWN_SPACES.includes(addressSpaceOf(value.type)))
    return {
      value,
      type: pointeeOf(value) ?? arrayType(value.type, 0),
      space: addressSpaceOf(value.type),
      isFixed: false,
    };
  throw errorAt(user ?? value, 'a shader can only reach memory through its variables, and this pointer leads to none');
}

function writeBytes(constant: Constant, bytes: Uint8Array, start: number, layout: DataLayout): void {
  const { type, operands } = constant;
  if (constant.isZero || constant instanceof Undef) return;
  if (operands.length && !isPacked(type))
    return operands.forEach((member, at) => writeBytes(member, bytes, start + layout.memberOffset(type, at), layout));
  const bits = foldBitcast(constant, intType(type.bits), layout);
  const value = bits instanceof ConstantInt ? bits.value : 0n;
  for (let at = 0; at < layout.storeSize(type); at++) bytes[start + at] = Number((value >> BigInt(8 * at)) & 0xffn);
}

/** The bytes of a constant in the shape of another type. Those that are undefined become zeros. */
function reread(constant: Constant, type: Type, layout: DataLayout): Constant {
  if (constant.isZero) return zero(type);
  if (constant instanceof Undef) return undef(type);
  const bytes = new Uint8Array(Math.max(layout.allocSize(type), layout.allocSize(constant.type)));
  writeBytes(constant, bytes, 0, layout);
  const all = byteArray(bytes);
  const read = (member: Type, start: number): Constant => {
    if (member.bits) return readConstant(all, start, member, layout) ?? zero(member);
    const indices = Array.from({ length: memberCount(member) }, (_, index) => index);
    return aggregate(
      member,
      indices.map((index) => read(memberType(member, index)!, start + layout.memberOffset(member, index))),
    );
  };
  return read(type, 0);
}

function remakeGlobal(old: GlobalVariable, type: Type, space: number): GlobalVariable {
  const { module, initializer, valueType } = old;
  const held = isDescriptorArray(old) ? arrayType(type, memberCount(valueType)) : type;
  const global = module.addVariable('', held, { addressSpace: space, before: old });
  global.copyPropertiesFrom(old);
  global.takeName(old);
  global.sourceOffset = old.sourceOffset;
  global.initializer = held === valueType ? initializer : initializer && reread(initializer, held, module.dataLayout);
  const length = old.getMetadata(SPEC_LENGTH);
  if (length) {
    const [before, after] = [valueType, held].map((array) => module.dataLayout.memberOffset(array, 1));
    global.setMetadata(SPEC_LENGTH, literalNode(length.number(0)!, (length.number(1)! * before) / after));
  }
  return global;
}

/** The variable with this type: itself, or a new one that takes its name. */
export function retype({ value, type: declared, space }: Variable, type: Type): Value {
  if (value instanceof GlobalVariable) {
    if (value.initializer?.refersToGlobal) throw errorAt(value, `@${value.name} cannot start with an address in it`);
    return type === declared && space === value.addressSpace ? value : remakeGlobal(value, type, space);
  }
  if (!value.is('alloca') || (type === value.allocatedType && addressSpaceOf(value.type) === space)) return value;
  const slot = Builder.before(value).alloca(type);
  slot.takeName(value);
  return slot;
}
