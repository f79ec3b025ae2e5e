/**
 * Lists of constants that need no map to look one up. A constant keeps its position in the last list that it joined, as
 * a `slot` that counts down from -1. So a list is good only until another takes one of its constants.
 */
import type { Constant } from '../../ir/constants.ts';
import { slotOf } from '../../ir/value.ts';

export const isListed = (list: readonly unknown[], constant: Constant, slot = slotOf(constant)): boolean =>
  ~slot < list.length && list[~slot] === constant;

/** The constant's position. It is added if it is missing. */
export function enlist(list: unknown[], constant: Constant): number {
  if (!isListed(list, constant)) constant.slot = -list.push(constant);
  return ~slotOf(constant);
}
