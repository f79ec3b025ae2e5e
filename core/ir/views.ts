/**
 * Typed views of an instruction, narrowed by `instruction.is(opcode)`. Each view states the layout of its operands.
 * Assigning to a property edits the instruction.
 */
import type { AttributeList } from './attributes.ts';
import type { Block } from './block.ts';
import type { ConstantInt } from './constants.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import type { MDNode } from './metadata.ts';
import type { Atomic, BinaryOpcode, CastOpcode, FloatPredicate, IntPredicate, Opcode } from './opcodes.ts';
import type { FunctionType, Type } from './types.ts';
import type { Value } from './value.ts';

interface View<O extends Opcode> extends Instruction {
  readonly opcode: O;
}

/** `[left, right]` */
export interface BinaryInst<O extends Opcode = BinaryOpcode> extends View<O> {
  left: Value;
  right: Value;
}

export interface ICmpInst extends BinaryInst<'icmp'> {
  predicate: IntPredicate;
}

export interface FCmpInst extends BinaryInst<'fcmp'> {
  predicate: FloatPredicate;
}

/** `[source]`: a cast, `fneg` or `freeze`. */
export interface UnaryInst<O extends Opcode = CastOpcode> extends View<O> {
  source: Value;
}

/** `[condition, ifTrue, ifFalse]` */
export interface SelectInst extends View<'select'> {
  condition: Value;
  ifTrue: Value;
  ifFalse: Value;
}

/** One operand for each incoming edge. The blocks are kept beside the operands, and are no uses of them. */
export interface PhiInst extends View<'phi'> {
  readonly incomingBlocks: readonly Block[];
  /** The positions of the edges from the block. */
  positionsOf(block: Block): readonly number[];
  incomingFor(block: Block): Value | undefined;
  addIncoming(value: Value, block: Block): void;
  setIncomingBlock(index: number, block: Block): void;
  /** Removes one edge from the block, in constant time, and returns its value. The others may change places. */
  removeEdge(block: Block): Value;
  /** Removes the edges that match, in one sweep. */
  removeIncoming(matches: (block: Block, index: number) => boolean): void;
}

/** `[count]` */
export interface AllocaInst extends View<'alloca'> {
  allocatedType: Type;
  count: Value;
  /** In bytes; 0 if the source left it out. */
  align: number;
}

export interface MemoryInst<O extends Opcode> extends View<O> {
  pointer: Value;
  /** In bytes; 0 if the source left it out. */
  align: number;
  atomic: Atomic | undefined;
  /** Neither volatile nor atomic. */
  readonly isSimple: boolean;
}

/** `[pointer]` */
export type LoadInst = MemoryInst<'load'>;

/** `[value, pointer]` */
export interface StoreInst extends MemoryInst<'store'> {
  value: Value;
}

/** `[pointer, value]` */
export interface AtomicRmwInst extends MemoryInst<'atomicrmw'> {
  value: Value;
  atomic: Atomic;
}

/** `[pointer, expected, value]` */
export interface CmpXchgInst extends MemoryInst<'cmpxchg'> {
  value: Value;
  atomic: Atomic;
}

export interface FenceInst extends View<'fence'> {
  atomic: Atomic;
}

/** `[pointer, ...indices]` */
export interface GepInst extends View<'getelementptr'> {
  pointer: Value;
  sourceType: Type;
  readonly indices: Value[];
}

/** `[vector, index]` */
export interface ExtractElementInst extends View<'extractelement'> {
  vector: Value;
  index: Value;
}

/** `[vector, value, index]` */
export interface InsertElementInst extends View<'insertelement'> {
  vector: Value;
  value: Value;
  index: Value;
}

export interface ShuffleInst extends BinaryInst<'shufflevector'> {
  /** A lane of `left` followed by `right` for each lane of the result; -1 is poison. */
  mask: readonly number[];
}

/** `[aggregate]` */
export interface ExtractValueInst<O extends Opcode = 'extractvalue'> extends View<O> {
  aggregate: Value;
  readonly path: readonly number[];
}

