/** Arithmetic that reads as a formula and builds IR: `x.mul(x).add(1)`. It works on scalars and vectors alike. */
import {
  type BinaryOpcode,
  Builder,
  type CastOpcode,
  float,
  type FloatPredicate,
  I1,
  int,
  type IntPredicate,
  intType,
  type Type,
  type Value,
  withScalar,
} from 'passmill';
import { spirvCall } from '../../spirv/dialect.ts';
import { glsl } from '../../vulkan/math.ts';

/** A number stands for a constant of the other operand's type. */
export type Operand = Term | number | bigint;
export type Formula = (...args: Term[]) => Term;

/** Where terms put their instructions. Branches and loops move it on. */
export interface Cursor {
  b: Builder;
}

const PRECISIONS: Readonly<Record<number, number>> = { 16: 11, 32: 24, 64: 53 };
/** The bits of a float's significand, the hidden one included. */
export const precisionOf = ({ scalar }: Type): number => PRECISIONS[scalar.bits];
/** The exponent of the largest finite floats. */
export const biasOf = (type: Type): number => 2 ** (type.scalar.bits - precisionOf(type) - 1) - 1;

/** Integers count as signed, except in the methods whose names start with `u`. */
export class Term {
  constructor(
    readonly cursor: Cursor,
    readonly value: Value,
  ) {}

  get b(): Builder {
    return this.cursor.b;
  }

  get type(): Type {
    return this.value.type;
  }

  get width(): number {
    return this.type.scalar.bits;
  }

  get isFloat(): boolean {
    return this.type.scalar.kind === 'float';
  }

  get precision(): number {
    return precisionOf(this.type);
  }

  get bias(): number {
    return biasOf(this.type);
  }

  wrap(value: Value): Term {
    return new Term(this.cursor, value);
  }

  like(operand: Operand): Term {
    if (operand instanceof Term) return operand;
    return this.wrap(this.isFloat ? float(this.type, Number(operand)) : int(this.type, operand));
  }

  private binary(opcode: BinaryOpcode, other: Operand): Term {
    return this.wrap(this.b.binary(opcode, this.value, this.like(other).value));
  }

  add(other: Operand): Term {
    return this.binary(this.isFloat ? 'fadd' : 'add', other);
  }

  sub(other: Operand): Term {
    return this.binary(this.isFloat ? 'fsub' : 'sub', other);
  }

  /** `other - this` */
  from(other: Operand): Term {
    return this.like(other).sub(this);
  }

  mul(other: Operand): Term {
    return this.binary(this.isFloat ? 'fmul' : 'mul', other);
  }

  /** Of floats, or of unsigned integers. */
  div(other: Operand): Term {
    return this.binary(this.isFloat ? 'fdiv' : 'udiv', other);
  }

  /** `other / this` */
  into(other: Operand): Term {
    return this.like(other).div(this);
  }

  neg(): Term {
    return this.isFloat ? this.wrap(this.b.fneg(this.value)) : this.from(0);
  }

  and(other: Operand): Term {
    return this.binary('and', other);
  }

  or(other: Operand): Term {
    return this.binary('or', other);
  }

  xor(other: Operand): Term {
    return this.binary('xor', other);
  }

  not(): Term {
    return this.xor(-1);
  }

  shl(count: Operand): Term {
    return this.binary('shl', count);
  }

  shr(count: Operand): Term {
    return this.binary('ashr', count);
  }

  ushr(count: Operand): Term {
    return this.binary('lshr', count);
  }

  /** Whether an integer has any bit of the mask. */
  has(mask: Operand): Term {
    return this.and(mask).ne(0);
  }

  private compare(ofFloats: FloatPredicate, ofIntegers: IntPredicate, other: Operand): Term {
    const { value } = this.like(other);
    return this.wrap(
      this.isFloat ? this.b.fcmp(ofFloats, this.value, value) : this.b.icmp(ofIntegers, this.value, value),
    );
  }

  eq(other: Operand): Term {
    return this.compare('oeq', 'eq', other);
  }

  ne(other: Operand): Term {
    return this.compare('une', 'ne', other);
  }

  lt(other: Operand): Term {
    return this.compare('olt', 'slt', other);
  }

  gt(other: Operand): Term {
    return this.compare('ogt', 'sgt', other);
  }

  ge(other: Operand): Term {
    return this.compare('oge', 'sge', other);
  }

  ult(other: Operand): Term {
    return this.compare('ult', 'ult', other);
  }

  ugt(other: Operand): Term {
    return this.compare('ugt', 'ugt', other);
  }

  /** `condition ? other : this` */
  unless(condition: Term, other: Operand): Term {
    return this.wrap(this.b.select(condition.value, this.like(other).value, this.value));
  }

  /** `condition ? this : other` */
  onlyIf(condition: Term, other: Operand): Term {
    return this.like(other).unless(condition, this);
  }

  negateIf(condition: Term): Term {
    return this.unless(condition, this.neg());
  }

  cast(opcode: CastOpcode, scalar: Type): Term {
    return this.wrap(this.b.cast(opcode, this.value, withScalar(this.type, scalar.scalar)));
  }

