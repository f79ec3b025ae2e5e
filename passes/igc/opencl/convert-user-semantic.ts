/**
 * Records the annotations on functions in `!IGCMetadata`, and turns those that IGC acts on into attributes.
 *   @llvm.global.annotations = [{ @f, "num-thread-per-eu 4" }]  ->  define void @f() "num-thread-per-eu"="4"
 */
import {
  Func,
  GlobalVariable,
  type Module,
  type ModulePass,
  pass,
  stringAttribute,
  stringOf,
  stripPointerCasts,
} from 'passmill';
import { IgcMetadata } from '../services/index.ts';
import { FORCED_STACK_CALL } from './support/linking.ts';

export const THREADS_PER_EU = 'num-thread-per-eu';
const PLAIN_ATTRIBUTES = new Set([FORCED_STACK_CALL, 'sycl-unmasked']);

@pass({
  name: 'igc-convert-user-semantic-decorator-on-functions',
  summary: 'Turn annotations on functions into attributes',
  role: 'lowering',
  inject: [IgcMetadata],
})
export class ConvertUserSemantic implements ModulePass {
  constructor(private readonly metadata: IgcMetadata) {}

  runOnModule(module: Module): void {
    const annotations = module.getVariable('llvm.global.annotations')?.initializer;
    if (!annotations) return;
    for (const annotation of annotations.operands) {
      const [fn, variable] = annotation.operands.map(stripPointerCasts);
      const text = variable instanceof GlobalVariable ? stringOf(variable.initializer) : undefined;
      if (!(fn instanceof Func) || text === undefined) continue;
      this.metadata.of(fn).UserAnnotations.push(text);
      if (PLAIN_ATTRIBUTES.has(text)) fn.addAttributes(stringAttribute(text));
      if (!text.startsWith(THREADS_PER_EU)) continue;
      const count = text.slice(THREADS_PER_EU.length).replace(/\s/g, '');
      fn.addAttributes(stringAttribute(THREADS_PER_EU, count === 'auto' ? '0' : count));
    }
    this.metadata.serialize();
  }
}
