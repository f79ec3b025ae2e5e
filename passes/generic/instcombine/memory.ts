/** Addresses, loads, stores and memory intrinsics. */
import {
  calledIntrinsic,
  combineRule,
  Flag,
  gepOffset,
  type Instruction,
  int,
  isHandleType,
  memoryTransferOf,
  underlyingObject,
} from 'passmill';
import { gepElementType, intOf, isDereferenceable, isPoison } from 'passmill/low-level';
import { isSole } from './shapes.ts';

function erased(instruction: Instruction): Instruction {
  instruction.erase();
  return instruction;
}

export const MEMORY_RULES = [
  // &(&p[i])->field  ->  &p[i].field
  combineRule('merge-addresses', ['getelementptr'], { using: ['getelementptr'] }, (outer, { build }) => {
    const { pointer: inner, operands } = outer;
    if (!isSole(inner, 'getelementptr') || outer.type.kind !== 'pointer' || !intOf(operands[1] ?? inner)?.isZero)
      return undefined;
    if (inner.operands.length < 2 || gepElementType(inner.sourceType, inner.operands) !== outer.sourceType)
      return undefined;
    // Work that was done outside a loop stays there.
    if (inner.parent !== outer.parent) return undefined;
    const flags = inner.flags & outer.flags & Flag.inbounds;
    return build.gep(inner.sourceType, inner.pointer, [...inner.indices, ...operands.slice(2)], { flags });
  }),

  // (p + 1) + 2  ->  p + 3
  combineRule('merge-offsets', ['getelementptr'], { using: ['getelementptr'] }, (outer, { build, layout }) => {
    const { pointer: inner, sourceType, operands } = outer;
    if (
      !inner.is('getelementptr') ||
      outer.type.kind !== 'pointer' ||
      operands.length !== 2 ||
      inner.operands.length !== 2
    )
      return undefined;
    const [first, second] = [gepOffset(inner, layout), gepOffset(outer, layout)];
    if (first === undefined || second === undefined || inner.sourceType !== sourceType) return undefined;
    const index = int(layout.indexType(outer.type), intOf(inner.operands[1])!.signed + intOf(operands[1])!.signed);
    return build.gep(sourceType, inner.pointer, [index], { flags: inner.flags & outer.flags & Flag.inbounds });
  }),

  // p[i + 1]  ->  (p + i)[1]: neighbours share an address, and the constant goes into the access.
  combineRule(
    'split-constant-offset',
    ['getelementptr'],
    { using: ['sext'] },
    ({ pointer, sourceType, operands, type }, { build }) => {
      const [, index] = operands;
      if (operands.length !== 2 || type.kind !== 'pointer' || !isSole(index, 'sext')) return undefined;
      const sum = index.source;
      const addend = isSole(sum, 'add') && sum.hasFlag(Flag.nsw) ? intOf(sum.right) : undefined;
      if (!addend || !sum.is('add') || underlyingObject(pointer).is('alloca')) return undefined;
      const shared = build.gep(sourceType, pointer, [build.cast('sext', sum.left, index.type)]);
      return build.gep(sourceType, shared, [int(index.type, addend.signed)]);
    },
  ),

  // *(c ? &a : &b)  ->  c ? a : b, which lets both be promoted
  combineRule('load-both-choices', ['load'], { using: ['select'] }, (load, { build, layout }) => {
    const { pointer, type, align } = load;
    if (!pointer.is('select') || !load.isSimple || isHandleType(type) || type.kind === 'pointer') return undefined;
    const choices = [pointer.ifTrue, pointer.ifFalse];
    if (
      !choices.every(
        (choice) => underlyingObject(choice).is('alloca') && isDereferenceable(choice, type, align, layout),
      )
    )
      return undefined;
    const [ifTrue, ifFalse] = choices.map((choice) => build.load(type, choice, { align }));
    return build.select(pointer.condition, ifTrue, ifFalse);
  }),

  // What was there before is as good as poison.
  combineRule(
    'drop-poison-store',
    ['store'],
    { using: ['constant'] },
    (store) => store.isSimple && isPoison(store.value) && erased(store),
  ),

  // memcpy(p, p, n), memset(p, x, 0) and assume(true) do nothing.
  combineRule('drop-idle-call', ['call'], (call) => {
    const transfer = memoryTransferOf(call);
    const isIdle = transfer
      ? !transfer.isVolatile && (transfer.size === 0 || transfer.source === transfer.destination)
      : calledIntrinsic(call)?.name === 'assume' && intOf(call.operands[0])?.isAllOnes && !call.bundles.length;
    return isIdle && erased(call);
  }),
];
