/** Relational builtins. OpenCL's truth is an integer, 1 in a scalar and -1 in a vector; SPIR-V's is a boolean. */
import { type FloatPredicate, I1, I32, I8, int, intType, type Type, type Value, withScalar, zero } from 'passmill';
import { type Family, keyOf, type Rewrite, rowOf, type Site } from './site.ts';

const COMPARISONS: Readonly<Record<string, FloatPredicate>> = {
  isequal: 'oeq',
  isnotequal: 'une',
  isgreater: 'ogt',
  isgreaterequal: 'oge',
  isless: 'olt',
  islessequal: 'ole',
  islessgreater: 'one',
  isordered: 'ord',
  isunordered: 'uno',
};
const TESTS: Readonly<Record<string, string>> = {
  isfinite: 'IsFinite',
  isinf: 'IsInf',
  isnan: 'IsNan',
  isnormal: 'IsNormal',
  signbit: 'SignBitSet',
};
const REDUCTIONS: Readonly<Record<string, string>> = { any: 'Any', all: 'All' };

const booleans = (shape: Type): Type => withScalar(shape, I1);

function asTruth({ b, type }: Site, condition: Value): Value {
  return type.scalar === I1 ? condition : b.select(condition, int(type, type.kind === 'vector' ? -1 : 1), zero(type));
}

const reduce =
  (instruction: string, predicate: 'slt' | 'ne'): Rewrite =>
  (site) => {
    const lanes = site.b.icmp(predicate, site.args[0], 0);
    return asTruth(site, lanes.type === I1 ? lanes : site.spirv(instruction, [lanes], I1));
  };

export function comparison(name: string): Rewrite | undefined {
  const predicate = rowOf(COMPARISONS, name);
  return predicate && ((site) => asTruth(site, site.b.fcmp(predicate, site.args[0], site.args[1])));
}

export const RELATIONAL: Family = {
  toSpirv(name) {
    const [test, reduction] = [rowOf(TESTS, name), rowOf(REDUCTIONS, name)];
    if (test) return (site) => asTruth(site, site.spirv(test, site.args, booleans(site.type)));
    return reduction ? reduce(reduction, 'slt') : comparison(name);
  },

  toOpencl({ entry: { name } }) {
    const [test, reduction] = [keyOf(TESTS, name), keyOf(REDUCTIONS, name)];
    if (!test && !reduction) return undefined;
    return (site) => {
      const { b, type } = site;
      const [value] = site.args;
      if (reduction)
        return b.resize(site.opencl(reduction, [b.resize(value, withScalar(value.type, I8), 'sext')], I32), type);
      return b.resize(
        site.opencl(test!, [value], type.kind === 'vector' ? withScalar(type, intType(value.type.scalar.bits)) : I32),
        type,
        'sext',
      );
    };
  },

  /** C++ has no vectors of booleans, so callers use vectors of bytes. */
  tidy({ entry: { name, category } }) {
    if (category !== 'Relational_and_Logical' || name === 'Select' || name.startsWith('Logical')) return undefined;
    if (keyOf(REDUCTIONS, name))
      return (site) => (site.args[0].type.scalar === I1 ? undefined : reduce(name, 'ne')(site));
    return (site) =>
      site.type.scalar === I1 ? undefined : asTruth(site, site.spirv(name, site.args, booleans(site.type)));
  },
};