/** `[aggregate, value]` */
export interface InsertValueInst extends ExtractValueInst<'insertvalue'> {
  value: Value;
}

export interface OperandBundle {
  readonly tag: string;
  readonly inputs: readonly Value[];
}

/** `[...args, ...bundle inputs, ...target blocks, callee]`. An `invoke` targets its normal, then its unwind block. */
export interface CallInst<O extends Opcode = 'call'> extends View<O> {
  /** Setting a function also sets `functionType`. */
  callee: Value;
  /** The callee, if it is a function that is called with its own type. */
  readonly calledFunction: Func | undefined;
  functionType: FunctionType;
  readonly argCount: number;
  /** A copy. `setOperand(i, value)` changes one argument. */
  args: Value[];
  bundles: readonly OperandBundle[];
  /** A name such as `'spir_func'`; empty for the C convention. */
  callingConv: string;
  attributes: AttributeList;
  /** Whether the call or its callee has this function attribute. */
  hasAttribute(name: string): boolean;
}

export type AnyCall = CallInst<'call' | 'invoke' | 'callbr'>;

/** `[target]` or `[condition, ifTrue, ifFalse]`; read the blocks from `successors`. */
export interface BranchInst extends View<'br'> {
  /** Undefined for an unconditional branch. */
  get condition(): Value | undefined;
  set condition(value: Value);
}

export interface SwitchCase {
  readonly value: ConstantInt;
  readonly block: Block;
}

/** `[condition, defaultBlock, value, block, value, block, ...]` */
export interface SwitchInst extends View<'switch'> {
  condition: Value;
  defaultBlock: Block;
  /** A copy; assign to change the cases. */
  cases: readonly SwitchCase[];
}

/** `[]` or `[value]` */
export interface ReturnInst extends View<'ret'> {
  readonly value: Value | undefined;
}

export type DebugOpcode = 'dbg_value' | 'dbg_declare' | 'dbg_assign' | 'dbg_label' | 'dbg_declare_value';

/** A debug record, or a call to the matching intrinsic. Both have the intrinsic's arguments as their first operands. */
export interface DebugInst extends Instruction {
  readonly debugKind: DebugOpcode | 'dbg_addr';
  /** The value or address that is described. Undefined for a label, an argument list or an empty node. */
  get described(): Value | undefined;
  set described(value: Value);
  /** The `DILocalVariable`, or the `DILabel`. */
  readonly variable: MDNode;
  expression: MDNode;
}

interface Views {
  icmp: ICmpInst;
  fcmp: FCmpInst;
  select: SelectInst;
  phi: PhiInst;
  alloca: AllocaInst;
  load: LoadInst;
  store: StoreInst;
  atomicrmw: AtomicRmwInst;
  cmpxchg: CmpXchgInst;
  fence: FenceInst;
  getelementptr: GepInst;
  extractelement: ExtractElementInst;
  insertelement: InsertElementInst;
  shufflevector: ShuffleInst;
  extractvalue: ExtractValueInst;
  insertvalue: InsertValueInst;
  call: CallInst;
  invoke: CallInst<'invoke'>;
  callbr: CallInst<'callbr'>;
  br: BranchInst;
  switch: SwitchInst;
  ret: ReturnInst;
}

/**
 * The other layouts: `indirectbr [address, ...blocks]`, `resume [value]`, `va_arg [list]`, `landingpad [...clauses]`
 * (an array is a filter), `catchpad` and `cleanuppad [parent, ...args]`, `catchret [pad, block]`,
 * `cleanupret [pad, unwind block?]`, and `catchswitch [parent, ...handlers, unwind block?]`, made with `unwinds`.
 */
export type InstructionOf<O extends Opcode> = O extends keyof Views
  ? Views[O]
  : O extends BinaryOpcode
    ? BinaryInst<O>
    : O extends CastOpcode | 'fneg' | 'freeze'
      ? UnaryInst<O>
      : View<O>;
