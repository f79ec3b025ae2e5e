/** Removes the sampled images that nothing looks at once their getters are gone. */
import { type CallInst, type Instruction, isLifetimeMarker, type Origins, type Use, type Value, zero } from 'passmill';

const isCopy = (user: Instruction): boolean => user.isCast() || (user as Instruction).is('phi', 'select', 'freeze');

/** The values and stack slots that the use hands its operand on to. Undefined if it does anything else with it. */
function receiversOf({ user, index }: Use<Instruction>, origins: Origins): readonly Value[] | undefined {
  if (isCopy(user) || (user.is('load') && user.pointer.is('alloca'))) return [user];
  if (isLifetimeMarker(user)) return [];
  if (user.is('store')) return !user.pointer.is('alloca') ? undefined : index === 0 ? [user.pointer] : [];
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
