/**
 * Basic alias analysis. Two locations are told apart by their address spaces, by the objects that they lie in, by a
 * constant distance, or by their `!tbaa` types. A value that both addresses use is taken to be the same in both, so
 * do not compare addresses that change in a loop across its iterations.
 */
import { Undef } from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import { callAccess, memoryAccess } from '../ir/effects.ts';
import { Func } from '../ir/function.ts';
import { GlobalVariable } from '../ir/globals.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Argument } from '../ir/local-value.ts';
import { Access, memoryEffects } from '../ir/memory-effects.ts';
import type { MDNode } from '../ir/metadata.ts';
import { addressSpaceOf } from '../ir/types.ts';
import type { Use, Value } from '../ir/value.ts';
import type { AnyCall } from '../ir/views.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';
import { underlyingObject } from '../utils/pointers.ts';
import { AddressSpaces } from './address-spaces.ts';
import {
  type Address,
  addressOf,
  distanceBetween,
  lifetimePointer,
  locationOf,
  type MemoryLocation,
  memoryTransferOf,
} from './memory-location.ts';

/** `must` means the same bytes exactly. */
export type AliasResult = 'no' | 'may' | 'must';

const MAX_OBJECTS = 8;
const MAX_TYPE_DEPTH = 16;

const hasParamAttribute = (value: Value, name: string): boolean =>
  value instanceof Argument && value.parent.attributes.param(value.index).has(name);

/** An object that the function alone names when it starts. */
const isOwnObject = (value: Value): boolean =>
  value.is('alloca') || hasParamAttribute(value, 'noalias') || hasParamAttribute(value, 'byval');

/** All variables of no size in local memory name the one block that is sized at launch. */
const isIdentified = (value: Value): boolean =>
  isOwnObject(value) ||
  (value instanceof GlobalVariable && !(value.valueType.kind === 'array' && value.valueType.length === 0));

/** The names of a tag's type and of its ancestors, ending with the root. */
function typeLineage(tag: MDNode): string[] {
  const names: string[] = [];
  for (let type = tag.string(0) === undefined ? tag.node(1) : tag; type; type = type.node(1)) {
    const name = type.string(0);
    if (name === undefined || type.items.length > 3 || names.length > MAX_TYPE_DEPTH) return [];
    names.push(name);
  }
  return names;
}

function haveUnrelatedTypes(a: MDNode | undefined, b: MDNode | undefined): boolean {
  if (!a || !b || a === b) return false;
  const [first, second] = [typeLineage(a), typeLineage(b)];
  return first.length > 0 && first.at(-1) === second.at(-1) && !first.includes(second[0]) && !second.includes(first[0]);
}

function paramHas(call: AnyCall, index: number, test: (name: string, value: unknown) => boolean): boolean {
  const lists = [call.attributes, call.calledFunction?.attributes];
  return lists.some((list) => list?.param(index).items.some(({ name, value }) => test(name, value)));
}

/** Whether the use lets code that this function cannot see learn the address. */
function captures({ user, index }: Use<Instruction>): boolean {
  if (user.is('load', 'icmp')) return false;
  if (user.is('store', 'atomicrmw', 'cmpxchg')) return index !== (user.is('store') ? 1 : 0);
  if (!user.isCall() || index >= user.argCount) return true;
  if (memoryTransferOf(user) || lifetimePointer(user)) return false;
  return !paramHas(user, index, (name, value) => name === 'nocapture' || (name === 'captures' && value === 'none'));
}

export class AliasInfo {
  private readonly escaping = new Map<Value, boolean>();
  private readonly addresses = new Map<Value, Address>();
  private readonly objects = new Map<Value, readonly Value[] | undefined>();

  constructor(
    private readonly layout: DataLayout,
    private readonly spaces: AddressSpaces,
  ) {}

  alias(a: MemoryLocation, b: MemoryLocation): AliasResult {
    if (!this.spaces.mayOverlap(addressSpaceOf(a.pointer.type), addressSpaceOf(b.pointer.type))) return 'no';
    const distance = this.distance(a.pointer, b.pointer);
    if (distance !== undefined) {
      if (a.size === undefined || b.size === undefined) return 'may';
      if (distance >= a.size || -distance >= b.size) return 'no';
      return distance === 0 && a.size === b.size ? 'must' : 'may';
    }
    const [first, second] = [this.objectsOf(a.pointer), this.objectsOf(b.pointer)];
    if (first && second && first.every((x) => second.every((y) => this.areDistinct(x, y)))) return 'no';
    return haveUnrelatedTypes(a.typeTag, b.typeTag) ? 'no' : 'may';
  }

  /** How many bytes `b` lies past `a`, if that is a constant. */
  distance(a: Value, b: Value): number | undefined {
    return a === b ? 0 : distanceBetween(this.addressOf(a), this.addressOf(b));
  }

  /** `Access` bits: what the instruction may do to the location. */
  access(instruction: Instruction, location: MemoryLocation): number {
    let access = memoryAccess(instruction);
    if (access & Access.write && this.isConstantMemory(location.pointer)) access &= ~Access.write;
    if (!access) return access;
    if (instruction.isCall()) return access & this.callAccess(instruction, location);
    const own = locationOf(instruction, this.layout);
    if (own && this.alias(own, location) !== 'no') return access;
    // An ordered access or a fence may make the work of other threads visible.
    const isPlain = instruction.is('load', 'store') && !instruction.atomic;
    return isPlain || this.isPrivate(location.pointer) ? Access.none : access;
  }

