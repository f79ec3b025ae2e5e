/** The builtins that test lanes and choose between them. Those that are one comparison come from OpenCL's lowering. */
import { I1, memberCount, numberOf, type Type } from 'passmill';
import type { Rewrite } from '../../opencl/builtins/site.ts';
import { smallestNormal } from './math/toolkit.ts';
import { applyLanewise, termsOf } from './rewrite.ts';
import { type Formula, joinLanes, type Term } from './term.ts';

/** OpenCL's truth is 1 in a scalar and -1 in a vector. */
const truth = (condition: Term, type: Type): Term => condition.resize(type, type.kind !== 'vector');

const test =
  (formula: Formula): Rewrite =>
  (site) =>
    truth(termsOf(site)[0].wrap(applyLanewise(site, formula)), site.type).value;

function isNormal(x: Term): Term {
  const exponent = x.bits().and(x.like(Infinity).bits());
  return exponent.ge(x.like(smallestNormal(x)).bits()).and(x.isFinite());
}

const signBits = (x: Term, type: Type): Term =>
  x.type.kind === 'vector' ? x.shr(x.width - 1) : x.ushr(x.width - 1).resize(type, true);

const reduction =
  (instruction: 'Any' | 'All'): Rewrite =>
  (site) => {
    const [x] = termsOf(site);
    if (x.type.kind !== 'vector') return signBits(x, site.type).value;
    const signs = x.lt(0);
    const lanes = x.type.length > 4 ? signs.lanes() : [];
    const quarter = (at: number): Term => joinLanes(lanes.slice(4 * at, 4 * at + 4));
    const reduce = (at: number): Term => (lanes.length ? quarter(at) : signs).spirv(instruction, I1);
    let result = reduce(0);
    for (let at = 1; 4 * at < lanes.length; at++)
      result = instruction === 'Any' ? result.or(reduce(at)) : result.and(reduce(at));
    return truth(result, site.type).value;
  };

export const SELECTION: Readonly<Record<string, Rewrite>> = {
  isnan: test((x) => x.isNan()),
  isinf: test((x) => x.isInf()),
  isfinite: test((x) => x.isFinite()),
  isnormal: test(isNormal),
  signbit: (site) => signBits(termsOf(site)[0].bits(), site.type).value,
  select: (site) => {
    const [x, y, mask] = termsOf(site);
    return (mask.type.kind === 'vector' ? x.unless(mask.lt(0), y) : y.unless(mask.eq(0), x)).value;
  },
};

const shuffle: Rewrite = (site) => {
  const sources = termsOf(site);
  const mask = sources.pop()!;
  const length = memberCount(sources[0].type);
  const indices = mask.and(length * sources.length - 1).lanes();
  const known = indices.map(({ value }) => numberOf(value));
  if (known.every((index) => index !== undefined)) return site.b.shuffle(sources[0].value, sources[1]?.value, known);
  const pick = (index: Term): Term => {
    const lane = sources.length > 1 ? index.and(length - 1) : index;
    const [first, second] = sources.map(({ value }) => index.wrap(site.b.extractElement(value, lane.value)));
    return second ? second.unless(index.ult(length), first) : first;
  };
  return joinLanes(indices.map(pick)).value;
};

/** These wait for the optimizer, which makes the masks of most shuffles constant. */
export const LATE_SELECTION: Readonly<Record<string, Rewrite>> = {
  any: reduction('Any'),
  all: reduction('All'),
  shuffle,
  shuffle2: shuffle,
  bitselect: (site) => {
    const [x, y, mask] = termsOf(site).map((term) => term.bits());
    return x.and(mask.not()).or(mask.and(y)).cast('bitcast', site.type).value;
  },
};
