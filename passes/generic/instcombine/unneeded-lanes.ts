/** Removes the inserts and shuffle inputs whose lanes nothing needs. */
import {
  DemandedLanes,
  type Func,
  type InsertElementInst,
  type Instruction,
  numberOf,
  poison,
  type ShuffleInst,
} from 'passmill';
import { isPoison, laneCount, lowBits } from 'passmill/low-level';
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

function narrowInsert(insert: InsertElementInst, needed: bigint, combiner: Combiner): void {
  const { vector } = insert;
  const lane = numberOf(insert.index);
  if (lane === undefined) return;
  const own = lane < laneCount(insert.type) ? 1n << BigInt(lane) : 0n;
  if (!(needed & own)) combiner.replace(insert, vector);
  else if (needed === own && !isPoison(vector)) {
    insert.vector = poison(insert.type);
    combiner.release([vector]);
  }
}

const movesLanes = (instruction: Instruction): boolean => instruction.is('insertelement', 'shufflevector');

export function dropUnneededLanes(fn: Func, combiner: Combiner): void {
  const candidates = fn.instructions.filter(movesLanes);
  if (!candidates.length) return;
  const demanded = new DemandedLanes(fn);
  for (const instruction of candidates) {
    const needed = demanded.mask(instruction);
    if (needed === lowBits(laneCount(instruction.type)) || !combiner.dominators.isReachable(instruction.block))
      continue;
    if (instruction.is('shufflevector')) narrowShuffle(instruction, demanded.lanes(instruction), combiner);
    else if (instruction.is('insertelement')) narrowInsert(instruction, needed, combiner);
  }
}
