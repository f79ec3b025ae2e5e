/** The function attributes by which IGC tells how a function is called. */
import { type Attribute, Constant, type Func, GlobalValue, type Use, type Value } from 'passmill';
import { reachable } from './calls.ts';

/** Its address is taken, or another module may call or define it. */
export const REFERENCED_INDIRECTLY = 'referenced-indirectly';
/** It is called through a real stack frame, and so gets no implicit arguments. */
export const STACK_CALL = 'visaStackCall';
export const RECURSIVE = 'hasRecursion';
export const FORCED_STACK_CALL = 'igc-force-stackcall';

/** The values of the regkey `FunctionControl`. */
export const FunctionControl = { auto: 0, inline: 1, subroutine: 2, stackCall: 3, indirectCall: 4 } as const;

export const isTrue = (attribute: Attribute | undefined): boolean => attribute?.value === 'true';

/** Whether the function is used other than by a call or an annotation. */
export function isAddressTaken(fn: Func): boolean {
  const isCalled = ({ user, index }: Use): boolean => user.is('call') && index === user.operands.length - 1;
  const isWrapper = (value: Value): boolean => value instanceof Constant && !(value instanceof GlobalValue);
  const holders = reachable<Value>(
    fn.uses.filter((use) => !isCalled(use)).map(({ user }) => user),
    (user) => (isWrapper(user) ? user.users : []),
  );
  return [...holders].some((user) => !isWrapper(user) && user.name !== 'llvm.global.annotations');
}
