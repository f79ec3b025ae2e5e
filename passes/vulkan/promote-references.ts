/**
 * Takes resources and pointers out of variables, where unoptimized code keeps them. HLSL's resource objects are
 * globals that each entry point fills at its start, so those become local first.
 *
 *   store %handle, ptr @buffer        ->   call @llvm.spv.resource.getpointer(%handle, ...)
 *   %h = load ptr @buffer
 *   call @llvm.spv.resource.getpointer(%h, ...)
 */
import {
  type Analysis,
  Builder,
  CFG,
  type Constant,
  isAggregate,
  memberCount,
  Dominators,
  type DominatorTree,
  type Func,
  type GlobalVariable,
  Instruction,
  type Module,
  type ModulePass,
  pass,
  Undef,
  type Value,
} from 'passmill';
import { Sroa } from '../generic/sroa/sroa.ts';
import { isEntryPoint } from './interface.ts';
import { holdsReference, isReferenceStore } from './inline.ts';

function initialize(b: Builder, pointer: Value, value: Constant): void {
  const { type } = value;
  if (value instanceof Undef) return;
  if (!isAggregate(type) || !holdsReference(type)) return void b.store(value, pointer);
  for (let index = 0; index < memberCount(type); index++)
    initialize(b, b.gep(type, pointer, [0, index]), value.member(index)!);
}

/** Right because every function that loads or stores a reference has been inlined into its entry point. */
function localize(global: GlobalVariable): void {
  const slots = new Map<Func, Value>();
  for (const { user, index } of global.uses) {
    if (!(user instanceof Instruction)) continue;
    const fn = user.func!;
    if (!slots.has(fn)) {
      const b = Builder.atStart(fn.entry);
      const slot = b.alloca(global.valueType, global.name);
      initialize(b, slot, global.initializer!);
      slots.set(fn, b.reinterpret(slot, global.type));
    }
    user.setOperand(index, slots.get(fn)!);
  }
  if (!global.isUsed) global.erase();
}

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

  runOnModule(module: Module): void {
    const isLibrary = !module.functions.some(isEntryPoint);
    for (const global of module.variables)
      if (isReferenceStore(global) && (global.isConstant || !isLibrary)) localize(global);
    for (const fn of module.definitions) {
      if (fn.all('alloca').some(({ allocatedType }) => holdsReference(allocatedType)))
        new Sroa(this.dominators).run(fn);
    }
  }
}
