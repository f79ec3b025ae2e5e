/** Replacing a call by the body of its callee. */
import { Handles } from '../analysis/handles.ts';
import { createInstruction } from '../ir/any-instruction.ts';
import type { Block } from '../ir/block.ts';
import { Builder } from '../ir/builder.ts';
import { cloneBlocks, type ValueMap } from '../ir/clone.ts';
import { bool, ConstantInt, int, poison } from '../ir/constants.ts';
import { isConvergent } from '../ir/effects.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic, declareIntrinsic, intrinsicName } from '../ir/intrinsics.ts';
import type { Attachment } from '../ir/metadata.ts';
import { Flag } from '../ir/opcodes.ts';
import { I32, I64, I8, type PointerType, type Type, VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { AllocaInst, CallInst, ReturnInst } from '../ir/views.ts';
import { mergeIntoPredecessor, splitBlock, suffixed } from './blocks.ts';
import { InlinedMetadata } from './inline-debug.ts';

const CONTROL_BUNDLE = 'convergencectrl';
const FRAME_INTRINSICS = /^llvm\.(va_start|localescape|icall\.branch\.funnel|experimental\.deoptimize)/;
/** A caller keeps these promises only if what it takes in makes them too. */
const FLOAT_PROMISES = [
  'no-nans-fp-math',
  'no-infs-fp-math',
  'no-signed-zeros-fp-math',
  'unsafe-fp-math',
  'approx-func-fp-math',
  'less-precise-fpmad',
];

/** Whether the alloca is a fixed part of its function's frame. */
export const isStaticAlloca = (value: Value): value is AllocaInst =>
  value.is('alloca') && value.count instanceof ConstantInt && !value.block.prev && !value.hasFlag(Flag.inalloca);

const hasBundles = (call: CallInst): boolean => call.argCount + 1 < call.operands.length;
const controlToken = (call: CallInst): Value | undefined =>
  hasBundles(call) ? call.bundles.find(({ tag }) => tag === CONTROL_BUNDLE)?.inputs[0] : undefined;

/** Why the call cannot be inlined, or undefined if it can. Attributes such as `noinline` are for the caller to weigh. */
export function inliningObstacle(call: CallInst): string | undefined {
  const caller = call.func!;
  const callee = call.calledFunction;
  if (!callee) return 'the callee is unknown or has another type';
  if (callee.isDeclaration) return 'the callee has no body';
  if (callee === caller) return 'the function calls itself';
  if (call.hasFlag(Flag.musttail)) return 'it is a musttail call';
  if (hasBundles(call) && call.bundles.some(({ tag }) => tag !== CONTROL_BUNDLE))
    return 'the call has an operand bundle';
  if (callee.personality && caller.personality && callee.personality !== caller.personality)
    return 'the two functions have different personalities';
  if (callee.gc !== caller.gc) return 'the two functions have different garbage collectors';
  const differs = ['strictfp', 'null_pointer_is_valid'].find(
    (name) => callee.hasAttribute(name) !== caller.hasAttribute(name),
  );
  if (differs) return `only one of the two functions is ${differs}`;
  if (callee.hasAttribute('naked') || callee.hasAttribute('presplitcoroutine')) return 'the callee needs its own frame';
  if (callee.attributes.params.some((set) => set.has('inalloca') || set.has('preallocated')))
    return 'the callee needs its own frame';
  return bodyObstacle(callee, controlToken(call) !== undefined);
}

function bodyObstacle(callee: Func, isControlled: boolean): string | undefined {
  for (let block: Block | undefined = callee.entry; block; block = block.next) {
    if (block.isAddressTaken || block.last!.is('indirectbr', 'callbr')) return "the callee takes a block's address";
    for (let inner = block.first; inner; inner = inner.next) {
      if (!inner.is('call')) continue;
      if (
        inner.hasFlag(Flag.musttail) ||
        inner.hasAttribute('returns_twice') ||
        FRAME_INTRINSICS.test(inner.callee.name)
      )
        return 'the callee needs its own frame';
      const usesTokens = inner.type.kind === 'token' || controlToken(inner) !== undefined;
      if (usesTokens !== isControlled && isConvergent(inner))
        return 'only one of the two functions has convergence tokens';
    }
  }
  return undefined;
}

/** A new slot at the start of the function that holds `anchor`. */
function addSlot(anchor: Instruction, type: Type, name: string): AllocaInst {
  const slot = Builder.atStart(anchor.func!.entry).alloca(type, name);
  slot.debugLoc = undefined;
  return slot;
}

/** What a parameter stands for: the argument, or for `byval` a copy of what it points to. */
function actualFor(call: CallInst, callee: Func, index: number): Value {
  const actual = call.operands[index];
  const attributes = callee.attributes.param(index);
  const byValue = attributes.get('byval') ?? call.attributes.param(index).get('byval');
  if (!byValue) return actual;
  const type = (byValue.value as Type | undefined) ?? (actual.type as PointerType).pointee!;
  const copy = addSlot(call, type, callee.args[index].name);
  copy.align = Math.max(copy.align, (attributes.get('align')?.value as number | undefined) ?? 0);
  const builder = Builder.before(call);
  const size = int(I64, call.module.dataLayout.allocSize(type));
  const args = [builder.pointerTo(I8, copy), builder.pointerTo(I8, actual), size, bool(false)];
  // Until LLVM 7 memcpy took an alignment, and a module of that age may have declared it so.
  const old = call.module.getFunction(
    intrinsicName(
      'memcpy',
      VOID,
      args.map((arg) => arg.type),
    ),
  );
  if (old && old.args.length > args.length) builder.call(old, args.toSpliced(3, 0, int(I32, 1)));
  else builder.intrinsic('memcpy', VOID, args);
  return builder.reinterpret(copy, actual.type);
}

/** Gives back the stack that the body takes, in case the call stands in a loop. */
function restoreStack(call: CallInst, returns: readonly ReturnInst[]): void {
  const { module } = call;
  const pointer = module.pointerTo(I8, module.dataLayout.allocaAddressSpace);
  const overloads = module.dialect.version >= 18 ? [pointer] : [];
  const saved = Builder.before(call).call(declareIntrinsic(module, 'stacksave', pointer, [], overloads), []);
  const restore = declareIntrinsic(module, 'stackrestore', VOID, [pointer], overloads);
  for (const exit of returns) Builder.before(exit).call(restore, [saved]);
}

/** The value that the returns give, at the start of `tail`. */
function mergeResults(call: CallInst, returns: readonly ReturnInst[], tail: Block): Value {
  const values = returns.map((exit) => exit.value!);
  if (values.every((value) => value === values[0])) return values[0] ?? poison(call.type);
  if (new Handles().has(call)) {
    const slot = addSlot(call, call.type, '');
    for (const exit of returns) Builder.before(exit).store(exit.value!, slot);
    return Builder.atStart(tail).load(call.type, slot);
  }
  const incomingBlocks = returns.map((exit) => exit.block);
  const phi = tail.insert(createInstruction('phi', call.type, values, { incomingBlocks }), tail.first);
  phi.debugLoc = call.debugLoc;
  phi.takeName(call);
  return phi;
}

function mergeAttributes(caller: Func, callee: Func): void {
  caller.personality ??= callee.personality;
  const broken = FLOAT_PROMISES.filter(
    (name) => caller.attributes.fn.get(name)?.value === 'true' && callee.attributes.fn.get(name)?.value !== 'true',
  );
  if (broken.length) caller.removeAttributes(...broken);
}

const isAboutScopes = ({ kind }: Attachment): boolean => kind === 'alias.scope' || kind === 'noalias';

/** Makes one copied instruction fit its new function. */
function adopt(instruction: Instruction, call: CallInst): void {
  // Alias scopes speak of one run of the callee, and would wrongly relate two runs.
  if (instruction.attachments.some(isAboutScopes))
    instruction.attachments = instruction.attachments.filter((attachment) => !isAboutScopes(attachment));
  if (!instruction.is('call')) return;
  // It may now be given the caller's stack slots.
  instruction.flags &= ~Flag.tail;
  const name = calledIntrinsic(instruction)?.name;
  if (name === 'experimental.convergence.entry') instruction.replaceWith(controlToken(call)!);
  else if (name === 'experimental.noalias.scope.decl') instruction.erase();
}

/**
 * Inlines a call that has no `inliningObstacle`, and returns the calls that came with the body. To inline many calls in
 * one block, go from last to first.
 */
export function inlineCall(call: CallInst): CallInst[] {
  const obstacle = inliningObstacle(call);
  if (obstacle) throw new Error(`cannot inline this call: ${obstacle}`);
  const caller = call.func!;
  const callee = call.calledFunction!;
  const map: ValueMap = new Map();
  for (const arg of callee.args) map.set(arg, actualFor(call, callee, arg.index));
  const body = cloneBlocks(callee.blocks, caller, map, { suffix: '.i', before: call.block.next });
  const metadata = new InlinedMetadata(call);
  const calls: CallInst[] = [];
  const returns: ReturnInst[] = [];
  const frame: Instruction[] = [];
  let growsStack = false;
  for (const block of body) {
    for (let instruction = block.first, next; instruction; instruction = next) {
      next = instruction.next;
      metadata.adopt(instruction);
      if (!instruction.erased) adopt(instruction, call);
      if (instruction.is('call') && !instruction.erased) calls.push(instruction);
      else if (instruction.is('ret')) returns.push(instruction);
      else if (!instruction.is('alloca')) continue;
      else if (block === body[0] && instruction.count instanceof ConstantInt && !instruction.flags)
        frame.push(instruction);
      else growsStack = true;
    }
  }
  for (const alloca of frame.reverse()) alloca.insertBefore(caller.entry.first!);
  if (growsStack) restoreStack(call, returns);
  mergeAttributes(caller, callee);
  if (body.length === 1 && returns.length === 1) splice(call, returns[0]);
  else connect(call, body, returns);
  return calls;
}

function splice(call: CallInst, exit: ReturnInst): void {
  const { block, value } = exit;
  while (block.first !== exit) block.first!.insertBefore(call);
  if (value) call.replaceAllUsesWith(value === call ? poison(call.type) : value);
  call.erase();
  block.erase();
}

function connect(call: CallInst, body: readonly Block[], returns: readonly ReturnInst[]): void {
  const head = call.block;
  const tail = splitBlock(call.next!, head.name && suffixed(call.callee, '.exit'));
  head.parent!.insertBlock(tail, body[body.length - 1].next);
  head.last!.setOperand(0, body[0]);
  if (call.type !== VOID) call.replaceAllUsesWith(mergeResults(call, returns, tail));
  for (const exit of returns) exit.replaceWith(createInstruction('br', VOID, [tail]));
  call.erase();
  mergeIntoPredecessor(body[0]);
}
