/**
 * In Vulkan a barrier orders only the accesses to variables that are `Coherent`. This marks the buffers and images that
 * a kernel writes if that kernel has a barrier or a fence on their kind of memory.
 *
 *   store to @buffer; barrier(CLK_GLOBAL_MEM_FENCE)   ->   @buffer = ..., !spirv.Decorations !{!{i32 Coherent}}
 */
import {
  CallGraph,
  CFG,
  Constant,
  type Func,
  type GlobalVariable,
  Instruction,
  type Module,
  type ModulePass,
  numberOf,
  pass,
} from 'passmill';
import { decorate, decorationsOf, spirvFunction } from '../spirv/dialect.ts';
import { Decoration, MemorySemantics } from '../spirv/enums.generated.ts';
import { Space } from '../vulkan/interface.ts';
import { isOnlyRead } from './plain-data.ts';
import { kernelsOf } from './prepare.ts';

/** Where the memory semantics stand among the operands. */
function semanticsPosition(callee: Func): number | undefined {
  const entry = spirvFunction(callee)?.entry;
  if (entry?.name === 'MemoryBarrier') return 1;
  return entry?.name === 'ControlBarrier' || entry?.category === 'Atomic' ? 2 : undefined;
}

function functionsUsing(variable: GlobalVariable): Set<Func> {
  const [constants, functions] = [new Set<Constant>([variable]), new Set<Func>()];
  for (const { users } of constants) {
    for (const user of users) {
      if (user instanceof Instruction) functions.add(user.func!);
      else constants.add(user);
    }
  }
  return functions;
}

/** The bit of the memory semantics that covers a variable through which work-items can talk. */
function memoryOf(variable: GlobalVariable): number {
  const { addressSpace, valueType } = variable;
  if (addressSpace === Space.storageBuffer) return isOnlyRead(variable) ? 0 : MemorySemantics.UniformMemory;
  const isStorageImage =
    valueType.kind === 'target' && valueType.name.endsWith('Image') && valueType.intParams[4] === 2;
  const isWriteOnly = decorationsOf(variable).some((node) => node.number(0) === Decoration.NonReadable);
  return isStorageImage && !isWriteOnly ? MemorySemantics.ImageMemory : 0;
}

@pass({
  name: 'clspv-coherence',
  summary: 'Mark the buffers and images that barriers must order',
  preserves: [CFG],
  role: 'lowering',
  after: ['clspv-bind-arguments'],
})
export class MarkCoherent implements ModulePass {
  runOnModule(module: Module): void {
    const fenced = new Map<Func, number>();
    for (const callee of module.functions) {
      const position = semanticsPosition(callee);
      for (const call of position === undefined ? [] : callee.callers)
        fenced.set(call.func!, (fenced.get(call.func!) ?? 0) | (numberOf(call.args[position!]) ?? -1));
    }
    if (!fenced.size) return;
    const graph = new CallGraph(module);
    const inKernels = new Map<Func, number>();
    for (const kernel of kernelsOf(module)) {
      const reached = [...graph.reachableFrom([kernel])];
      const memory = reached.reduce((bits, fn) => bits | (fenced.get(fn) ?? 0), 0);
      for (const fn of reached) inKernels.set(fn, (inKernels.get(fn) ?? 0) | memory);
    }
    for (const variable of module.variables) {
      const memory = memoryOf(variable);
      if (memory && [...functionsUsing(variable)].some((fn) => (inKernels.get(fn) ?? 0) & memory))
        decorate(variable, Decoration.Coherent);
    }
  }
}
