/**
 * Puts the binding-table index of a surface or sampler into the address space of its accesses, where it is known.
 *   load (addrspacecast (GetBufferPtr 0, resource))  ->  load null, in the address space of resource 0
 *   typedwrite(%image), for a parameter in slot 5    ->  typedwrite(null), in the address space of UAV 5
 */
import {
  Argument,
  Builder,
  type CallInst,
  CFG,
  Constant,
  Flag,
  type Func,
  type FunctionPass,
  GlobalVariable,
  I32,
  type Instruction,
  numberOf,
  pass,
  pointerType,
  type Value,
  zero,
} from 'passmill';
import {
  BufferType,
  genIsaName,
  IgcFunctions,
  IgcMetadata,
  IMAGE_OPERANDS,
  isIndirectSpace,
  isStateless,
  resourceSpace,
  ResourceType,
  retypeGenIsaArgument,
} from '../services/index.ts';
import { bufferOperand, pointerChain, RAW_LOAD, RAW_STORE, Rebaser, UNTYPED_ATOMIC } from './addresses.ts';

const mayBePromoted = ({ type }: Value): boolean =>
  type.kind === 'pointer' && (isStateless(type) || isIndirectSpace(type.addressSpace));

/** The address space of a `GetBufferPtr` with constant arguments. */
function spaceOfBuffer(source: Value): number | undefined {
  if (!source.is('call') || genIsaName(source) !== 'GetBufferPtr') return undefined;
  const [index, type] = source.args.map(numberOf);
  return index === undefined || type === undefined ? undefined : resourceSpace(type, index);
}

/** An indexed access, or an atomic with a 32-bit address, has an offset of its own to add to the pointer's. */
function combinedOffset(call: CallInst, address: Value, builder: Builder): Value {
  const isStart = address instanceof Constant && address.isZero;
  return isStart ? call.args[1] : builder.add(builder.reinterpret(address, I32), builder.resize(call.args[1], I32));
}

function promoteRawAccess(call: CallInst, address: Value, space: number): void {
  const builder = Builder.before(call);
  const value = call.type.kind === 'void' ? call.args[2] : undefined;
  const [align, isVolatile] = call.args.slice(-2).map(numberOf);
  const pointer = builder.reinterpret(
    combinedOffset(call, address, builder),
    call.module.pointerTo((value ?? call).type, space),
  );
  const details = { align: align || 1, flags: isVolatile ? Flag.volatile : 0 };
  const access = value ? builder.store(value, pointer, details) : builder.load(call.type, pointer, details);
  access.attachments = call.attachments;
  call.replaceWith(access);
}

@pass({
  name: 'igc-promote-resources-to-direct-addrspace',
  summary: 'Encode known binding-table indices in the address spaces of accesses',
  inject: [IgcMetadata, IgcFunctions],
  preserves: [CFG],
  role: 'lowering',
})
export class PromoteResourceToDirect implements FunctionPass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
  ) {}

  run(fn: Func): void {
    const rebasers = new Map<number, Rebaser>();
    for (const instruction of fn) {
      const operands = IMAGE_OPERANDS[genIsaName(instruction) ?? ''];
      if (operands) for (const index of Object.values(operands)) this.promoteHandle(instruction as CallInst, index);
      else this.promoteBuffer(instruction, rebasers);
    }
  }

  private promoteHandle(call: CallInst, index: number): void {
    const handle = call.args[index];
    const source = handle && mayBePromoted(handle) ? pointerChain(handle)?.source : undefined;
    const space = source && (spaceOfBuffer(source) ?? this.spaceOfHandle(source));
    if (space !== undefined && handle.type.kind === 'pointer')
      retypeGenIsaArgument(call, index, zero(pointerType(space, handle.type.pointee)));
  }

  private spaceOfHandle(source: Value): number | undefined {
    const inline = source instanceof GlobalVariable ? source.getMetadata('ConstSampler')?.number(0) : undefined;
    if (inline !== undefined) return resourceSpace(BufferType.sampler, inline);
    if (!(source instanceof Argument) || !this.functions.isKernel(source.func)) return undefined;
    const allocation = this.metadata.find(source.func)?.resAllocMD.argAllocMDList[source.index];
    if (!allocation || this.metadata.module.UseBindlessImage) return undefined;
    if (allocation.type === ResourceType.bindlessUav) return resourceSpace(BufferType.uav, allocation.indexType);
    return allocation.type === ResourceType.bindlessSampler
      ? resourceSpace(BufferType.sampler, allocation.indexType)
      : undefined;
  }

  private promoteBuffer(access: Instruction, rebasers: Map<number, Rebaser>): void {
    const pointer = bufferOperand(access);
    const chain = pointer && mayBePromoted(pointer) ? pointerChain(pointer) : undefined;
    const space = chain && spaceOfBuffer(chain.source);
    if (!pointer || !chain || space === undefined) return;
    if (!rebasers.has(space)) rebasers.set(space, new Rebaser(space));
    const address = rebasers.get(space)!.offsetOf(pointer, chain);
    if (!access.is('call')) return access.setOperand(access.is('store') ? 1 : 0, address);
    const name = genIsaName(access)!;
    if (RAW_LOAD.test(name) || RAW_STORE.test(name)) return promoteRawAccess(access, address, space);
    const isAtomic = UNTYPED_ATOMIC.test(name);
    if (isAtomic)
      access.setOperand(1, name.endsWith('A64') ? address : combinedOffset(access, address, Builder.before(access)));
    retypeGenIsaArgument(access, 0, isAtomic ? zero(address.type) : address);
  }
}
