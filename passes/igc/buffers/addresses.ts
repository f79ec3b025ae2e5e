/** Pointers as a base and an offset, and accesses that take the two apart. */
import {
  bool,
  Builder,
  type CallInst,
  ConstantInt,
  type DataLayout,
  Flag,
  type GepInst,
  I32,
  type Instruction,
  int,
  isAggregate,
  type LoadInst,
  memberType,
  pointerType,
  type StoreInst,
  type Type,
  type Value,
  zero,
} from 'passmill';
import { callGenIsa, declareGenIsa, genIsaName } from '../services/index.ts';

export const RAW_LOAD = /^ldraw(vector)?\.indexed$/;
export const RAW_STORE = /^storeraw(vector)?\.indexed$/;
export const UNTYPED_ATOMIC = /^((int|float)atomic|[if]cmpxchgatomic)raw(A64)?$/;
const OTHER_ACCESS =
  /atomictyped$|^simdBlock(Read|Write)$|^HDCuncompressedwrite$|^LSC(Load|Store|Atomic|Prefetch)|^Predicated/;

/** The pointer through which an instruction reaches a buffer, if it does. */
export function bufferOperand(instruction: Instruction): Value | undefined {
  if (instruction.is('load', 'store', 'atomicrmw', 'cmpxchg')) return instruction.pointer;
  const name = genIsaName(instruction) ?? '';
  return [RAW_LOAD, RAW_STORE, UNTYPED_ATOMIC, OTHER_ACCESS].some((access) => access.test(name))
    ? instruction.operands[0]
    : undefined;
}

/** What each index adds: a number of bytes, or a value times one. Indices that add nothing are left out. */
export function offsetTerms(gep: GepInst, layout: DataLayout): { bytes: number; index?: Value }[] {
  let type = gep.sourceType;
  const terms = gep.indices.map((index, position) => {
    const outer = type;
    const field = index instanceof ConstantInt ? Number(index.signed) : undefined;
    if (position) type = memberType(outer, field ?? 0)!;
    if (position && outer.kind === 'struct') return { bytes: layout.memberOffset(outer, field!) };
    return field === undefined ? { bytes: layout.allocSize(type), index } : { bytes: field * layout.allocSize(type) };
  });
  return terms.filter(({ bytes }) => bytes !== 0);
}

export interface PointerChain {
  readonly source: Value;
  /** The casts, offsets, selects and phis that lead from the source to the pointer. */
  readonly steps: readonly Instruction[];
}

function pointerInputs(value: Value): readonly Value[] | undefined {
  if (value.is('getelementptr', 'bitcast', 'addrspacecast') && value.operands[0].type.kind === 'pointer')
    return [value.operands[0]];
  if (value.is('select')) return [value.ifTrue, value.ifFalse];
  return value.is('phi') ? value.operands : undefined;
}

/** Undefined if the pointer may come from more than one source. */
export function pointerChain(pointer: Value): PointerChain | undefined {
  const reached = new Set([pointer]);
  const [sources, steps]: [Value[], Instruction[]] = [[], []];
  for (const value of reached) {
    const inputs = pointerInputs(value);
    if (inputs) steps.push(value as Instruction);
    else sources.push(value);
    for (const input of inputs ?? []) reached.add(input);
  }
  return sources.length === 1 ? { source: sources[0], steps } : undefined;
}

/** Copies chains with null for their source, so that they compute offsets. Each step is copied once. */
export class Rebaser {
  private readonly copies = new Map<Value, Value>();

  /** With a space, all the copies point into that. */
  constructor(private readonly space?: number) {}

  offsetOf(pointer: Value, { steps }: PointerChain): Value {
    const fresh = steps.filter((step) => !this.copies.has(step) && !this.isNull(step));
    const copies = fresh.map((step) => {
      const type = this.typeOf(step);
      const staysInSpace = this.space !== undefined && step.is('addrspacecast');
      const copy: Instruction = staysInSpace
        ? Builder.before(step).create('bitcast', type, step.operands)
        : step.clone().insertBefore(step);
      copy.mutateType(type);
      this.copies.set(step, copy);
      return copy;
    });
    for (const copy of copies)
      for (const input of pointerInputs(copy)!)
        copy.operands.forEach((operand, index) => operand === input && copy.setOperand(index, this.copyOf(input)));
    return this.copyOf(pointer);
  }

  /** In a new space, a cast of the source needs no instruction. */
  private isNull(value: Value): boolean {
    let source = value;
    while (this.space !== undefined && source.is('bitcast', 'addrspacecast') && source.source !== value)
      source = source.source;
    return !pointerInputs(source);
  }

  private copyOf(value: Value): Value {
    return this.copies.get(value) ?? zero(this.typeOf(value));
  }

  private typeOf({ type }: Value): Type {
    return type.kind === 'pointer' ? pointerType(this.space ?? type.addressSpace, type.pointee) : type;
  }
}

/** Whether the access has a form that takes a buffer and an offset. */
export function hasRawForm(access: Instruction): boolean {
  if (access.is('load', 'store'))
    return !access.atomic && !isAggregate(access.is('load') ? access.type : access.value.type);
  return /^simdBlock(Read|Write)$/.test(genIsaName(access) ?? '');
}

/** Replaces a load, a store or a block access by the form that takes a buffer and an i32 offset. */
export function replaceByRawAccess(access: Instruction, builder: Builder, buffer: Value, offset: Value): void {
  const raw = access.is('load', 'store')
    ? rawLoadOrStore(access, builder, buffer, offset)
    : rawBlockAccess(access as CallInst, builder, buffer, offset);
  access.replaceWith(raw);
}

function rawLoadOrStore(access: LoadInst | StoreInst, builder: Builder, buffer: Value, offset: Value): Value {
  const data = access.is('store') ? [access.value] : [];
  const { type } = data[0] ?? access;
  const name = `${data.length ? 'store' : 'ld'}raw${type.kind === 'vector' ? 'vector' : ''}.indexed`;
  const align = int(I32, access.align || builder.module.dataLayout.abiAlign(type));
  return callGenIsa(builder, name, access.type, [buffer, offset, ...data, align, bool(access.hasFlag(Flag.volatile))]);
}

function rawBlockAccess(call: CallInst, builder: Builder, buffer: Value, offset: Value): Value {
  const args = [buffer, ...call.args.slice(1), offset];
  const params = args.map((arg) => arg.type);
  const raw = builder.call(declareGenIsa(builder.module, `${genIsaName(call)}Bindless`, call.type, params, I32), args);
  raw.attachments = call.attachments;
  return raw;
}
