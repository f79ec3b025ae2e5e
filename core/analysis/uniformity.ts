/**
 * Which values are the same in all lanes that compute them together.
 *
 * Divergence starts at sources, such as a work-item's ID, and spreads three ways: to the users of a value; to the phis
 * where the ways from a divergent branch meet; and to the uses behind a loop that lanes leave at different times.
 */
import type { Block } from '../ir/block.ts';
import { Constant, Undef } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import { GlobalVariable } from '../ir/globals.ts';
import { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Argument } from '../ir/local-value.ts';
import type { Value } from '../ir/value.ts';
import type { PhiInst } from '../ir/views.ts';
import { analysis } from '../pipeline/analysis.ts';
import { extensionPoint } from '../pipeline/tokens.ts';
import { valueNamer } from '../text/print.ts';
import { stronglyConnectedComponents } from './components.ts';
import { type Loop, type LoopInfo, Loops } from './loops.ts';
import { PostDominators, type PostDominatorTree } from './post-dominators.ts';
import { RangeSearch } from './range-search.ts';

/** `uniform` and `divergent` hold whatever the operands are; with `operands`, a value is uniform if they all are. */
export type UniformityVerdict = 'uniform' | 'divergent' | 'operands';

/**
 * Judges an argument, an instruction, or a global variable, which is divergent if each lane has its own. Undefined
 * leaves it to the next rule.
 */
export type UniformityRule = (value: Value) => UniformityVerdict | undefined;

/** What a target knows about its builtins. Later rules are asked first. */
export const UniformityRules = extensionPoint<UniformityRule>('uniformity-rules');

/** What holds on every target. */
function defaultVerdict(value: Value): UniformityVerdict {
  if (value instanceof Argument) {
    const isCopied = value.parent.attributes.param(value.index).has('byval');
    return value.parent.isKernel && !isCopied ? 'uniform' : 'divergent';
  }
  if (value instanceof GlobalVariable) {
    // One that is only declared may be a builtin, such as the lane's ID.
    const isPrivate = value.addressSpace === value.module.dataLayout.allocaAddressSpace || value.threadLocal;
    return value.isDeclaration || (isPrivate && !value.isConstant) ? 'divergent' : 'uniform';
  }
  if (value.is('call', 'invoke', 'callbr')) return calledIntrinsic(value)?.pure ? 'operands' : 'divergent';
  return value.is('alloca', 'atomicrmw', 'cmpxchg', 'va_arg') || value.is('landingpad') ? 'divergent' : 'operands';
}

/** The instructions that use a loop's values outside it. */
class EscapingUses {
  private readonly users: Instruction[] = [];
  /** For each loop, where the users of its own values start. */
  private readonly starts: number[] = [];
  private readonly search: RangeSearch;

  constructor(loops: LoopInfo) {
    const outermostLeft: number[] = [];
    for (const loop of loops.all) {
      this.starts.push(this.users.length);
      for (const { user } of loop.ownBlocks.flatMap((block) => block.instructions).flatMap((value) => value.uses)) {
        const left = loop.outermost((outer) => !outer.contains(user.block));
        if (!left) continue;
        this.users.push(user);
        outermostLeft.push(left.depth);
      }
    }
    this.starts.push(this.users.length);
    this.search = new RangeSearch(outermostLeft);
  }

  /** Reports each use once only, whichever loop asks. */
  take({ index, weight, depth }: Loop, report: (user: Instruction) => void): void {
    this.search.take(this.starts[index], this.starts[index + weight], depth + 1, (at) => report(this.users[at]));
  }
}

export class UniformityInfo {
  private readonly divergent = new Set<Value>();
  private readonly alwaysUniform = new Set<Value>();
  private readonly divergentLoops = new Set<Loop>();
  private readonly constants = new Map<Constant, boolean>();
  /** The blocks where divergent ways meet, along forward edges and along back edges. */
  private readonly joins = [new Set<Block>(), new Set<Block>()];
  private partial: Set<Block> | undefined = undefined;
  private escapes: EscapingUses | undefined = undefined;
  /** For each block whose frontier was followed: up to which post-dominator. */
  private readonly followed = new Map<Block, Block | null>();
  private hasSpreadToCycles = false;

  constructor(
    fn: Func,
    private readonly loops: LoopInfo,
    private readonly postDominators: PostDominatorTree,
    private readonly rules: readonly UniformityRule[],
  ) {
    for (const value of [...fn.args, ...fn.instructions]) {
      const isBranch = value.is('br', 'switch', 'indirectbr');
      const verdict = value.type.kind === 'void' && !isBranch ? 'uniform' : this.verdictOn(value);
      const operands = value instanceof Instruction ? value.operands : [];
      if (verdict === 'uniform') this.alwaysUniform.add(value);
      else if (
        verdict === 'divergent' ||
        operands.some((operand) => operand instanceof Constant && this.isPerLane(operand))
      )
        this.divergent.add(value);
    }
    for (const value of this.divergent) {
      for (const { user } of value.uses) this.mark(user);
      if (value instanceof Instruction && value.isTerminator) this.spreadFromBranch(value.block);
    }
  }

  /** For a branch or a switch: whether all lanes go the same way. */
  isUniform(value: Value): boolean {
    return value instanceof Constant ? !this.isPerLane(value) : !this.divergent.has(value);
  }

  /** Also false for a value that is uniform within a loop, but that lanes take out of it from different iterations. */
  isUniformAt(value: Value, user: Instruction): boolean {
    if (!this.isUniform(value)) return false;
    let loop = value instanceof Instruction ? this.loops.loopOf(value.block) : undefined;
    for (; loop && !loop.contains(user.block); loop = loop.parent) if (this.divergentLoops.has(loop)) return false;
    return true;
  }

