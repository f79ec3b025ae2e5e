/** `memcpy`, `memmove`, `memset` and lifetime markers, for a target with physical addresses. */
import {
  AddressSpace,
  addressSpaceOf,
  arrayType,
  type Block,
  Builder,
  byteArray,
  type CallInst,
  Flag,
  type Func,
  I8,
  numberOf,
  stripPointerCasts,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { asBytes, spirvCall, temporary } from '../spirv/dialect.ts';
import { MemoryAccess } from '../spirv/enums.generated.ts';
import type { Expansion, Expansions } from '../spirv/expansions.ts';

/** Up to this many bytes go through a constant or a variable of that size. More take a loop. */
const MAX_STAGED_BYTES = 4096;

const alignOf = (call: CallInst, index: number): number =>
  (call.attributes.param(index).get('align')?.value as number | undefined) ?? 0;
const isVolatile = (call: CallInst): boolean => numberOf(call.args.at(-1)) === 1;

/**
 * Calls a function with the intrinsic's own signature, whose body `build` makes once. Such a function is named
 * `spirv.llvm_fshl_i32`, which readers of SPIR-V turn back into the intrinsic.
 */
export const outlined =
  (build: (helper: Func, intrinsic: Func) => void): Expansion =>
  (b, args, call) => {
    const intrinsic = call.calledFunction!;
    const helper = b.module.declare(`spirv.${intrinsic.name.replaceAll('.', '_')}`, intrinsic.functionType, {
      callingConv: 'spir_func',
    });
    if (helper.isDeclaration) {
      helper.linkage = 'linkonce_odr';
      build(helper, intrinsic);
    }
    return b.call(helper, args);
  };

function copy(b: Builder, call: CallInst, target: Value, source: Value, align: number): undefined {
  const size = call.operands[2];
  const mask = (isVolatile(call) ? MemoryAccess.Volatile : 0) | (align ? MemoryAccess.Aligned : 0);
  if (numberOf(size) !== 0)
    spirvCall(b, 'CopyMemorySized', VOID, [target, source, size, mask, ...(align ? [align] : [])]);
  return undefined;
}

/** Ends `from` with a loop that visits each offset below `length`, and then goes to `done`. */
function forEachByte(from: Builder, length: Value, done: Block, visit: (b: Builder, offset: Value) => void): void {
  const b = Builder.atEnd(done.parent!.addBlock('loop', done));
  from.condBr(from.icmp('eq', zero(length.type), length), done, b.block);
  const offset = b.phi(length.type, [[zero(length.type), from.block]]);
  visit(b, offset);
  const next = b.add(offset, 1);
  offset.addIncoming(next, b.block);
  b.condBr(b.icmp('ult', next, length), b.block, done);
}

function loopFrame(helper: Func, intrinsic: Func): { entry: Builder; done: Block; details: { flags: number } } {
  const entry = Builder.atEnd(helper.addBlock('entry'));
  return {
    entry,
    done: Builder.atEnd(helper.addBlock('done')).ret().block,
    details: { flags: intrinsic.callers.some(isVolatile) ? Flag.volatile : 0 },
  };
}

const byteAt = (b: Builder, pointer: Value, offset: Value): Value => b.inboundsGep(I8, asBytes(b, pointer), [offset]);

const setByLoop = outlined((helper, intrinsic) => {
  const [target, byte, length] = helper.args;
  const { entry, done, details } = loopFrame(helper, intrinsic);
  forEachByte(entry, length, done, (b, offset) => b.store(byte, byteAt(b, target, offset), details));
});

const moveByLoop = outlined((helper, intrinsic) => {
  const [target, source, length] = helper.args;
  const { entry, done, details } = loopFrame(helper, intrinsic);
  const generic = (pointer: Value): Value =>
    pointer.type.kind === 'pointer' && pointer.type.addressSpace === AddressSpace.constant
      ? pointer
      : entry.reinterpret(pointer, helper.module.pointerTo(I8, AddressSpace.generic));
  const pointers = target.type === source.type ? [target, source] : [target, source].map(generic);
  const [to, from] = pointers.map((pointer) =>
    entry.reinterpret(pointer, helper.module.dataLayout.intPointerType(pointer.type)),
  );
  const isBackward = entry.icmp('ugt', to, from);
  forEachByte(entry, length, done, (b, count) => {
    const offset = b.select(isBackward, b.add(length, b.not(count)), count);
    b.store(b.load(I8, byteAt(b, source, offset), details), byteAt(b, target, offset), details);
  });
});

const memset: Expansion = (b, args, call) => {
  const [byte, size] = [numberOf(args[1]), numberOf(args[2])];
  if (size === 0) return undefined;
  if (byte === undefined || size === undefined || size > MAX_STAGED_BYTES) return setByLoop(b, args, call);
  const initializer = byteArray(new Uint8Array(size).fill(byte));
  const align = alignOf(call, 0);
  const pattern = b.module.addVariable('', initializer.type, {
    initializer,
    align,
    addressSpace: AddressSpace.constant,
    isConstant: true,
    linkage: 'internal',
  });
  return copy(b, call, asBytes(b, args[0]), asBytes(b, pattern), align);
};

const memmove: Expansion = (b, args, call) => {
  const size = numberOf(args[2]);
  if (size === undefined || size > MAX_STAGED_BYTES) return moveByLoop(b, args, call);
  const [targetAlign, sourceAlign] = [alignOf(call, 0), alignOf(call, 1)];
  const stage = temporary(b, arrayType(I8, size), {
    align: Math.max(targetAlign, sourceAlign, 1),
  });
  spirvCall(b, 'LifetimeStart', VOID, [stage, 0]);
  copy(b, call, stage, args[1], sourceAlign);
  copy(b, call, args[0], stage, targetAlign);
  return spirvCall(b, 'LifetimeStop', VOID, [stage, 0]);
};

/** A size of 0 stands for the whole variable, which is all that a marker may be about. */
const lifetime =
  (instruction: string): Expansion =>
  (b, args) => {
    const variable = stripPointerCasts(args.at(-1)!);
    return variable.is('alloca') &&
      addressSpaceOf(variable.type) === AddressSpace.private &&
      numberOf(variable.count) === 1
      ? spirvCall(b, instruction, VOID, [variable, 0])
      : undefined;
  };

export const MEMORY_INTRINSICS: Expansions = {
  memcpy: (b, [target, source], call) => copy(b, call, target, source, Math.min(alignOf(call, 0), alignOf(call, 1))),
  memmove,
  memset,
  'lifetime.start': lifetime('LifetimeStart'),
  'lifetime.end': lifetime('LifetimeStop'),
};
