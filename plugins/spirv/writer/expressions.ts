/** The operations without side effects. They are written alike inside a function and as OpSpecConstantOp. */
import {
  BFLOAT,
  type BinaryInst,
  Constant,
  type FCmpInst,
  Flag,
  type GepInst,
  I1,
  I8,
  type ICmpInst,
  type Instruction,
  int,
  isAggregate,
  memberCount,
  numberOf,
  pointerType,
  type PointerType,
  type SelectInst,
  type Type,
  type UnaryInst,
  Undef,
  undef,
  type Value,
  withScalar,
} from 'passmill';
import { isPadding, nestedMemberType } from 'passmill/low-level';
import { INPUT_SPACE } from '../../../passes/spirv/dialect.ts';
import { Decoration, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { type Id, SpirvError } from '../module.ts';
import { BOOLEAN_OPS, COMPARISON_OPS, DIRECT_OPS } from '../opcodes.ts';
import type { ModuleWriter } from './module-writer.ts';
import { concrete, concreteMember, refines } from './types.ts';

/** A SPIR-V value, with its type as an LLVM type whose pointers are all typed. */
export interface Operand<T extends Type = Type> {
  readonly id: Id;
  readonly type: T;
}

const DEVICE_AND_HOST_SPACES = [5, 6];
const UNDEFINED_LANE = 0xffffffff;
const UNTYPED_CHAINS: Partial<Record<Op, Op>> = {
  [Op.AccessChain]: Op.UntypedAccessChainKHR,
  [Op.PtrAccessChain]: Op.UntypedPtrAccessChainKHR,
  [Op.InBoundsPtrAccessChain]: Op.UntypedInBoundsPtrAccessChainKHR,
};

export abstract class ExpressionWriter {
  constructor(readonly parent: ModuleWriter) {}

  abstract emit(op: Op, type: Id, operands: number[]): Id;

  /** The value, with the type that it was defined with. */
  abstract operand(value: Value): Operand;

  id(value: Value): Id {
    return this.operand(value).id;
  }

  compute<T extends Type>(op: Op, type: T, operands: number[]): Operand<T> {
    return { id: this.emit(op, this.parent.types.id(type), operands), type };
  }

  /** The value as one of `type`, which may differ from its own in what its pointers point to. */
  idAs(value: Value, type: Type): Id {
    if (value instanceof Constant && (!value.refersToGlobal || isAggregate(type)))
      return this.parent.constants.idAs(value, type);
    return this.convert(this.operand(value), type);
  }

  convert(operand: Operand, type: Type): Id {
    const from = operand.type;
    if (from === type) return operand.id;
    const { types, isLogical } = this.parent;
    const arePointers = from.kind === 'pointer' && type.kind === 'pointer';
    if (arePointers && from.addressSpace !== type.addressSpace) {
      return this.convert(this.castSpace(operand as Operand<PointerType>, type.addressSpace), type);
    }
    if (arePointers && !isLogical) return this.compute(Op.Bitcast, type, [operand.id]).id;
    if (types.id(from) === types.id(type)) return operand.id;
    throw new SpirvError(
      `a ${from} is used as a ${type}, which SPIR-V cannot express${arePointers ? ' with logical addressing' : ''}`,
    );
  }

  pointer(value: Value): Operand<PointerType> {
    const operand = this.operand(value);
    if (operand.type.kind !== 'pointer')
      throw new SpirvError(`a ${operand.type} is used as a pointer, which SPIR-V cannot express`);
    return operand as Operand<PointerType>;
  }

  /** The pointer, cast to point to `pointee`. */
  pointerTo(pointee: Type, value: Value): Operand<PointerType> {
    const isLiteral = value instanceof Constant && !value.refersToGlobal && value.type.kind === 'pointer';
    const type = pointerType(
      (isLiteral ? (value.type as PointerType) : this.pointer(value).type).addressSpace,
      pointee,
    );
    return { id: this.idAs(value, type), type };
  }

  /** The type of an instruction's result, where its operands do not decide it. */
  resultType(value: Value): Type {
    return concrete(value.type.kind === 'pointer' ? this.parent.environment.typeOf(value) : value.type);
  }

  expression(inst: Instruction): Operand {
    if (inst.is('extractelement')) return this.lane(inst, inst.vector, undefined, inst.index);
    if (inst.is('insertelement')) return this.lane(inst, inst.vector, inst.value, inst.index);
    if (inst.is('getelementptr')) return this.accessChain(inst);
    if (inst.isCast()) return this.cast(inst);
    if (inst.is('icmp')) return this.compareIntegers(inst);
    if (inst.is('fcmp')) return this.compareFloats(inst);
    if (inst.is('select')) return this.select(inst);
    if (inst.is('shufflevector')) return this.direct(Op.VectorShuffle, inst, inst.mask);
    if (inst.isBinary()) return this.binary(inst);
    if (inst.is('fneg')) return this.direct(Op.FNegate, inst);
    if (inst.is('extractvalue')) return this.member(inst, inst.aggregate, undefined, inst.path);
    if (inst.is('insertvalue')) return this.member(inst, inst.aggregate, inst.value, inst.path);
    throw new SpirvError(`InvalidInstruction: Can't translate llvm instruction: '${inst.opcode}' has no SPIR-V form`);
  }

  private direct(op: Op | undefined, inst: Instruction, lanes?: readonly number[]): Operand {
    const { types } = this.parent;
    const given = inst.operands;
    const { type } = given[0];
    const typeId = types.id(inst.type);
    if (op === undefined || (type.kind === 'vector' && !types.isVector(type)))
      throw new SpirvError(`'${inst.opcode}' of ${type} must be lowered first: it has no SPIR-V form`);
    if (type.scalar === BFLOAT && (inst.info.domain === 'float' || inst.is('fcmp')) && !inst.isCast())
      throw new SpirvError(`'${inst.opcode}' of bfloat has no SPIR-V form; compute in float`);
    const first = this.operand(given[0]).id;
    const operands = given.length === 1 ? [first] : [first, this.operand(given[1]).id];
    if (given.length > 2) operands.push(this.id(given[2]));
    if (lanes) for (let at = 0; at < lanes.length; at++) operands.push(lanes[at] < 0 ? UNDEFINED_LANE : lanes[at]);
    return { id: this.emit(op, typeId, operands), type: inst.type };
  }

  protected binary(inst: BinaryInst): Operand {
    return this.direct((inst.type.scalar === I1 ? BOOLEAN_OPS : DIRECT_OPS)[inst.opcode], inst);
  }

  private compareIntegers(inst: ICmpInst): Operand {
    const { left, right, predicate } = inst;
    if (left.type.kind !== 'pointer')
      return this.direct((left.type.scalar === I1 ? BOOLEAN_OPS : COMPARISON_OPS.icmp)[predicate], inst);
    if (this.parent.isLogical && (predicate === 'eq' || predicate === 'ne')) {
      const { id, type } = this.operand(left instanceof Constant && left.isZero ? right : left);
      const other = this.idAs(left instanceof Constant && left.isZero ? left : right, type);
      return this.compute(predicate === 'eq' ? Op.PtrEqual : Op.PtrNotEqual, I1, [id, other]);
    }
    // OpPtrEqual would need SPIR-V 1.4, and many OpenCL drivers lack it.
    const address = this.parent.module.dataLayout.intPointerType(left.type);
    const addresses = [left, right].map(
      (pointer) => this.compute(Op.ConvertPtrToU, address, [this.pointer(pointer).id]).id,
    );
    return this.compute(COMPARISON_OPS.icmp[predicate]!, I1, addresses);
  }

  private compareFloats(inst: FCmpInst): Operand {
    const { predicate, type } = inst;
    if (predicate === 'true' || predicate === 'false') return this.operand(int(type, Number(predicate === 'true')));
    if (this.parent.isKernel || (predicate !== 'ord' && predicate !== 'uno'))
      return this.direct(COMPARISON_OPS.fcmp[predicate], inst);
    const unordered = this.compute(
      Op.LogicalOr,
      type,
      inst.operands.map((value) => this.compute(Op.IsNan, type, [this.id(value)]).id),
    );
    return predicate === 'uno' ? unordered : this.compute(Op.LogicalNot, type, [unordered.id]);
  }

  private splat(scalar: Id, type: Type): Id {
    const lanes = (word: number): number[] => Array<number>(memberCount(type)).fill(word);
    if (!this.parent.isKernel) return this.compute(Op.CompositeConstruct, type, lanes(scalar)).id;
    // OpenCL readers up to LLVM 15 construct only from constants.
    const { id } = this.compute(Op.CompositeInsert, type, [scalar, this.id(undef(type)), 0]);
    return this.compute(Op.VectorShuffle, type, [id, id, ...lanes(0)]).id;
  }

  private select(inst: SelectInst): Operand {
    const type = this.resultType(inst);
    const { types, builder } = this.parent;
    if (type.kind === 'target') throw new SpirvError(`SPIR-V cannot choose a ${type} at run time`);
    if (memberCount(type) && !types.isVector(type)) builder.requirements.needVersion(0x10400, `a select of ${type}`);
    const isShared = types.isVector(type) && inst.condition.type === I1;
    const condition = isShared ? this.splat(this.id(inst.condition), withScalar(type, I1)) : this.id(inst.condition);
    return this.compute(Op.Select, type, [condition, this.idAs(inst.ifTrue, type), this.idAs(inst.ifFalse, type)]);
  }

  private cast(inst: UnaryInst): Operand {
    const { types, isLogical } = this.parent;
    const { source, opcode } = inst;
    if (inst.type.kind === 'pointer') {
      const type = this.resultType(inst);
      if (opcode === 'inttoptr' && type.kind === 'pointer')
        return this.compute(Op.ConvertUToPtr, type, [this.id(source)]);
      const from = this.operand(source);
      if (from.type.kind !== 'pointer' || type.kind !== 'pointer') return { id: this.convert(from, type), type };
      if (opcode === 'addrspacecast' && from.type.addressSpace === INPUT_SPACE) return from;
      if (opcode === 'addrspacecast') return this.castSpace(from as Operand<PointerType>, type.addressSpace);
      // Between opaque pointers, bytes are what inference answers when no use asks for a type.
      const { pointee } = inst.type === source.type && type.pointee === I8 ? from.type : type;
      return isLogical ? from : this.compute(Op.Bitcast, pointerType(from.type.addressSpace, pointee), [from.id]);
    }
    if (source.type.kind === 'pointer') return this.compute(Op.ConvertPtrToU, inst.type, [this.pointer(source).id]);
    if (types.id(source.type) === types.id(inst.type)) return { id: this.id(source), type: inst.type };
    return this.direct(source.type.scalar === I1 || inst.type.scalar === I1 ? undefined : DIRECT_OPS[opcode], inst);
  }

  private castSpace({ id, type }: Operand<PointerType>, addressSpace: number): Operand {
    const result = pointerType(addressSpace, type.pointee);
    const [from, to] = [type, result].map((pointer) => this.parent.types.storageClass(pointer.addressSpace));
    if (from === to) return { id, type: result };
    if (to === StorageClass.Generic && from !== StorageClass.UniformConstant && from !== StorageClass.Input) {
      return this.compute(Op.PtrCastToGeneric, result, [id]);
    }
    if (from === StorageClass.Generic && to !== StorageClass.UniformConstant && to !== StorageClass.Input) {
      return this.compute(Op.GenericCastToPtr, result, [id]);
    }
    let reason = `A pointer cannot be cast from address space ${type.addressSpace} to ${addressSpace}`;
    if (from === StorageClass.Generic && to === StorageClass.UniformConstant)
      reason = 'Casts from generic address space to constant are illegal';
    else if (this.parent.isKernel && DEVICE_AND_HOST_SPACES.includes(type.addressSpace)) {
      reason = 'Casts from global_device/global_host only allowed to global/generic';
    }
    throw new SpirvError(`InvalidModule: Invalid SPIR-V module: ${reason}`);
  }

  private accessChain(inst: GepInst): Operand {
    const { types, isLogical, environment, builder, module } = this.parent;
    if (inst.type.kind !== 'pointer')
      throw new SpirvError('vectors of pointers must be lowered first: they have no SPIR-V form');
    const { indices } = inst;
    const own = this.pointer(inst.pointer).type;
    const source = refines(own.pointee!, inst.sourceType) ? own.pointee! : concrete(inst.sourceType);
    const base =
      types.isUntyped(own) && types.isUntyped(pointerType(0, source))
        ? { id: this.id(inst.pointer), type: pointerType(own.addressSpace, source) }
        : this.pointerTo(source, inst.pointer);
    const staysInElement = isLogical && numberOf(indices[0]) === 0;
    if (indices.length === Number(staysInElement)) return base;

    let element = source;
    for (let i = 1; i < indices.length; i++) {
      const member = numberOf(indices[i]) ?? 0;
      // Padding is no member of the struct that is written.
      const skipped = isLogical && element.kind === 'struct' ? element.fields.slice(0, member).filter(isPadding) : [];
      if (skipped.length) indices[i] = int(indices[i].type, member - skipped.length);
      element = concreteMember(element, member);
    }
    const type = pointerType(base.type.addressSpace, element);
    const operands = [base.id, ...indices.slice(Number(staysInElement)).map((index) => this.id(index))];
    let op = staysInElement ? Op.AccessChain : Op.PtrAccessChain;
    if (!isLogical && inst.hasFlag(Flag.inbounds)) op = Op.InBoundsPtrAccessChain;
    if (op === Op.PtrAccessChain && environment.hasExplicitLayout(types.storageClass(type.addressSpace))) {
      builder.decorate(types.id(base.type), Decoration.ArrayStride, module.dataLayout.allocSize(source));
    }
    if (!environment.isUntyped) return this.compute(op, type, operands);
    // A pointer is no base type, but an integer of its size steps as far.
    const steps =
      source.kind === 'pointer' ? types.id(module.dataLayout.intPointerType(source)) : types.pointeeId(base.type);
    // An untyped chain has an untyped result, whatever it points to.
    return this.compute(UNTYPED_CHAINS[op]!, types.isUntyped(type) ? type : pointerType(type.addressSpace, I8), [
      steps,
      ...operands,
    ]);
  }

  /** Reads a lane, or with `value` writes one. */
  private lane(inst: Instruction, vector: Value, value: Value | undefined, index: Value): Operand {
    const position = numberOf(index);
    if (index instanceof Undef || (position ?? 0) >= memberCount(vector.type)) return this.operand(undef(inst.type));
    if (position !== undefined) {
      if (!vector.type.bits) return this.member(inst, vector, value, [position]);
      if (!value) return this.compute(Op.CompositeExtract, inst.type, [this.id(vector), position]);
      return this.compute(Op.CompositeInsert, inst.type, [this.id(value), this.id(vector), position]);
    }
    return this.direct(value ? Op.VectorInsertDynamic : Op.VectorExtractDynamic, inst);
  }

  /** Reads a member, or with `value` writes one. */
  private member(inst: Instruction, whole: Value, value: Value | undefined, path: readonly number[]): Operand {
    const type = concrete(whole.type);
    if (!value) return this.compute(Op.CompositeExtract, concrete(inst.type), [this.idAs(whole, type), ...path]);
    const memberId = this.idAs(value, concrete(nestedMemberType(type, path) ?? type.scalar));
    return this.compute(Op.CompositeInsert, type, [memberId, this.idAs(whole, type), ...path]);
  }
}
