/** Whether memory may have changed between two instructions. */
import { type Block, type DominatorTree, type Instruction, mayWriteMemory } from 'passmill';

/** The blocks and writes that one question may look at. Past that, the memory is taken to have changed. */
const BUDGET = 160;

/** A place in a block, told by how many writes come before it. */
export interface Moment {
  readonly block: Block;
  readonly writes: number;
}

function findWrites(block: Block): Instruction[] {
  const writes: Instruction[] = [];
  for (let instruction = block.first; instruction; instruction = instruction.next)
    if (mayWriteMemory(instruction)) writes.push(instruction);
  return writes;
}

export class MemoryHistory {
  private readonly writes: Instruction[][];
  private readonly isReadOnly: boolean;
  private readonly visited: Int32Array;
  private visit = 0;

  constructor(private readonly dominators: DominatorTree) {
    this.writes = dominators.graph.blocks.map(findWrites);
    this.isReadOnly = this.writes.every((writes) => !writes.length);
    this.visited = new Int32Array(this.writes.length);
  }

  /** The instructions that wrote memory when this was made, in order. */
  writesIn(block: Block): readonly Instruction[] {
    return this.writes[block.index];
  }

  /** Whether a write that `matters` lies on a path from one moment to another, which it dominates. */
  changesBetween(from: Moment, to: Moment, matters: (write: Instruction) => boolean): boolean {
    if (this.isReadOnly) return false;
    let budget = BUDGET;
    const scan = (block: number, start: number, end = this.writes[block].length): boolean => {
      budget -= 1 + end - start;
      if (budget < 0) return true;
      for (let index = end - 1; index >= start; index--) {
        const write = this.writes[block][index];
        if (!write.erased && matters(write)) return true;
      }
      return false;
    };
    const first = from.block.index;
    const last = to.block.index;
    if (first === last) return scan(first, from.writes, to.writes);
    if (scan(last, 0, to.writes) || scan(first, from.writes)) return true;
    const pending = [last];
    this.visited[first] = ++this.visit;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      for (const predecessor of this.dominators.graph.predecessors[block]) {
        if (--budget < 0) return true;
        if (this.visited[predecessor] === this.visit) continue;
        this.visited[predecessor] = this.visit;
        if (scan(predecessor, 0)) return true;
        pending.push(predecessor);
      }
    }
    return false;
  }
}