  /** Whether the lanes that entered the function together all run the block, or none does. */
  hasUniformControl(block: Block): boolean {
    return !(this.partial ??= this.partiallyRunBlocks()).has(block);
  }

  private verdictOn(value: Value): UniformityVerdict {
    for (let index = this.rules.length - 1; index >= 0; index--) {
      const verdict = this.rules[index](value);
      if (verdict) return verdict;
    }
    return defaultVerdict(value);
  }

  private isPerLane(constant: Constant): boolean {
    if (!constant.refersToGlobal) return false;
    if (!this.constants.has(constant)) {
      const parts = new Set([constant]);
      for (const part of parts)
        if (!(part instanceof GlobalVariable)) part.operands.forEach((inner) => parts.add(inner));
      const isOwn = (part: Constant): boolean => part instanceof GlobalVariable && this.verdictOn(part) === 'divergent';
      this.constants.set(constant, [...parts].some(isOwn));
    }
    return this.constants.get(constant)!;
  }

  private mark(value: Value): void {
    if (!this.alwaysUniform.has(value)) this.divergent.add(value);
  }

  /** The ways from the branch can meet only in the iterated frontier of its edges, up to its post-dominator. */
  private spreadFromBranch(block: Block): void {
    const { dominators } = this.loops;
    if (!dominators.isReachable(block)) return;
    const { graph, frontiers } = dominators;
    const end = this.postDominators.ipdom(block);
    const reached = new Set(block.successors);
    for (const next of reached) {
      const loop = this.loops.isHeader(next) ? this.loops.loopOf(next) : undefined;
      const isBackEdge = loop?.contains(block) ?? false;
      this.spreadToJoin(next, loop, isBackEdge);
      if (next === end || isBackEdge || this.followed.get(next) === (end ?? null)) continue;
      this.followed.set(next, end ?? null);
      frontiers.take(graph.indexOf(next), (join) => reached.add(graph.blocks[join]));
    }
    frontiers.restore();
    for (let loop = this.loops.loopOf(block); loop && !loop.contains(end); loop = loop.parent) this.spreadOutOf(loop);
    if (!this.loops.isReducible) this.spreadToCycles();
  }

  /** The lanes at a loop's header have all just entered, or have all come round. */
  private spreadToJoin(join: Block, loop: Loop | undefined, isBackEdge: boolean): void {
    const seen = this.joins[Number(isBackEdge)];
    if (seen.size === seen.add(join).size) return;
    for (const phi of join.phis)
      if (hasChoice(phi, (from) => !loop || loop.contains(from) === isBackEdge)) this.mark(phi);
  }

  private spreadOutOf(loop: Loop): void {
    if (this.divergentLoops.has(loop)) return;
    this.divergentLoops.add(loop);
    this.escapes ??= new EscapingUses(this.loops);
    this.escapes.take(loop, (user) => this.mark(user));
  }

  /** Lanes need not meet anywhere in a cycle with several entries, so nothing in one is trusted. */
  private spreadToCycles(): void {
    if (this.hasSpreadToCycles) return;
    this.hasSpreadToCycles = true;
    const { graph } = this.loops.dominators;
    const entries = new Set(this.loops.irreducibleEdges.map(([, to]) => to));
    for (const component of stronglyConnectedComponents(graph.successors)) {
      if (!component.some((node) => entries.has(node))) continue;
      for (const node of component)
        for (const value of graph.blocks[node]) if (value.type.kind !== 'void') this.mark(value);
    }
  }

  /** The blocks between a divergent branch and its post-dominator. Wider regions go first, so none is walked twice. */
  private partiallyRunBlocks(): Set<Block> {
    const { graph, tree } = this.postDominators;
    const branches = graph.blocks.flatMap((block, node) => (this.divergent.has(block.last!) ? [node] : []));
    const partial = new Set<Block>();
    for (const branch of branches.sort((a, b) => tree.entered[tree.idom[a]] - tree.entered[tree.idom[b]])) {
      for (const stack = [branch]; stack.length;) {
        for (const next of graph.successors[stack.pop()!]) {
          if (next !== tree.idom[branch] && partial.size < partial.add(graph.blocks[next]).size) stack.push(next);
        }
      }
    }
    return partial;
  }
}

/** Whether the phi has different values for the edges that count. */
function hasChoice(phi: PhiInst, counts: (from: Block) => boolean): boolean {
  const values = phi.operands.filter((value, index) => !(value instanceof Undef) && counts(phi.incomingBlocks[index]));
  return values.some((value) => value !== values[0]);
}

export const Uniformity = analysis({
  name: 'uniformity',
  summary: 'Which values and branches are the same in all lanes',
  inject: [Loops, PostDominators, UniformityRules],
  compute: (fn, loops, postDominators, rules) => new UniformityInfo(fn, loops.of(fn), postDominators.of(fn), rules),
  print(info, fn): string {
    const nameOf = valueNamer(fn);
    const verdict = (isUniform: boolean): string => (isUniform ? 'uniform' : 'divergent');
    const describe = (value: Value): string[] => {
      if (value.type.kind !== 'void') return [`    ${nameOf(value)}: ${verdict(info.isUniform(value))}`];
      return value.is('br', 'switch') && value.condition
        ? [`    ${value.opcode}: ${verdict(info.isUniform(value))}`]
        : [];
    };
    const blocks = fn.blocks.flatMap((block) => [
      `  ${nameOf(block)}: ${verdict(info.hasUniformControl(block))} control`,
      ...block.instructions.flatMap(describe),
    ]);
    return [...fn.args.flatMap(describe), ...blocks].join('\n');
  },
});
