/** The work list of `instcombine`. */
import {
  type Block,
  Builder,
  type DataLayout,
  type DominatorTree,
  Instruction,
  isTriviallyDead,
  type RuleContext,
  simplifyInstruction,
  type Value,
} from 'passmill';
import type { RuleTable } from './rule-table.ts';

/** Rules that settle need only a few rewrites for each instruction. */
const MAX_REWRITES_EACH = 100;

const NO_VALUES: readonly Value[] = [];

export class Combiner implements RuleContext {
  /** What has to be looked at again. A set visits what is added while it is walked. */
  private readonly queue = new Set<Instruction>();
  private isSweeping = false;
  private rewritesLeft = MAX_REWRITES_EACH;
  private current!: Instruction;
  /** The builder for the current instruction, and the instructions between which it inserts. */
  private site: { build: Builder; block: Block; after?: Instruction; until?: Instruction } | undefined;

  constructor(
    private readonly rules: RuleTable,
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
      const { instructions } = block;
      this.rewritesLeft += MAX_REWRITES_EACH * instructions.length;
      for (let index = 0; index < instructions.length; index++) this.combine(instructions[index]);
    }
    this.isSweeping = false;
    this.settle();
  }

  settle(): void {
    for (const instruction of this.queue) {
      this.queue.delete(instruction);
      this.combine(instruction);
    }
  }

  replace(instruction: Instruction, replacement: Value): void {
    this.revisitUsers(instruction);
    instruction.replaceWith(replacement);
    this.release(instruction.operands);
  }

  /** The sweep has yet to come to the users, except for phis. */
  private revisitUsers(instruction: Instruction): void {
    const { uses } = instruction;
    for (let at = 0; at < uses.length; at++)
      if (!this.isSweeping || uses[at].user.is('phi')) this.revisit(uses[at].user);
  }

  /** Values that lost a use may now be dead, or fit a rule that wants a single use. */
  release(values: readonly Value[]): void {
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (value instanceof Instruction && !value.erased && value.useCount < 2) this.revisit(value.onlyUser ?? value);
    }
  }

  private combine(instruction: Instruction): void {
    while (!instruction.erased) {
      if (isTriviallyDead(instruction)) {
        instruction.erase();
        return this.release(instruction.operands);
      }
      const simpler = simplifyInstruction(instruction, this.layout, this.dominators);
      if (simpler) return this.replace(instruction, simpler);
      if (!this.applyRule(instruction)) return;
    }
  }

  /** Applies the first rule that fits, and says whether one did. */
  private applyRule(instruction: Instruction): boolean {
    const entries = this.rules.entriesFor(instruction);
    // A decoration such as a rounding mode changes what the instruction means.
    if (!entries.length || instruction.getMetadata('spirv.Decorations')) return false;
    const kinds = this.rules.kindsIn(instruction);
    let operands = instruction.is('phi') ? NO_VALUES : undefined;
    this.current = instruction;
    this.site = undefined;
    for (let index = 0; index < entries.length; index++) {
      if (!(entries[index].kinds & kinds)) continue;
      const { rule } = entries[index];
      operands ??= instruction.operands.slice();
      const result = rule.apply(instruction, this);
      if (!result) continue;
      if (--this.rewritesLeft < 0) throw new Error(`the rules never settle; the last to apply was '${rule.name}'`);
      this.commit(instruction, result, operands);
      return true;
    }
    return false;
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
    if (!instruction.erased) this.revisitUsers(instruction);
    for (let index = 0; index < oldOperands.length; index++)
      if (instruction.erased || !instruction.operands.includes(oldOperands[index])) this.release([oldOperands[index]]);
  }
}
