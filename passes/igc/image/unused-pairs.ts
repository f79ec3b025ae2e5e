/** Removes the sampled images that nothing looks at once their getters are gone. */
import { type CallInst, type Instruction, isLifetimeMarker, type Origins, type Use, type Value, zero } from 'passmill';

const isCopy = (user: Instruction): boolean => user.isCast() || (user as Instruction).is('phi', 'select', 'freeze');

/** The loads from the stack slot, unless its address goes elsewhere or the pointer is not one to a slot. */
function loadsFrom(slot: Value): Value[] | undefined {
  if (!slot.is('alloca')) return undefined;
  const isPlain = slot.uses.every(
    ({ user, index }) => user.is('load') || (user.is('store') && index === 1) || isLifetimeMarker(user),
  );
  return isPlain ? slot.users.filter((user) => user.is('load')) : undefined;
}

/** The values that the use hands its operand on to. Undefined if it does anything else with it. */
function receiversOf({ user, index }: Use<Instruction>, origins: Origins): readonly Value[] | undefined {
  if (isCopy(user)) return [user];
  if (user.is('store')) return index === 0 ? loadsFrom(user.pointer) : undefined;
  if (user.is('ret')) return origins.callsTo(user.func!);
  const callee = user.is('call') ? user.calledFunction : undefined;
  return callee && !callee.isDeclaration && index < callee.args.length ? [callee.args[index]] : undefined;
}

export function eraseUnusedPairs(pairs: readonly CallInst[], origins: Origins): void {
  const senders = new Map<Value, Value[]>(pairs.map((pair) => [pair, []]));
  const observed = new Set<Value>();
  for (const value of senders.keys()) {
    for (const use of value.uses as Use<Instruction>[]) {
      const receivers = receiversOf(use, origins);
      if (!receivers) observed.add(value);
      for (const receiver of receivers ?? []) {
        if (!senders.has(receiver)) senders.set(receiver, []);
        senders.get(receiver)!.push(value);
      }
    }
  }
  for (const value of observed) for (const sender of senders.get(value)!) observed.add(sender);
  const unused = new Set<Instruction>(pairs.filter((pair) => !observed.has(pair)));
  for (const member of unused) for (const user of member.users) if (isCopy(user)) unused.add(user);
  // Not undef, which a `noundef` parameter must not be given.
  for (const member of unused) member.replaceWith(zero(member.type));
}
