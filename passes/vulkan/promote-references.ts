/**
 * Takes resources and pointers out of variables, where unoptimized code keeps them. HLSL's resource objects are
 * globals that each entry point fills at its start, so those become local first. An address in an initializer becomes
 * a store, since a shader's addresses are no constants.
 *
 *   store %handle, ptr @buffer        ->   call @llvm.spv.resource.getpointer(%handle, ...)
 *   %h = load ptr @buffer
 *   call @llvm.spv.resource.getpointer(%h, ...)
 */
import {
  aggregate,
  type Analysis,
  Builder,
  CFG,
  type Constant,
  Dominators,
  type DominatorTree,
  errorAt,
  type Func,
  type GlobalVariable,
  type Instruction,
  isAggregate,
  type Module,
  type ModulePass,
  pass,
  type Value,
  zero,
} from 'passmill';
import { Sroa } from '../generic/sroa/sroa.ts';
import { holdsReference, holdsResource, isReferenceStore } from './inline.ts';
import { isEntryPoint, replaceInFunctions } from './interface.ts';

/** Stores each address in the constant, and returns the constant without them. */
function storeAddresses(b: Builder, pointer: Value, value: Constant): Constant {
  const { type, operands } = value;
  if (!value.refersToGlobal) return value;
  if (!isAggregate(type)) {
    b.store(value, pointer);
    return zero(type);
  }
  return aggregate(
    type,
    operands.map((member, index) => storeAddresses(b, b.gep(type, pointer, [0, index]), member)),
  );
}

function initializeAtRunTime(global: GlobalVariable, starts: readonly Func[]): void {
  const [rest] = starts.map((fn) => storeAddresses(Builder.atStart(fn.entry), global, global.initializer!));
  global.initializer = rest ?? zero(global.valueType);
  global.isConstant = false;
}

const loadsPointer = (inst: Instruction): boolean => inst.is('load') && inst.type.kind === 'pointer';

@pass({
  name: 'vulkan-promote-references',
  summary: 'Take resources and pointers out of variables',
  inject: [Dominators],
  preserves: [CFG],
  role: 'lowering',
  after: ['vulkan-inline'],
})
export class PromoteReferences implements ModulePass {
  constructor(private readonly dominators: Analysis<DominatorTree>) {}

  /** Every function that loads or stores a reference has been inlined into its callers. */
  runOnModule(module: Module): void {
    const entryPoints = module.functions.filter(isEntryPoint);
    const isLibrary = !entryPoints.length;
    const stores = module.variables.filter((global) => isReferenceStore(global) || global.initializer?.refersToGlobal);
    const readers = (): Func[] => module.definitions.filter((fn) => fn.instructions.some(loadsPointer));
    for (const global of stores) {
      if (global.name.startsWith('llvm.')) continue;
      if (isLibrary && !global.isConstant && global.isUsed)
        throw errorAt(global, `@${global.name} holds a pointer or a resource, which only an entry point can follow`);
      if (holdsResource(global.valueType))
        replaceInFunctions(global, (b) => b.reinterpret(b.alloca(global.valueType, global.name), global.type));
      else if (global.initializer!.refersToGlobal) initializeAtRunTime(global, isLibrary ? readers() : entryPoints);
    }
    for (const fn of module.definitions) {
      if (fn.all('alloca').some(({ allocatedType }) => holdsReference(allocatedType)))
        new Sroa(this.dominators).run(fn);
    }
  }
}
