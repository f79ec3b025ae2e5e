/** The walk down the dominator tree that `early-cse` and `gvn` share. */
import {
  type AliasInfo,
  type Block,
  bool,
  Builder,
  Constant,
  ConstantInt,
  type DataLayout,
  type DominatorTree,
  eraseIfDead,
  type Instruction,
  isConvergent,
  isSafeToSpeculate,
  isTriviallyDead,
  type LoadInst,
  locationOf,
  simplifyInstruction,
  splitOffset,
  type StoreInst,
  type Value,
} from 'passmill';
import {
  Access,
  callAccess,
  callReturns,
  Form,
  impliedValue,
  keepSharedFacts,
  logicalOperands,
  negated,
} from 'passmill/low-level';
import { computeSame, ExpressionHasher } from './expressions.ts';
import { MemoryHistory, type Moment } from './memory-history.ts';
import { ScopedTable } from './scoped-table.ts';

/** An instruction whose result can be used again, and the last moment at which that was known to be so. */
interface Available extends Moment {
  readonly instruction: Instruction;
}

interface Contents extends Moment {
  readonly value: Value;
  /** The load that the value is, if it is one. */
  readonly load: LoadInst | undefined;
}

/** What a branch that was taken says about a comparison. */
interface Outcome {
  readonly compare: Value;
  readonly holds: boolean;
}

/** How many of the latest conditions on one value are asked about a comparison, and how deep a condition is opened. */
const MAX_CONDITIONS = 8;

/** How far up the dominator tree an instruction is moved. */
const MAX_HOIST_STEPS = 8;

/** Whether the instruction only picks or regroups registers, which costs a GPU nothing. */
const onlyRenames = (instruction: Instruction): boolean =>
  instruction.is('extractelement', 'insertelement')
    ? instruction.index instanceof Constant
    : instruction.is('shufflevector', 'bitcast');

export class Eliminator {
  private readonly hasher = new ExpressionHasher();
  private readonly expressions: ScopedTable<number, Available>;
  private readonly contents: ScopedTable<string, Contents>;
  private readonly constants: ScopedTable<Value, Constant>;
  /** By the left operand of the comparison. */
  private readonly outcomes: ScopedTable<Value, Outcome>;
  /** The last instruction with each hash, in scope or not. */
  private readonly latest = new Map<number, Instruction>();
  private readonly history: MemoryHistory;
  private readonly maybeDead: Value[] = [];
  /** The instructions that got another operand, if only those are simplified. */
  private touched: Set<Instruction> | undefined = undefined;
  private now!: Moment;

  /** Without `aliases`, any write is taken to change all memory, branch conditions are not used, and nothing moves. */
  constructor(
    private readonly dominators: DominatorTree,
    private readonly layout: DataLayout,
    private readonly aliases?: AliasInfo,
  ) {
    this.expressions = new ScopedTable(dominators);
    this.contents = new ScopedTable(dominators);
    this.constants = new ScopedTable(dominators);
    this.outcomes = new ScopedTable(dominators);
    this.history = new MemoryHistory(dominators);
  }

  run(skipsUntouched = false): void {
    this.touched = skipsUntouched ? new Set() : undefined;
    // Children in reverse post-order: a block comes after all of its predecessors but those along back edges.
    const pending = [this.dominators.graph.blocks[0]];
    for (let block = pending.pop(); block; block = pending.pop()) {
      this.visitBlock(block);
      const children = this.dominators.children(block);
      for (let index = children.length - 1; index >= 0; index--) pending.push(children[index]);
    }
    eraseIfDead(this.maybeDead);
  }

  private visitBlock(block: Block): void {
    this.now = { block, writes: 0 };
    if (this.aliases) this.learnFromEntry(block);
    const writes = this.history.writesIn(block);
    for (let instruction = block.first, next; instruction; instruction = next) {
      const isWrite = this.now.writes < writes.length && instruction === writes[this.now.writes];
      next = instruction.next;
      if (this.aliases && instruction.info.form !== Form.phi) this.useKnownConstants(instruction);
      if (instruction.is('store')) this.visitStore(instruction);
      else if (instruction.type.kind !== 'void') this.visitValue(instruction);
      if (isWrite) this.now = { block, writes: this.now.writes + 1 };
    }
  }

  private visitValue(instruction: Instruction): void {
    if (isTriviallyDead(instruction)) return void this.maybeDead.push(instruction);
    const { touched } = this;
    const replacement =
      (!touched || touched.has(instruction)
        ? simplifyInstruction(instruction, this.layout, this.dominators)
        : undefined) ?? (instruction.is('load') ? this.earlierContents(instruction) : this.earlierResult(instruction));
    if (!replacement) return;
    if (touched) for (const { user } of instruction.uses) touched.add(user);
    instruction.replaceWith(replacement);
    for (let index = 0; index < instruction.operands.length; index++) this.maybeDead.push(instruction.operands[index]);
  }

  private earlierResult(instruction: Instruction): Value | undefined {
    const { block, writes } = this.now;
    if (instruction.info.pinned || instruction.is('alloca') || instruction.type.kind === 'token') return undefined;
    const access = instruction.is('call') ? callAccess(instruction) : Access.none;
    if (access & Access.write) return undefined;
    if (instruction.is('call') && (!callReturns(instruction) || instruction.hasAttribute('nomerge'))) return undefined;
    const decided = instruction.is('icmp', 'fcmp') ? this.decidedCompare(instruction) : undefined;
    if (decided) return decided;
    const hash = this.hasher.hash(instruction);
    let entry = this.expressions.inScope(hash, block);
    while (entry && !computeSame(entry.item.instruction, instruction)) entry = entry.shadowed;
    const earlier = entry?.item;
    // In another block, other lanes may take part in a convergent call.
    const isUsable =
      earlier &&
      (earlier.block === block || !isConvergent(instruction)) &&
      !(access && this.history.changesBetween(earlier, this.now, () => true));
    const sibling = !earlier && !access && this.aliases ? this.hoistedSibling(instruction, hash) : undefined;
    if (sibling) return sibling;
    if (!isUsable || access)
      this.expressions.set(hash, block, { instruction: isUsable ? earlier.instruction : instruction, block, writes });
    if (!isUsable) return undefined;
    keepSharedFacts(earlier.instruction, instruction);
    return earlier.instruction;
  }

