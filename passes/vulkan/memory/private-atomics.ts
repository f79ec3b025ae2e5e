/** Vulkan has no atomics on the memory of one thread, where a plain load and store do the same. */
import { type CallInst, errorAt, Builder, type Module, type Value } from 'passmill';
import { replaceNamed, spirvFunction } from '../../spirv/dialect.ts';
import { Space } from '../interface.ts';
import { glsl } from '../math.ts';
import { Addresses } from './address.ts';
import { describe } from './variables.ts';

/** The new contents, from the old ones and the operands that follow the scope and the semantics. */
type Update = (b: Builder, old: Value, operands: readonly Value[]) => Value;

const UPDATES: Readonly<Record<string, Update>> = {
  AtomicLoad: (_, old) => old,
  AtomicExchange: (_, __, [value]) => value,
  AtomicCompareExchange: (b, old, [, value, expected]) => b.select(b.icmp('eq', old, expected), value, old),
  AtomicIIncrement: (b, old) => b.add(old, 1),
  AtomicIDecrement: (b, old) => b.sub(old, 1),
  ...Object.fromEntries(
    (['IAdd', 'ISub', 'And', 'Or', 'Xor'] as const).map((name): [string, Update] => [
      `Atomic${name}`,
      (b, old, [value]) => b.binary(name.replace('I', '').toLowerCase() as 'add', old, value),
    ]),
  ),
  ...Object.fromEntries(
    ['SMin', 'SMax', 'UMin', 'UMax'].map((name): [string, Update] => [
      `Atomic${name}`,
      (b, old, [value]) => glsl(b, name, old, value),
    ]),
  ),
  AtomicFAddEXT: (b, old, [value]) => b.binary('fadd', old, value),
  AtomicFMinEXT: (b, old, [value]) => glsl(b, 'NMin', old, value),
  AtomicFMaxEXT: (b, old, [value]) => glsl(b, 'NMax', old, value),
};

export const isAtomic = (call: CallInst): boolean => spirvFunction(call.callee)?.entry.category === 'Atomic';

function makePlain(call: CallInst): void {
  const { name } = spirvFunction(call.callee)!.entry;
  const [pointer, , , ...operands] = call.args;
  const b = Builder.before(call);
  if (name === 'AtomicStore') return call.replaceWith(b.store(operands[0], pointer));
  if (!UPDATES[name]) throw errorAt(call, `Op${name} is not available to shaders`);
  const old = b.load(call.type, pointer);
  b.store(UPDATES[name](b, old, operands), pointer);
  replaceNamed(call, old);
}

export function removePrivateAtomics(module: Module): void {
  const addresses = new Addresses(module.dataLayout);
  const isPrivate = (call: CallInst): boolean => {
    const { base } = addresses.of(call.operands[0]);
    return !base.is('call') && [Space.function, Space.private].some((space) => space === describe(base, call).space);
  };
  const calls = module.functions.flatMap((fn) => (spirvFunction(fn)?.entry.category === 'Atomic' ? fn.callers : []));
  calls.filter(isPrivate).forEach(makePlain);
}
