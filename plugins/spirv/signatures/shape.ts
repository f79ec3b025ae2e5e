/** A result or an operand of an instruction, as the rules on types see it. */
import { Op, type StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { enumerants, instructions } from '../../../passes/spirv/grammar.ts';
import type { Definitions, Id, SpirvInst } from '../module.ts';

const FLOAT_NAMES: Readonly<Record<string, string>> = { 16: 'half', 32: 'float', 64: 'double', '16,0': 'bfloat' };
const NULLABLE = [Op.TypeBool, Op.TypeMatrix, Op.TypeEvent, Op.TypeDeviceEvent, Op.TypeReserveId, Op.TypeQueue];
const FIXED_CONSTANTS = [Op.Constant, Op.ConstantNull, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantComposite];

export const storageName = (storage: StorageClass | undefined): string | undefined =>
  enumerants('StorageClass')!.get(storage ?? -1)?.name;

export class Shape {
  /** Undefined for what is no value: a label, a type, a literal. */
  readonly type: SpirvInst | undefined;
  /** The type of a vector's components, and otherwise the type itself. */
  readonly scalar: SpirvInst | undefined;

  constructor(
    private readonly definitions: Definitions,
    type: Id,
    /** The instruction that makes the value. */
    readonly definition?: SpirvInst,
  ) {
    this.type = definitions.get(type);
    const hasComponents = this.is(Op.TypeVector) || this.is(Op.TypeCooperativeMatrixKHR);
    this.scalar = hasComponents ? definitions.get(this.type!.operands[0]) : this.type;
  }

  static ofValue(definitions: Definitions, id: Id): Shape {
    const definition = definitions.get(id);
    return new Shape(definitions, definition && definition.op !== Op.Function ? definition.type : 0, definition);
  }

  is(op: Op): boolean {
    return this.type?.op === op;
  }

  get lanes(): number {
    return this.is(Op.TypeVector) ? this.type!.operands[1] : 1;
  }

  /** Of a number or of each component; otherwise 0. */
  get bits(): number {
    return this.scalar?.op === Op.TypeInt || this.scalar?.op === Op.TypeFloat ? this.scalar.operands[0] : 0;
  }

  /** Undefined for what is no pointer. */
  get storage(): StorageClass | undefined {
    return this.is(Op.TypePointer) || this.is(Op.TypeUntypedPointerKHR) ? this.type!.operands[0] : undefined;
  }

  /** Undefined for an untyped pointer, and for what is no pointer. */
  get pointee(): Shape | undefined {
    return this.is(Op.TypePointer) ? this.part(1) : undefined;
  }

  get component(): Shape {
    return this.scalar === this.type ? this : this.part(0);
  }

  get isConstant(): boolean {
    return FIXED_CONSTANTS.includes(this.definition?.op ?? Op.Nop);
  }

  /** The low word of a constant number. */
  get number(): number | undefined {
    const { op, operands } = this.definition ?? {};
    return op === Op.Constant ? operands![0] : op === Op.ConstantNull ? 0 : undefined;
  }

  /** The type that an operand of this type's declaration names. */
  part(index: number): Shape {
    return new Shape(this.definitions, this.type!.operands[index]);
  }

  /** The constant that an operand of this type's declaration names. */
  parameter(index: number): number | undefined {
    return Shape.ofValue(this.definitions, this.type!.operands[index]).number;
  }

  /** Images, samplers and pipes have no null, nor has what holds one. */
  get isNullable(): boolean {
    if (this.is(Op.TypeStruct)) return this.type!.operands.every((_, index) => this.part(index).isNullable);
    if (this.is(Op.TypeArray)) return this.part(0).isNullable;
    // A pointer that is declared ahead has no definition yet.
    return !this.type || this.bits > 0 || this.storage !== undefined || NULLABLE.includes(this.scalar!.op);
  }

  /** How many members a composite has: 0 for other types, and undefined if that is left open. */
  get memberCount(): number | undefined {
    const { op, operands = [] } = this.type ?? {};
    if (op === Op.TypeArray) return this.parameter(1);
    if (op === Op.TypeRuntimeArray || op === Op.TypeCooperativeMatrixKHR) return undefined;
    return op === Op.TypeStruct ? operands.length : op === Op.TypeVector || op === Op.TypeMatrix ? operands[1] : 0;
  }

  /** Undefined past the last. */
  member(index: number): Shape | undefined {
    return index < (this.memberCount ?? Infinity) ? this.part(this.is(Op.TypeStruct) ? index : 0) : undefined;
  }

  /** Signedness does not count: a kernel has none, and no instruction here minds it. */
  equals(other: Shape | undefined): boolean {
    if (!this.type || !other) return false;
    if (this.type === other.type) return true;
    if (this.type.op !== other.type?.op || this.lanes !== other.lanes) return false;
    return this.scalar?.op === Op.TypeInt && other.scalar?.op === Op.TypeInt && this.bits === other.bits;
  }

  toString(depth = 0): string {
    if (!this.type) return 'no value';
    const { op, operands } = this.type;
    if (op === Op.TypeBool || op === Op.TypeInt) return `i${operands[0] ?? 1}`;
    if (op === Op.TypeFloat) return FLOAT_NAMES[operands.join()] ?? `a float of ${operands[0]} bits`;
    if (op === Op.TypeVector && depth < 4) return `<${this.lanes} x ${this.component.toString(depth + 1)}>`;
    if (this.storage === undefined) return `Op${instructions.get(op)!.name}`;
    const target = this.pointee && depth < 4 ? ` to ${this.pointee.toString(depth + 1)}` : '';
    return `a ${storageName(this.storage)} pointer${target}`;
  }
}

/** An instruction that is being checked. */
export interface Subject {
  readonly op: Op;
  /** The result at 0, then the operands, those of an extended instruction without its set and number. */
  readonly shapes: readonly Shape[];
  /** By the same positions, for literals. */
  readonly words: readonly number[];
  readonly isKernel: boolean;
  /** Of an address; 0 where addressing is logical. */
  readonly pointerBits: number;
}

/**
 * One demand on the result or operand at `at`. Returns what it must be if it is not, in words that follow "must".
 * `other` is the position after the `@` in a signature.
 */
export type Trait = (shape: Shape, subject: Subject, at: number, other: number) => string | false | undefined;

export const roleOf = (at: number): string => (at ? `operand ${at}` : 'the result');
