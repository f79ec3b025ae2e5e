/**
 * The record that one `printf` leaves in the buffer: the format's address in 8 bytes, then for each argument a type
 * code, a vector's length, and the value. A format that is no literal is copied in behind its flagged length.
 */
import {
  AddressSpace,
  bool,
  type Builder,
  DOUBLE,
  FLOAT,
  I32,
  I64,
  I8,
  int,
  tuple,
  type Type,
  type Value,
  VOID,
  withScalar,
} from 'passmill';

/** The runtime's codes for a scalar and for a vector. */
const TYPE_CODES: Readonly<Record<string, readonly [number, number]>> = {
  i8: [1, 9],
  i16: [2, 10],
  i32: [3, 11],
  float: [4, 13],
  i64: [6, 12],
  double: [8, 14],
};
const STRING_CODE = 5;
const POINTER_CODE = 7;
const INLINE_FORMAT_FLAG = 1n << 63n;

export interface Field {
  /** The words ahead of the value. */
  readonly header: readonly number[];
  /** A pointer is a literal's address. */
  readonly value: Value;
  /** The room that the value takes. */
  readonly bytes: number;
}

export const formatField = (format: Value): Field => ({ header: [], value: format, bytes: 8 });
export const literalField = (literal: Value): Field => ({ header: [STRING_CODE], value: literal, bytes: 8 });

/** Undoes the promotion of a variadic argument where it can. */
function toFloat(builder: Builder, value: Value): Value {
  const type = withScalar(value.type, FLOAT);
  if (value.is('fpext') && value.source.type === type) return value.source;
  return builder.cast(value.type.scalar === DOUBLE ? 'fptrunc' : 'fpext', value, type, 'to_float');
}

/** Undefined for a type that `printf` cannot print. */
export function valueField(builder: Builder, argument: Value, hasFp64: boolean): Field | undefined {
  const { type } = argument;
  if (type.kind === 'pointer') {
    const address = builder.reinterpret(argument, builder.module.dataLayout.intPointerType(globalBytes(builder)));
    return { header: [POINTER_CODE], value: address, bytes: 8 };
  }
  const needsFloat = type.scalar.kind === 'float' && !(hasFp64 && type.scalar === DOUBLE);
  const value = needsFloat ? toFloat(builder, argument) : argument;
  const codes = TYPE_CODES[String(value.type.scalar)];
  if (!codes) return undefined;
  const bytes = value.type.scalar.bits === 64 ? 8 : 4;
  return type.kind === 'vector'
    ? { header: [codes[1], type.length], value, bytes: bytes * type.length }
    : { header: [codes[0]], value, bytes };
}

export const recordSize = (fields: readonly Field[]): number =>
  fields.reduce((sum, { header, bytes }) => sum + 4 * header.length + bytes, 0);

export const globalBytes = ({ module }: Builder): Type => module.pointerTo(I8, AddressSpace.global);

/** Stores one thing after another, from an address that is held as an integer. */
export class RecordWriter {
  constructor(
    private readonly builder: Builder,
    private address: Value,
    private readonly isNontemporal: boolean,
  ) {}

  /** Stores at the current address, and stays there. */
  put(value: Value): void {
    const type = value.type.kind === 'pointer' ? I64 : value.type;
    const pointer = this.pointerTo(type);
    const store = this.builder.store(this.builder.reinterpret(value, type), pointer, { align: 4 });
    if (this.isNontemporal) store.setMetadata('nontemporal', tuple([int(I32, 1)]));
  }

  write({ header, value, bytes }: Field): void {
    for (const word of header) this.write({ header: [], value: int(I32, word), bytes: 4 });
    this.put(value);
    this.advance(bytes);
  }

  /** `length` counts the terminating zero, and `room` is that rounded up to whole words. */
  writeInlineFormat(format: Value, length: Value, room: Value): void {
    const { builder } = this;
    this.write(formatField(builder.or(builder.resize(length, I64), int(I64, INLINE_FORMAT_FLAG), 'fmt_inline_slot')));
    builder.intrinsic('memcpy', VOID, [this.pointerTo(I8), builder.pointerTo(I8, format), length, bool(false)]);
    this.advance(builder.resize(room, this.address.type));
  }

  private pointerTo(type: Type): Value {
    const pointerType = this.builder.module.pointerTo(type, AddressSpace.global);
    return this.builder.cast('inttoptr', this.address, pointerType, 'write_offset_ptr');
  }

  private advance(bytes: Value | number): void {
    this.address = this.builder.add(this.address, bytes, 'write_offset');
  }
}
