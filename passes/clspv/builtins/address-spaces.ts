/** Vulkan has no generic pointers, so where one points must be known when the kernel is compiled. */
import {
  AddressSpace,
  addressSpaceOf,
  Constant,
  ConstantExpr,
  errorAt,
  I32,
  int,
  Instruction,
  type Value,
  zero,
} from 'passmill';
import type { Rewrite, Site } from '../../opencl/builtins/site.ts';

/** The address spaces that a pointer had before it became generic. Generic itself stands for one that is not known. */
export function spacesOf(pointer: Value): Set<number> {
  const spaces = new Set<number>();
  const reached = new Set([pointer]);
  for (const value of reached) {
    const space = addressSpaceOf(value.type);
    const sources = space === AddressSpace.generic ? sourcesOf(value) : undefined;
    if (sources) for (const source of sources) reached.add(source);
    else spaces.add(space);
  }
  return spaces;
}

function sourcesOf(value: Value): readonly Value[] | undefined {
  if (!(value instanceof Instruction || value instanceof ConstantExpr))
    return value instanceof Constant ? [] : undefined;
  return ['addrspacecast', 'bitcast', 'getelementptr', 'phi', 'select'].includes(value.opcode)
    ? value.operands.filter(({ type }) => type.kind === 'pointer')
    : undefined;
}

function onlySpace({ args, call }: Site, name: string): number | undefined {
  const [space, other] = spacesOf(args[0]);
  if (other !== undefined || space === AddressSpace.generic)
    throw errorAt(call, `${name} needs a pointer whose address space is known when the kernel is compiled`);
  return space;
}

const FENCE_FLAGS: Readonly<Record<number, number>> = { [AddressSpace.local]: 1, [AddressSpace.global]: 2 };

export function addressSpaceBuiltin(name: string): Rewrite | undefined {
  if (name === 'get_fence') return (site) => int(I32, FENCE_FLAGS[onlySpace(site, name) ?? -1] ?? 0);
  const wanted = /^__to_(global|local|private)$/.exec(name)?.[1] as keyof typeof AddressSpace | undefined;
  if (!wanted) return undefined;
  return (site) =>
    onlySpace(site, `to_${wanted}`) === AddressSpace[wanted]
      ? site.b.reinterpret(site.args[0], site.type)
      : zero(site.type);
}
