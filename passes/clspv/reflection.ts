/**
 * What the host must know of a module, kept in metadata until the writer makes it `NonSemantic.ClspvReflection`.
 * A node is the name of an instruction and its operands:
 *
 *   !clspv.reflection = !{!0, !1}
 *   !0 = !{!"Kernel", ptr @blur, !"blur", i32 2, i32 0, !"__kernel"}
 *   !1 = !{!"PropertyRequiredWorkgroupSize", !0, i32 8, i32 8, i32 1}
 */
import { I32, int, type MDNode, type Module, tuple, type Value } from 'passmill';
import { literalNode } from '../spirv/dialect.ts';
import type { DescriptorBinding } from '../vulkan/interface.ts';

const REFLECTION = 'clspv.reflection';

export type ReflectedOperand = number | string | Value | MDNode;

export function reflect(module: Module, instruction: string, ...operands: readonly ReflectedOperand[]): MDNode {
  const node = tuple([instruction, ...operands.map((item) => (typeof item === 'number' ? int(I32, item) : item))]);
  module.addNamedMetadata(REFLECTION, node);
  return node;
}

export function reflected(module: Module, instruction = /^/): MDNode[] {
  return (module.namedMetadata.get(REFLECTION) ?? []).filter((node) => instruction.test(node.string(0) ?? ''));
}

function takeNumber(module: Module, counter: string, first: number): number {
  const next = module.namedMetadata.get(counter)?.[0]?.number(0) ?? first;
  module.setNamedMetadata(counter, [literalNode(next + 1)]);
  return next;
}

export const takeDescriptorSet = (module: Module): number => takeNumber(module, 'clspv.next.set', 0);

/** A buffer of the whole program has a descriptor set to itself. */
export const takeOwnBinding = (module: Module): DescriptorBinding => ({ set: takeDescriptorSet(module), binding: 0 });

/** 0, 1 and 2 are kept for the work-group size. */
export const takeSpecId = (module: Module): number => takeNumber(module, 'clspv.next.spec.id', 3);
