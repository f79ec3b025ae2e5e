/** A number of bytes as `constant + scale * value + ...`, which tells what it can be before any code is made for it. */
import { type Builder, I32, int, knownBits, type Value } from 'passmill';
import { exactLog2, gcd } from 'passmill/low-level';

export interface Term {
  readonly scale: number;
  /** An integer of any width, or the way to compute an `i32`. */
  readonly value: Value | ((b: Builder) => Value);
  readonly isUnsigned?: boolean;
  /** It is the subscript of an array in the source, not a step over raw bytes. */
  readonly isSubscript?: boolean;
  /** The largest that a computed value can be. */
  readonly most?: number;
}

/** Infinite also where the term may be negative. */
function largest({ scale, value, isUnsigned, most = Infinity }: Term): number {
  if (scale < 0) return Infinity;
  if (typeof value === 'function') return scale * most;
  const bits = knownBits(value);
  return isUnsigned || bits.isNonNegative ? scale * Number(bits.most) : Infinity;
}

export const termValue = (b: Builder, { value, isUnsigned }: Term): Value =>
  typeof value === 'function' ? value(b) : b.resize(value, I32, isUnsigned ? 'zext' : 'sext');

function once(compute: (b: Builder) => Value): (b: Builder) => Value {
  let value: Value | undefined;
  return (b) => (value ??= compute(b));
}

export function quotientOf(b: Builder, value: Value, divisor: number): Value {
  const shift = exactLog2(int(I32, divisor));
  return shift === 0 ? value : shift ? b.lshr(value, shift) : b.binary('udiv', value, divisor);
}

const remainderOf = (b: Builder, value: Value, divisor: number): Value =>
  divisor & (divisor - 1) ? b.binary('urem', value, divisor) : b.and(value, divisor - 1);

export interface Division {
  readonly quotient: Offset;
  readonly remainder: Offset;
}

export class Offset {
  constructor(
    readonly constant = 0,
    readonly terms: readonly Term[] = [],
  ) {}

  static of(value: Term['value'], scale: number): Offset {
    return new Offset(0, [{ value, scale }]);
  }

  get isZero(): boolean {
    return !this.constant && !this.terms.length;
  }

  /** Any two values that it takes are a multiple of this apart; 0 for a constant. */
  get stride(): number {
    return this.terms.reduce((all, { scale }) => gcd(all, scale), 0);
  }

  /** It is always a multiple of this. */
  get granule(): number {
    return gcd(this.stride, this.constant);
  }

  /** Whether `size` bytes at this offset are sure to lie between 0 and `end`. */
  staysWithin(size: number, end: number): boolean {
    return this.constant >= 0 && this.terms.reduce((sum, term) => sum + largest(term), this.constant + size) <= end;
  }

  plus(other: Offset | number): Offset {
    if (typeof other === 'number') return other ? new Offset(this.constant + other, this.terms) : this;
    return new Offset(this.constant + other.constant, [...this.terms, ...other.terms]);
  }

  /** The offset as an `i32`, counted in units that divide its granule. */
  emit(b: Builder, unit = 1): Value {
    let sum: Value | undefined;
    for (const term of this.terms) {
      const value = termValue(b, term);
      const scaled = term.scale === unit ? value : b.mul(value, term.scale / unit);
      sum = sum ? b.add(sum, scaled) : scaled;
    }
    if (!sum) return int(I32, this.constant / unit);
    return this.constant ? b.add(sum, this.constant / unit) : sum;
  }

  /** Sorts the terms into multiples of `divisor` and others. The remainder is not known to be less than the divisor. */
  separate(divisor: number): Division {
    const whole = Math.floor(this.constant / divisor);
    const multiples = this.terms.filter(({ scale }) => scale % divisor === 0);
    return {
      quotient: new Offset(
        whole,
        multiples.map((term) => ({ ...term, scale: term.scale / divisor })),
      ),
      remainder: new Offset(
        this.constant - whole * divisor,
        this.terms.filter(({ scale }) => scale % divisor !== 0),
      ),
    };
  }

  /** Exact for an offset that is not negative. It divides at run time only if it must. */
  divide(divisor: number): Division {
    const separated = this.separate(divisor);
    if (separated.remainder.staysWithin(1, divisor)) return separated;
    const unit = gcd(this.stride, divisor);
    const [count, spare] = [divisor / unit, separated.remainder.constant % unit];
    const units = once((b) => this.plus(-spare).emit(b, unit));
    const inner = { value: once((b) => remainderOf(b, units(b), count)), scale: unit, most: count - 1 };
    return {
      quotient: Offset.of(
        once((b) => quotientOf(b, units(b), count)),
        1,
      ),
      remainder: new Offset(spare, [inner]),
    };
  }

  /** The same offset, given that it is a multiple of `align`, a power of two. */
  alignedTo(align: number): Offset {
    if (this.stride % align === 0) return this;
    return Offset.of(
      once((b) => quotientOf(b, this.emit(b), align)),
      align,
    );
  }
}
