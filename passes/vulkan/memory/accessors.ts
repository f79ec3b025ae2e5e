/** Plans a load or store of any type as accesses to the members that a variable really has. */
import {
  type Builder,
  int,
  intType,
  isAggregate,
  memberCount,
  memberType,
  poison,
  type Type,
  type Value,
} from 'passmill';
import { isPadding } from 'passmill/low-level';
import { spirvCall } from '../../spirv/dialect.ts';
import { MemorySemantics, type Scope } from '../../spirv/enums.generated.ts';
import { isPacked } from './layout.ts';
import type { Locator, Place } from './locate.ts';
import type { Offset } from './offset.ts';

/** Makes the instructions that reach one member. */
export interface Memory {
  readonly b: Builder;
  pointer(place: Place): Value;
  load(place: Place): Value;
  store(place: Place, value: Value): void;
}

export interface Accessor {
  load(memory: Memory): Value;
  store(memory: Memory, value: Value): void;
}

export interface Policy {
  /** The fewest bytes that a scalar may be cut into. */
  readonly smallestPiece: number;
  /** How a part of a member is written: by a load and a store, by atomics in a scope, or not at all. */
  readonly partialStore: 'plain' | Scope | undefined;
}

/** Whether the value is as many bits as its bytes hold, so that `bitcast` reads it as memory would. */
const isPlainData = (type: Type): boolean => type.bits > 0 && type.bits % 8 === 0 && !isPacked(type);
const bitsOf = (b: Builder, value: Value): Value => b.reinterpret(value, intType(value.type.bits));

export class AccessPlanner {
  constructor(
    private readonly locator: Locator,
    private readonly policy: Policy,
  ) {}

  /** Undefined if the variable's type does not allow the access. */
  plan(type: Type, offset: Offset, isStore: boolean): Accessor | undefined {
    const { layout, isExplicit } = this.locator;
    const size = layout.storeSize(type);
    // Optimizers leave accesses past the end on paths that never run.
    if (!size || isPadding(type) || this.locator.isOutside(offset))
      return { load: () => poison(type), store: () => undefined };
    // An aggregate with offsets is another type than the same one without.
    const isUsable = (member: Type): boolean =>
      member === type
        ? !isExplicit || !isAggregate(type)
        : isPlainData(type) && isPlainData(member) && member.bits === type.bits && memberCount(type) <= 4;
    const place = this.locator.locate(offset, size, isUsable);
    if (place?.rest.isZero && isUsable(place.type)) return whole(place, type);
    if (isAggregate(type) || (type.kind === 'vector' && !isPacked(type))) return this.members(type, offset, isStore);
    if (!type.bits) return undefined;
    if (!isPlainData(type)) return widened(type, this.plan(intType(8 * size), offset, isStore), 8 * size);
    if (place) return isPlainData(place.type) ? this.part(place, type, isStore) : undefined;
    return this.halves(type, offset, isStore);
  }

  private members(type: Type, offset: Offset, isStore: boolean): Accessor | undefined {
    const parts: Accessor[] = [];
    for (let index = 0; index < memberCount(type); index++) {
      const at = offset.plus(this.locator.layout.memberOffset(type, index));
      const part = this.plan(memberType(type, index)!, at, isStore);
      if (!part) return undefined;
      parts.push(part);
    }
    const isVector = type.kind === 'vector';
    return {
      load: (memory) =>
        parts.reduce<Value>((all, part, index) => {
          const member = part.load(memory);
          return isVector ? memory.b.insertElement(all, member, index) : memory.b.insertValue(all, member, index);
        }, poison(type)),
      store: (memory, value) =>
        parts.forEach((part, index) =>
          part.store(memory, isVector ? memory.b.extractElement(value, index) : memory.b.extractValue(value, index)),
        ),
    };
  }

  private halves(type: Type, offset: Offset, isStore: boolean): Accessor | undefined {
    const lowBits = 2 ** Math.ceil(Math.log2(type.bits) - 1);
    if (lowBits < 8 * this.policy.smallestPiece) return undefined;
    const [bits, lowType, highType] = [type.bits, lowBits, type.bits - lowBits].map(intType);
    const low = this.plan(lowType, offset, isStore);
    const high = low && this.plan(highType, offset.plus(lowBits / 8), isStore);
    if (!low || !high) return undefined;
    return {
      load(memory) {
        const { b } = memory;
        const [bottom, top] = [low, high].map((half) => b.resize(half.load(memory), bits));
        return b.reinterpret(b.or(bottom, b.shl(top, lowBits)), type);
      },
      store(memory, value) {
        const { b } = memory;
        const all = bitsOf(b, value);
        low.store(memory, b.resize(all, lowType));
        high.store(memory, b.resize(b.lshr(all, lowBits), highType));
      },
    };
  }

  /** Some of the bytes of a scalar. Other lanes may be writing the rest of it. */
  private part(place: Place, type: Type, isStore: boolean): Accessor | undefined {
    const { partialStore } = this.policy;
    if (isStore && partialStore === undefined) return undefined;
    const word = intType(place.type.bits);
    const shiftOf = (b: Builder): Value => b.resize(b.shl(place.rest.emit(b), 3), word);
    return {
      load(memory) {
        const { b } = memory;
        const bits = bitsOf(b, memory.load(place));
        return b.reinterpret(b.resize(place.rest.isZero ? bits : b.lshr(bits, shiftOf(b)), intType(type.bits)), type);
      },
      store(memory, value) {
        const { b } = memory;
        const shift = shiftOf(b);
        const kept = b.not(b.shl(int(word, (1n << BigInt(type.bits)) - 1n), shift));
        const added = b.shl(b.resize(bitsOf(b, value), word), shift);
        if (partialStore === 'plain')
          return memory.store(
            place,
            b.reinterpret(b.or(b.and(bitsOf(b, memory.load(place)), kept), added), place.type),
          );
        const pointer = memory.pointer(place);
        spirvCall(b, 'AtomicAnd', word, [pointer, partialStore!, MemorySemantics.Relaxed, kept]);
        spirvCall(b, 'AtomicOr', word, [pointer, partialStore!, MemorySemantics.Relaxed, added]);
      },
    };
  }
}

const whole = (place: Place, type: Type): Accessor => ({
  load: (memory) => memory.b.reinterpret(memory.load(place), type),
  store: (memory, value) => memory.store(place, memory.b.reinterpret(value, place.type)),
});

/** A value that does not fill its bytes is held zero-extended. */
const widened = (type: Type, bytes: Accessor | undefined, bits: number): Accessor | undefined =>
  bytes && {
    load: (memory) => memory.b.reinterpret(memory.b.resize(bytes.load(memory), intType(type.bits)), type),
    store: (memory, value) => bytes.store(memory, memory.b.resize(bitsOf(memory.b, value), intType(bits))),
  };
