/** Constants. They are immutable and interned, so `===` compares them. Make them with the functions here. */
import type { Block } from './block.ts';
import { bitsToFloat, floatToBits } from './float.ts';
import type { Func } from './function.ts';
import type { Opcode, Predicate } from './opcodes.ts';
import { bytesToText, textToBytes } from './strings.ts';
import { arrayType, I1, I8, memberCount, memberType, vectorType } from './types.ts';
import type { FloatType, FunctionType, IntType, Type, VectorType } from './types.ts';
import { addUse, isTracked, setValueKind, type Use, type User, Value, ValueKind } from './value.ts';

const NO_OPERANDS: readonly never[] = [];
let constantCount = 0;

export abstract class Constant extends Value {
  declare type: Type;
  /** Unique among all constants; use it in keys. */
  readonly id: number;
  /** The constants that this one is made of. For a global: its initializer, aliasee or function data. */
  readonly operands: readonly Constant[];
  /** Only a global can be erased. */
  readonly erased: boolean;
  /** @internal The text printer's cache. */
  printed: unknown;
  /** @internal The interned constants that are built on this one. */
  derived: Map<unknown, Constant> | undefined;

  protected constructor(type: Type, operands: readonly Constant[] = NO_OPERANDS) {
    super();
    const isBuiltOnGlobal = operands.length !== 0 && operands.some(isTracked);
    this.type = type;
    this.slot = -1;
    this.counted = 0;
    this.useLog = isBuiltOnGlobal ? undefined : null;
    this.wrappers = undefined;
    this.id = constantCount++;
    this.operands = operands;
    this.erased = false;
    this.printed = undefined;
    this.derived = undefined;
    if (isBuiltOnGlobal) for (let index = 0; index < operands.length; index++) addUse(operands[index], this, index);
  }

  /** Whether this is a global or is built on one. Only such constants track their uses. */
  get refersToGlobal(): boolean {
    return this.useLog !== null;
  }

  /** All bits are zero: `0`, `0.0`, `null`, `zeroinitializer` or `none`. */
  get isZero(): boolean {
    return false;
  }

  /** The member at `index` of a struct, array or vector. Undefined if out of range, and for an expression. */
  member(_index: number): Constant | undefined {
    return undefined;
  }

  /** The value in every lane of a vector, if they are all the same. A scalar is its own splat. */
  get splat(): Constant | undefined {
    return this.type.kind === 'vector' ? this.member(0) : this;
  }

  /** The same kind of constant over other operands. */
  withOperands(_operands: readonly Constant[], _type?: Type): Constant {
    return this;
  }

  /** Interning keeps constants alive after their last use, so those that nothing uses are left out. */
  override get uses(): Use[] {
    return this.loggedUses().filter(({ user }) => !(user instanceof Constant) || user.isLive);
  }

  override get isUsed(): boolean {
    if (!this.refersToGlobal) return super.isUsed;
    this.logUses();
    const log = this.useLog ?? [];
    for (let i = log.length - 2; i >= 0; i -= 2) {
      const user = log[i] as User;
      if (user.erased || user.operands[log[i + 1] as number] !== this) {
        if (i === log.length - 2) log.length = i;
      } else if (!(user instanceof Constant) || user.isLive) return true;
    }
    return false;
  }

  /** Metadata may still hold constants that are built on an erased global. They become undef. */
  protected orphanMetadata(): void {
    const built = new Set<Constant>([this]);
    for (const constant of built) {
      for (const user of constant.useLog ?? []) {
        // A global that once held it has other operands by now.
        if (user instanceof Constant && user.operands.includes(constant)) built.add(user);
      }
      if (constant !== this) constant.retargetMetadata(undef(constant.type));
    }
  }

  protected get isLive(): boolean {
    return this.isUsed;
  }

