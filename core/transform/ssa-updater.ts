/**
 * Builds SSA form for one variable. Phis can only be needed in the iterated dominance frontier of its definitions
 * (Cytron et al., 1991); of those, only the ones that a query reaches are made. The cost follows the number of
 * definitions, queries and phis, not the size of the function.
 */
import type { DominatorTree } from '../analysis/dominator-tree.ts';
import { createInstruction } from '../ir/any-instruction.ts';
import type { Block } from '../ir/block.ts';
import { poison, Undef, undef } from '../ir/constants.ts';
import { Instruction } from '../ir/instruction.ts';
import type { Type } from '../ir/types.ts';
import type { Use, Value } from '../ir/value.ts';
import type { PhiInst } from '../ir/views.ts';
import { isWellDefined } from '../simplify/simplify.ts';

/** In edges, for each query. */
const SHORT_RANGE = 64;

export interface SsaOptions {
  /** For the phis. */
  readonly name?: string;
  /** A block that dominates all definitions and queries, and ahead of which the value does not matter. It saves time. */
  readonly within?: Block;
  /** All the blocks that will be asked about. It saves time where the value is short-lived. */
  readonly queried?: readonly Block[];
}

/** The block at whose end, for a phi, or else in which a use reads its value. */
export const blockOfUse = ({ user, index }: Use<Instruction>): Block =>
  user.is('phi') ? user.incomingBlocks[index] : user.block;

/** Call `define` for every definition first, then ask for values. Where no definition reaches, the value is undef. */
export class SsaUpdater {
  /** The phis that were made. */
  readonly phis: PhiInst[] = [];
  private readonly definitions = new Map<number, Value>();
  private joins: Map<number, PhiInst | undefined> | undefined = undefined;
  /** From each of these preorder positions on, the nearest dominator with a definition or a join is that in `owners`. */
  private readonly starts = [0];
  private readonly owners = [-1];
  private filled = 0;

  constructor(
    private readonly type: Type,
    private readonly dominators: DominatorTree,
    private readonly options: SsaOptions = {},
  ) {}

  /** Says that the variable holds `value` at the end of the block. */
  define(block: Block, value: Value): this {
    if (this.joins) throw new Error('define every value before asking for one');
    if (this.dominators.isReachable(block)) this.definitions.set(this.dominators.graph.indexOf(block), value);
    return this;
  }

  valueAtEnd(block: Block): Value {
    return this.completed(this.atEnd(this.dominators.graph.indexOf(block)));
  }

  /** The value ahead of the block's own definition. */
  valueAtStart(block: Block): Value {
    const node = this.dominators.graph.indexOf(block);
    if (this.placeJoins().has(node)) return this.completed(this.phiAt(node));
    return this.completed(this.atEnd(this.dominators.tree.idom[node]));
  }

  /** Points a use at the value that reaches it. It comes after its block's definition if that is an earlier instruction. */
  rewriteUse(use: Use<Instruction>): void {
    const { user, index } = use;
    const block = blockOfUse(use);
    const own = this.definitions.get(this.dominators.graph.indexOf(block));
    const isHere = own instanceof Instruction && own.parent === block;
    const isAfter = user.is('phi') || (isHere && (own.opcode === 'phi' || own.comesBefore(user)));
    user.setOperand(index, isAfter ? this.valueAtEnd(block) : this.valueAtStart(block));
  }

