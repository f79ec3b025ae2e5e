/**
 * Rewrites instructions into simpler or more usual ones until no rule applies. The rules are small and named; those
 * of plugins (see `combineRule`) come after the ones in this folder. No rule changes the control flow, or makes an
 * integer or vector of a width that was not there.
 *
 *     %a = add i32 %x, 1
 *     %b = add i32 %a, 2    ->    %b = add i32 %x, 3
 */
import {
  type Analysis,
  CFG,
  type CombineRule,
  CombineRules,
  Dominators,
  type DominatorTree,
  type Func,
  type FunctionPass,
  option,
  options,
  type OptionsOf,
  pass,
  UserError,
} from 'passmill';
import { CAST_RULES } from './casts.ts';
import { Combiner } from './combiner.ts';
import { COMPARE_RULES } from './compares.ts';
import { FLOAT_RULES } from './floats.ts';
import { INTEGER_RULES } from './integers.ts';
import { MEMORY_RULES } from './memory.ts';
import { RuleTable } from './rule-table.ts';
import { SELECT_RULES } from './selects.ts';
import { dropUnneededLanes } from './unneeded-lanes.ts';
import { VECTOR_RULES } from './vectors.ts';

export const BUILT_IN_RULES: readonly CombineRule[] = [
  ...INTEGER_RULES,
  ...FLOAT_RULES,
  ...CAST_RULES,
  ...COMPARE_RULES,
  ...SELECT_RULES,
  ...VECTOR_RULES,
  ...MEMORY_RULES,
];

const CombineOptions = options({
  skip: option.list('instcombine-skip', 'Rules that instcombine does not apply', 'RULE,...'),
});

@pass({
  name: 'instcombine',
  summary: 'Apply peephole rules until none fits',
  inject: [Dominators, CombineRules, CombineOptions],
  preserves: [CFG],
  role: 'optimization',
})
export class InstCombine implements FunctionPass {
  private readonly rules: RuleTable;

  constructor(
    private readonly dominators: Analysis<DominatorTree>,
    added: readonly CombineRule[],
    { skip }: OptionsOf<typeof CombineOptions>,
  ) {
    const rules = [...BUILT_IN_RULES, ...added];
    const names = rules.map(({ name }) => name);
    const unknown = skip.find((name) => !names.includes(name));
    if (unknown) throw new UserError(`instcombine has no rule '${unknown}'; it has ${names.sort().join(', ')}`);
    this.rules = new RuleTable(rules.filter(({ name }) => !skip.includes(name)));
  }

  run(fn: Func): void {
    const combiner = new Combiner(this.rules, this.dominators.of(fn), fn.module.dataLayout);
    combiner.sweep();
    dropUnneededLanes(fn, combiner);
    combiner.settle();
  }
}
