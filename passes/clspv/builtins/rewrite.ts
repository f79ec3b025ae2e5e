/** How the passes find the calls of builtins, and apply formulas to them. */
import { builtinName, errorAt, type Module, UserError, type Value } from 'passmill';
import { rewriteBuiltinWith } from '../../opencl/builtins/families.ts';
import type { Rewrite, Site } from '../../opencl/builtins/site.ts';
import { type Formula, joinLanes, type Term, termsAt } from './term.ts';

/** Rewrites the calls of each builtin for which `find` has something. */
export function rewriteBuiltins(module: Module, find: (name: string) => Rewrite | undefined): void {
  for (const fn of module.functions) {
    const name = builtinName(fn.name);
    // Clang mangles all builtins but its own helpers. A plain `sin` is the program's.
    const rewrite = fn.isDeclaration && (name !== fn.name || name.startsWith('__to_')) && find(name);
    if (!rewrite) continue;
    try {
      rewriteBuiltinWith(fn, rewrite);
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw errorAt(fn.callers[0] ?? fn, `'${name}' is declared as ${fn.functionType}, which does not fit the builtin`);
    }
  }
}

export const termsOf = ({ b, args }: Site): Term[] => termsAt(b, args);

/** Spreads the scalars among vectors. Vulkan has no vector longer than four, so those are done lane by lane. */
export function lanewise(formula: Formula, args: readonly Term[]): Term {
  const shape = args.find(({ type }) => type.kind === 'vector')?.type;
  if (shape?.kind !== 'vector') return formula(...args);
  if (shape.length <= 4) return formula(...args.map((arg) => arg.spread(shape)));
  const lanes = args.map((arg) => arg.lanes());
  return joinLanes(Array.from({ length: shape.length }, (_, at) => formula(...lanes.map((of) => of[at] ?? of[0]))));
}

export const applyLanewise = (site: Site, formula: Formula): Value => lanewise(formula, termsOf(site)).value;

export type IntegerBuiltins = (isUnsigned: boolean) => Readonly<Record<string, Formula>>;

/** Leaves alone the overloads for floats. */
export function integerBuiltin(name: string, table: IntegerBuiltins): Rewrite | undefined {
  if (!Object.hasOwn(table(false), name)) return undefined;
  return (site) =>
    site.type.scalar.kind === 'float' ? undefined : applyLanewise(site, table(site.isUnsigned(0))[name]);
}
