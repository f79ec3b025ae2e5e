/** The work list of `instcombine`. */
import {
  type Block,
  Builder,
  type CombineRule,
  type DataLayout,
  type DominatorTree,
  Instruction,
  isTriviallyDead,
  type RuleContext,
  simplifyInstruction,
  type Value,
} from 'passmill';

/** Rules that settle need only a few rewrites for each instruction. */
const MAX_REWRITES_EACH = 100;

export class Combiner implements RuleContext {
  /** What has to be looked at again. A set visits what is added while it is walked. */
  private readonly queue = new Set<Instruction>();
  private isSweeping = false;
  private rewritesLeft = MAX_REWRITES_EACH;
  private current!: Instruction;
  /** The builder for the current instruction, and the instructions between which it inserts. */
  private site: { build: Builder; block: Block; after?: Instruction; until?: Instruction } | undefined;

  constructor(
    private readonly rules: readonly (readonly CombineRule[])[],
    readonly dominators: DominatorTree,
    readonly layout: DataLayout,
  ) {}

  get build(): Builder {
    if (!this.site) {
      const { current } = this;
      const anchor = current.is('phi') ? current.block.firstNonPhi! : current;
      const build = current === anchor ? Builder.before(current) : Builder.after(current);
      this.site = { build, block: current.block, after: anchor.prev, until: anchor.next };
    }
    return this.site.build;
  }

  revisit(instruction: Instruction): void {
    if (instruction.parent && this.dominators.isReachable(instruction.parent)) this.queue.add(instruction);
  }

  /** Visits every instruction in reverse post-order, so that each meets operands that are already combined. */
  sweep(): void {
    this.isSweeping = true;
    for (const block of this.dominators.reversePostOrder) {
      for (const instruction of block.instructions) {
        this.rewritesLeft += MAX_REWRITES_EACH;
        if (!instruction.erased) this.visit(instruction);
      }
    }
    this.isSweeping = false;
    this.settle();
  }

  settle(): void {
    for (const instruction of this.queue) {
      this.queue.delete(instruction);
      if (!instruction.erased) this.visit(instruction);
    }
  }

  replace(instruction: Instruction, replacement: Value): void {
    this.revisitUsers(instruction);
    instruction.replaceWith(replacement);
    this.release(instruction.operands);
  }

  /** The sweep has yet to come to the users, except for phis. */
  private revisitUsers(instruction: Instruction): void {
    for (const { user } of instruction.uses) if (!this.isSweeping || user.is('phi')) this.revisit(user);
  }

  /** Values that lost a use may now be dead, or fit a rule that wants a single use. */
  release(values: readonly Value[]): void {
    for (const value of values) {
      if (!(value instanceof Instruction) || value.erased || value.useCount > 1) continue;
      this.revisit(value.onlyUser ?? value);
    }
  }

  private visit(instruction: Instruction): void {
    if (isTriviallyDead(instruction)) {
      instruction.erase();
      return this.release(instruction.operands);
    }
    const simpler = simplifyInstruction(instruction, this.layout, this.dominators);
    if (simpler) return this.replace(instruction, simpler);
    const rules = this.rules[instruction.info.id];
    // A decoration such as a rounding mode changes what the instruction means.
    if (!rules.length || instruction.getMetadata('spirv.Decorations')) return;
    this.current = instruction;
    const operands = instruction.is('phi') ? [] : [...instruction.operands];
    this.site = undefined;
    for (const rule of rules) {
      const result = rule.apply(instruction, this);
      if (!result) continue;
      if (--this.rewritesLeft < 0) throw new Error(`the rules never settle; the last to apply was '${rule.name}'`);
      return this.commit(instruction, result, operands);
    }
  }

  private commit(instruction: Instruction, result: Value, oldOperands: readonly Value[]): void {
    const { site } = this;
    let isNew = false;
    for (let made = site && (site.after?.next ?? site.block.first); made && made !== site!.until; made = made.next) {
      isNew ||= made === result;
      if (made !== instruction) this.revisit(made);
    }
    if (result !== instruction) {
      if (isNew && !result.name) (result as Instruction).takeName(instruction);
      this.replace(instruction, result);
      if (result instanceof Instruction) this.revisit(result);
      return;
    }
    this.revisit(instruction);
    if (!instruction.erased) this.revisitUsers(instruction);
    this.release(oldOperands);
  }
}
