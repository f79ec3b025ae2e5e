/** Where the plain-data arguments of a kernel go, and how they are read from there. */
import {
  type Argument,
  bool,
  type Builder,
  type DataLayout,
  I32,
  I8,
  int,
  isAggregate,
  isLifetimeMarker,
  memoryTransferOf,
  structType,
  type StructType,
  type Type,
  type Value,
  VOID,
} from 'passmill';
import { isOperation } from 'passmill/low-level';
import { spirvCall } from '../spirv/dialect.ts';
import { isLegalVector } from '../spirv/legal-types.ts';
import { Space } from '../vulkan/interface.ts';
import { obeysLayout } from '../vulkan/memory/layout.ts';
import { dataType } from './argument-types.ts';
import type { ArgumentSettings, Storage } from './options.ts';

export const SPACES: Readonly<Record<Storage, number>> = {
  ssbo: Space.storageBuffer,
  ubo: Space.uniform,
  pushconstant: Space.pushConstant,
};

export const contains = (type: Type, test: (part: Type) => boolean): boolean =>
  test(type) || [...new Set(type.parts)].some((part) => contains(part, test));

/** The width of a number in the type that the device cannot hold in that storage. */
export function unsupportedWidth(
  type: Type,
  storage: Storage,
  { no8Bit, no16Bit, hasBytes }: ArgumentSettings,
): number | undefined {
  const widths = [...(no8Bit.includes(storage) || !hasBytes ? [8] : []), ...(no16Bit.includes(storage) ? [16] : [])];
  return widths.find((bits) => contains(type, (part) => part.scalar.bits === bits));
}

/** `room` is the bytes of push constants that nothing else needs. */
export function chooseStorage(type: Type, room: number, settings: ArgumentSettings, layout: DataLayout): Storage {
  if (settings.dataInUniform) return 'ubo';
  if (settings.dataInPushConstants || (settings.clusters && layout.allocSize(type) <= room)) return 'pushconstant';
  const rules = { extended: true, relaxed: false, scalar: false };
  return obeysLayout(structType([type]), rules, layout) && !unsupportedWidth(type, 'ubo', settings) ? 'ubo' : 'ssbo';
}

export const wordsFor = (bytes: number): StructType => structType(Array<Type>(Math.ceil(bytes / 4)).fill(I32));

export const isFlat = ({ fields }: StructType): boolean =>
  fields.every((field) => !isAggregate(field) && (field.kind !== 'vector' || isLegalVector(field, 4)));

export function isOnlyRead(start: Value): boolean {
  const pointers = new Set([start]);
  for (const pointer of pointers) {
    for (const { user, index } of pointer.uses) {
      if (isOperation(user, 'getelementptr', 'addrspacecast')) pointers.add(user);
      else if (
        !user.is('load') &&
        !(user.is('call') && (isLifetimeMarker(user) || (index === 1 && memoryTransferOf(user))))
      )
        return false;
    }
  }
  return true;
}

/** Replaces an argument by what lies at `pointer`. */
export function readArgument(b: Builder, arg: Argument, pointer: Value, storage: Storage): void {
  const type = dataType(arg)!;
  if (type === arg.type) return arg.replaceAllUsesWith(b.load(type, pointer));
  // All work-items must index an array in push constants alike.
  const mayDiverge = storage === 'pushconstant' && contains(type, (part) => part.kind === 'array');
  if (!mayDiverge && isOnlyRead(arg)) return arg.replaceAllUsesWith(b.reinterpret(pointer, arg.type));
  const copy = b.alloca(type);
  b.intrinsic('memcpy', VOID, [copy, pointer, int(I32, b.module.dataLayout.allocSize(type)), bool(false)]);
  arg.replaceAllUsesWith(b.reinterpret(copy, arg.type));
}

/** Replaces arguments by the members of the `cluster` at `pointer`, where a `declared` lies. */
export function readCluster(
  b: Builder,
  args: readonly Argument[],
  pointer: Value,
  declared: Type,
  storage: Storage,
): void {
  const cluster = structType(args.map((arg) => dataType(arg)!));
  const whole = declared === cluster && isFlat(cluster) ? spirvCall(b, 'Load', cluster, [pointer]) : undefined;
  args.forEach((arg, index) => {
    if (!arg.isUsed) return;
    if (whole) arg.replaceAllUsesWith(b.extractValue(whole, index));
    else readArgument(b, arg, b.gep(I8, pointer, [b.module.dataLayout.memberOffset(cluster, index)]), storage);
  });
}
