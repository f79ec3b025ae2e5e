/** Removes the inserts and shuffle inputs whose lanes nothing needs. */
import { DemandedLanes, type Func, isPoison, laneCount, numberOf, poison, type ShuffleInst } from 'passmill';
import type { Combiner } from './combiner.ts';

/** Blanks the lanes that are not needed only if that frees an input or the shuffle: equal masks are easier to merge. */
function narrowShuffle(shuffle: ShuffleInst, needed: readonly number[], combiner: Combiner): void {
  const length = laneCount(shuffle.left.type);
  const picks = needed.map((lane) => shuffle.mask[lane]).filter((from) => from >= 0);
  const isIdle = (side: number): boolean =>
    !isPoison(shuffle.operands[side]) && picks.every((from) => from < length === (side === 1));
  const isIdentity = shuffle.left.type === shuffle.type && needed.every((lane) => shuffle.mask[lane] === lane);
  if (!isIdle(0) && !isIdle(1) && !isIdentity) return;
  shuffle.mask = shuffle.mask.map((from, lane) => (needed.includes(lane) ? from : -1));
  combiner.revisit(shuffle);
}

export function dropUnneededLanes(fn: Func, combiner: Combiner): void {
  const candidates = fn.instructions.filter((instruction) => instruction.is('insertelement', 'shufflevector'));
  if (!candidates.length) return;
  const demanded = new DemandedLanes(fn);
  for (const instruction of candidates) {
    if (!laneCount(instruction.type) || !combiner.dominators.isReachable(instruction.block)) continue;
    const needed = demanded.lanes(instruction);
    if (instruction.is('shufflevector')) {
      if (needed.length < instruction.mask.length) narrowShuffle(instruction, needed, combiner);
      continue;
    }
    const { vector, index, type } = instruction;
    const lane = numberOf(index);
    if (lane === undefined) continue;
    if (!needed.includes(lane)) combiner.replace(instruction, vector);
    else if (needed.length === 1 && !isPoison(vector)) {
      instruction.vector = poison(type);
      combiner.release([vector]);
    }
  }
}
