/** Writes the body of one function. */
import {
  AddressSpace,
  addressSpaceOf,
  type AllocaInst,
  arrayType,
  type BinaryInst,
  type Block,
  type CallInst,
  Constant,
  ConstantAggregate,
  Flag,
  Func,
  type FunctionType,
  GlobalAlias,
  GlobalVariable,
  I1,
  type Instruction,
  type LoadInst,
  type MDNode,
  numberOf,
  type PhiInst,
  pointerType,
  type PointerType,
  type StoreInst,
  type SwitchInst,
  type Type,
  type Value,
  VOID,
} from 'passmill';
import { Form } from 'passmill/low-level';
import { spirvFunction } from '../../../passes/spirv/dialect.ts';
import { Decoration, MemoryAccess, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { encodeNumber, appendAll, type Id, SpirvError, type SpirvInst } from '../module.ts';
import { READ_ONLY_STORAGE } from '../storage-classes.ts';
import { writeSpirvCall } from './calls.ts';
import { alignmentWord, writeDecorations, writeFlags } from './decorations.ts';
import { ExpressionWriter, type Operand } from './expressions.ts';
import type { DeclaredFunction, ModuleWriter } from './module-writer.ts';
import { followPrecedent } from './precedents.ts';
import { concrete, refines } from './types.ts';

/** A block's instructions. Casts for the phis of its successors are added to the body last, so the exit is kept apart. */
interface WrittenBlock {
  readonly label: Id;
  readonly body: SpirvInst[];
  readonly exit: SpirvInst[];
  /** The phi that last took a value from here. */
  lastPhi: PhiInst | undefined;
}

export class FunctionWriter extends ExpressionWriter {
  private readonly values = new Map<Value, Operand>();
  private readonly blocks: WrittenBlock[];
  private readonly variables: SpirvInst[] = [];
  private readonly phis: { phi: PhiInst; operands: number[] }[] = [];
  private readonly mergeBlocks = new Set<Id>();
  private output: SpirvInst[] = [];
  private merge: SpirvInst | undefined;
  private line: string | undefined;
  private current: Instruction | undefined;

  constructor(
    parent: ModuleWriter,
    readonly fn: Func,
    private readonly declared: DeclaredFunction,
  ) {
    super(parent);
    fn.args.forEach((arg, index) => this.define(arg, declared.parameters[index]));
    this.blocks = fn.blocks.map((block) => {
      const label = parent.builder.newId();
      if (block.name) parent.builder.name(label, block.name);
      return { label, body: [], exit: [], lastPhi: undefined };
    });
  }

  emit(op: Op, type: Id, operands: number[]): Id {
    const inst = this.parent.builder.create(op, type, operands);
    this.output.push(inst);
    return inst.id;
  }

  operand(value: Value): Operand {
    const known = this.values.get(value);
    if (known) return known;
    if (!(value instanceof Constant))
      throw new SpirvError('a value is used ahead of its definition; run spirv-order-blocks first');
    if (value.refersToGlobal) this.declared.uses.add(value);
    const operand = this.parent.constants.operand(value);
    this.define(value, operand);
    return operand;
  }

  override idAs(value: Value, type: Type): Id {
    if (type.bits) return this.id(value);
    if (value instanceof ConstantAggregate && value.refersToGlobal) this.declared.uses.add(value);
    return super.idAs(value, type);
  }

  define(value: Value, operand: Operand): void {
    this.values.set(value, operand);
  }

  label(block: Block): Id {
    if (block.parent !== this.fn) throw new SpirvError('the block is not one of this function');
    return this.blocks[block.index].label;
  }

  callee(fn: Func): DeclaredFunction {
    this.declared.uses.add(fn);
    return this.parent.declareFunction(fn);
  }

  /** Holds a merge instruction back until the block's terminator. */
  mergeAtEnd({ block }: CallInst, op: Op, operands: number[]): undefined {
    const [target, continuing] = operands;
    const isLoop = op === Op.LoopMerge;
    if (this.merge || !(block.last!.is('br') || (!isLoop && block.last!.is('switch'))))
      throw new SpirvError('a block may have one merge instruction, and must then end in a branch');
    if (this.mergeBlocks.has(target) || target === this.label(block) || (isLoop && target === continuing))
      throw new SpirvError('a merge block must belong to one header, and be neither that nor its continue target');
    this.mergeBlocks.add(target);
    this.merge = this.parent.builder.create(op, 0, operands);
    return undefined;
  }

  /** Appends the blocks to `instructions`. */
  write(instructions: SpirvInst[]): void {
    this.parent.locating(
      () => this.current,
      () => {
        this.fn.blocks.forEach((block, index) => this.writeBlock(block, this.blocks[index]));
        for (const { phi, operands } of this.phis) this.completePhi(phi, operands);
      },
    );
    this.blocks.forEach(({ label, body, exit }, index) => {
      instructions.push(this.parent.builder.create(Op.Label, 0, [], label));
      if (!index) appendAll(instructions, this.variables);
      appendAll(instructions, body);
      appendAll(instructions, exit);
    });
  }

  private writeBlock(block: Block, written: WrittenBlock): void {
    this.output = written.body;
    this.line = undefined;
    const last = block.last!;
    for (let inst = block.first!; ; inst = inst.next!) {
      if (inst.isDebug()) continue;
      this.current = inst;
      if ((inst.debugLoc || this.line) && !inst.is('alloca', 'phi')) this.sourceLine(inst.debugLoc);
      if (inst === last) return this.terminator(inst, written);
      this.instruction(inst);
    }
  }

  private instruction(inst: Instruction): void {
    const { builder, isKernel } = this.parent;
    const firstNewId = builder.nextId;
    const result = this.translate(inst);
    if (!result) return;
    this.values.set(inst, result);
    if (!inst.flags && !inst.name && !inst.attachments.length) return;
    // Some instructions yield a value that exists already, and that is not theirs to name or decorate.
    const isOwn = result.id >= firstNewId && !builder.isDeclared(result.id);
    if (inst.attachments.length && (isOwn || inst.is('call')))
      writeDecorations(this, result.id, inst.getMetadata('spirv.Decorations'));
    if (!isOwn) return;
    if (inst.name) builder.name(result.id, inst.name);
    if (isKernel && inst.flags) writeFlags(this.parent, inst, builder.definition(result.id));
  }

  private translate(inst: Instruction): Operand | undefined {
    switch (inst.info.form) {
      case Form.binary:
        return this.binary(inst as BinaryInst);
      case Form.call:
        return this.call(inst as CallInst);
      case Form.load:
        return this.load(inst as LoadInst);
      case Form.store:
        return this.store(inst as StoreInst);
      case Form.phi:
        return this.phi(inst as PhiInst);
      case Form.alloca:
        return this.alloca(inst as AllocaInst);
      default:
        return this.expression(inst);
    }
  }

  private sourceLine(location: MDNode | undefined): void {
    const operands = this.parent.lineOperands(location);
    if (operands?.join() === this.line) return;
    this.line = operands?.join();
    this.emit(operands ? Op.Line : Op.NoLine, 0, operands ?? []);
  }

  private call(call: CallInst): Operand | undefined {
    if (this.parent.environment.call?.(call, this)) return this.values.get(call);
    const precedent = this.parent.precedents.get(call.callee);
    const followed = precedent && followPrecedent(this, call, precedent);
    if (followed) return followed.type === VOID ? undefined : followed;
    const meaning = spirvFunction(call.callee);
    if (meaning) return writeSpirvCall(this, call, meaning);
    const callee = call.callee instanceof GlobalAlias ? call.callee.target : call.callee;
    const isDirect = callee instanceof Func && callee.functionType === call.functionType;
    const type = isDirect ? this.callee(callee).type : (concrete(call.functionType) as FunctionType);
    const target = isDirect ? this.callee(callee) : this.pointerTo(type, callee);
    const args = type.params.map((param, index) => this.idAs(call.operands[index], param));
    const result = this.compute(isDirect ? Op.FunctionCall : Op.FunctionPointerCallINTEL, type.result, [
      target.id,
      ...args,
    ]);
    return type.result === VOID ? undefined : result;
  }

  private alloca(inst: AllocaInst): Operand {
    const { builder, types, isKernel, isLogical } = this.parent;
    const inferred = (this.resultType(inst) as PointerType).pointee!;
    const element = refines(inferred, inst.allocatedType) ? inferred : concrete(inst.allocatedType);
    const count = numberOf(inst.count);
    const type = pointerType(AddressSpace.private, count === 1 ? element : arrayType(element, count ?? 1));
    let variable: SpirvInst;
    if (count === undefined) {
      const length = this.id(inst.count);
      if (!builder.isDeclared(length))
        return this.compute(Op.VariableLengthArrayINTEL, pointerType(AddressSpace.private, element), [length]);
      const array = builder.type(Op.TypeArray, types.id(element), length);
      variable = builder.create(Op.Variable, builder.pointerType(StorageClass.Function, array), [
        StorageClass.Function,
      ]);
    } else {
      const { op, operands } = this.parent.constants.variableOf(type);
      variable = builder.create(op, types.id(type), operands);
    }
    this.variables.push(variable);
    if (isKernel && inst.align) builder.decorate(variable.id, Decoration.Alignment, alignmentWord(inst.align));
    if (count === 1 && addressSpaceOf(inst.type) === AddressSpace.generic && isKernel) {
      return this.compute(Op.PtrCastToGeneric, pointerType(AddressSpace.generic, element), [variable.id]);
    }
    if (count === 1) return { id: variable.id, type };
    const first = pointerType(AddressSpace.private, element);
    return isLogical
      ? this.compute(Op.AccessChain, first, [variable.id, builder.int(0)])
      : this.compute(Op.Bitcast, first, [variable.id]);
  }

  private memoryOperands(inst: LoadInst | StoreInst, pointer: PointerType): number[] {
    if (inst.atomic) throw new SpirvError(`an atomic ${inst.opcode} must be lowered first; run spirv-lower-atomics`);
    const isAligned =
      inst.align > 0 &&
      (this.parent.isKernel ||
        this.parent.types.storageClass(pointer.addressSpace) === StorageClass.PhysicalStorageBuffer);
    const mask =
      (inst.hasFlag(Flag.volatile) ? MemoryAccess.Volatile : 0) |
      (isAligned ? MemoryAccess.Aligned : 0) |
      (inst.attachments.length && inst.getMetadata('nontemporal') ? MemoryAccess.Nontemporal : 0);
    return isAligned ? [mask, alignmentWord(inst.align)] : mask ? [mask] : [];
  }

  /** The pointer for an access of `type`. An untyped one serves any access as it is. */
  private accessed(value: Value, type: Type): Operand<PointerType> {
    const own = this.pointer(value);
    return this.parent.types.isUntyped(own.type)
      ? { id: own.id, type: pointerType(own.type.addressSpace, type) }
      : this.pointerTo(type, value);
  }

  private load(inst: LoadInst): Operand {
    const { types } = this.parent;
    const held = this.pointer(inst.pointer).type.pointee!;
    const type = inst.type.kind === 'pointer' && refines(held, inst.type) ? held : this.resultType(inst);
    const pointer = this.accessed(inst.pointer, type);
    const stored = types.pointeeId(pointer.type);
    const id = this.emit(Op.Load, stored, [pointer.id, ...this.memoryOperands(inst, pointer.type)]);
    return stored === types.id(type) ? { id, type } : this.compute(Op.CopyLogical, type, [id]);
  }

  private store(inst: StoreInst): undefined {
    const { types } = this.parent;
    const { value } = inst;
    const held = this.pointer(inst.pointer).type.pointee!;
    const adapts = value instanceof Constant && !(value instanceof GlobalVariable) && refines(held, value.type);
    const type = adapts ? held : this.operand(value).type;
    const pointer = this.accessed(inst.pointer, type);
    if (READ_ONLY_STORAGE.includes(types.storageClass(pointer.type.addressSpace)))
      throw new SpirvError(`address space ${pointer.type.addressSpace} cannot be written`);
    const stored = types.pointeeId(pointer.type);
    const id = this.idAs(value, type);
    const laidOut = stored === types.id(type) ? id : this.emit(Op.CopyLogical, stored, [id]);
    this.emit(Op.Store, 0, [pointer.id, laidOut, ...this.memoryOperands(inst, pointer.type)]);
    return undefined;
  }

  private phi(phi: PhiInst): Operand {
    const type = this.resultType(phi);
    if (type.kind === 'target' && /Image|Sampler/.test(type.name))
      throw new SpirvError(`SPIR-V cannot choose a ${type} at run time`);
    const operands: number[] = [];
    this.phis.push({ phi, operands });
    const result = this.compute(Op.Phi, type, operands);
    // Declared now, so that constants are numbered in the order in which the function mentions them.
    if (type.kind !== 'pointer') for (const value of phi.operands) if (value instanceof Constant) this.id(value);
    return result;
  }

  /** LLVM has an entry for each edge, SPIR-V one for each predecessor. */
  private completePhi(phi: PhiInst, operands: number[]): void {
    this.current = phi;
    const { type } = this.operand(phi);
    const { incomingBlocks } = phi;
    for (let index = 0; index < incomingBlocks.length; index++) {
      const from = this.blocks[incomingBlocks[index].index];
      if (from.lastPhi === phi) continue;
      from.lastPhi = phi;
      this.output = from.body;
      operands.push(this.idAs(phi.operands[index], type), from.label);
    }
  }

  private terminator(inst: Instruction, { exit }: WrittenBlock): void {
    const created = this.exitOf(inst);
    if (this.merge) exit.push(this.merge);
    this.merge = undefined;
    exit.push(created);
  }

  private exitOf(inst: Instruction): SpirvInst {
    const { builder } = this.parent;
    if (inst.is('br')) {
      const { successors, condition } = inst;
      const first = this.label(successors[0]);
      // SPIR-V 1.6 forbids a conditional branch with one target.
      if (condition && successors[0] !== successors[1])
        return builder.create(Op.BranchConditional, 0, [this.id(condition), first, this.label(successors[1])]);
      if (this.merge?.op === Op.SelectionMerge) this.merge = undefined;
      return builder.create(Op.Branch, 0, [first]);
    }
    if (inst.is('ret') && inst.value)
      return builder.create(Op.ReturnValue, 0, [this.idAs(inst.value, this.declared.type.result)]);
    if (inst.is('switch')) return builder.create(Op.Switch, 0, this.switchOperands(inst));
    if (inst.is('ret', 'unreachable')) return builder.create(inst.is('ret') ? Op.Return : Op.Unreachable, 0, []);
    throw new SpirvError(`InvalidInstruction: Can't translate llvm instruction: '${inst.opcode}' has no SPIR-V form`);
  }

  private switchOperands(inst: SwitchInst): number[] {
    if (inst.condition.type === I1)
      throw new SpirvError('a switch on i1 must be lowered first; run spirv-lower-booleans');
    const operands = [this.id(inst.condition), this.label(inst.defaultBlock)];
    for (const { value, block } of inst.cases)
      operands.push(...encodeNumber(value.value, value.type.bits), this.label(block));
    return operands;
  }
}
