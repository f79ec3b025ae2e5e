import type { Argument, StructType, Type } from 'passmill';

/** The type that a `byval` parameter points to. */
export const copiedType = ({ func, index }: Argument): Type | undefined =>
  func.attributes.param(index).get('byval')?.value as Type | undefined;

/** The struct that the parameter passes, as a value or `byval`. */
export function passedStruct(arg: Argument): StructType | undefined {
  const type = copiedType(arg) ?? arg.type;
  return type.kind === 'struct' && !type.opaque ? type : undefined;
}
