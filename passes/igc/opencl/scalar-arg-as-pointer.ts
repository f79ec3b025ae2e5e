/**
 * Finds the integer arguments of a kernel that may hold an address, so that the runtime keeps that memory resident.
 *   @k(i64 %a) { store i32 1, ptr addrspace(1) (inttoptr %a) }  ->  m_OpenCLArgScalarAsPointers = { 0 }
 */
import {
  AddressSpace,
  Argument,
  ConstantExpr,
  type DataLayout,
  type Func,
  type FunctionPass,
  gepOffset,
  GlobalValue,
  Instruction,
  isPointerCast,
  type LoadInst,
  memberType,
  numberOf,
  pass,
  splitOffset,
  type Type,
  type Value,
} from 'passmill';
import { gcd, isOperation } from 'passmill/low-level';
import { IgcFunctions, IgcMetadata, Implicit, ImplicitArgs } from '../services/index.ts';
import { reachable } from './support/calls.ts';

/** These take their address as an integer. */
const BLOCK_ACCESS = /^llvm\.genx\.GenISA\.LSC2DBlock(Read|Write|Prefetch)(\.|$)/;

const mayPointToGlobal = ({ type }: Value): boolean =>
  type.kind === 'pointer' && (type.addressSpace === AddressSpace.global || type.addressSpace === AddressSpace.generic);

function accessedAddresses(instruction: Instruction): Value[] {
  if (instruction.is('load', 'store', 'atomicrmw', 'cmpxchg')) return [instruction.pointer].filter(mayPointToGlobal);
  if (!instruction.is('call')) return [];
  return BLOCK_ACCESS.test(instruction.callee.name) ? [instruction.args[0]] : instruction.args.filter(mayPointToGlobal);
}

/** The bytes at which a pointer may stand in its base: from `first` to `last`, in steps that `stride` divides. */
interface Span {
  base: Value;
  first: number;
  last: number;
  stride: number;
}

function spanOf(pointer: Value, layout: DataLayout): Span {
  const span: Span = { base: pointer, first: 0, last: 0, stride: 0 };
  const seen = new Set<Value>();
  for (let { base } = span; !seen.has(base); span.base = base = base.operands[0]) {
    seen.add(base);
    if (isPointerCast(base)) continue;
    if (!base.is('getelementptr')) break;
    const offset = gepOffset(base, layout, (_, stride) => (span.stride = gcd(span.stride, stride))) ?? 0;
    span.first += offset;
    span.last += offset;
    let type: Type | undefined;
    for (const index of base.indices) {
      if (numberOf(index) === undefined) span.last += type ? layout.allocSize(type) - 1 : Infinity;
      type = type ? memberType(type, numberOf(index) ?? 0) : base.sourceType;
    }
  }
  return span;
}

/** The arguments that are copied to private memory, as those of a struct are, and where each lies. */
class StoredArguments {
  private readonly bySlot = new Map<Value, { offset: number; arg: Argument }[]>();
  private readonly layout: DataLayout;

  constructor(kernel: Func) {
    this.layout = kernel.module.dataLayout;
    for (const { value, pointer } of kernel.all('store')) {
      const { base, offset } = splitOffset(pointer, this.layout);
      if (!(value instanceof Argument) || !base.is('alloca')) continue;
      if (!this.bySlot.has(base)) this.bySlot.set(base, []);
      this.bySlot.get(base)!.push({ offset, arg: value });
    }
  }

  readBy({ pointer, type }: LoadInst): Argument[] {
    const { base, first, last, stride } = spanOf(pointer, this.layout);
    const size = this.layout.storeSize(type);
    return (this.bySlot.get(base) ?? [])
      .filter(({ offset }) => offset >= first && offset <= last && (offset - first) % (stride || 1) === 0)
      .map(({ arg }) => arg)
      .filter((arg) => last < Infinity || this.layout.storeSize(arg.type) === size);
  }
}

@pass({
  name: 'igc-scalar-arg-as-pointer-analysis',
  summary: 'Find the integer arguments that hold an address',
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, ImplicitArgs],
})
export class ScalarArgAsPointer implements FunctionPass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly implicitArgs: ImplicitArgs,
  ) {}

  run(kernel: Func): void {
    if (!this.functions.isKernel(kernel)) return;
    const stored = new StoredArguments(kernel);
    const found = new Set<Argument | undefined>();
    const sourcesOf = (value: Value): readonly Value[] => {
      if (value.is('load')) for (const arg of stored.readBy(value)) found.add(arg);
      else if (value instanceof Argument && value.type.scalar.kind === 'int') found.add(value);
      else if (value instanceof GlobalValue && value.addressSpace === AddressSpace.global)
        found.add(this.globalBase(kernel));
      else return addressOperands(value);
      return [];
    };
    reachable(kernel.instructions.flatMap(accessedAddresses), sourcesOf);
    for (const arg of found) if (arg) this.metadata.of(kernel).m_OpenCLArgScalarAsPointers.add(arg.index);
  }

  private globalBase(kernel: Func): Argument | undefined {
    return this.implicitArgs.areAdded(kernel) ? this.implicitArgs.find(kernel, Implicit.globalBase) : undefined;
  }
}

/** The operands from which an address may be computed. An index or a condition is not one. */
function addressOperands(value: Value): readonly Value[] {
  if (isOperation(value, 'getelementptr')) return [value.operands[0]];
  if (value.is('select')) return [value.ifTrue, value.ifFalse];
  if (value.is('call')) return value.callee.name.startsWith('llvm.') ? value.args : [];
  return value instanceof Instruction || value instanceof ConstantExpr ? value.operands : [];
}
