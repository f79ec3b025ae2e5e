/**
 * Reaches a kernel's buffers through bindless surfaces instead of full addresses.
 *   load (gep %buffer, %i)  ->  call @llvm.genx.GenISA.ldraw.indexed(%buffer as a surface, gep null, %i)
 * In the legacy mode the parameter itself becomes the surface, so a buffer is promoted only if all of its uses can be.
 * Otherwise the surface is the parameter's implicit bindless offset.
 */
import {
  Argument,
  Builder,
  CFG,
  eraseIfDead,
  type Func,
  type FunctionPass,
  I32,
  type Instruction,
  pass,
  type PointerType,
  pointerType,
  type Value,
} from 'passmill';
import { STACK_CALL } from '../opencl/support/linking.ts';
import { finalUses } from '../opencl/support/uses.ts';
import {
  BufferType,
  IgcFunctions,
  IgcMetadata,
  Implicit,
  ImplicitArgs,
  isStateless,
  resourceSpace,
  ResourceType,
} from '../services/index.ts';
import {
  bufferOperand,
  hasRawForm,
  type PointerChain,
  pointerChain,
  Rebaser,
  replaceByRawAccess,
} from './addresses.ts';

interface Access {
  readonly instruction: Instruction;
  readonly pointer: Value;
  readonly chain: PointerChain;
}

@pass({
  name: 'igc-promote-stateless-to-bindless',
  summary: "Reach a kernel's buffers through bindless surfaces",
  inject: [IgcMetadata, IgcFunctions, ImplicitArgs],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-resource-allocator'],
})
export class PromoteStatelessToBindless implements FunctionPass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
  ) {}

  run(fn: Func): void {
    const resources = this.metadata.find(fn)?.resAllocMD;
    if (!resources || fn.hasAttribute(STACK_CALL) || !this.functions.isKernel(fn)) return;
    const isLegacy = this.metadata.module.compOpt.UseLegacyBindlessMode;
    const rebaser = new Rebaser();
    for (const [buffer, accesses] of this.accessesByBuffer(fn)) {
      const surface = isLegacy ? buffer : this.implicitArgs.find(fn, Implicit.bindlessOffset, buffer.index);
      const allocation = resources.argAllocMDList[buffer.index];
      if (!surface || !allocation || (isLegacy && !coversAllUses(buffer, accesses))) continue;
      if (isLegacy) allocation.type = ResourceType.bindlessUav;
      allocation.indexType = resources.uavsNumType++;
      for (const { instruction, pointer, chain } of accesses) {
        const builder = Builder.before(instruction);
        const offset = builder.reinterpret(rebaser.offsetOf(pointer, chain), I32);
        const type = pointerType(resourceSpace(BufferType.bindless), (pointer.type as PointerType).pointee);
        replaceByRawAccess(instruction, builder, builder.reinterpret(surface, type), offset);
      }
      eraseIfDead(accesses.map(({ pointer }) => pointer));
    }
  }

  private accessesByBuffer(kernel: Func): Map<Argument, Access[]> {
    const found = new Map<Argument, Access[]>();
    // printf computes with its buffer's address.
    const printfBuffer = this.implicitArgs.find(kernel, Implicit.printfBuffer);
    for (const instruction of kernel.instructions.filter(hasRawForm)) {
      const pointer = bufferOperand(instruction)!;
      const chain = isStateless(pointer.type) ? pointerChain(pointer) : undefined;
      const source = chain?.source;
      if (!(source instanceof Argument) || source === printfBuffer || !isStateless(source.type)) continue;
      if (!found.has(source)) found.set(source, []);
      found.get(source)!.push({ instruction, pointer, chain: chain! });
    }
    return found;
  }
}

function coversAllUses(buffer: Argument, accesses: readonly Access[]): boolean {
  const promoted = new Set<Value>(accesses.map(({ instruction }) => instruction));
  return finalUses(buffer).every(({ user, index }) => promoted.has(user) && index === (user.is('store') ? 1 : 0));
}
