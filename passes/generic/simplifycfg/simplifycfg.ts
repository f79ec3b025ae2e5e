/**
 * Simplifies control flow: erases unreachable blocks, folds branches whose outcome is known, merges and bypasses blocks,
 * and turns small conditionals into selects.
 *
 *     br i1 %c, label %then, label %end
 *     then: %y = add i32 %x, 1                      ->  %y = add i32 %x, 1
 *     end:  %r = phi i32 [%y, %then], [%x, %entry]      %r = select i1 %c, i32 %y, i32 %x
 *
 * It never moves a convergent call, and never selects between images or samplers.
 */
import {
  type Analysis,
  type Block,
  Dominators,
  type DominatorTree,
  type Func,
  type FunctionPass,
  Handles,
  makeUnreachable,
  mergeIntoPredecessor,
  option,
  options,
  type OptionsOf,
  pass,
  removeUnreachableBlocks,
} from 'passmill';
import { onlyIncoming } from 'passmill/low-level';
import { bypassEmptyBlock, cycleHeaders, onlySuccessor } from './forward.ts';
import { convertToSelects, mergeConditions } from './speculate.ts';
import { foldTerminator } from './terminators.ts';

const SimplifyCfgOptions = options({
  speculation: option.int(
    'simplifycfg-speculation',
    4,
    'How many cheap instructions may run needlessly to save a branch; -1 keeps all branches',
  ),
});

/** Each round is linear and finishes whole chains and nests, so real code needs two or three. */
const MAX_ROUNDS = 12;
/** On the way up only short blocks are merged, since a growing block would be moved again and again. */
const SHORT = 16;

function isShort(block: Block): boolean {
  let instruction = block.first;
  for (let count = 0; instruction && count < SHORT; count++) instruction = instruction.next;
  return !instruction;
}

/** The block that follows this one and no other. */
function continuation(block: Block): Block | undefined {
  const next = onlySuccessor(block);
  return next && next !== block && next.useCount === 1 && !next.isAddressTaken ? next : undefined;
}

@pass({
  name: 'simplifycfg',
  summary: 'Merge blocks, fold branches and turn small conditionals into selects',
  inject: [Dominators, SimplifyCfgOptions],
  role: 'optimization',
})
export class SimplifyCfg implements FunctionPass {
  constructor(
    private readonly dominators: Analysis<DominatorTree>,
    private readonly options: OptionsOf<typeof SimplifyCfgOptions>,
  ) {}

  run(fn: Func): void {
    const handles = new Handles();
    for (let round = 0; round < MAX_ROUNDS && fn.entry.next; round++) {
      if (this.dominators.of(fn).tree.reversePostOrder.length < fn.blocks.length) removeUnreachableBlocks(fn);
      const { cfgEdits } = fn;
      const dominators = this.dominators.of(fn);
      const order = dominators.reversePostOrder;
      const headers = cycleHeaders(dominators);
      for (let at = 0; at < order.length; at++) if (!order[at].erased) this.onTheWayDown(order[at], handles);
      for (let at = order.length - 1; at >= 0; at--)
        if (!order[at].erased) this.onTheWayUp(order[at], headers, handles);
      if (fn.cfgEdits === cfgEdits) return;
    }
    removeUnreachableBlocks(fn);
  }

  /** What is learnt about a block here helps with those that follow it. */
  private onTheWayDown(block: Block, handles: Handles): void {
    if (block.prev && !block.isUsed) {
      if (!block.first!.is('unreachable')) makeUnreachable(block.first!);
      return;
    }
    for (let phi = block.first!, next; phi.is('phi'); phi = next) {
      const only = onlyIncoming(phi);
      next = phi.next!;
      if (only) phi.replaceWith(only);
    }
    foldTerminator(block);
    for (let next = continuation(block); next; next = continuation(block)) {
      mergeIntoPredecessor(next);
      foldTerminator(block);
    }
    mergeConditions(block, this.options.speculation / 2, handles);
  }

  /** Inner conditionals come first, so a nest collapses in one sweep. */
  private onTheWayUp(block: Block, headers: ReadonlySet<Block>, handles: Handles): void {
    if (block.prev && !block.isUsed) return;
    foldTerminator(block);
    if (convertToSelects(block, this.options.speculation, handles)) {
      const next = continuation(block);
      if (next && isShort(next)) mergeIntoPredecessor(next);
    }
    bypassEmptyBlock(block, headers);
  }
}
