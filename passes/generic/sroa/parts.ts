/** Cuts an `alloca` into parts that can each live in one value. */
import {
  type DataLayout,
  intType,
  isAggregate,
  memberCount,
  memberType,
  numberOf,
  type Type,
  vectorType,
} from 'passmill';
import { gcd, memberAt, repeatByte } from 'passmill/low-level';
import { type Accesses, type BulkAccess, type Leaf, MAX_PIECES, type Range } from './accesses.ts';

export interface Part extends Range {
  /** A part that is accessed in several sizes is a vector of their largest common unit. */
  readonly type: Type;
}

/** The vector lengths that SPIR-V has, and 1 for a scalar. */
const LANE_COUNTS = new Set([1, 2, 3, 4, 8, 16]);
const UNIT_SIZES = new Set([1, 2, 4, 8]);

/** How many of the sorted items come before the first that `isPast` holds for. */
function countBefore<T>(items: readonly T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Those of the sorted, disjoint ranges that share a byte with `range`. */
export function overlapping<R extends Range>(ranges: readonly R[], { start, end }: Range): R[] {
  if (start === end) return [];
  return ranges.slice(
    countBefore(ranges, (range) => range.end > start),
    countBefore(ranges, (range) => range.start >= end),
  );
}

/** Joins the ranges that overlap. */
function cluster<R extends Range>(ranges: readonly R[]): (Range & { members: R[] })[] {
  const clusters: { start: number; end: number; members: R[] }[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = clusters.at(-1);
    if (last && range.start < last.end) {
      last.end = Math.max(last.end, range.end);
      last.members.push(range);
    } else clusters.push({ start: range.start, end: range.end, members: [range] });
  }
  return clusters;
}

/** `cuts` are the offsets inside the part at which a copy starts or ends. */
function typeForPart({ start, end }: Range, leaves: readonly Leaf[], cuts: readonly number[]): Type | undefined {
  const [{ type: first }] = leaves;
  const isLikeFirst = ({ type, start: from }: Leaf): boolean =>
    from === start &&
    (type === first ||
      (type.kind === 'pointer' && first.kind === 'pointer' && type.addressSpace === first.addressSpace));
  if (!cuts.length && leaves.every(isLikeFirst)) return first;
  if (leaves.some(({ type }) => !UNIT_SIZES.has(type.scalar.bits / 8))) return undefined;
  const unit = [
    ...cuts.map((cut) => cut - start),
    ...leaves.map((leaf) => gcd(leaf.start - start, leaf.type.scalar.bits / 8)),
  ].reduce(gcd);
  const lanesIn = (range: Range): number => (range.end - range.start) / unit;
  if (![{ start, end }, ...leaves].every((range) => LANE_COUNTS.has(lanesIn(range)))) return undefined;
  const element = leaves.find(({ type }) => type.scalar.bits === 8 * unit)?.type.scalar ?? intType(8 * unit);
  return end - start === unit ? element : vectorType(element, lanesIn({ start, end }));
}

/** The member of `whole` that starts at `offset` if it ends by `end`, or else a few bytes as an integer. */
function naturalPart(whole: Type, offset: number, end: number, layout: DataLayout): Part {
  let [type, base, limit] = [whole, 0, end];
  while (isAggregate(type) && memberCount(type) && offset - base < layout.storeSize(type)) {
    const index = memberAt(type, offset - base, layout);
    if (index + 1 < memberCount(type)) limit = Math.min(limit, base + layout.memberOffset(type, index + 1));
    [type, base] = [memberType(type, index)!, base + layout.memberOffset(type, index)];
  }
  const size = layout.storeSize(type);
  if (!isAggregate(type) && base === offset && offset + size <= limit && type.scalar.bits % 8 === 0)
    return { start: offset, end: offset + size, type };
  const bytes = [4, 2, 1].find((length) => offset % length === 0 && offset + length <= limit)!;
  return { start: offset, end: offset + bytes, type: intType(8 * bytes) };
}

/** Parts for the bytes that no load or store names, but that one transfer brings in and another takes out. */
function partsInTransit(
  whole: Type,
  parts: readonly Part[],
  bulk: readonly BulkAccess[],
  cuts: readonly number[],
  layout: DataLayout,
): Part[] | undefined {
  const [read, written] = [true, false].map((reads) => cluster(bulk.filter((access) => access.reads === reads)));
  if (!read.length || !written.length) return [];
  const bounds = [...new Set([...cuts, ...parts.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const found: Part[] = [];
  for (let index = 1; index < bounds.length; index++) {
    const gap = { start: bounds[index - 1], end: bounds[index] };
    if (overlapping(parts, gap).length || !overlapping(read, gap).length || !overlapping(written, gap).length) continue;
    for (let offset = gap.start; offset < gap.end; offset = found.at(-1)!.end)
      if (found.push(naturalPart(whole, offset, gap.end, layout)) > MAX_PIECES / 4) return undefined;
  }
  return found;
}

function canSplit(access: BulkAccess, parts: readonly Part[], layout: DataLayout): boolean {
  const touched = overlapping(parts, access);
  const byte = numberOf(access.transfer.byte);
  // A copy moves whole bytes, and a value such as an i1 does not hold all of its byte.
  const accepts = ({ type }: Part): boolean =>
    byte === undefined ? type.scalar.bits % 8 === 0 : repeatByte(byte, type, layout) !== undefined;
  return touched.length <= MAX_PIECES && touched.every(accepts);
}

/** The parts in order, or undefined if some bytes fit no value. */
export function findParts(whole: Type, { typed, bulk }: Accesses, layout: DataLayout): Part[] | undefined {
  const cuts = [...new Set(bulk.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const parts: Part[] = [];
  for (const { start, end, members } of cluster(typed.flatMap(({ leaves }) => leaves))) {
    const inside = cuts.slice(
      countBefore(cuts, (cut) => cut > start),
      countBefore(cuts, (cut) => cut >= end),
    );
    const type = typeForPart({ start, end }, members, inside);
    if (!type) return undefined;
    parts.push({ start, end, type });
  }
  const inTransit = partsInTransit(whole, parts, bulk, cuts, layout);
  const all = inTransit && [...parts, ...inTransit].sort((a, b) => a.start - b.start);
  return all && bulk.every((access) => canSplit(access, all, layout)) ? all : undefined;
}
