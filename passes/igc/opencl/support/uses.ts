/** What becomes of a pointer or a global. */
import {
  Constant,
  type DataLayout,
  GlobalValue,
  type GlobalVariable,
  Instruction,
  isPointerCast,
  type Use,
  type Value,
} from 'passmill';
import { isOperation, lifetimePointer } from 'passmill/low-level';
import { reachable } from './calls.ts';

/** The instructions that use the global, directly or inside a constant. */
export function instructionsUsing(global: GlobalValue): Instruction[] {
  const usersOf = (value: Value): Value[] =>
    value === global || (value instanceof Constant && !(value instanceof GlobalValue)) ? value.users : [];
  return [...reachable<Value>([global], usersOf)].filter((user) => user instanceof Instruction);
}

/** A cast to another pointer type, an offset, or a choice between pointers. */
export const derivesPointer = (user: Value): boolean =>
  isPointerCast(user) || isOperation(user, 'getelementptr') || user.is('phi', 'select');

/** The uses at which the pointer ends up, after it went through the users that `passesOn` accepts. */
export function finalUses(pointer: Value, passesOn: (user: Value) => boolean = derivesPointer): Use[] {
  const derived = reachable([pointer], (value) => value.users.filter(passesOn));
  return [...derived].flatMap((value) => value.uses.filter(({ user }) => !derived.has(user)));
}

/** The use as the address of a load or store. */
export const isAccess = ({ user, index }: Use): boolean => user.is('load') || (user.is('store') && index === 1);

/** The value that a load yields, if its `alloca` is stored to once and its address goes nowhere else. */
export function onlyStoredValue(load: Value): Value | undefined {
  if (!load.is('load') || !load.pointer.is('alloca')) return undefined;
  const uses = finalUses(load.pointer, isPointerCast);
  const stores = uses.flatMap(({ user }) => (user.is('store') ? [user] : []));
  if (stores.length !== 1 || !uses.every((use) => isAccess(use) || lifetimePointer(use.user))) return undefined;
  return stores[0].value.type === load.type ? stores[0].value : undefined;
}

/** The alignment that LLVM gives a variable when it lays it out. */
export function variableAlign({ align, section, valueType, initializer }: GlobalVariable, layout: DataLayout): number {
  if (align) return section ? align : Math.max(align, layout.abiAlign(valueType));
  const isLarge = initializer !== undefined && layout.allocSize(valueType) > 16;
  return Math.max(layout.preferredAlign(valueType), isLarge ? 16 : 1);
}