  private atEnd(node: number): Value {
    const position = node < 0 ? -1 : this.dominators.tree.entered[node];
    if (position < 0) return undef(this.type);
    this.placeJoins();
    const { starts } = this;
    let low = 0;
    for (let high = starts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= position) low = middle;
      else high = middle;
    }
    const owner = this.owners[low];
    return owner < 0 ? undef(this.type) : (this.definitions.get(owner) ?? this.phiAt(owner));
  }

  private placeJoins(): Map<number, PhiInst | undefined> {
    if (this.joins) return this.joins;
    const joins = (this.joins = new Map<number, PhiInst | undefined>());
    const { tree, graph } = this.dominators;
    const root = this.options.within ? graph.indexOf(this.options.within) : 0;
    const nodes = [...this.definitions.keys()];
    const inner = nodes.filter((node) => node !== root);
    const live = inner.length ? this.shortLiveRange() : undefined;
    const admits = (node: number): boolean => node !== root && (live ? live.has(node) : tree.dominates(root, node));
    for (const node of inner.length ? this.dominators.frontiers.iterated(inner, admits) : []) {
      joins.set(node, undefined);
      if (!this.definitions.has(node)) nodes.push(node);
    }
    nodes.sort((a, b) => tree.entered[a] - tree.entered[b]);
    const open: number[] = [];
    for (let at = 0; at < nodes.length; at++) {
      this.closeUpTo(tree.entered[nodes[at]], open);
      this.starts.push(tree.entered[nodes[at]]);
      this.owners.push(nodes[at]);
      open.push(nodes[at]);
    }
    this.closeUpTo(graph.blocks.length, open);
    return joins;
  }

  /** Ends the ranges of the open owners whose subtrees end by this preorder position. */
  private closeUpTo(position: number, open: number[]): void {
    const { entered, weight } = this.dominators.tree;
    while (open.length) {
      const owner = open[open.length - 1];
      if (entered[owner] + weight[owner] > position) return;
      open.pop();
      this.starts.push(entered[owner] + weight[owner]);
      this.owners.push(open.length ? open[open.length - 1] : -1);
    }
  }

  /** The blocks at whose start the value matters, if those are few. */
  private shortLiveRange(): Set<number> | undefined {
    const { graph } = this.dominators;
    if (!this.options.queried) return undefined;
    const live = new Set(this.options.queried.map((block) => graph.indexOf(block)));
    let budget = SHORT_RANGE * live.size;
    for (const node of live) {
      if ((budget -= graph.predecessors[node].length) < 0) return undefined;
      for (const from of graph.predecessors[node]) if (!this.definitions.has(from)) live.add(from);
    }
    return live;
  }

  private phiAt(node: number): PhiInst {
    let phi = this.joins!.get(node);
    if (phi) return phi;
    const block = this.dominators.graph.blocks[node];
    phi = block.insert(createInstruction('phi', this.type, [], { name: this.options.name }), block.first);
    this.joins!.set(node, phi);
    this.phis.push(phi);
    return phi;
  }

  /** Gives the new phis their operands, which may make more phis. */
  private completed(value: Value): Value {
    const { graph } = this.dominators;
    while (this.filled < this.phis.length) {
      const phi = this.phis[this.filled++];
      for (const from of graph.predecessors[graph.indexOf(phi.block)])
        phi.addIncoming(this.atEnd(from), graph.blocks[from]);
    }
    return value;
  }
}

/** The one value that a phi merges, apart from itself, if there is just one. */
export function onlyIncoming(phi: PhiInst): Value | undefined {
  let only: Value | undefined;
  for (let index = 0; index < phi.operands.length; index++) {
    const operand = phi.operands[index];
    if (operand === phi || operand === only) continue;
    if (only) return undefined;
    only = operand;
  }
  return only ?? poison(phi.type);
}

/** Replaces those of the phis that merge one value, or undef and one value that dominates them and is not poison. */
export function removeTrivialPhis(phis: Iterable<PhiInst>, dominators: DominatorTree): void {
  const all = new Set(phis);
  const pending = new Set(all);
  for (const phi of pending) {
    pending.delete(phi);
    if (phi.erased) continue;
    const only = onlyIncoming(phi) ?? onlyDefinedIncoming(phi, dominators);
    if (!only) continue;
    for (const { user } of phi.uses) if (user.is('phi') && all.has(user)) pending.add(user);
    phi.replaceAllUsesWith(only);
    phi.erase();
  }
}

function onlyDefinedIncoming(phi: PhiInst, dominators: DominatorTree): Value | undefined {
  const isDefined = (operand: Value): boolean => operand !== phi && !(operand instanceof Undef);
  const only = phi.operands.find(isDefined);
  if (!only) return undef(phi.type);
  if (phi.operands.some((operand) => operand !== only && isDefined(operand))) return undefined;
  // Undef may be any value, but not poison.
  if (phi.operands.includes(undef(phi.type)) && !isWellDefined(only)) return undefined;
  const dominates =
    !(only instanceof Instruction) || (only.parent !== phi.parent && dominators.isAvailableAt(only, phi));
  return dominates ? only : undefined;
}
