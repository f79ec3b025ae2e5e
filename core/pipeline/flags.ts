import { UserError } from '../ir/source.ts';
import { PrintOptions } from './instruments/options.ts';
import type { GivenFlags } from './options.ts';
import { passInfo } from './pass.ts';
import type { Registry } from './registry.ts';
import { didYouMean } from './suggest.ts';

export function unknownFlag(name: string, registry: Registry, others: Iterable<string> = []): UserError {
  const unloaded = registry.catalog.flatMap(({ names = [] }) => names);
  const suggestion = didYouMean(
    name,
    [...registry.steps.keys(), ...registry.options.keys(), ...unloaded, ...others],
    '-',
  );
  return new UserError(`unknown pass or option '-${name}'.${suggestion || ' -print-passes and --help list them all.'}`);
}

/** Refuses unknown flags and bad values before any work is done. Passes that flags name get their full names. */
export async function checkFlags(flags: GivenFlags, registry: Registry): Promise<GivenFlags> {
  const checked = new Map(flags);
  for (const [flag, values] of flags) {
    await registry.search(flag, () => registry.options.has(flag));
    const option = registry.options.get(flag);
    if (!option) throw unknownFlag(flag, registry);
    option.parse(values);
  }
  for (const { flag, parse } of [PrintOptions.table.before, PrintOptions.table.after]) {
    const names: string[] = [];
    for (const name of parse(flags.get(flag) ?? [])) {
      const step = await registry.findStep(name);
      if (typeof step !== 'function')
        throw new UserError(`-${flag} names '${name}', which is not a pass.${didYouMean(name, registry.steps.keys())}`);
      names.push(passInfo(step).name);
    }
    if (names.length) checked.set(flag, names);
  }
  return checked;
}
