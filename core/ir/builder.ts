import { createInstruction, type InstructionDetails } from './any-instruction.ts';
import type { Block } from './block.ts';
import { Constant, int, poison, undef } from './constants.ts';
import { foldInstruction } from '../fold/fold.ts';
import { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import { declareIntrinsic } from './intrinsics.ts';
import type { MDNode } from './metadata.ts';
import type { FunctionOptions, Module } from './module.ts';
import {
  type Atomic,
  type BinaryOpcode,
  type CastOpcode,
  Flag,
  type FloatPredicate,
  type IntPredicate,
  type Opcode,
} from './opcodes.ts';
import { compareType, gepType } from './result-types.ts';
import {
  addressSpaceOf,
  functionType,
  type FunctionType,
  I1,
  I32,
  I64,
  nestedMemberType,
  structType,
  type Type,
  vectorType,
  VOID,
} from './types.ts';
import type { Value } from './value.ts';
import type * as View from './views.ts';

/** A name, or a name together with flags, an alignment and the like. */
export type Details = string | InstructionDetails;
/** A number stands for a constant of the type that fits. */
export type Operand = Value | number;

const spread = (details: Details | undefined): InstructionDetails =>
  typeof details === 'string' ? { name: details } : (details ?? {});
const operand = (value: Operand, type: Type): Value => (typeof value === 'number' ? int(type, value) : value);

/**
 * Makes instructions at one place in a block. It infers their types, gives them the debug location of that place,
 * and folds those whose operands are all constant.
 */
export class Builder {
  debugLoc: MDNode | undefined;
  /** Added to every instruction that can carry fast-math flags. */
  fastMath = 0;
  private folds = true;
  private readonly sourceOffset: number;

  private constructor(
    readonly block: Block,
    private readonly anchor: Instruction | undefined,
    origin: Instruction | undefined,
  ) {
    this.debugLoc = origin?.debugLoc;
    this.sourceOffset = origin?.sourceOffset ?? -1;
  }

  static before(instruction: Instruction): Builder {
    return new Builder(instruction.block, instruction, instruction);
  }

  /** Behind the instruction; behind all phis if it is one. */
  static after(instruction: Instruction): Builder {
    const { block } = instruction;
    return new Builder(block, instruction.opcode === 'phi' ? block.firstNonPhi : instruction.next, instruction);
  }

  /** Behind the block's phis. */
  static atStart(block: Block): Builder {
    return new Builder(block, block.firstNonPhi, block.firstNonPhi);
  }

  /** Ahead of the block's terminator, or at its very end if it has none yet. */
  static atEnd(block: Block): Builder {
    return new Builder(block, block.terminator, block.terminator);
  }

  /** Makes this builder keep instructions whose operands are all constant. */
  unfolded(): this {
    this.folds = false;
    return this;
  }

  get module(): Module {
    return this.block.module;
  }

  /** Inserts an instruction that was made elsewhere. */
  insert<I extends Instruction>(instruction: I): I {
    if (this.anchor && this.anchor.parent !== this.block)
      throw new Error("the instruction at the builder's position was moved or erased");
    instruction.location ??= this.debugLoc;
    return this.block.insert(instruction, this.anchor);
  }

  /** Makes and inserts any instruction, with its operands laid out as its view says. */
  create<O extends Opcode>(
    opcode: O,
    type: Type,
    operands: readonly Value[],
    details?: Details,
  ): View.InstructionOf<O> {
    const instruction = createInstruction(opcode, type, operands, spread(details));
    this.place(instruction);
    return instruction;
  }

  private place<I extends Instruction>(instruction: I): I {
    if (instruction.type.scalar.kind === 'float' || instruction.info.domain === 'float')
      instruction.flags |= this.fastMath;
    instruction.sourceOffset = this.sourceOffset;
    return this.insert(instruction);
  }

  /** As `create`, but yields a constant where it can. */
  compute(opcode: Opcode, type: Type, operands: readonly Value[], details?: Details): Value {
    const instruction: Instruction = createInstruction(opcode, type, operands, spread(details));
    const folded =
      this.folds &&
      operands.every((value) => value instanceof Constant) &&
      foldInstruction(instruction, operands, this.module.dataLayout);
    if (!folded) return this.place(instruction);
    instruction.erase();
    return folded;
  }

  binary(opcode: BinaryOpcode, left: Value, right: Operand, details?: Details): Value {
    return this.compute(opcode, left.type, [left, operand(right, left.type)], details);
  }

  add(left: Value, right: Operand, details?: Details): Value {
    return this.binary('add', left, right, details);
  }

  sub(left: Value, right: Operand, details?: Details): Value {
    return this.binary('sub', left, right, details);
  }

  mul(left: Value, right: Operand, details?: Details): Value {
    return this.binary('mul', left, right, details);
  }

  and(left: Value, right: Operand, details?: Details): Value {
    return this.binary('and', left, right, details);
  }

  or(left: Value, right: Operand, details?: Details): Value {
    return this.binary('or', left, right, details);
  }

  xor(left: Value, right: Operand, details?: Details): Value {
    return this.binary('xor', left, right, details);
  }

  shl(left: Value, right: Operand, details?: Details): Value {
    return this.binary('shl', left, right, details);
  }

  lshr(left: Value, right: Operand, details?: Details): Value {
    return this.binary('lshr', left, right, details);
  }

  not(value: Value, details?: Details): Value {
    return this.xor(value, -1, details);
  }

  fneg(value: Value, details?: Details): Value {
    return this.compute('fneg', value.type, [value], details);
  }

  freeze(value: Value, details?: Details): Value {
    return this.compute('freeze', value.type, [value], details);
  }

  icmp(predicate: IntPredicate, left: Value, right: Operand, details?: Details): Value {
    return this.compute('icmp', compareType(left.type), [left, operand(right, left.type)], {
      ...spread(details),
      predicate,
    });
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Value, details?: Details): Value {
    return this.compute('fcmp', compareType(left.type), [left, right], { ...spread(details), predicate });
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value, details?: Details): Value {
    return this.compute('select', ifTrue.type, [condition, ifTrue, ifFalse], details);
  }

  /** A value that already has the type is returned as it is. */
  cast(opcode: CastOpcode, value: Value, type: Type, details?: Details): Value {
    return value.type === type ? value : this.compute(opcode, type, [value], details);
  }

  /** Truncates or extends an integer. */
  resize(value: Value, type: Type, extension: 'zext' | 'sext' = 'zext', details?: Details): Value {
    return this.cast(type.bits < value.type.bits ? 'trunc' : extension, value, type, details);
  }

  /** `bitcast`, `addrspacecast`, `ptrtoint` or `inttoptr`, whichever fits. */
  reinterpret(value: Value, type: Type, details?: Details): Value {
    const [fromPointer, toPointer] = [value.type, type].map(({ scalar }) => scalar.kind === 'pointer');
    if (fromPointer !== toPointer) return this.cast(fromPointer ? 'ptrtoint' : 'inttoptr', value, type, details);
    const changesSpace = fromPointer && addressSpaceOf(value.type) !== addressSpaceOf(type);
    return this.cast(changesSpace ? 'addrspacecast' : 'bitcast', value, type, details);
  }

  /** The pointer as a pointer to `pointee`: a `bitcast` if pointers are typed, and otherwise itself. */
  pointerTo(pointee: Type, pointer: Value, details?: Details): Value {
    return this.cast('bitcast', pointer, this.module.pointerTo(pointee, addressSpaceOf(pointer.type)), details);
  }

  alloca(allocatedType: Type, details?: Details, count: Value = int(I32, 1)): View.AllocaInst {
    const layout = this.module.dataLayout;
    const type = this.module.pointerTo(allocatedType, layout.allocaAddressSpace);
    return this.create('alloca', type, [count], {
      align: layout.preferredAlign(allocatedType),
      ...spread(details),
      allocatedType,
    });
  }

  load(type: Type, pointer: Value, details?: Details): View.LoadInst {
    return this.create('load', type, [pointer], { align: this.module.dataLayout.abiAlign(type), ...spread(details) });
  }

  store(value: Value, pointer: Value, details?: InstructionDetails): View.StoreInst {
    return this.create('store', VOID, [value, pointer], {
      align: this.module.dataLayout.abiAlign(value.type),
      ...details,
    });
  }

  atomicRmw(pointer: Value, value: Value, atomic: Atomic, details?: Details): View.AtomicRmwInst {
    const align = this.module.dataLayout.storeSize(value.type);
    return this.create('atomicrmw', value.type, [pointer, value], { align, ...spread(details), atomic });
  }

  cmpxchg(pointer: Value, expected: Value, value: Value, atomic: Atomic, details?: Details): View.CmpXchgInst {
    const align = this.module.dataLayout.storeSize(value.type);
    return this.create('cmpxchg', structType([value.type, I1]), [pointer, expected, value], {
      align,
      ...spread(details),
      atomic,
    });
  }

  /** An index that is a number becomes an `i32`. */
  gep(sourceType: Type, pointer: Value, indices: readonly Operand[], details?: Details): Value {
    const operands = [pointer, ...indices.map((index) => operand(index, I32))];
    const type = gepType(sourceType, operands);
    if (!type) throw new Error(`these indices do not fit ${sourceType} at a ${pointer.type}`);
    return this.compute('getelementptr', type, operands, { ...spread(details), sourceType });
  }

  inboundsGep(sourceType: Type, pointer: Value, indices: readonly Operand[], name?: string): Value {
    return this.gep(sourceType, pointer, indices, { name, flags: Flag.inbounds });
  }

  /** An index that is a number becomes an `i64`, as in LLVM. */
  extractElement(vector: Value, index: Operand, details?: Details): Value {
    return this.compute('extractelement', vector.type.scalar, [vector, operand(index, I64)], details);
  }

  insertElement(vector: Value, value: Value, index: Operand, details?: Details): Value {
    return this.compute('insertelement', vector.type, [vector, value, operand(index, I64)], details);
  }

  /** Without `right`, the mask picks from `left` alone. */
  shuffle(left: Value, right: Value | undefined, mask: readonly number[], details?: Details): Value {
    const type = vectorType(left.type.scalar, mask.length);
    return this.compute('shufflevector', type, [left, right ?? poison(left.type)], { ...spread(details), mask });
  }

  /** A vector of the given lanes. */
  vector(lanes: readonly Value[]): Value {
    const empty: Value = undef(vectorType(lanes[0].type, lanes.length));
    return lanes.reduce((vector, lane, index) => this.insertElement(vector, lane, int(I32, index)), empty);
  }

  /** A vector with `value` in each of its lanes. */
  splat(value: Value, length: number): Value {
    const first = this.insertElement(poison(vectorType(value.type, length)), value, 0);
    return this.shuffle(first, undefined, Array<number>(length).fill(0));
  }

  extractValue(aggregate: Value, path: number | readonly number[], details?: Details): Value {
    const indices = [path].flat();
    const type = nestedMemberType(aggregate.type, indices);
    if (!type) throw new Error(`${aggregate.type} has no member ${indices.join(', ')}`);
    return this.compute('extractvalue', type, [aggregate], { ...spread(details), path: indices });
  }

  insertValue(aggregate: Value, value: Value, path: number | readonly number[], details?: Details): Value {
    return this.compute('insertvalue', aggregate.type, [aggregate, value], { ...spread(details), path: [path].flat() });
  }

  /** A phi behind the block's other phis, wherever in the block the builder stands. */
  phi(type: Type, incoming: Iterable<readonly [Value, Block]> = [], details?: Details): View.PhiInst {
    const phi = createInstruction('phi', type, [], spread(details));
    for (const [value, block] of incoming) phi.addIncoming(value, block);
    phi.location = this.debugLoc;
    return this.block.insert(phi, this.anchor?.is('phi') ? this.anchor : this.block.firstNonPhi);
  }

  /** Takes the calling convention from the callee. An indirect call needs `functionType` in its details. */
  call(callee: Value, args: readonly Value[], details?: Details): View.CallInst {
    const direct = callee instanceof Func ? { functionType: callee.functionType, callingConv: callee.callingConv } : {};
    const all: InstructionDetails & { functionType?: FunctionType } = { ...direct, ...spread(details) };
    if (!all.functionType) throw new Error('an indirect call needs a functionType');
    return this.create('call', all.functionType.result, [...args, callee], all);
  }

  /** Calls the function with this name, which is declared from the argument types and `declaration` if it is new. */
  callNamed(
    name: string,
    result: Type,
    args: readonly Value[],
    details?: Details,
    declaration?: FunctionOptions,
  ): View.CallInst {
    const type = functionType(
      result,
      args.map((arg) => arg.type),
    );
    return this.call(this.module.declare(name, type, declaration), args, details);
  }

  /** `intrinsic('fma', FLOAT, [a, b, c])` */
  intrinsic(name: string, result: Type, args: readonly Value[], details?: Details): View.CallInst {
    return this.call(
      declareIntrinsic(
        this.module,
        name,
        result,
        args.map((arg) => arg.type),
      ),
      args,
      details,
    );
  }

  br(target: Block): View.BranchInst {
    return this.create('br', VOID, [target]);
  }

  condBr(condition: Value, ifTrue: Block, ifFalse: Block): View.BranchInst {
    return this.create('br', VOID, [condition, ifTrue, ifFalse]);
  }

  switch(condition: Value, defaultBlock: Block, cases: readonly View.SwitchCase[] = []): View.SwitchInst {
    return this.create('switch', VOID, [
      condition,
      defaultBlock,
      ...cases.flatMap(({ value, block }) => [value, block]),
    ]);
  }

  ret(value?: Value): View.ReturnInst {
    return this.create('ret', VOID, value ? [value] : []);
  }

  unreachable(): Instruction {
    return this.create('unreachable', VOID, []);
  }
}
