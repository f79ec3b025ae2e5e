/**
 * With the regkey `EnableIntelFast`, swaps geometric builtins for their fast forms. Those on `half` have none.
 *   length(float4)  ->  fast_length(float4), and likewise distance and normalize
 */
import { builtinName, HALF, type Module, type ModulePass, pass } from 'passmill';
import { Regkeys } from '../services/index.ts';
import { functionsNamed, renameBuiltin, withBuiltinName } from './support/calls.ts';

@pass({
  name: 'igc-bif-transforms',
  summary: 'Use the fast forms of length, distance and normalize',
  inject: [Regkeys],
})
export class BifTransforms implements ModulePass {
  constructor(private readonly regkeys: Regkeys) {}

  runOnModule(module: Module): void {
    if (!this.regkeys.get('EnableIntelFast')) return;
    for (const fn of functionsNamed(module, /^_Z(6length|8distance|9normalize)/)) {
      const [first] = fn.functionType.params;
      if (fn.isDeclaration && first && first.scalar !== HALF)
        renameBuiltin(fn, withBuiltinName(fn.name, `fast_${builtinName(fn.name)}`));
    }
  }
}
