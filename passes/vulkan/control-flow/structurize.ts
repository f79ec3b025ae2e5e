/**
 * Gives a reducible function the structured control flow that shaders need, and declares each merge block.
 * No block is copied, lanes meet again as early as they can, and convergence tokens are honoured and then removed.
 *
 *   a: br %p, b, no          a: SelectionMerge(flow); br %p, b, flow
 *   b: br %q, yes, no   ->   b: SelectionMerge(...); br %q, yes, ...
 *   yes: br end              flow: %goal = phi; br (%goal == no), no, end
 *   no: br end
 */
import {
  type Block,
  branchOnlyTo,
  DominatorTree,
  type Func,
  type FunctionPass,
  pass,
  removeUnreachableBlocks,
  TOKEN,
} from 'passmill';
import { Constructs } from './constructs.ts';
import { repairValues } from './repair.ts';

const MERGES = /^llvm\.spv\.(loop|selection)\.merge|__spirv_(Loop|Selection)Merge/;

/** Merges that the input declares may be out of date, and are worked out again. */
function removeMerges(fn: Func): void {
  for (const call of fn.all('call')) {
    if (MERGES.test(call.callee.name)) call.erase();
  }
}

function removeTokens(fn: Func): void {
  const calls = fn.all('call');
  for (const call of calls) if (call.bundles.length) call.bundles = [];
  for (const call of calls) if (call.type === TOKEN && !call.isUsed) call.erase();
}

/** Reverse post-order in which a construct's blocks come first, then its continue target, then its merge block. */
function orderBlocks(fn: Func, declared: ReadonlyMap<Block, readonly Block[]>): void {
  const visit = (block: Block): { block: Block; next: Block[] } => ({
    block,
    next: [...block.successors, ...(declared.get(block) ?? []).toReversed()],
  });
  const seen = new Set([fn.entry]);
  const path = [visit(fn.entry)];
  let following: Block | undefined;
  while (path.length) {
    const next = path.at(-1)!.next.pop();
    if (!next) following = fn.insertBlock(path.pop()!.block, following);
    else if (seen.size < seen.add(next).size) path.push(visit(next));
  }
}

@pass({
  name: 'vulkan-structurize',
  summary: 'Nest control flow into selections and loops, and declare their merge blocks',
  role: 'lowering',
  after: ['fix-irreducible'],
})
export class Structurize implements FunctionPass {
  run(fn: Func): void {
    removeMerges(fn);
    removeUnreachableBlocks(fn);
    if (fn.blocks.length === 1) return removeTokens(fn);
    for (const block of fn.blocks) {
      const [first, ...others] = block.successors;
      const chooses = block.last!.is('switch') || (block.last!.is('br') && others.length > 0);
      if (chooses && others.every((other) => other === first)) branchOnlyTo(block, first);
    }
    const { arrivals, declared } = new Constructs(new DominatorTree(fn));
    removeTokens(fn);
    orderBlocks(fn, declared);
    repairValues(fn, arrivals);
  }
}
