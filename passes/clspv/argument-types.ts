/** What a kernel's arguments are in the source: the types that pointers point to, and what the host may ask of them. */
import {
  AddressSpace,
  addressSpaceOf,
  type Argument,
  type Func,
  I32,
  isSized,
  type PointerType,
  type Type,
} from 'passmill';
import { openclPointeeHint } from '../generic/convert/opencl-pointees.ts';
import { openclSpelling } from '../opencl/builtins/site.ts';
import { pointeeOf } from '../vulkan/memory/variables.ts';
import type { ReflectedOperand } from './reflection.ts';

const infoOf = ({ parent, index }: Argument, kind: string): string | undefined =>
  parent.getMetadata(`kernel_arg_${kind}`)?.string(index);

export const argumentName = (arg: Argument): string => infoOf(arg, 'name') ?? arg.name;

/** The type of an argument that is plain data. A struct arrives behind a pointer. */
export function dataType({ parent, index, type }: Argument): Type | undefined {
  if (type.kind === 'pointer') return parent.attributes.param(index).get('byval')?.value as Type | undefined;
  return type.kind === 'target' ? undefined : type;
}

/** What a pointer argument points to. Any answer gives right code; the declared type gives the plainest. */
export function elementType(arg: Argument): Type {
  const { module } = arg.parent;
  const spelled = (openclPointeeHint(arg.parent)?.params[arg.index] as PointerType | undefined)?.pointee;
  const name = /^(?:struct |union )?([\w:]+)\*$/.exec(infoOf(arg, 'base_type') ?? '')?.[1];
  // LLVM appends a number to a name that is taken.
  const named = module.structTypes.filter((struct) => name && String(struct.name).split('.')[1] === name);
  const isUsable = (type: Type | undefined): boolean =>
    Boolean(type && isSized(type) && module.dataLayout.allocSize(type));
  return [spelled, ...named].find(isUsable) ?? [pointeeOf(arg)].find(isUsable) ?? I32;
}

/** The type that all accesses of a buffer have, where that spares a cast at each. Otherwise the declared one. */
export function accessedType(arg: Argument, declared: Type): Type {
  const pointers = [arg, ...arg.users.filter((user) => user.is('getelementptr'))];
  const accesses = pointers.flatMap(({ users }) =>
    users.flatMap((user) => (user.is('load') ? user : user.is('store') ? user.value : [])),
  );
  const [type, ...others] = new Set(accesses.map((value) => value.type));
  return type && !others.length && type.bits === declared.bits && type.bits >= 32 && type.scalar.bits >= 32
    ? type
    : declared;
}

/** The values of OpenCL's `CL_KERNEL_ARG_*` constants. */
const ADDRESS_QUALIFIERS: Readonly<Record<number, number>> = {
  [AddressSpace.global]: 0x119b,
  [AddressSpace.local]: 0x119c,
  [AddressSpace.constant]: 0x119d,
  [AddressSpace.private]: 0x119e,
};
const ACCESS_QUALIFIERS = ['read_only', 'write_only', 'read_write', 'none'];
const FIRST_ACCESS_QUALIFIER = 0x11a0;
const TYPE_QUALIFIERS = ['const', 'restrict', 'volatile', 'pipe'];

/** The operands of `ArgumentInfo` after the name. */
export function argumentDetails(arg: Argument): ReflectedOperand[] {
  const ownSpace = arg.type.kind === 'pointer' ? addressSpaceOf(arg.type) : AddressSpace.private;
  const space = arg.parent.getMetadata('kernel_arg_addr_space')?.number(arg.index) ?? ownSpace;
  const qualifiers = infoOf(arg, 'type_qual')?.split(' ') ?? [];
  return [
    infoOf(arg, 'type') ?? '',
    ADDRESS_QUALIFIERS[space] ?? ADDRESS_QUALIFIERS[AddressSpace.private],
    FIRST_ACCESS_QUALIFIER + ACCESS_QUALIFIERS.indexOf(infoOf(arg, 'access_qual') ?? 'none'),
    TYPE_QUALIFIERS.reduce((mask, name, bit) => mask | (Number(qualifiers.includes(name)) << bit), 0),
  ];
}

/** As `CL_KERNEL_ATTRIBUTES` spells them. */
export function kernelAttributes(kernel: Func): string {
  const sizes = ['work_group_size_hint', 'reqd_work_group_size', 'intel_reqd_sub_group_size'].flatMap((name) => {
    const node = kernel.getMetadata(name);
    return node ? [`${name}(${node.items.map((_, index) => node.number(index)).join(', ')})`] : [];
  });
  const hint = kernel.getMetadata('vec_type_hint');
  const hinted = hint?.value(0)?.type;
  const all = hinted ? [...sizes, `vec_type_hint(${openclSpelling(hinted, !hint!.number(1))})`] : sizes;
  return `${all.map((text) => `__attribute__((${text}))`).join('')}__kernel`;
}
