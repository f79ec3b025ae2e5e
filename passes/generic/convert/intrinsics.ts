/** Converts intrinsics: expands those that the version lacks, and gives the others the names and signatures that it knows. */
import type { Func, Module } from 'passmill';
import { EXPANSIONS, type Expansions } from '../../spirv/expansions.ts';
import { lowerIntrinsics } from '../../spirv/intrinsics.ts';
import { convertSignature, dropPartialLifetimes } from './intrinsic-signatures.ts';
import { lacks, versionTable } from './versions.ts';

/** Target-independent intrinsics, by the start of their names. */
const ADDED_IN = versionTable({
  15: 'is.fpclass fptrunc.round memset.inline',
  16: 'threadlocal.address',
  17: `ldexp frexp vector.reduce.fmaximum vector.reduce.fminimum experimental.convergence get.fpenv set.fpenv reset.fpenv`,
  18: 'exp10 get.fpmode set.fpmode reset.fpmode',
  19: `tan asin acos atan sinh cosh tanh scmp ucmp readsteadycounter allow.ubsan.check allow.runtime.check
    experimental.vector.compress`,
  20: 'atan2 sincos minimumnum maximumnum fake.use experimental.memset.pattern',
  21: 'modf sincospi',
  22: 'reloc.none clmul structured.gep',
});

const keyOf = ({ name }: Func): string | undefined =>
  [...ADDED_IN.keys()].find((key) => `${name}.`.startsWith(`llvm.${key}.`));

const OWN_EXPANSIONS: Expansions = {
  'threadlocal.address': (_, [variable]) => variable,
  'memset.inline': (b, args, { type, attributes }) => b.intrinsic('memset', type, args, { attributes }),
};

export function convertIntrinsics(module: Module, version: number): void {
  const missing = [...ADDED_IN.keys()].filter((key) => ADDED_IN.get(key)! > version);
  const expansions = { ...EXPANSIONS, ...OWN_EXPANSIONS };
  lowerIntrinsics(
    module,
    Object.fromEntries(missing.flatMap((key) => (key in expansions ? [[key, expansions[key]]] : []))),
  );
  if (version >= 22) module.definitions.forEach(dropPartialLifetimes);
  for (const fn of module.functions) {
    if (!fn.isIntrinsic || fn.erased) continue;
    if (!missing.includes(keyOf(fn)!)) convertSignature(fn, version);
    else if (fn.isUsed) throw lacks(version, `the intrinsic @${fn.name}`, fn.callers[0]);
    else fn.erase();
  }
}