  /** Whether the memory cannot change while the function runs. */
  isConstantMemory(pointer: Value): boolean {
    const isConstant = (object: Value): boolean =>
      (object instanceof GlobalVariable && object.isConstant) || this.spaces.isReadOnly(addressSpaceOf(object.type));
    return isConstant(pointer) || (this.objectsOf(pointer)?.every(isConstant) ?? false);
  }

  /** Whether the pointer is into an `alloca` whose address never leaves the function's sight. */
  isPrivate(pointer: Value): boolean {
    return this.objectsOf(pointer)?.every((object) => object.is('alloca') && !this.escapes(object)) ?? false;
  }

  private callAccess(call: AnyCall, location: MemoryLocation): number {
    const touches = (pointer: Value | undefined, size?: number): boolean =>
      pointer !== undefined && this.alias({ pointer, size }, location) !== 'no';
    const transfer = memoryTransferOf(call);
    if (transfer) {
      const { destination, source, size } = transfer;
      return (touches(destination, size) ? Access.write : 0) | (touches(source, size) ? Access.read : 0);
    }
    const marked = lifetimePointer(call);
    if (marked) return touches(marked) ? Access.write : Access.none;
    if (calledIntrinsic(call)?.name === 'assume') return Access.none;
    const { callee } = call;
    const own = memoryEffects(call.attributes.fn);
    const declared = callee instanceof Func ? memoryEffects(callee.attributes.fn) : own;
    // A barrier may be declared to touch only hidden memory, yet it orders all shared memory.
    const other = call.hasAttribute('convergent') ? callAccess(call) : own.other & declared.other;
    let access = this.isPrivate(location.pointer) ? Access.none : other;
    call.args.forEach((arg, index) => {
      if (arg.type.scalar.kind !== 'pointer' || (arg.type.kind === 'pointer' && !touches(arg))) return;
      if (paramHas(call, index, (name) => name === 'byval')) access |= Access.read;
      else if (paramHas(call, index, (name) => name === 'readonly')) access |= own.argument & Access.read;
      else access |= own.argument & declared.argument;
    });
    return access;
  }

  private addressOf(pointer: Value): Address {
    let address = this.addresses.get(pointer);
    if (!address) this.addresses.set(pointer, (address = addressOf(pointer, this.layout)));
    return address;
  }

  /** The objects that the pointer may lie in, through phis and selects. Undefined if there are too many. */
  private objectsOf(pointer: Value): readonly Value[] | undefined {
    if (this.objects.has(pointer)) return this.objects.get(pointer);
    const seen = new Set([underlyingObject(pointer)]);
    let objects: Value[] | undefined = [];
    for (const value of seen) {
      const inputs = value.is('phi') ? value.operands : value.is('select') ? value.operands.slice(1) : undefined;
      if (seen.size + (inputs?.length ?? 0) > MAX_OBJECTS) {
        objects = undefined;
        break;
      }
      if (inputs) for (const input of inputs) seen.add(underlyingObject(input));
      else if (!(value instanceof Undef)) objects.push(value);
    }
    this.objects.set(pointer, objects);
    return objects;
  }

  private areDistinct(a: Value, b: Value): boolean {
    if (a === b) return false;
    if (!this.spaces.mayOverlap(addressSpaceOf(a.type), addressSpaceOf(b.type))) return true;
    return (isIdentified(a) && isIdentified(b)) || this.isUnknownTo(a, b) || this.isUnknownTo(b, a);
  }

  /** Whether `other` comes from where the address of `object` has never been. */
  private isUnknownTo(object: Value, other: Value): boolean {
    if (!isOwnObject(object)) return false;
    if (other instanceof Argument) return true;
    return other.is('load', 'call', 'inttoptr') && !this.escapes(object);
  }

  private escapes(object: Value): boolean {
    let escapes = this.escaping.get(object);
    if (escapes !== undefined) return escapes;
    escapes = false;
    const derived = new Set([object]);
    for (const pointer of derived) {
      for (const use of pointer.uses as Use<Instruction>[]) {
        const { user } = use;
        if (user.is('getelementptr', 'bitcast', 'addrspacecast') || user.is('phi', 'select')) derived.add(user);
        else escapes ||= captures(use);
      }
      if (escapes) break;
    }
    this.escaping.set(object, escapes);
    return escapes;
  }
}

export const Aliases = analysis({
  name: 'aliases',
  summary: 'Which memory accesses may touch the same bytes',
  inject: [AddressSpaces],
  compute: (fn, spaces) => new AliasInfo(fn.module.dataLayout, spaces),
  print(aliases, fn): string {
    const nameOf = valueNamer(fn);
    const accesses = fn.instructions.flatMap((instruction) => locationOf(instruction, fn.module.dataLayout) ?? []);
    const locations = [...new Map(accesses.map((location) => [location.pointer, location])).values()];
    return locations
      .flatMap((a, index) =>
        locations.slice(index + 1).map((b) => `  ${nameOf(a.pointer)}, ${nameOf(b.pointer)}: ${aliases.alias(a, b)}`),
      )
      .join('\n');
  },
});
