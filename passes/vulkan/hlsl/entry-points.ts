/**
 * Reads the entry points that clang's HLSL front end marks. A module that has any exports nothing else.
 *
 *   define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1"   ->   !spirv.ExecutionMode: @main LocalSize 8 1 1
 */
import { errorAt, type Func, type Module, type ModulePass, pass } from 'passmill';
import { addExecutionMode } from '../../spirv/dialect.ts';
import { ExecutionMode } from '../../spirv/enums.generated.ts';
import { isEntryPoint, localSizeOf, STAGE_ATTRIBUTE } from '../interface.ts';

function statedSize(fn: Func): number[] {
  const text = String(fn.attributes.fn.get('hlsl.numthreads')?.value ?? '1,1,1');
  const size = text.split(',').map(Number);
  if (size.length !== 3 || !size.every((count) => Number.isInteger(count) && count > 0 && count < 2 ** 32))
    throw errorAt(fn, `"hlsl.numthreads" must be three positive numbers, not '${text}'`);
  return size;
}

@pass({
  name: 'vulkan-lower-entry-points',
  summary: 'Turn HLSL attributes into entry points and work-group sizes',
  role: 'lowering',
})
export class LowerEntryPoints implements ModulePass {
  runOnModule(module: Module): void {
    const entryPoints = module.functions.filter(isEntryPoint);
    for (const fn of entryPoints) {
      const stage = fn.attributes.fn.get(STAGE_ATTRIBUTE)!.value;
      if (stage !== 'compute')
        throw errorAt(fn, `@${fn.name} is a ${stage} shader; only compute shaders are supported`);
      if (!localSizeOf(fn)) addExecutionMode(fn, ExecutionMode.LocalSize, ...statedSize(fn));
    }
    // Clang makes each entry point call the constructors itself.
    if (entryPoints.length) for (const name of ['ctors', 'dtors']) module.getVariable(`llvm.global_${name}`)?.erase();
  }
}
