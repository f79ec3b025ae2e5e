/** Constants and global variables. */
import {
  addressSpaceOf,
  type Constant,
  ConstantAggregate,
  ConstantExpr,
  ConstantFloat,
  ConstantInt,
  ConstantZero,
  Func,
  GlobalAlias,
  GlobalVariable,
  I1,
  I8,
  memberCount,
  numberOf,
  pointerType,
  type PointerType,
  targetType,
  type Type,
  Undef,
  undef,
  type Value,
} from 'passmill';
import { expressionInstruction } from 'passmill/low-level';
import { builtInNamed, INPUT_SPACE } from '../../../passes/spirv/dialect.ts';
import { Decoration, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { encodeNumber, type Id, opName, SpirvError } from '../module.ts';
import { Shape } from '../signatures/shape.ts';
import { alignmentWord, writeDecorations, writeLinkage } from './decorations.ts';
import { ExpressionWriter, type Operand } from './expressions.ts';
import { concrete, concreteMember, refines } from './types.ts';

const BLOCK_STORAGE = [StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant];

const PIPE_STORAGE = targetType('spirv.PipeStorage');

/** C++ for OpenCL spells an OpConstantPipeStorage as a variable of this type. */
const isPipeStorage = (constant: Constant): boolean =>
  constant instanceof GlobalVariable &&
  constant.valueType.kind === 'struct' &&
  constant.valueType.name === 'spirv.ConstantPipeStorage';

export class ConstantWriter extends ExpressionWriter {
  private readonly written = new Map<Value, Operand>();
  /** The variables whose initializers are being written. */
  private readonly open = new Set<GlobalVariable>();

  emit(op: Op, type: Id, operands: number[]): Id {
    return this.parent.builder.constant(Op.SpecConstantOp, type, [op, ...operands]);
  }

  operand(value: Value): Operand {
    let operand = this.written.get(value);
    if (!operand) this.written.set(value, (operand = this.write(value as Constant)));
    return operand;
  }

  override idAs(value: Value, type: Type): Id {
    const isLiteral = value instanceof ConstantAggregate || value instanceof ConstantZero || value instanceof Undef;
    return isLiteral && type !== concrete(value.type)
      ? this.literal(value, type)
      : this.convert(this.operand(value), type);
  }

  /** A string decays to a pointer to its first character, as it does in C. */
  override convert(operand: Operand, type: Type): Id {
    const from = operand.type;
    const array = from.kind === 'pointer' ? from.pointee : undefined;
    const decays = array?.kind === 'array' && array.element === I8 && type === pointerType(addressSpaceOf(from), I8);
    if (!decays || !this.parent.isKernel) return super.convert(operand, type);
    const { builder, types, environment } = this.parent;
    const steps = [operand.id, builder.int(0), builder.int(0)];
    return environment.isUntyped
      ? this.compute(Op.UntypedInBoundsPtrAccessChainKHR, type, [types.id(array), ...steps]).id
      : this.compute(Op.InBoundsPtrAccessChain, type, steps).id;
  }

  private write(constant: Constant): Operand {
    if (isPipeStorage(constant)) return this.pipeStorage(constant as GlobalVariable);
    if (constant instanceof GlobalVariable) return this.parent.locating(constant, () => this.variable(constant));
    if (constant instanceof GlobalAlias) return this.operand(constant.target);
    if (constant instanceof Func) {
      const { builder, types } = this.parent;
      const { id, type: signature } = this.parent.declareFunction(constant);
      const type = pointerType(constant.addressSpace, signature);
      return { id: builder.constant(Op.ConstantFunctionPointerINTEL, types.id(type), [id]), type };
    }
    if (constant instanceof ConstantExpr) {
      const inst = expressionInstruction(constant);
      const result = this.expression(inst);
      inst.erase();
      return result;
    }
    const type = concrete(constant.type);
    return { id: this.literal(constant, type), type };
  }

  private literal(constant: Constant, type: Type): Id {
    const { builder, types } = this.parent;

    const typeId = types.id(type);
    if (type === I1 && constant instanceof ConstantInt)
      return builder.constant(constant.isZero ? Op.ConstantFalse : Op.ConstantTrue, typeId);
    if (constant instanceof ConstantInt)
      return builder.constant(Op.Constant, typeId, encodeNumber(constant.value, type.bits));
    if (constant instanceof ConstantFloat)
      return builder.constant(Op.Constant, typeId, encodeNumber(constant.bits, type.bits));
    if (constant instanceof Undef) return builder.constant(Op.Undef, typeId);
    if (constant instanceof ConstantZero) {
      if (new Shape(builder.definitions, typeId).isNullable) return builder.constant(Op.ConstantNull, typeId);
      if (!memberCount(type)) return builder.constant(Op.Undef, typeId);
    } else if (!(constant instanceof ConstantAggregate))
      throw new SpirvError('inline assembly and block addresses have no SPIR-V form');
    const members = Array.from({ length: memberCount(type) }, (_, index) =>
      this.idAs(constant.member(index)!, concreteMember(type, index)),
    );
    const isPadded = type.kind === 'vector' && !types.isVector(type);
    while (isPadded && members.length & (members.length - 1)) members.push(this.id(undef(type.element)));
    return this.composite(typeId, members);
  }

  /** A composite is a specialization constant if a member is. */
  composite(type: Id, members: Id[]): Id {
    const { builder } = this.parent;
    const isFixed = (member: Id): boolean => !/^Op(Spec|\w*Variable)/.test(opName(builder.definition(member).op));
    return builder.constant(members.every(isFixed) ? Op.ConstantComposite : Op.SpecConstantComposite, type, members);
  }

  /** The operands of an OpVariable or OpUntypedVariableKHR, up to its initializer. */
  variableOf(type: PointerType): { op: Op; operands: number[] } {
    const { types } = this.parent;
    const storage = types.storageClass(type.addressSpace);
    return types.isUntyped(type)
      ? { op: Op.UntypedVariableKHR, operands: [storage, types.pointeeId(type)] }
      : { op: Op.Variable, operands: [storage] };
  }

  private pipeStorage({ name, initializer }: GlobalVariable): Operand {
    const { builder, types } = this.parent;
    const sizes = [0, 1, 2].map((index) => numberOf(initializer?.member(index)));
    if (sizes.includes(undefined))
      throw new SpirvError(`@${name} must give a pipe's packet size, alignment and capacity`);
    const id = builder.declare(Op.ConstantPipeStorage, types.id(PIPE_STORAGE), sizes as number[]);
    if (name) builder.name(id, name);
    return { id, type: PIPE_STORAGE };
  }

  /** In IR, a struct holds a pipe's storage by a pointer. In SPIR-V it holds the storage itself. */
  private heldType({ valueType, initializer, module }: GlobalVariable): Type {
    if (
      valueType.kind !== 'struct' ||
      !(initializer instanceof ConstantAggregate) ||
      !initializer.operands.some(isPipeStorage)
    )
      return concrete(valueType);
    const fields = initializer.operands.map((member) => (isPipeStorage(member) ? PIPE_STORAGE : member.type));
    return module.addStruct(String(valueType.name ?? ''), fields, valueType.packed);
  }

  private variable(variable: GlobalVariable): Operand {
    const { builder, types, environment, isKernel } = this.parent;
    const builtIn = builtInNamed(variable.name);
    // SYCL declares built-ins in global memory. Their uses follow, since a pointer's type comes from its definition.
    const addressSpace = builtIn && isKernel ? INPUT_SPACE : variable.addressSpace;
    const storage = types.storageClass(addressSpace);
    if (storage === StorageClass.Function) {
      throw new SpirvError(
        "InvalidInstruction: Can't translate llvm instruction:\nGlobal variable cannot have Function storage class. " +
          `Consider setting a proper address space.\nOriginal LLVM value:\n${variable}`,
      );
    }
    if (this.open.has(variable))
      throw new SpirvError(`the initializer of @${variable.name} holds its own address, which SPIR-V cannot express`);
    const inferred = concrete(environment.typeOf(variable)) as PointerType;
    const declared = this.heldType(variable);
    const held =
      declared === concrete(variable.valueType) && inferred.pointee && refines(inferred.pointee, variable.valueType)
        ? inferred.pointee
        : declared;
    const type = pointerType(addressSpace, held);

    this.open.add(variable);
    const initializer = this.initializer(variable, storage, held);
    this.open.delete(variable);
    const typeId = environment.variableType?.(variable, this.parent) ?? types.id(type);
    const { op, operands } = this.variableOf(type);
    const id = builder.declare(op, typeId, [...operands, ...initializer]);

    if (variable.name) builder.name(id, variable.name);
    if (BLOCK_STORAGE.includes(storage) && held.kind === 'struct')
      builder.decorate(types.pointeeId(type), Decoration.Block);
    if (isKernel && variable.isConstant) builder.decorate(id, Decoration.Constant);
    if (isKernel && variable.align) builder.decorate(id, Decoration.Alignment, alignmentWord(variable.align));
    if (builtIn) builder.decorate(id, Decoration.BuiltIn, builtIn.value);
    writeDecorations(this, id, variable.getMetadata('spirv.Decorations'));
    if (isKernel) writeLinkage(this.parent, id, variable);
    return { id, type };
  }

  private initializer({ initializer, isConstant, linkage }: GlobalVariable, storage: StorageClass, type: Type): Id[] {
    // OpenCL needs an initializer for a constant, but has none for local memory.
    if (!initializer || (initializer instanceof Undef && !isConstant)) return [];
    if (linkage === 'common' && storage === StorageClass.CrossWorkgroup) return [];
    if (storage === StorageClass.Workgroup && initializer.isZero && !this.parent.isKernel)
      return [this.parent.builder.constant(Op.ConstantNull, this.parent.types.id(type))];
    if (!(initializer instanceof Undef)) return [this.idAs(initializer, type)];
    if (storage !== StorageClass.UniformConstant || !this.parent.isKernel) return [];
    const members = Array.from({ length: memberCount(type) }, (_, index) =>
      this.id(undef(concreteMember(type, index))),
    );
    const typeId = this.parent.types.id(type);
    return [members.length ? this.composite(typeId, members) : this.parent.builder.constant(Op.ConstantNull, typeId)];
  }
}
