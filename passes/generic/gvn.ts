/**
 * Dominator-based value numbering (Briggs, Cooper and Simpson, 1997). It does what `early-cse` does, sees past the
 * writes that alias analysis rules out, and uses what the branches that led to a block say. What both arms of a
 * branch compute is computed once, ahead of it. It adds no phi, and never moves a call or a load.
 *
 *     %a = load float, ptr addrspace(1) %p
 *     store float 0.0, ptr addrspace(3) %q
 *     %b = load float, ptr addrspace(1) %p    ->    %b is %a
 */
import {
  Aliases,
  type AliasInfo,
  type Analysis,
  CFG,
  Dominators,
  type DominatorTree,
  type Func,
  type FunctionPass,
  option,
  options,
  type OptionsOf,
  pass,
} from 'passmill';
import { Eliminator } from './redundancy/eliminator.ts';

const GvnOptions = options({
  skipsUntouched: option.switch(
    'gvn-skips-untouched',
    'Make gvn simplify only the users of what it replaces, which is enough after instcombine',
  ),
});

@pass({
  name: 'gvn',
  summary: 'Remove redundant computations, loads and conditions',
  inject: [Dominators, Aliases, GvnOptions],
  preserves: [CFG],
  role: 'optimization',
})
export class Gvn implements FunctionPass {
  constructor(
    private readonly dominators: Analysis<DominatorTree>,
    private readonly aliases: Analysis<AliasInfo>,
    private readonly options: OptionsOf<typeof GvnOptions>,
  ) {}

  run(fn: Func): void {
    new Eliminator(this.dominators.of(fn), fn.module.dataLayout, this.aliases.of(fn)).run(this.options.skipsUntouched);
  }
}
