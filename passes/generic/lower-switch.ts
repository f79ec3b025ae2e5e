/**
 * Replaces each `switch` by a binary search over its cases. Neighbouring values with one target are tested as a range.
 *
 *     switch i32 %x, label %other [          %pivot = icmp slt i32 %x, 5
 *       i32 1, label %a                  ->  br i1 %pivot, label %below, label %above
 *       i32 5, label %b ]                    below: br (%x == 1), label %a, label %other
 *                                            above: br (%x == 5), label %b, label %other
 */
import { type Block, Builder, type Func, type FunctionPass, int, pass, type SwitchInst, type Value } from 'passmill';

/** Signed, and including both ends. */
interface Range {
  readonly low: bigint;
  high: bigint;
  readonly target: Block;
}

function rangesOf({ cases, defaultBlock }: SwitchInst): Range[] {
  const ranges: Range[] = [];
  for (const { value, block } of cases.toSorted((a, b) => (a.value.signed < b.value.signed ? -1 : 1))) {
    const last = ranges.at(-1);
    if (last?.target === block && last.high + 1n === value.signed) last.high = value.signed;
    else if (block !== defaultBlock) ranges.push({ low: value.signed, high: value.signed, target: block });
  }
  return ranges;
}

class Search {
  /** The blocks that got a new terminator. */
  readonly made: Block[] = [];
  private readonly next: Block | undefined;

  constructor(private readonly original: SwitchInst) {
    this.next = original.block.next;
  }

  /** Ends `block` with the tests of the ranges, for a value that is known to lie from `low` to `high`. */
  fill(block: Block, ranges: readonly Range[], low: bigint, high: bigint): void {
    const { condition, defaultBlock, debugLoc } = this.original;
    const builder = block === this.original.parent ? Builder.before(this.original) : Builder.atEnd(block);
    builder.debugLoc = debugLoc;
    if (!ranges.length) builder.br(defaultBlock);
    else if (ranges.length === 1) builder.condBr(this.test(builder, ranges[0]), ranges[0].target, defaultBlock);
    else {
      const half = ranges.length >> 1;
      const pivot = ranges[half].low;
      const [below, above] = [
        this.node(ranges.slice(0, half), low, pivot - 1n),
        this.node(ranges.slice(half), pivot, high),
      ];
      builder.condBr(builder.icmp('slt', condition, int(condition.type, pivot), 'Pivot'), below, above);
    }
    this.made.push(block);
  }

  private node(ranges: readonly Range[], low: bigint, high: bigint): Block {
    const [first] = ranges;
    if (first.low === low && first.high === high) return first.target;
    const block = this.original.func!.addBlock(ranges.length > 1 ? 'NodeBlock' : 'LeafBlock', this.next);
    this.fill(block, ranges, low, high);
    return block;
  }

  private test(builder: Builder, { low, high }: Range): Value {
    const { condition } = this.original;
    if (low === high) return builder.icmp('eq', condition, int(condition.type, low), 'SwitchLeaf');
    const offset = low ? builder.sub(condition, int(condition.type, low)) : condition;
    return builder.icmp('ule', offset, int(condition.type, high - low), 'SwitchLeaf');
  }
}

function lower(original: SwitchInst): void {
  const { block, successors, condition } = original;
  const limit = 1n << BigInt(condition.type.bits - 1);
  const search = new Search(original);
  search.fill(block, rangesOf(original), -limit, limit - 1n);
  const loopId = original.getMetadata('llvm.loop');
  original.erase();
  const targets = new Set(successors);
  for (const from of search.made) {
    for (const target of from.successors.filter((next) => targets.has(next))) {
      for (const phi of target.phis) phi.addIncoming(phi.incomingFor(block)!, from);
      from.last!.setMetadata('llvm.loop', loopId);
    }
  }
  for (const target of successors) for (const phi of target.phis) phi.removeEdge(block);
}

@pass({ name: 'lower-switch', aliases: ['lowerswitch'], summary: 'Replace switches by branches', role: 'lowering' })
export class LowerSwitch implements FunctionPass {
  run(fn: Func): void {
    for (const { last } of fn.blocks) if (last!.is('switch')) lower(last);
  }
}
