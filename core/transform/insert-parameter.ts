import { AttributeList, AttributeSet } from '../ir/attributes.ts';
import { constantExpr, undef } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import type { Argument } from '../ir/local-value.ts';
import { functionType, type Type } from '../ir/types.ts';
import type { Use } from '../ir/value.ts';

const isDirectCall = ({ user, index }: Use): boolean =>
  user.is('call') && index === user.operands.length - 1 && user.calledFunction !== undefined;

/** Whether nothing uses the function but calls to it, with its own type. */
export const isOnlyCalled = (fn: Func): boolean => fn.uses.every(isDirectCall);

const withGap = (list: AttributeList, index: number): AttributeList =>
  index < list.params.length
    ? new AttributeList(list.fn, list.result, list.params.toSpliced(index, 0, AttributeSet.EMPTY))
    : list;

/**
 * Adds a parameter, for which the direct calls pass undef until they are given something better. Unlike with
 * `changeSignature`, the function, its arguments and its calls stay the objects that they were.
 */
export function insertParameter(fn: Func, index: number, type: Type, name = ''): Argument {
  const { module, functionType: old } = fn;
  const changed = functionType(old.result, old.params.toSpliced(index, 0, type), old.variadic);
  const calls = fn.callers.filter((call) => call.calledFunction);
  // It holds the other uses while the type of the function's address changes.
  const standIn = isOnlyCalled(fn) || !fn.type.pointee ? undefined : module.addFunction('', old);
  if (standIn) fn.replaceUsesWith(standIn, (use) => !isDirectCall(use));
  const added = fn.insertArgument(index, module.pointerTo(changed, fn.addressSpace), changed);
  added.name = name;
  fn.attributes = withGap(fn.attributes, index);
  for (const call of calls) {
    call.args = call.args.toSpliced(index, 0, undef(type));
    call.functionType = changed;
    call.attributes = withGap(call.attributes, index);
  }
  standIn?.replaceAllUsesWith(constantExpr('bitcast', standIn.type, [fn]));
  standIn?.erase();
  return added;
}