  /** An equal instruction on another path, moved up to where the paths part, if no path then does more work. */
  private hoistedSibling(instruction: Instruction, hash: number): Instruction | undefined {
    if (instruction.is('call', 'phi')) return undefined;
    const sibling = this.latest.get(hash);
    this.latest.set(hash, instruction);
    if (!sibling || !computeSame(sibling, instruction) || !isSafeToSpeculate(instruction)) return undefined;
    let fork = instruction.block;
    for (let steps = 0; !this.dominators.dominates(fork, sibling.block); steps++) {
      if (steps === MAX_HOIST_STEPS) return undefined;
      fork = this.dominators.idom(fork)!;
    }
    if (fork !== sibling.block) {
      const onAllPaths =
        fork.last!.is('br') && fork.successors.every((arm) => arm === sibling.block || arm === instruction.block);
      if (!fork.last!.is('br', 'switch') || !(onAllPaths || onlyRenames(instruction))) return undefined;
      sibling.insertBefore(fork.last);
    }
    keepSharedFacts(sibling, instruction);
    this.latest.set(hash, sibling);
    return sibling;
  }

  private keyOf(access: LoadInst | StoreInst): string {
    const { base, offset } = splitOffset(access.pointer, this.layout);
    return `${this.hasher.numberOf(base)} ${offset}`;
  }

  /** What the memory that is accessed is known to hold now. */
  private contentsAt(key: string, access: LoadInst | StoreInst): Contents | undefined {
    const { aliases } = this;
    const known = this.contents.get(key, this.now.block);
    if (!known || aliases?.isConstantMemory(access.pointer)) return known;
    const location = locationOf(access, this.layout)!;
    // A write of any type changes the bytes that a store is about to put back.
    if (access.is('store')) Object.assign(location, { typeTag: undefined });
    const matters = (write: Instruction): boolean => !aliases || (aliases.access(write, location) & Access.write) !== 0;
    return this.history.changesBetween(known, this.now, matters) ? undefined : known;
  }

  private earlierContents(load: LoadInst): Value | undefined {
    if (!load.isSimple) return undefined;
    const key = this.keyOf(load);
    const known = this.contentsAt(key, load);
    const { type } = load;
    const { block, writes } = this.now;
    if (known?.value.type === type) {
      if (known.load) keepSharedFacts(known.load, load);
      this.contents.set(key, block, { value: known.value, load: known.load, block, writes });
      return known.value;
    }
    // Wider lanes would spread the poison of one lane to its neighbours.
    const fits =
      known &&
      !known.load &&
      type.bits > 0 &&
      type.bits === known.value.type.bits &&
      type.scalar.bits % 8 === 0 &&
      type.scalar.bits <= known.value.type.scalar.bits;
    if (fits) return Builder.before(load).cast('bitcast', known.value, type);
    this.contents.set(key, block, { value: load, load, block, writes });
    return undefined;
  }

  private visitStore(store: StoreInst): void {
    if (!store.isSimple) return;
    const { block, writes } = this.now;
    const key = this.keyOf(store);
    const putsBack = this.contents.get(key, block)?.value === store.value && this.contentsAt(key, store);
    if (!putsBack)
      return this.contents.set(key, block, { value: store.value, load: undefined, block, writes: writes + 1 });
    store.erase();
    this.maybeDead.push(store.value, store.pointer);
  }

  private learnFromEntry(block: Block): void {
    const { blocks, predecessors } = this.dominators.graph;
    const from = predecessors[block.index];
    const branch = from.length === 1 ? blocks[from[0]].last : undefined;
    if (branch?.is('br') && branch.condition) this.learn(branch.condition, branch.operands[1] === block, 0);
  }

  private learn(condition: Value, holds: boolean, depth: number): void {
    const { block } = this.now;
    if (condition instanceof Constant) return;
    this.constants.set(condition, block, bool(holds));
    if (condition.is('icmp', 'fcmp')) {
      const { left, right, predicate } = condition;
      this.outcomes.set(left, block, { compare: condition, holds });
      if (right instanceof ConstantInt && predicate === (holds ? 'eq' : 'ne')) this.constants.set(left, block, right);
    } else if (depth < MAX_CONDITIONS) {
      const opposite = negated(condition);
      if (opposite) this.learn(opposite, !holds, depth + 1);
      for (const side of logicalOperands(condition, holds ? 'and' : 'or') ?? []) this.learn(side, holds, depth + 1);
    }
  }

  private useKnownConstants(instruction: Instruction): void {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand instanceof Constant || operand.type.kind !== 'int') continue;
      const constant = this.constants.get(operand, this.now.block);
      if (!constant) continue;
      instruction.setOperand(index, constant);
      this.touched?.add(instruction);
      this.maybeDead.push(operand);
    }
  }

  private decidedCompare(compare: Instruction): Constant | undefined {
    for (const operand of compare.operands) {
      let entry = this.outcomes.inScope(operand, this.now.block);
      for (let asked = 0; entry && asked < MAX_CONDITIONS; asked++, entry = entry.shadowed) {
        const implied = impliedValue(entry.item.compare, entry.item.holds, compare);
        if (implied !== undefined) return bool(implied);
      }
    }
    return undefined;
  }
}
