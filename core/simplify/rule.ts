/** The rules of `instcombine`. A plugin adds its own with `provides: [contribute(CombineRules, myRule)]`. */
import type { DominatorTree } from '../analysis/dominator-tree.ts';
import type { Builder } from '../ir/builder.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Opcode } from '../ir/opcodes.ts';
import type { Value } from '../ir/value.ts';
import type { InstructionOf } from '../ir/views.ts';
import { extensionPoint } from '../pipeline/tokens.ts';

export interface RuleContext {
  /** Inserts ahead of the instruction at hand; behind the phis if that is one. What it makes is combined in turn. */
  readonly build: Builder;
  readonly layout: DataLayout;
  readonly dominators: DominatorTree;
  /** Queues another instruction that the rule made or edited. */
  revisit(instruction: Instruction): void;
}

/** A replacement, or the instruction itself if the rule edited or erased it, or nothing if the rule does not apply. */
export type RuleResult = Value | false | undefined;

export interface RuleFilter {
  /** The rule can apply only if some operand is one of these, so most other instructions never reach it. */
  readonly using?: readonly (Opcode | 'constant')[];
}

export interface CombineRule extends RuleFilter {
  readonly name: string;
  readonly opcodes: readonly Opcode[];
  apply(instruction: Instruction, context: RuleContext): RuleResult;
}

type Rewrite<O extends Opcode> = (instruction: InstructionOf<O>, context: RuleContext) => RuleResult;

/**
 * A rule must change no block or edge, must make nothing unless it applies, and must not undo another rule.
 *
 *     combineRule('double-to-add', ['fmul'], { using: ['constant'] }, ({ left, right }, { build }) =>
 *       floatOf(right)?.value === 2 && build.binary('fadd', left, left));
 */
export function combineRule<O extends Opcode>(name: string, opcodes: readonly O[], apply: Rewrite<O>): CombineRule;
export function combineRule<O extends Opcode>(
  name: string,
  opcodes: readonly O[],
  filter: RuleFilter,
  apply: Rewrite<O>,
): CombineRule;
export function combineRule(name: string, opcodes: readonly Opcode[], third: unknown, fourth?: unknown): CombineRule {
  return { name, opcodes, using: (third as RuleFilter).using, apply: (fourth ?? third) as CombineRule['apply'] };
}

export const CombineRules = extensionPoint<CombineRule>('instcombine-rules');