  /** The same number as a float or integer of another width. */
  resize(scalar: Type, isUnsigned = false): Term {
    const narrows = scalar.scalar.bits < this.width;
    if (this.isFloat) return this.cast(narrows ? 'fptrunc' : 'fpext', scalar);
    return this.cast(narrows ? 'trunc' : isUnsigned ? 'zext' : 'sext', scalar);
  }

  /** A whole float as an integer of its width. */
  toInt(): Term {
    return this.cast('fptosi', intType(this.width));
  }

  bits(): Term {
    return this.cast('bitcast', intType(this.width));
  }

  /** A GLSL.std.450 instruction with this as its first operand. */
  glsl(name: string, ...rest: Operand[]): Term {
    return this.wrap(glsl(this.b, name, this.value, ...rest.map((other) => this.like(other).value)));
  }

  spirv(name: string, result: Type, ...rest: Term[]): Term {
    return this.wrap(spirvCall(this.b, name, result, [this.value, ...rest.map(({ value }) => value)]));
  }

  /** An LLVM intrinsic whose result has the type of this, its first operand. */
  llvm(name: string, ...rest: Operand[]): Term {
    return this.wrap(this.b.intrinsic(name, this.type, [this.value, ...rest.map((other) => this.like(other).value)]));
  }

  abs(): Term {
    return this.glsl(this.isFloat ? 'FAbs' : 'SAbs');
  }

  min(other: Operand): Term {
    return this.glsl(this.isFloat ? 'NMin' : 'SMin', other);
  }

  max(other: Operand): Term {
    return this.glsl(this.isFloat ? 'NMax' : 'SMax', other);
  }

  clamp(low: Operand, high: Operand): Term {
    return this.glsl(this.isFloat ? 'NClamp' : 'SClamp', low, high);
  }

  isNan(): Term {
    return this.spirv('IsNan', withScalar(this.type, I1));
  }

  isInf(): Term {
    return this.spirv('IsInf', withScalar(this.type, I1));
  }

  isFinite(): Term {
    const infinity = this.like(Infinity).bits();
    return this.bits().and(infinity).ne(infinity);
  }

  /** True of -0 too. */
  hasSign(): Term {
    return this.bits().lt(0);
  }

  withSignOf(other: Term): Term {
    const sign = 1n << BigInt(this.width - 1);
    const taken = other.bits().and(sign);
    const kept = this.bits().and(sign - 1n);
    return kept.or(taken).cast('bitcast', this.type);
  }

  /** Whether any lane is true, as a scalar. */
  any(): Term {
    return this.type === I1 ? this : this.spirv('Any', I1);
  }

  /** A scalar in each lane of `shape`. */
  spread(shape: Type): Term {
    return shape.kind === 'vector' && this.type.kind !== 'vector'
      ? this.wrap(this.b.splat(this.value, shape.length))
      : this;
  }

  lanes(): Term[] {
    if (this.type.kind !== 'vector') return [this];
    return Array.from({ length: this.type.length }, (_, lane) => this.wrap(this.b.extractElement(this.value, lane)));
  }
}

export function termsAt(b: Builder, values: readonly Value[]): Term[] {
  const cursor = { b };
  return values.map((value) => new Term(cursor, value));
}

export const joinLanes = (lanes: readonly Term[]): Term =>
  lanes.length === 1 ? lanes[0] : lanes[0].wrap(lanes[0].b.vector(lanes.map(({ value }) => value)));

/**
 * `rare()` in the lanes where the condition holds and `usual` in the others, behind a branch.
 * As `repeatWhile`, it is for a function that is being written, whose last block is open.
 */
export function rarely(condition: Term, usual: readonly Term[], rare: () => Term[]): Term[] {
  const { cursor } = condition;
  const head = cursor.b.block;
  const [arm, tail] = ['rare', 'join'].map((name) => head.parent!.addBlock(name));
  cursor.b.condBr(condition.any().value, arm, tail);
  cursor.b = Builder.atEnd(arm);
  const mixed = rare().map((term, at) => usual[at].unless(condition, term));
  const end = cursor.b.br(tail).block;
  cursor.b = Builder.atEnd(tail);
  return usual.map(({ type, value }, at) => {
    const phi = cursor.b.phi(type, [[value, head]]);
    phi.addIncoming(mixed[at].value, end);
    return condition.wrap(phi);
  });
}

/** Steps a state once, and then for as long as any lane asks. So a step must leave a finished lane as it is. */
export function repeatWhile(start: readonly Term[], step: (state: Term[]) => Term[], asks: Formula): Term[] {
  const { cursor } = start[0];
  const head = cursor.b.block;
  const [body, done] = ['loop', 'done'].map((name) => head.parent!.addBlock(name));
  cursor.b.br(body);
  cursor.b = Builder.atEnd(body);
  const phis = start.map(({ type, value }) => cursor.b.phi(type, [[value, head]]));
  const next = step(phis.map((phi) => start[0].wrap(phi)));
  phis.forEach((phi, at) => phi.addIncoming(next[at].value, cursor.b.block));
  cursor.b.condBr(asks(...next).any().value, body, done);
  cursor.b = Builder.atEnd(done);
  return next;
}
