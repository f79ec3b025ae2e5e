import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import { kindOf, ValueKind } from '../../ir/value.ts';

export const NO_EDGE = -1;

/** The edges into each block of one function at a time, last first, which is how LLVM lists those of a function that it parsed. */
export class IncomingEdges {
  private readonly firsts: number[] = [];
  /** For each edge, the position of its source and the next edge into the same block. */
  private readonly links: number[] = [];

  collect(fn: Func): void {
    const { blocks } = fn;
    const { firsts, links } = this;
    for (let index = 0; index < blocks.length; index++) firsts[index] = NO_EDGE;
    let edge = 0;
    for (let from = 0; from < blocks.length; from++) {
      const operands = blocks[from].terminator?.operands;
      for (let index = 0; operands !== undefined && index < operands.length; index++) {
        const target = operands[index] as Block;
        if (kindOf(target) !== ValueKind.block || target.parent !== fn) continue;
        links[edge] = from;
        links[edge + 1] = firsts[target.position];
        firsts[target.position] = edge;
        edge += 2;
      }
    }
  }

  firstInto(block: Block): number {
    return this.firsts[block.position];
  }

  nextOf(edge: number): number {
    return this.links[edge + 1];
  }

  sourceOf(edge: number): number {
    return this.links[edge];
  }
}