  /** @internal */
  replaceOperand(index: number, replacement: Value): void {
    if (!(replacement instanceof Constant)) throw new Error('only a constant can replace an operand of a constant');
    const old = this.operands[index];
    this.replaceAllUsesWith(
      this.withOperands(this.operands.map((operand) => (operand === old ? replacement : operand))),
    );
  }

  protected override logUses(): void {
    // Loading the bodies that mention any one of its globals finds every use of this constant.
    this.operands.find(isTracked)?.logUses();
  }
}

setValueKind(Constant, ValueKind.constant);

export class ConstantInt extends Constant {
  declare type: IntType;
  /** The value read as signed. */
  readonly signed: bigint;
  /** The value read as unsigned, as a number; rounded above 2^53. */
  // It starts as no number, or the first large one would make V8 rebuild the class and hold them all as floats.
  readonly number: number = undefined!;

  /** @internal */
  constructor(
    type: IntType,
    /** The value read as unsigned. */
    readonly value: bigint,
  ) {
    super(type);
    this.signed = BigInt.asIntN(type.bits, value);
    this.number = Number(value);
  }

  override get isZero(): boolean {
    return this.number === 0;
  }

  get isAllOnes(): boolean {
    return this.signed === -1n;
  }
}

export class ConstantFloat extends Constant {
  declare type: FloatType;
  /** Exact up to `double`, except for a NaN's payload. */
  readonly value: number;

  /** @internal */
  constructor(
    type: FloatType,
    readonly bits: bigint,
  ) {
    super(type);
    this.value = bitsToFloat(type.format, bits);
  }

  override get isZero(): boolean {
    return this.bits === 0n;
  }
}

const uniformMember = (type: Type, index: number, make: (member: Type) => Constant): Constant | undefined =>
  index >= 0 && index < memberCount(type) ? make(memberType(type, index)!) : undefined;

/** `null`, `zeroinitializer` or `none`: the zero of every type but integers and floats. */
export class ConstantZero extends Constant {
  /** @internal */
  constructor(type: Type) {
    super(type);
  }

  override get isZero(): boolean {
    return true;
  }

  override member(index: number): Constant | undefined {
    return uniformMember(this.type, index, zero);
  }
}

/** `undef` or `poison`. */
export class Undef extends Constant {
  /** @internal */
  constructor(
    type: Type,
    readonly isPoison: boolean,
  ) {
    super(type);
  }

  override member(index: number): Constant | undefined {
    return uniformMember(this.type, index, this.isPoison ? poison : undef);
  }
}

for (const literal of [ConstantInt, ConstantFloat, ConstantZero, Undef]) setValueKind(literal, ValueKind.literal);

/** A struct, array, string or vector. Its members are its operands. */
export class ConstantAggregate extends Constant {
  /** @internal */
  constructor(type: Type, members: readonly Constant[]) {
    super(type, members);
  }

  override member(index: number): Constant | undefined {
    return this.operands[index];
  }

  override get splat(): Constant | undefined {
    const [first] = this.operands;
    return this.type.kind === 'vector' && this.operands.every((lane) => lane === first) ? first : undefined;
  }

  override withOperands(operands: readonly Constant[], type = this.type): Constant {
    return aggregate(type, operands);
  }
}

/** `splat` is for scalable vectors only. */
export type ExpressionOpcode = Opcode | 'splat' | 'dso_local_equivalent' | 'no_cfi' | 'ptrauth';

export interface ExpressionDetails {
  readonly flags?: number;
  /** `getelementptr` only. */
  readonly sourceType?: Type;
  /** `getelementptr` only: a byte range, or before LLVM 19 the position of the operand that is marked. */
  readonly inrange?: readonly [bigint, bigint] | number;
  readonly predicate?: Predicate;
  /** `extractvalue` and `insertvalue` only. The mask of a `shufflevector` is its third operand. */
  readonly indices?: readonly number[];
}

export class ConstantExpr extends Constant {
  /** @internal */
  constructor(
    readonly opcode: ExpressionOpcode,
    type: Type,
    operands: readonly Constant[],
    readonly details: ExpressionDetails,
  ) {
    super(type, operands);
  }

