/** How a front end declares what a shader shares with its host: entry points, resources and built-in values. */
import {
  addressSpaceOf,
  arrayType,
  Builder,
  errorAt,
  Instruction,
  type CallInst,
  type Func,
  functionType,
  GlobalVariable,
  I1,
  I32,
  bool,
  type Module,
  poison,
  pointerType,
  stringAttribute,
  type Type,
  type Value,
} from 'passmill';
import { addExecutionMode, builtInVariable, decorate, INPUT_SPACE, literalNode } from '../spirv/dialect.ts';
import { type Capability, Decoration, ExecutionMode } from '../spirv/enums.generated.ts';

/** The address spaces of variables, numbered as in LLVM. That of a pointer does not matter: its variable decides. */
export const Space = {
  function: 0,
  uniformConstant: 2,
  workgroup: 3,
  input: INPUT_SPACE,
  output: 8,
  private: 10,
  storageBuffer: 11,
  uniform: 12,
  pushConstant: 13,
} as const;

/** Whether the host sees the bytes, so that types state their offsets and strides. */
export const hasExplicitLayout = (space: number): boolean =>
  space >= Space.storageBuffer && space <= Space.pushConstant;

export const STAGE_ATTRIBUTE = 'hlsl.shader';

export const isEntryPoint = (fn: Func): boolean => !fn.isDeclaration && fn.hasAttribute(STAGE_ATTRIBUTE);

export function localSizeOf(fn: Func): number[] | undefined {
  const modes = fn.module.namedMetadata.get('spirv.ExecutionMode') ?? [];
  const mode = modes.find((node) => node.value(0) === fn && node.number(1) === ExecutionMode.LocalSize);
  return mode && [2, 3, 4].map((index) => mode.number(index) ?? 1);
}

/** For a capability that no instruction implies. */
export function requireCapability(module: Module, capability: Capability): void {
  if (!module.namedMetadata.get('spirv.Capability')?.some((node) => node.number(0) === capability))
    module.addNamedMetadata('spirv.Capability', literalNode(capability));
}

/** Makes a function without parameters a compute shader. Without a size, a `WorkgroupSize` constant must give it. */
export function markEntryPoint(fn: Func, localSize?: readonly number[]): void {
  fn.addAttributes(stringAttribute(STAGE_ATTRIBUTE, 'compute'));
  if (localSize) addExecutionMode(fn, ExecutionMode.LocalSize, ...localSize);
}

export interface DescriptorBinding {
  readonly set: number;
  readonly binding: number;
}

/**
 * A buffer's type is its block, such as `{ [0 x float] }`. An image or a sampler is loaded from its variable.
 * An array of these is an array of descriptors: see `descriptorAt`. Push constants have no binding.
 */
export function addResource(
  module: Module,
  name: string,
  type: Type,
  space: number,
  place?: DescriptorBinding,
): GlobalVariable {
  const variable = module.addVariable(name, type, { addressSpace: space });
  if (place) {
    decorate(variable, Decoration.DescriptorSet, place.set);
    decorate(variable, Decoration.Binding, place.binding);
  }
  return variable;
}

export const isDescriptorArray = ({ addressSpace, valueType, isDeclaration }: GlobalVariable): boolean =>
  isDeclaration &&
  valueType.kind === 'array' &&
  (addressSpace === Space.uniformConstant || addressSpace === Space.storageBuffer || addressSpace === Space.uniform);

const DESCRIPTOR = 'vulkan.descriptor';
const PURE = ['readnone', 'nounwind', 'willreturn'];

/** A pointer to one resource of an array. The elements are no bytes apart, so no `getelementptr` can say this. */
export function descriptorAt(b: Builder, array: GlobalVariable, index: Value, isNonUniform: boolean): Value {
  const pointer = pointerType(array.addressSpace);
  const type = functionType(pointer, [pointer, I32, I1]);
  const callee = b.module.declare(`${DESCRIPTOR}.p${array.addressSpace}`, type, { attributes: PURE });
  return b.call(callee, [array, index, bool(isNonUniform)]);
}

export const isDescriptorCall = (value: Value): value is CallInst =>
  value.is('call') && value.callee.name.startsWith(`${DESCRIPTOR}.`);

const ELEMENT_COUNT = 'vulkan.element.count';

/** How many whole steps of `stride` bytes lie between the pointer and the end of its storage buffer or texel buffer. */
export function elementCount(b: Builder, pointer: Value, stride: Value): Value {
  const name = `${ELEMENT_COUNT}.p${addressSpaceOf(pointer.type)}`;
  return b.callNamed(name, I32, [pointer, stride]);
}

export const isElementCount = (value: Value): boolean =>
  value.is('call') && value.callee.name.startsWith(`${ELEMENT_COUNT}.`);

/** `!{i32 specId, i32 factor}`: the variable is an array whose length is `factor` times a specialization constant. */
export const SPEC_LENGTH = 'vulkan.length';

/** Marks a buffer that must not be declared as 8-bit or 16-bit numbers, however it is accessed. */
export const WHOLE_WORDS = 'vulkan.whole_words';

/** Work-group memory whose number of elements the host gives. */
export function addSpecSizedArray(module: Module, name: string, element: Type, specId: number): GlobalVariable {
  const type = arrayType(element, 0);
  const variable = module.addVariable(name, type, {
    addressSpace: Space.workgroup,
    linkage: 'internal',
    initializer: poison(type),
  });
  variable.setMetadata(SPEC_LENGTH, literalNode(specId, 1));
  return variable;
}

/** `loadBuiltIn(b, 'GlobalInvocationId', vectorType(I32, 3))` */
export const loadBuiltIn = (b: Builder, name: string, type: Type): Value =>
  b.load(type, builtInVariable(b.module, name, type));

const READ_ONLY_SPACES: readonly number[] = [Space.uniformConstant, Space.input, Space.uniform, Space.pushConstant];

export const isReadOnly = (variable: Value): boolean =>
  variable instanceof GlobalVariable && variable.isDeclaration && READ_ONLY_SPACES.includes(variable.addressSpace);

/** Puts a pointer that is made at the start of each function in the place of a variable. */
export function replaceInFunctions(variable: GlobalVariable, make: (b: Builder) => Value): void {
  const pointers = new Map<Func, Value>();
  for (const { user, index } of variable.uses) {
    if (!(user instanceof Instruction)) throw errorAt(variable, `@${variable.name} has no address outside a function`);
    const fn = user.func!;
    if (!pointers.has(fn)) pointers.set(fn, make(Builder.atStart(fn.entry)));
    user.setOperand(index, pointers.get(fn)!);
  }
  variable.erase();
}
