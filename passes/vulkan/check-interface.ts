/** Refuses what would make a shader's interface invalid, since no later step could mend it. It changes nothing. */
import { CallGraph, errorAt, type GlobalVariable, Instruction, type Module, type ModulePass, pass } from 'passmill';
import { builtInNamed, decorationsOf } from '../spirv/dialect.ts';
import { Decoration } from '../spirv/enums.generated.ts';
import { isEntryPoint, Space } from './interface.ts';

const BOUND_SPACES: readonly number[] = [Space.uniformConstant, Space.storageBuffer, Space.uniform];

function checkVariable(variable: GlobalVariable): void {
  const { addressSpace, name, initializer } = variable;
  const has = (decoration: Decoration): boolean =>
    decorationsOf(variable).some((node) => node.number(0) === decoration);
  const isBound = BOUND_SPACES.includes(addressSpace);
  if (isBound && !(has(Decoration.DescriptorSet) && has(Decoration.Binding)))
    throw errorAt(variable, `@${name} has no descriptor set and binding`);
  if (initializer && (isBound || addressSpace === Space.pushConstant || addressSpace === Space.input))
    throw errorAt(variable, `the host fills @${name}, so it cannot have an initializer`);
  const isBuiltIn = has(Decoration.BuiltIn) || builtInNamed(name) !== undefined;
  if (addressSpace === Space.output || (addressSpace === Space.input && !isBuiltIn))
    throw errorAt(variable, `a compute shader has no inputs and outputs such as @${name}`);
}

function checkPushConstants(module: Module, blocks: readonly GlobalVariable[]): void {
  const graph = new CallGraph(module);
  for (const entry of module.functions.filter(isEntryPoint)) {
    const reached = graph.reachableFrom([entry]);
    const used = blocks.filter(({ users }) =>
      users.some((user) => user instanceof Instruction && reached.has(user.func!)),
    );
    if (used.length > 1) throw errorAt(entry, `@${entry.name} uses two blocks of push constants`);
  }
}

@pass({
  name: 'vulkan-check-interface',
  summary: "Refuse variables that a compute shader's interface cannot have",
  role: 'lowering',
})
export class CheckInterface implements ModulePass {
  runOnModule(module: Module): void {
    if (!module.functions.some(isEntryPoint)) return;
    module.variables.forEach(checkVariable);
    const blocks = module.variables.filter(({ addressSpace }) => addressSpace === Space.pushConstant);
    if (blocks.length > 1) checkPushConstants(module, blocks);
  }
}