  override get splat(): Constant | undefined {
    return this.opcode === 'splat' ? this.operands[0] : super.splat;
  }

  override withOperands(operands: readonly Constant[], type = this.type): Constant {
    return constantExpr(this.opcode, type, operands, this.details);
  }
}

export class BlockAddress extends Constant {
  /** @internal Use `block.address`. */
  constructor(
    type: Type,
    func: Func,
    readonly block: Block,
  ) {
    super(type, [func]);
    func.hasAddressedBlocks = true;
  }

  override withOperands([func]: readonly Constant[], type = this.type): Constant {
    return new BlockAddress(type, func as Func, this.block);
  }
}

export const INLINE_ASM_MARKERS = ['sideeffect', 'alignstack', 'inteldialect', 'unwind'] as const;

/** The callee of a call to inline assembly. It is not interned. */
export class InlineAsm extends Constant {
  constructor(
    type: Type,
    readonly functionType: FunctionType,
    readonly text: string,
    readonly constraints: string,
    readonly markers: readonly (typeof INLINE_ASM_MARKERS)[number][],
  ) {
    super(type);
  }
}

function intern<C extends Constant>(table: Map<unknown, Constant>, key: unknown, constant: C): C {
  table.set(key, constant);
  return constant;
}

const tableOf = (type: Type): Map<unknown, Constant> => (type.constants ??= new Map());

/** A constant that is built on a global is interned on it, so that it is freed with the module. */
function tableFor(type: Type, operands: readonly Constant[]): Map<unknown, Constant> {
  const owner = operands.find(isTracked);
  return owner ? (owner.derived ??= new Map()) : tableOf(type);
}

/** An integer, wrapped to the type's width. For a vector type, that integer in every lane. */
export function int(type: IntType, value: number | bigint): ConstantInt;
export function int(type: Type, value: number | bigint): Constant;
export function int(type: Type, value: number | bigint): Constant {
  if (type.kind === 'vector') return splat(type, int(type.element, value));
  if (type.kind !== 'int') throw new Error(`cannot make an integer constant of type ${type}`);
  const known = type.constants?.get(value);
  if (known) return known;
  const unsigned = BigInt.asUintN(type.bits, BigInt(value));
  const constant = type.constants?.get(unsigned) ?? intern(tableOf(type), unsigned, new ConstantInt(type, unsigned));
  return typeof value === 'number' ? intern(tableOf(type), value, constant) : constant;
}

export const bool = (value: boolean): ConstantInt => int(I1, value ? 1 : 0);

/** The float nearest to `value`. For a vector type, that float in every lane. */
export function float(type: FloatType, value: number): ConstantFloat;
export function float(type: Type, value: number): Constant;
export function float(type: Type, value: number): Constant {
  if (type.kind === 'vector') return splat(type, float(type.element, value));
  if (type.kind !== 'float') throw new Error(`cannot make a float constant of type ${type}`);
  return floatFromBits(type, floatToBits(type.format, value));
}

export function floatFromBits(type: FloatType, bits: bigint): ConstantFloat {
  // V8 hashes a bigint by its lowest digit alone, and round doubles all end in zeros.
  const key = type.bits <= 32 ? Number(bits) : bits.toString(32);
  return (
    (type.constants?.get(key) as ConstantFloat | undefined) ?? intern(tableOf(type), key, new ConstantFloat(type, bits))
  );
}

/** The constant of any type whose bits are all zero. */
export function zero(type: Type): Constant {
  if (type.kind === 'int') return int(type, 0);
  if (type.kind === 'float') return floatFromBits(type, 0n);
  return type.constants?.get('#zero') ?? intern(tableOf(type), '#zero', new ConstantZero(type));
}

export const undef = (type: Type): Constant =>
  type.constants?.get('#undef') ?? intern(tableOf(type), '#undef', new Undef(type, false));

