/** Where a lane of a vector or a member of an aggregate comes from. */
import { laneCount } from '../analysis/demanded-elements.ts';
import { isPoison } from '../fold/fold.ts';
import { Constant, numberOf, poison, Undef } from '../ir/constants.ts';
import type { Value } from '../ir/value.ts';
import type { ExtractElementInst, InsertElementInst, ShuffleInst } from '../ir/views.ts';

/** Enough to build the longest OpenCL vector twice over. */
const MAX_STEPS = 40;

/** A scalar, or a lane of a vector that is not looked into. */
export type LaneSource = { readonly scalar: Value } | { readonly vector: Value; readonly lane: number };

/** Follows a lane back through inserts and shuffles. */
export function traceLane(start: Value, startLane: number): LaneSource {
  let vector = start;
  let lane = startLane;
  for (let step = 0; step < MAX_STEPS; step++) {
    if (vector.is('insertelement')) {
      const inserted = numberOf(vector.index);
      if (inserted === undefined) break;
      if (inserted === lane) return { scalar: vector.value };
      vector = vector.vector;
    } else if (vector.is('shufflevector')) {
      const from: number = vector.mask[lane];
      const length = laneCount(vector.left.type);
      if (from < 0) return { scalar: poison(vector.type.scalar) };
      vector = from < length ? vector.left : vector.right;
      lane = from < length ? from : from - length;
    } else break;
  }
  const scalar = vector instanceof Constant ? vector.member(lane) : undefined;
  return scalar ? { scalar } : { vector, lane };
}

export function simplifyExtractElement({ vector, index, type }: ExtractElementInst): Value | undefined {
  const lane = numberOf(index);
  const length = laneCount(vector.type);
  if (vector.is('insertelement') && vector.index === index) return vector.value;
  if (lane === undefined || !length) return vector instanceof Constant ? vector.splat : undefined;
  const source = lane < length ? traceLane(vector, lane) : { scalar: poison(type) };
  return 'scalar' in source ? source.scalar : undefined;
}

export function simplifyInsertElement({ vector, value, index, type }: InsertElementInst): Value | undefined {
  const lane = numberOf(index);
  if (isPoison(value)) return vector;
  if (lane === undefined || !laneCount(type)) return undefined;
  if (lane >= laneCount(type)) return poison(type);
  const source = traceLane(vector, lane);
  if ('scalar' in source) return source.scalar === value ? vector : undefined;
  const isSame = value.is('extractelement') && value.vector === source.vector && numberOf(value.index) === source.lane;
  return isSame ? vector : undefined;
}

/** A shuffle that leaves every lane of some vector in place is that vector. */
export function simplifyShuffle(shuffle: ShuffleInst): Value | undefined {
  const { mask, type } = shuffle;
  if (!laneCount(type)) return undefined;
  if (mask.every((from) => from < 0)) return poison(type);
  const whole = shuffle.operands.find(
    (operand, side) =>
      operand.type === type && mask.every((from, lane) => from < 0 || from === lane + side * mask.length),
  );
  if (whole) return whole;
  let origin: Value | undefined;
  for (let lane = 0; lane < mask.length; lane++) {
    const source = traceLane(shuffle, lane);
    if ('scalar' in source) {
      if (!isPoison(source.scalar)) return undefined;
    } else if (source.lane !== lane || (origin ??= source.vector) !== source.vector) return undefined;
  }
  return origin ? (origin.type === type ? origin : undefined) : poison(type);
}

/** The member at a path of indices, if it was inserted or is constant. */
export function traceMember(start: Value, startPath: readonly number[]): Value | undefined {
  let [aggregate, path] = [start, startPath];
  for (let step = 0; step < MAX_STEPS && aggregate.is('insertvalue'); step++) {
    const written = aggregate.path;
    const wanted = path;
    if (written.some((index, depth) => depth < wanted.length && wanted[depth] !== index))
      aggregate = aggregate.aggregate;
    else if (written.length > path.length) return undefined;
    else [aggregate, path] = [aggregate.value, path.slice(written.length)];
    if (!path.length) return aggregate;
  }
  if (!(aggregate instanceof Constant)) return undefined;
  return path.reduce<Constant | undefined>((whole, index) => whole?.member(index), aggregate);
}

/** The scalar that a vector has in every lane. */
export function splatSource(vector: Value): Value | undefined {
  if (vector instanceof Constant) return vector instanceof Undef ? undefined : vector.splat;
  if (!vector.is('shufflevector') || !laneCount(vector.type) || vector.mask.some((from) => from !== vector.mask[0]))
    return undefined;
  const source = traceLane(vector, 0);
  return 'scalar' in source ? source.scalar : undefined;
}
