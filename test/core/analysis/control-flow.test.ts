/** Each analysis against its definition, on random graphs. */
import fc from 'fast-check';
import {
  type Block,
  DominatorTree,
  FrontierInfo,
  type Func,
  LoopInfo,
  parseModule,
  PostDominatorTree,
  UniformityInfo,
} from 'passmill';
import { stronglyConnectedComponents } from 'passmill/low-level';
import { expect, it } from 'vitest';

const graphs = fc
  .integer({ min: 1, max: 10 })
  .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }));

function functionOf(edges: number[][]): Func {
  const blocks = edges.map(([first, ...rest], node) => {
    const cases = rest.map((target, index) => `i32 ${index}, label %b${target}`).join(' ');
    return `b${node}: ${first === undefined ? 'ret void' : `switch i32 %x, label %b${first} [${cases}]`}`;
  });
  return parseModule(`define void @f(i32 %x) {\nentry: br label %b0\n${blocks.join('\n')}\n}`).functions[0];
}

function reached(start: Block, avoided?: Block): Set<Block> {
  const seen = new Set(start === avoided ? [] : [start]);
  for (const block of seen) for (const next of block.successors) if (next !== avoided) seen.add(next);
  return seen;
}

const names = (blocks: Iterable<Block>) => [...blocks].map((block) => block.name).sort();
const check = (test: (fn: Func, dominators: DominatorTree) => void) =>
  fc.assert(
    fc.property(graphs.map(functionOf), (fn) => test(fn, new DominatorTree(fn))),
    { numRuns: 200, seed: 1 },
  );

it('finds dominators, and the last one that two blocks share', () =>
  check((fn, dominators) => {
    const blocks = [...reached(fn.entry)];
    for (const a of blocks) {
      for (const b of blocks) {
        expect(dominators.dominates(a, b)).toBe(!reached(fn.entry, a).has(b));
        const shared = dominators.reversePostOrder.filter(
          (c) => dominators.dominates(c, a) && dominators.dominates(c, b),
        );
        expect(dominators.commonDominator(a, b).name).toBe(shared.at(-1)!.name);
      }
    }
  }));

it('finds dominance frontiers, and iterates them', () =>
  check((fn, dominators) => {
    const blocks = [...reached(fn.entry)];
    const frontierOf = (block: Block) =>
      blocks.filter(
        (join) =>
          (join === block || !dominators.dominates(block, join)) &&
          join.predecessors.some((from) => blocks.includes(from) && dominators.dominates(block, from)),
      );
    const frontiers = new FrontierInfo(dominators);
    for (const block of blocks) {
      expect(names(frontiers.of(block))).toEqual(names(frontierOf(block)));
      const iterated = new Set(frontierOf(block));
      for (const join of iterated) for (const further of frontierOf(join)) iterated.add(further);
      expect(names(frontiers.iterated([block]))).toEqual(names(iterated));
    }
  }));

it('finds post-dominators, and the branches that decide whether a block runs', () =>
  check((fn, dominators) => {
    const returns = (from: Block, avoided?: Block) => [...reached(from, avoided)].some(({ last }) => last!.is('ret'));
    fc.pre(fn.blocks.every((block) => returns(block)));
    const tree = new PostDominatorTree(dominators);
    for (const a of fn.blocks) for (const b of fn.blocks) expect(tree.postDominates(a, b)).toBe(!returns(b, a));
    for (const block of fn.blocks) {
      const decides = (branch: Block) =>
        (branch === block || !tree.postDominates(block, branch)) &&
        branch.successors.some((next) => tree.postDominates(block, next));
      expect(names(tree.controllers(block))).toEqual(names(fn.blocks.filter(decides)));
    }
  }));

it('finds loops and how they nest', () =>
  check((fn, dominators) => {
    const blocks = [...reached(fn.entry)];
    const loops = new LoopInfo(dominators);
    for (const header of blocks) {
      const latches = header.predecessors.filter((from) => blocks.includes(from) && dominators.dominates(header, from));
      expect(loops.isHeader(header)).toBe(latches.length > 0);
      if (!latches.length) continue;
      const body = blocks.filter((block) => block === header || latches.some((at) => reached(block, header).has(at)));
      const loop = loops.loopOf(header)!;
      expect(names(loop.blocks)).toEqual(names(body));
      expect(names(fn.blocks.filter((block) => loop.contains(block)))).toEqual(names(body));
      expect(loop.outermost(() => true)!.depth).toBe(1);
    }
  }));

it('lists strongly connected components after those that they lead to', () =>
  check((fn, { graph }) => {
    const components = stronglyConnectedComponents(graph.successors);
    const rank = (block: Block) => components.findIndex((members) => members.includes(block.index));
    for (const a of fn.blocks)
      for (const b of reached(a)) expect(Math.sign(rank(a) - rank(b))).toBe(reached(b).has(a) ? 0 : 1);
  }));

it('knows that lanes take different values of a uniform counter out of a loop', () => {
  const [fn] = parseModule(`define void @f(i32 %lane) {
  entry:
    br label %loop
  loop:
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    %next = add i32 %i, 1
    %more = icmp ult i32 %next, %lane
    br i1 %more, label %loop, label %end
  end:
    ret void
  }`).functions;
  const dominators = new DominatorTree(fn);
  const uniformity = new UniformityInfo(fn, new LoopInfo(dominators), new PostDominatorTree(dominators), []);
  const [, loop, end] = fn.blocks;
  expect(uniformity.isUniformAt(fn.lookup('next')!, loop.last!)).toBe(true);
  expect(uniformity.isUniformAt(fn.lookup('next')!, end.last!)).toBe(false);
});
