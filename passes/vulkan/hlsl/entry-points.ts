/**
 * Reads the entry points that clang's HLSL front end marks. A module that has any exports nothing else.
 *
 *   define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1"   ->   !spirv.ExecutionMode: @main LocalSize 8 1 1
 */
import { errorAt, type Func, type GlobalVariable, type Module, type ModulePass, pass } from 'passmill';
import { addExecutionMode, builtInVariable, decorationsOf } from '../../spirv/dialect.ts';
import { Decoration, ExecutionMode } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { isEntryPoint, localSizeOf, Space, STAGE_ATTRIBUTE } from '../interface.ts';

function statedSize(fn: Func): number[] {
  const text = String(fn.attributes.fn.get('hlsl.numthreads')?.value ?? '1,1,1');
  const size = text.split(',').map(Number);
  if (size.length !== 3 || !size.every((count) => Number.isInteger(count) && count > 0 && count < 2 ** 32))
    throw errorAt(fn, `"hlsl.numthreads" must be three positive numbers, not '${text}'`);
  return size;
}

/** An entry point may list each built-in once, so all who read it share one variable. */
function shareBuiltIn(variable: GlobalVariable): void {
  const number = decorationsOf(variable)
    .find((node) => node.number(0) === Decoration.BuiltIn)
    ?.number(1);
  const name = number === undefined ? undefined : enumerants('BuiltIn')!.get(number)?.name;
  const shared = name && builtInVariable(variable.module, name, variable.valueType);
  if (!shared || shared === variable) return;
  variable.replaceAllUsesWith(shared);
  variable.erase();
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
    for (const variable of module.variables) if (variable.addressSpace === Space.input) shareBuiltIn(variable);
    // Clang makes each entry point call the constructors itself.
    if (entryPoints.length) for (const name of ['ctors', 'dtors']) module.getVariable(`llvm.global_${name}`)?.erase();
  }
}
