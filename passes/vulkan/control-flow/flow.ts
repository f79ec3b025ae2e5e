/** Control on its way from the blocks that have been placed to those that have not. */
import type { Block, Value } from 'passmill';

/** The edges of one terminator that still need their target. */
export interface End {
  readonly block: Block;
  /** Positions among the terminator's operands. */
  readonly slots: readonly number[];
  /** The position of the block that control is bound for, or a value that holds it. */
  readonly goal: Value | number;
  /** The block of the input that control left, if there is only one. */
  readonly origin?: Block;
}

export class Flow {
  ends: End[] = [];
  /** For each goal, how many of its predecessors lead here. */
  readonly goals = new Map<number, number>();
  /** The goals that all their predecessors lead here, so that they can be placed. */
  readonly ready: number[] = [];
  /** Set if the ends leave a construct. It is called with the block that they meet in. */
  onMerge: ((merge: Block) => void) | undefined = undefined;

  constructor(private readonly isReady: (goal: number, arrivals: number) => boolean) {}

  addGoal(goal: number, arrivals: number): this {
    const total = arrivals + (this.goals.get(goal) ?? 0);
    this.goals.set(goal, total);
    if (this.isReady(goal, total)) this.ready.push(goal);
    return this;
  }

  /** Pours the smaller flow into the larger, which keeps the whole walk near linear, and returns that. */
  union(other: Flow): Flow {
    const ends = this.ends;
    for (const end of other.ends) ends.push(end);
    const [large, small]: Flow[] = this.goals.size < other.goals.size ? [other, this] : [this, other];
    for (const [goal, arrivals] of small.goals) large.addGoal(goal, arrivals);
    large.ends = ends;
    return large;
  }
}