/** LLVM reads `poison` from version 12 on. */
export const poison = (type: Type): Constant =>
  type.constants?.get('#poison') ?? intern(tableOf(type), '#poison', new Undef(type, true));

/** A struct, array or vector. As in LLVM, one whose members are all zero, undef or poison collapses to that. */
export function aggregate(type: Type, members: readonly Constant[]): Constant {
  let isUniform = true;
  let hash = type.id;
  for (let index = 0; index < members.length; index++) {
    isUniform &&= members[index] === members[0];
    hash = Math.imul(hash ^ members[index].id, 0x01000193) >> 2;
  }
  // Only a struct's members can all be zero, say, without being the same.
  if (isUniform || type.kind === 'struct') {
    const kinds = isUniform ? members.slice(0, 1) : members;
    if (kinds.every((member) => member.isZero)) return zero(type);
    if (kinds.every((member) => member instanceof Undef && member.isPoison)) return poison(type);
    if (kinds.every((member) => member instanceof Undef && !member.isPoison)) return undef(type);
  }
  for (const table = tableFor(type, members); ; hash++) {
    const known = table.get(hash);
    if (!known) return intern(table, hash, new ConstantAggregate(type, [...members]));
    let same = 0;
    while (same < members.length && known.operands[same] === members[same]) same++;
    if (same === members.length && known.type === type) return known;
  }
}

export const vector = (lanes: readonly Constant[]): Constant =>
  aggregate(vectorType(lanes[0].type, lanes.length), lanes);

/** `lane` in every lane of a vector type; `lane` itself for a scalar type. */
export function splat(type: Type, lane: Constant): Constant {
  if (type.kind !== 'vector') return lane;
  const table = (lane.derived ??= new Map());
  return table.get(type) ?? intern(table, type, makeSplat(type, lane));
}

function makeSplat(type: VectorType, lane: Constant): Constant {
  if (lane.isZero) return zero(type);
  return type.scalable ? constantExpr('splat', type, [lane]) : aggregate(type, Array<Constant>(type.length).fill(lane));
}

export function byteArray(bytes: Uint8Array): Constant {
  return aggregate(
    arrayType(I8, bytes.length),
    Array.from(bytes, (byte) => int(I8, byte)),
  );
}

/** An array of i8 that holds `text` and a terminating zero. */
export const cString = (text: string): Constant => byteArray(textToBytes(`${text}\0`));

/** The text in a constant array of i8, up to its first zero. Undefined for any other value. */
export function stringOf(value: Value | undefined): string | undefined {
  if (!(value instanceof Constant) || value.type.kind !== 'array' || value.type.element !== I8) return undefined;
  if (value.isZero) return '';
  if (!(value instanceof ConstantAggregate) || !value.operands.every((byte) => byte instanceof ConstantInt))
    return undefined;
  const bytes = Uint8Array.from(value.operands, (byte) => byte.number);
  const end = bytes.indexOf(0);
  return bytesToText(end < 0 ? bytes : bytes.subarray(0, end));
}

/** A constant expression, left unfolded except that a cast to the operand's own type is the operand. */
export function constantExpr(
  opcode: ExpressionOpcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails = {},
): Constant {
  if ((opcode === 'bitcast' || opcode === 'addrspacecast') && operands[0].type === type) return operands[0];
  const { flags = 0, sourceType, inrange, predicate, indices } = details;
  const key = `#${opcode} ${type.id} ${flags} ${sourceType?.id} ${inrange} ${predicate} ${indices} ${operands.map((operand) => operand.id)}`;
  const table = tableFor(type, operands);
  return table.get(key) ?? intern(table, key, new ConstantExpr(opcode, type, [...operands], details));
}

/** The number in an integer constant, read as unsigned. Undefined for any other value. */
export const numberOf = (value: Value | undefined): number | undefined =>
  value instanceof ConstantInt ? value.number : undefined;
