import type { Func } from '../ir/function.ts';
import { LocalValue } from '../ir/local-value.ts';
import { quoteName } from '../ir/strings.ts';
import type { Value } from '../ir/value.ts';

/** Names the values of one function as the printer would: `%x`, `%3`, `@g`. */
export function valueNamer(fn: Func): (value: Value) => string {
  const locals = [...fn.args, ...fn.blocks.flatMap((block) => [block, ...block.instructions])];
  const numbers = new Map<Value, number>(
    locals.filter((value) => !value.name && value.type.kind !== 'void').map((value, slot) => [value, slot]),
  );
  return (value) => `${value instanceof LocalValue ? '%' : '@'}${numbers.get(value) ?? quoteName(value.name)}`;
}
