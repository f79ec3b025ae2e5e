import { type GlobalVariable, Instruction, undef, type Use, type Value } from 'passmill';
import { isOperation } from 'passmill/low-level';
import { reachable } from '../support/calls.ts';
import { finalUses } from '../support/uses.ts';

const isAddressing = (user: Value): boolean => isOperation(user, 'bitcast', 'getelementptr');
const isPlainWrite = ({ user, index }: Use): boolean => user.is('store') && index === 1 && user.isSimple;

/** Deletes a variable that is at most written, with those writes. */
export function eraseIfUnread(variable: GlobalVariable): void {
  const uses = finalUses(variable, isAddressing);
  if (!uses.every(isPlainWrite)) return;
  for (const { user } of uses) (user as Instruction).erase();
  for (const address of reachable<Value>([variable], (value) => value.users))
    if (address instanceof Instruction) address.replaceWith(undef(address.type));
  variable.replaceAllUsesWith(undef(variable.type));
  variable.erase();
}
