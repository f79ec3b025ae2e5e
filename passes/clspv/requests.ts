/**
 * Calls that stand for values that the host supplies. Passes make them, and `clspv-bind-arguments` replaces them once
 * it has laid out the interface of each kernel.
 */
import { type Argument, type Builder, type CallInst, I32, int, type Type, type Value } from 'passmill';
import { typeSuffix } from 'passmill/low-level';

const PUSH_CONSTANT = 'clspv.push.constant';

/** A lane of the vector at this position among the push constants that all kernels have. */
export const requestPushConstant = (b: Builder, position: number, lane: number): Value =>
  b.callNamed(PUSH_CONSTANT, I32, [int(I32, position), int(I32, lane)]);

export const isPushConstantRequest = (call: CallInst): boolean => call.callee.name === PUSH_CONSTANT;

/** What a shader cannot ask of an image or a sampler, by its name in the reflection. */
export const PROPERTIES = [
  'ImageArgumentInfoChannelOrder',
  'ImageArgumentInfoChannelDataType',
  'NormalizedSamplerMask',
] as const;
export type Property = (typeof PROPERTIES)[number];

/** A property of an argument, or the argument as an image of a Vulkan type. */
export const request = (b: Builder, what: Property | 'view', arg: Argument, type: Type = I32): Value =>
  b.callNamed(`clspv.${what}.${typeSuffix(type)}.${typeSuffix(arg.type)}`, type, [arg]);

export const requestsOf = (arg: Argument, what: Property | 'view'): CallInst[] =>
  arg.users.filter((user): user is CallInst => user.is('call') && user.callee.name.startsWith(`clspv.${what}.`));
