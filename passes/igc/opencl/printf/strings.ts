/** Which arguments of `printf` are string literals, which the host prints from its own copy. */
import { Argument, GlobalVariable, stringOf, stripPointerCasts, type Use, type Value } from 'passmill';
import { reachable } from '../support/calls.ts';
import { isAddressTaken } from '../support/linking.ts';
import { finalUses, onlyStoredValue } from '../support/uses.ts';

export const PRINTF = 'printf';
/** `(buffer, address of its fill level, its size, format, ...)` */
export const PRINTF_TO_BUFFER = '__builtin_IB_printf_to_buffer';

const onlyReads = ({ user }: Use): boolean =>
  user.is('load') || (user.is('call') && (user.callee.name === PRINTF || user.callee.name === PRINTF_TO_BUFFER));

function isLiteral(value: Value): value is GlobalVariable {
  if (!(value instanceof GlobalVariable) || stringOf(value.initializer) === undefined) return false;
  const text = value.initializer!;
  const isTerminated = text.isZero || text.operands.some((byte) => byte.isZero);
  return isTerminated && (value.isConstant || finalUses(value).every(onlyReads));
}

/** The values of which this pointer is a copy. None if it is an origin. */
function sourcesOf(value: Value): readonly Value[] {
  const stripped = stripPointerCasts(value);
  if (stripped !== value) return [stripped];
  if (value.is('select')) return [value.ifTrue, value.ifFalse];
  if (value.is('phi')) return value.operands;
  if (!(value instanceof Argument)) return [onlyStoredValue(value) ?? []].flat();
  // SYCL calls printf through a wrapper, which is not inlined without optimization.
  const { func, index } = value;
  return func.hasLocalLinkage && !isAddressTaken(func) ? func.callers.map((call) => call.operands[index]) : [];
}

/** The literals that the pointer may stand for. Undefined if it may point to anything else. */
export function literalsOf(pointer: Value): GlobalVariable[] | undefined {
  const origins: Value[] = [];
  reachable([pointer], (value) => {
    const sources = sourcesOf(value);
    if (!sources.length) origins.push(value);
    return sources;
  });
  return origins.length && origins.every(isLiteral) ? origins : undefined;
}

/** How many arguments the format prints. */
export const countConversions = ({ initializer }: GlobalVariable): number =>
  stringOf(initializer)!.replaceAll('%%', '').split('%').length - 1;
