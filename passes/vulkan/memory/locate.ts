/** Finds the member of a variable that an access lies in, as the indices of an access chain. */
import { type ArrayType, type DataLayout, isAggregate, type StructType, type Type, type VectorType } from 'passmill';
import { isPadding, memberAt } from 'passmill/low-level';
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
  /** Nothing proves that the access stays in this member. */
  readonly isAssumed?: boolean;
}

export class Locator {
  constructor(
    readonly type: Type,
    readonly layout: DataLayout,
    readonly isExplicit: boolean,
    /** No other type could be tried, so the fourth lane of a vector of three is not worth ruling out. */
    private readonly isFixed = false,
  ) {}

  /** Goes down to the first member that starts at the offset and that `accepts`, or else to a scalar. */
  locate(offset: Offset, size: number, accepts: (member: Type) => boolean): Place | undefined {
    const indices: Offset[] = [];
    let step: Omit<Step, 'index'> = { type: this.type, rest: offset };
    while (!(step.rest.isZero && accepts(step.type))) {
      const { type, rest } = step;
      if (!isAggregate(type) && (type.kind !== 'vector' || isPacked(type))) {
        if (isPadding(type) || !rest.staysWithin(size, this.layout.storeSize(type))) return undefined;
        break;
      }
      const next = type.kind === 'struct' ? this.field(type, step, size) : this.element(type, step, size);
      if (!next) return undefined;
      indices.push(next.index);
      step = next;
    }
    return { indices, type: step.type, rest: step.rest };
  }

  isOutside({ constant, terms }: Offset): boolean {
    return !terms.length && (constant < 0 || constant >= this.sizeOf(this.type));
  }

  private sizeOf(type: Type): number {
    return endsInRuntimeArray(type) ? Infinity : this.layout.allocSize(type);
  }

  /**
   * In a buffer, a subscript is taken to stay in the array that it starts in, as the source language demands. If it does
   * not, the chain still names the right bytes. Other memory has no bytes, so there this must be proved.
   */
  private mayAssume(member: Type, { constant, terms }: Offset, size: number): boolean {
    const room = this.sizeOf(member);
    const startsInside = constant >= 0 && constant + size <= room;
    const staysInside = terms.every(({ isSubscript, scale }) => isSubscript && Math.abs(scale) < room);
    return this.isExplicit && isAggregate(member) && startsInside && staysInside;
  }

  private field(struct: StructType, { rest: offset, isAssumed }: Omit<Step, 'index'>, size: number): Step | undefined {
    const position = memberAt(struct, Math.max(0, offset.constant), this.layout);
    const type = struct.fields[position];
    if (!type) return undefined;
    const [index, rest] = [new Offset(position), offset.plus(-this.layout.memberOffset(struct, position))];
    if (position === 0 && this.sizeOf(type) === this.sizeOf(struct)) return { index, type, rest, isAssumed };
    if (rest.staysWithin(size, Math.min(this.sizeOf(type), 2 ** 32))) return { index, type, rest };
    return this.mayAssume(type, rest, size) ? { index, type, rest, isAssumed: true } : undefined;
  }

  private element(
    list: ArrayType | VectorType,
    { rest: offset, isAssumed }: Omit<Step, 'index'>,
    size: number,
  ): Step | undefined {
    const type = list.element;
    const stride = this.layout.allocSize(type);
    const end = list.length ? list.length * stride : Infinity;
    // A lane's index is no address, and the padding of a vector of three is no lane.
    const needsProof =
      !offset.terms.length || (list.kind === 'vector' && (isAssumed || (list.length === 3 && !this.isFixed)));
    if (!stride || (needsProof && !offset.staysWithin(size, end))) return undefined;
    const { quotient, remainder } = offset.separate(stride);
    if (remainder.staysWithin(size, stride)) return { index: quotient, type, rest: remainder };
    if ((type.kind === 'struct' || quotient.terms.length) && this.mayAssume(type, remainder, size))
      return { index: quotient, type, rest: remainder, isAssumed: true };
    // One long array is cheaper to index than a division is. Before its start, a division would go wrong.
    if (isAssumed || (type.kind === 'array' && !this.isExplicit)) return undefined;
    const exact = offset.divide(stride);
    return exact.remainder.staysWithin(size, stride)
      ? { index: exact.quotient, type, rest: exact.remainder }
      : undefined;
  }
}
