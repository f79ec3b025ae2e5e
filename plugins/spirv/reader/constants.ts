/** Constants and global variables. */
import {
  AddressSpace,
  aggregate,
  bool,
  Builder,
  Constant,
  constantExpr,
  type Func,
  functionType,
  type GlobalVariable,
  I32,
  I8,
  Instruction,
  int,
  type Linkage,
  memberCount,
  memberType,
  poison,
  type Type,
  undef,
  VOID,
  zero,
} from 'passmill';
import { floatFromBits } from 'passmill/low-level';
import { BUILT_IN_PREFIX } from '../../../passes/spirv/dialect.ts';
import { Decoration, LinkageType, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { enumerants } from '../../../passes/spirv/grammar.ts';
import { decodeNumber, decodeString, type Id, opName, SpirvError, type SpirvInst } from '../module.ts';
import { forEachOperand, isIdKind } from '../operands.ts';
import type { ModuleReader } from './module-reader.ts';
import { translateOperation } from './operations.ts';
import type { Scope } from './scope.ts';
import { addressSpaceOf } from './types.ts';

/** The operations that LLVM has constant expressions for. */
const EXPRESSIONS = [
  'add',
  'sub',
  'xor',
  'trunc',
  'ptrtoint',
  'inttoptr',
  'bitcast',
  'addrspacecast',
  'getelementptr',
  'extractelement',
  'insertelement',
];

/** The instruction that an OpSpecConstantOp holds. */
export const heldOperation = ({ type, id, operands: [op, ...operands] }: SpirvInst): SpirvInst => ({
  op,
  type,
  id,
  operands,
});

export class ConstantReader {
  private readonly constants = new Map<Id, Constant>();
  /** The constants that instructions stand for: samplers, and where they are kept, specialization constants. */
  private readonly deferred = new Set<Id>();
  /** The deferred constant that each such variable holds. */
  readonly heldIn = new Map<Id, Id>();
  /** Operations are folded by translating them as in a function, in this one. */
  private scratch: Func | undefined;

  constructor(private readonly parent: ModuleReader) {}

  isDeferred(id: Id): boolean {
    return this.deferred.has(id);
  }

  find(id: Id): Constant | undefined {
    return this.constants.get(id);
  }

  get(id: Id): Constant {
    const constant = this.constants.get(id);
    if (constant) return constant;
    if (!this.deferred.has(id)) throw new SpirvError(`%${id} is not a constant`);
    throw new SpirvError(
      `LLVM IR can hold ${opName(this.parent.index.definition(id).op)} %${id} only inside a function; -spec-const-defaults gives specialization constants their values`,
    );
  }

  set(id: Id, constant: Constant): void {
    this.constants.set(id, constant);
  }

  add(inst: SpirvInst): void {
    const { index, options } = this.parent;
    let isDeferred =
      inst.op === Op.ConstantSampler ||
      (options.keepsSpecConstants &&
        this.override(inst.id) === undefined &&
        index.decoration(inst.id, Decoration.SpecId) !== undefined);
    if (this.deferred.size)
      forEachOperand(
        inst,
        index.definitions,
        (kind, at) => (isDeferred ||= isIdKind(kind) && this.deferred.has(inst.operands[at])),
      );
    if (isDeferred) this.deferred.add(inst.id);
    else this.set(inst.id, this.translate(inst));
  }

  /** Ends the reading of constants. */
  finish(): void {
    this.scratch?.erase();
  }

  private override(id: Id): bigint | undefined {
    const [specId] = this.parent.index.decoration(id, Decoration.SpecId) ?? [];
    return this.parent.options.specConstants?.get(specId);
  }

  /** A scalar constant, or the value of a specialization constant. */
  translate(inst: SpirvInst): Constant {
    const { op, id, operands } = inst;
    const type = this.parent.types.sized(inst.type);
    switch (op) {
      case Op.Undef:
        return undef(type);
      case Op.ConstantNull:
        return zero(type);
      case Op.ConstantTrue:
      case Op.ConstantFalse:
      case Op.SpecConstantTrue:
      case Op.SpecConstantFalse:
        return bool(Boolean(this.override(id) ?? (op === Op.ConstantTrue || op === Op.SpecConstantTrue)));
      case Op.Constant:
      case Op.SpecConstant: {
        const bits = BigInt.asUintN(type.bits, this.override(id) ?? decodeNumber(operands));
        return type.kind === 'float' ? floatFromBits(type, bits) : int(type, bits);
      }
      case Op.ConstantComposite:
      case Op.SpecConstantComposite:
        return this.composite(
          type,
          operands.map((member) => this.get(member)),
        );
      case Op.SpecConstantOp:
        return this.fold(heldOperation(inst));
      case Op.ConstantFunctionPointerINTEL:
        return this.parent.functionAt(operands[0]);
      case Op.ConstantPipeStorage:
        return this.pipeStorage(inst);
      default:
        throw new SpirvError('this kind of constant is not supported');
    }
  }

  private composite(type: Type, members: readonly Constant[]): Constant {
    if (members.length !== memberCount(type) || members.some((member, at) => member.type !== memberType(type, at))) {
      throw new SpirvError(`the constituents do not make a ${type}`);
    }
    return aggregate(type, members);
  }

  private pipeStorage({ id, operands }: SpirvInst): Constant {
    const { module, index } = this.parent;
    const type =
      module.getStruct('spirv.ConstantPipeStorage') ?? module.addStruct('spirv.ConstantPipeStorage', [I32, I32, I32]);
    const initializer = aggregate(
      type,
      operands.map((word) => int(I32, word)),
    );
    return module.addVariable(index.name(id), type, {
      initializer,
      addressSpace: AddressSpace.global,
      linkage: 'linkonce_odr',
      align: 4,
    });
  }

  private fold(operation: SpirvInst): Constant {
    this.scratch ??= this.parent.module.addFunction('', functionType(VOID, []));
    const scope: Scope = {
      parent: this.parent,
      b: Builder.atEnd(this.scratch.addBlock()),
      foldsCasts: true,
      value: (id) => this.parent.types.checkDeclared(id, this.get(id)),
    };
    const toConstant = (value: unknown): Constant => {
      if (value instanceof Constant) return value;
      if (!(value instanceof Instruction) || !EXPRESSIONS.includes(value.opcode))
        throw new SpirvError(`LLVM has no constant for ${opName(operation.op)} of these operands`);
      const details = value.is('getelementptr') ? { sourceType: value.sourceType, flags: value.flags } : {};
      return constantExpr(value.opcode, value.type, value.operands.map(toConstant), details);
    };
    return toConstant(translateOperation(scope, operation));
  }

  /** A constant variable that holds a deferred constant is no global: its loads yield that constant. */
  deferVariable({ op, id, operands }: SpirvInst): boolean {
    const initializer = operands[op === Op.Variable ? 1 : 2];
    if (operands[0] === StorageClass.UniformConstant && this.deferred.has(initializer))
      this.heldIn.set(id, initializer);
    return this.heldIn.has(id);
  }

  addVariable({ op, id, type, operands }: SpirvInst): GlobalVariable {
    const { module, index, types } = this.parent;
    const [storage, ...rest] = operands;
    const valueType = types.sized((op === Op.Variable ? types.pointeeId(type) : rest.shift()) ?? 0);
    const addressSpace = addressSpaceOf(storage);
    const linked = index.decoration(id, Decoration.LinkageAttributes);
    const [builtIn] = index.decoration(id, Decoration.BuiltIn) ?? [];
    const isImported = builtIn !== undefined || linked?.at(-1) === LinkageType.Import;
    const isConstant =
      builtIn !== undefined ||
      addressSpace === AddressSpace.constant ||
      index.decoration(id, Decoration.Constant) !== undefined;

    let linkage: Linkage = isImported ? 'external' : linkageOf(linked);
    const isLocal = addressSpace === AddressSpace.local;
    if (linkage === 'external' && !isImported && !rest.length && !isLocal && !isConstant) linkage = 'common';
    const initializer = isImported
      ? undefined
      : rest.length
        ? this.get(rest[0])
        : isLocal
          ? poison(valueType)
          : zero(valueType);
    const name =
      builtIn === undefined
        ? linked
          ? decodeString(linked)
          : index.name(id)
        : BUILT_IN_PREFIX + enumerants('BuiltIn')!.get(builtIn)!.name;
    // A module may declare one built-in twice.
    const same = builtIn === undefined ? undefined : module.getVariable(name);
    const variable =
      same?.addressSpace === addressSpace
        ? same
        : module.addVariable(name, valueType, {
            addressSpace,
            linkage,
            initializer,
            isConstant,
            align: this.parent.alignmentOf(id),
          });
    if (isConstant && valueType.kind === 'array' && valueType.element === I8) variable.unnamedAddr = 'unnamed_addr';
    this.set(id, variable);
    return variable;
  }
}

/** From the operands of a `LinkageAttributes` decoration. */
export function linkageOf(linked: readonly number[] | undefined): Linkage {
  if (!linked) return 'internal';
  return linked.at(-1) === LinkageType.LinkOnceODR ? 'linkonce_odr' : 'external';
}
