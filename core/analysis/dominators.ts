import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';
import { dominatorTreeOf } from './dominator-tree.ts';

export const Dominators = analysis({
  name: 'domtree',
  summary: 'Which blocks dominate which',
  cfgOnly: true,
  compute: dominatorTreeOf,
  print(dominators, fn): string {
    const nameOf = valueNamer(fn);
    return dominators.preorder
      .map((block) => `  ${nameOf(block)}: ${dominators.children(block).map(nameOf).join(' ')}`.trimEnd())
      .join('\n');
  },
});
