/** Changing the parameters or the result of a function, together with its calls. */
import { AttributeList, AttributeSet } from '../ir/attributes.ts';
import { Builder } from '../ir/builder.ts';
import { constantExpr, poison } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import { Argument } from '../ir/local-value.ts';
import { Flag } from '../ir/opcodes.ts';
import { functionType, type Type, VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { CallInst } from '../ir/views.ts';

export interface NewParameter {
  readonly type: Type;
  readonly name?: string;
  readonly attributes?: AttributeSet;
  /** What an old call passes for it. The builder stands ahead of that call. Without this, calls pass poison. */
  argument?(call: CallInst, builder: Builder): Value;
}

export interface SignatureChange {
  /** The parameters in their new order: old arguments that stay, and new ones. */
  readonly params: readonly (Argument | NewParameter)[];
  readonly returnType?: Type;
  /**
   * Mends the body once it is in the new function, and before the calls change: replaces the uses of old arguments that
   * did not stay, and returns of the old type. Uses that are left become poison.
   */
  rewriteBody?(changed: Func): void;
  /** Turns a new call into the old call's result, where the return type changed. The builder stands behind the call. */
  result?(call: CallInst, builder: Builder): Value;
}

function rearranged(
  old: AttributeList,
  { params }: SignatureChange,
  keepsResult: boolean,
  oldCount: number,
): AttributeList {
  const sets = params.map((param) => {
    const set = param instanceof Argument ? old.param(param.index) : (param.attributes ?? AttributeSet.EMPTY);
    return keepsResult ? set : set.without('returned');
  });
  // allocsize names parameters by their positions.
  const own = old.fn.without('allocsize');
  return new AttributeList(own, keepsResult ? old.result : AttributeSet.EMPTY, [
    ...sets,
    ...old.params.slice(oldCount),
  ]);
}

function rewriteCall(call: CallInst, fn: Func, changed: Func, change: SignatureChange): void {
  const builder = Builder.before(call);
  const { args } = call;
  const passed = change.params.map((param) =>
    param instanceof Argument ? args[param.index] : (param.argument?.(call, builder) ?? poison(param.type)),
  );
  const keepsResult = changed.returnType === call.type;
  const made = builder.call(changed, [...passed, ...args.slice(fn.args.length)], {
    callingConv: call.callingConv,
    attributes: rearranged(call.attributes, change, keepsResult, fn.args.length),
    // A new argument may point into the caller's stack, which a tail call must not.
    flags: keepsResult ? call.flags & ~(Flag.tail | Flag.musttail) : 0,
  });
  made.bundles = call.bundles;
  if (keepsResult) made.attachments = call.attachments;
  made.takeName(call);
  const result = keepsResult ? made : change.result?.(made, builder);
  if (result && call.type !== VOID) call.replaceAllUsesWith(result);
  call.erase();
}

/**
 * Replaces a function by one with another signature, and returns it. It has the old one's name, place, properties and
 * body. Direct calls are rewritten; other uses, and metadata, refer to the new function.
 */
export function changeSignature(fn: Func, change: SignatureChange): Func {
  const { params, returnType = fn.returnType } = change;
  const type = functionType(
    returnType,
    params.map((param) => param.type),
    fn.functionType.variadic,
  );
  const changed = fn.module.addFunction('', type, { before: fn });
  if (fn.addressSpace !== changed.addressSpace) changed.mutateType(fn.module.pointerTo(type, fn.addressSpace), type);
  // Bodies that are still in the source refer to the function by name, so they are read before it goes.
  const calls = fn.callers.filter((call) => call.calledFunction === fn);
  changed.copyPropertiesFrom(fn);
  changed.attributes = rearranged(fn.attributes, change, returnType === fn.returnType, fn.args.length);
  Object.assign(changed, { personality: fn.personality, prefix: fn.prefix, prologue: fn.prologue });
  changed.sourceOffset = fn.sourceOffset;
  fn.load();
  params.forEach((param, index) => (changed.args[index].name = param.name ?? ''));
  changed.takeBodyFrom(fn);
  changed.takeName(fn);
  params.forEach((param, index) => param instanceof Argument && param.replaceAllUsesWith(changed.args[index]));
  change.rewriteBody?.(changed);
  for (const arg of fn.args) arg.replaceAllUsesWith(poison(arg.type));
  for (const call of calls) if (!call.erased) rewriteCall(call, fn, changed, change);
  fn.retargetMetadata(changed);
  fn.replaceAllUsesWith(constantExpr('bitcast', fn.type, [changed]));
  fn.erase();
  return changed;
}
