/** A phi's list of incoming blocks. A long list gets an index, so that editing every edge in turn stays linear. */
import type { Block } from './block.ts';

export const MANY_EDGES = 32;

const indices = new WeakMap<readonly Block[], Map<Block, number[]>>();

function enter(index: Map<Block, number[]>, block: Block, position: number): void {
  const positions = index.get(block);
  if (positions) positions.push(position);
  else index.set(block, [position]);
}

export function edgePositions(blocks: readonly Block[], block: Block): readonly number[] {
  if (blocks.length <= MANY_EDGES) {
    const positions: number[] = [];
    for (let at = 0; at < blocks.length; at++) if (blocks[at] === block) positions.push(at);
    return positions;
  }
  let index = indices.get(blocks);
  if (!index) {
    indices.set(blocks, (index = new Map()));
    for (let at = 0; at < blocks.length; at++) enter(index, blocks[at], at);
  }
  return index.get(block) ?? [];
}

function leave(index: Map<Block, number[]>, block: Block, position: number): void {
  const positions = index.get(block)!;
  positions[positions.lastIndexOf(position)] = positions[positions.length - 1];
  positions.pop();
}

/** `position` may be the length of the list. */
export function setEdge(blocks: Block[], position: number, block: Block): void {
  const index = blocks.length > MANY_EDGES ? indices.get(blocks) : undefined;
  if (index && position < blocks.length) leave(index, blocks[position], position);
  if (index) enter(index, block, position);
  blocks[position] = block;
}

export function popEdge(blocks: Block[]): void {
  const block = blocks.pop()!;
  if (blocks.length === MANY_EDGES) indices.delete(blocks);
  const index = blocks.length > MANY_EDGES ? indices.get(blocks) : undefined;
  if (index) leave(index, block, blocks.length);
}
