/** Finds the member of a variable that an access lies in, as the indices of an access chain. */
import { type DataLayout, isAggregate, isPadding, memberAt, type StructType, type Type } from 'passmill';
import { endsInRuntimeArray, isPacked } from './layout.ts';
import { Offset } from './offset.ts';

export interface Place {
  readonly indices: readonly Offset[];
  /** The type of the member. */
  readonly type: Type;
  /** Where in the member the access starts. */
  readonly rest: Offset;
}

interface Step {
  readonly index: Offset;
  readonly type: Type;
  readonly rest: Offset;
}

export class Locator {
  /**
   * In memory with an explicit layout an index may be assumed to stay in the array that it starts in: if it does not,
   * the chain still names the right bytes. Other memory has no bytes, so there it must be proved.
   */
  constructor(
    readonly type: Type,
    readonly layout: DataLayout,
    readonly isExplicit: boolean,
  ) {}

  /** Goes down to the first member that starts at the offset and that `accepts`, or else to a scalar. */
  locate(offset: Offset, size: number, accepts: (member: Type) => boolean): Place | undefined {
    const indices: Offset[] = [];
    let [type, rest] = [this.type, offset];
    let isAssumed = false;
    while (!(rest.isZero && accepts(type))) {
      if (!isAggregate(type) && (type.kind !== 'vector' || isPacked(type)))
        return !isPadding(type) && rest.staysWithin(size, this.layout.storeSize(type))
          ? { indices, type, rest }
          : undefined;
      const step: Step | undefined =
        type.kind === 'struct' ? this.field(type, rest, size) : this.element(type, rest, size, isAssumed);
      if (!step) return undefined;
      isAssumed ||= type.kind === 'struct' && type.fields.length > 1;
      indices.push(step.index);
      ({ type, rest } = step);
    }
    return { indices, type, rest };
  }

  isOutside({ constant, terms }: Offset): boolean {
    return !terms.length && (constant < 0 || constant >= this.sizeOf(this.type));
  }

  private sizeOf(type: Type): number {
    return endsInRuntimeArray(type) ? Infinity : this.layout.allocSize(type);
  }

  private field(struct: StructType, offset: Offset, size: number): Step | undefined {
    const index = memberAt(struct, Math.max(0, offset.constant), this.layout);
    const type = struct.fields[index];
    if (!type) return undefined;
    const rest = offset.plus(-this.layout.memberOffset(struct, index));
    const room = this.sizeOf(type);
    const fillsStruct = index === 0 && room === this.sizeOf(struct);
    const startsInside = rest.constant >= 0 && rest.constant + size <= room;
    const fits = fillsStruct || (this.isExplicit ? startsInside : rest.staysWithin(size, room));
    return fits ? { index: new Offset(index), type, rest } : undefined;
  }

  private element(
    list: Type & { element: Type; length: number },
    offset: Offset,
    size: number,
    isAssumed: boolean,
  ): Step | undefined {
    const type = list.element;
    const stride = this.layout.allocSize(type);
    const end = list.length ? list.length * stride : Infinity;
    if (!stride || (isAssumed && offset.terms.some(({ scale }) => Math.abs(scale) >= end))) return undefined;
    // The padding of a vector of three is no lane. A constant index past the end would be invalid.
    const hasPadding = end < this.sizeOf(list);
    if ((hasPadding || !offset.terms.length) && !offset.staysWithin(size, end)) return undefined;
    const { quotient, remainder } = offset.separate(stride);
    const isPlausible = this.isExplicit && (type.kind === 'struct' || (type.kind === 'array' && quotient.terms.length));
    if (remainder.staysWithin(size, stride) || (isPlausible && remainder.constant + size <= stride))
      return { index: quotient, type, rest: remainder };
    // One long array is cheaper to index than a division is.
    if (type.kind === 'array' && !this.isExplicit) return undefined;
    const exact = offset.divide(stride);
    return exact.remainder.staysWithin(size, stride)
      ? { index: exact.quotient, type, rest: exact.remainder }
      : undefined;
  }
}
