/** The builtins that move data: `vload` and `vstore` and their forms for halves. */
import { FLOAT, HALF, I16, I32, memberCount, type Type, type Value, vectorType } from 'passmill';
import { range } from 'passmill/low-level';
import { type Rewrite, rowOf, type Site } from '../../opencl/builtins/site.ts';
import { spirvCall } from '../../spirv/dialect.ts';
import { type Rounding, roundToFit } from './conversions.ts';
import { type BuiltinSettings, wantsNative } from './options.ts';
import { termsOf } from './rewrite.ts';
import { joinLanes, type Term } from './term.ts';

const ACCESS = /^v(load|store)(a?)(_half)?(2|3|4|8|16)?(_rt[ezpn])?$/;
const PAIR = vectorType(FLOAT, 2);

/** The address of each element of the `offset`th group, where the groups are `stride` elements apart. */
function addresses({ b, args }: Site, element: Type, stride: number): (at: number) => Value {
  const [offset, pointer] = args.slice(-2);
  const first = b.mul(offset, stride);
  return (at) => b.gep(element, pointer, [at ? b.add(first, at) : first]);
}

function loadElements(site: Site, element: Type, count: number, stride = count): Term[] {
  const [offset] = termsOf(site);
  const address = addresses(site, element, stride);
  return range(count).map((at) => offset.wrap(site.b.load(element, address(at))));
}

function storeElements(site: Site, elements: readonly Term[], stride = elements.length): Value {
  const address = addresses(site, elements[0].type, stride);
  return elements.map(({ value }, at) => site.b.store(value, address(at)))[0];
}

const inPairs = <T>(items: readonly T[]): T[][] =>
  range(Math.ceil(items.length / 2)).map((at) => items.slice(2 * at, 2 * at + 2));

/** Through `UnpackHalf2x16`, which needs no arithmetic on halves. Aligned ones are read as whole words. */
function loadHalves(site: Site, count: number, isAligned: boolean): Value {
  const { b } = site;
  const join = ([low, high]: Term[]): Term =>
    high ? low.resize(I32, true).or(high.resize(I32, true).shl(16)) : low.resize(I32, true);
  const words = isAligned
    ? loadElements(site, I32, Math.ceil(count / 2))
    : inPairs(loadElements(site, I16, count)).map(join);
  const pairs = words.map((word) => word.spirv('glsl_UnpackHalf2x16', PAIR));
  if (count === 2) return pairs[0].value;
  if (pairs.length === 2) return b.shuffle(pairs[0].value, pairs[1].value, range(count));
  return joinLanes(pairs.flatMap((pair) => pair.lanes()).slice(0, count)).value;
}

/** `PackHalf2x16` may round either way, so it is given numbers that need no rounding. */
function storeHalves(site: Site, isAligned: boolean, rounding: Rounding | undefined): Value {
  const [data] = termsOf(site);
  const count = memberCount(data.type) || 1;
  const lanes = (rounding ? roundToFit(data, HALF, rounding) : data).resize(FLOAT).lanes();
  const words = inPairs(lanes).map(([low, high = low.like(0)]) =>
    data.wrap(spirvCall(site.b, 'glsl_PackHalf2x16', I32, [joinLanes([low, high]).value])),
  );
  if (isAligned && count !== 3) return storeElements(site, words);
  const halves = range(count).map((at) => (at % 2 ? words[at >> 1].ushr(16) : words[at >> 1]).resize(I16));
  return storeElements(site, halves, isAligned ? 4 : count);
}

function vectorAccess(name: string, settings: BuiltinSettings): Rewrite | undefined {
  const [matched, direction, aligned, half, length = 1, suffix] = ACCESS.exec(name) ?? [];
  if (!matched) return undefined;
  const count = Number(length);
  const isAligned = Boolean(aligned) && count > 1;
  if (direction === 'load')
    return (site) =>
      half ? loadHalves(site, count, isAligned) : joinLanes(loadElements(site, site.type.scalar, count)).value;
  const rounding = (suffix as Rounding | undefined) ?? (wantsNative(settings, name) ? undefined : '_rte');
  return (site) => (half ? storeHalves(site, isAligned, rounding) : storeElements(site, termsOf(site)[0].lanes()));
}

const OTHERS: Readonly<Record<string, Rewrite>> = {
  prefetch: ({ args }) => args[0],
  atomic_init: ({ b, args: [pointer, value] }) => b.store(value, pointer),
};

export const memoryBuiltin = (name: string, settings: BuiltinSettings): Rewrite | undefined =>
  rowOf(OTHERS, name) ?? vectorAccess(name, settings);
