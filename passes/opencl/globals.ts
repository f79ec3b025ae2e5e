/**
 * Moves global variables out of the address spaces in which SPIR-V can have none.
 *
 *   @g = addrspace(4) global i32 0   ->   @g = addrspace(1) global i32 0, cast to generic where it is used
 *   @table = private constant [...]   ->   a private copy in each function that reads it
 */
import {
  AddressSpace,
  Builder,
  constantExpr,
  expandConstantExpressions,
  type Func,
  GlobalValue,
  type GlobalVariable,
  Instruction,
  type Module,
  type ModulePass,
  pass,
  type Value,
} from 'passmill';

function moveToGlobalMemory(variable: GlobalVariable): void {
  const { valueType, initializer } = variable;
  const moved = variable.module.addVariable('', valueType, {
    addressSpace: AddressSpace.global,
    initializer,
    before: variable,
  });
  moved.copyPropertiesFrom(variable);
  moved.takeName(variable);
  variable.replaceAllUsesWith(constantExpr('addrspacecast', variable.type, [moved]));
  variable.erase();
}

/** Optimizers put their lookup tables in address space 0, which is private memory here. */
function copyIntoFunctions(variable: GlobalVariable): void {
  const users = new Set<Value>(variable.users);
  for (const user of users) if (!(user instanceof Instruction)) for (const next of user.users) users.add(next);
  if ([...users].some((user) => user instanceof GlobalValue)) return;
  for (const user of users) if (user instanceof Instruction) expandConstantExpressions(user);
  const copies = new Map<Func, Value>();
  for (const { user, index } of variable.uses) {
    if (!(user instanceof Instruction)) continue;
    if (!copies.has(user.func!)) {
      const b = Builder.atStart(user.func!.entry);
      const copy = b.alloca(variable.valueType, variable.align ? { align: variable.align } : {});
      b.store(variable.initializer!, copy);
      copies.set(user.func!, copy);
    }
    user.setOperand(index, copies.get(user.func!)!);
  }
  variable.erase();
}

@pass({
  name: 'opencl-place-globals',
  summary: 'Move global variables out of generic and private memory',
  role: 'lowering',
})
export class PlaceGlobals implements ModulePass {
  runOnModule(module: Module): void {
    for (const variable of module.variables) {
      if (variable.addressSpace === AddressSpace.generic) moveToGlobalMemory(variable);
      else if (
        variable.addressSpace === AddressSpace.private &&
        variable.constantValue &&
        variable.hasLocalLinkage &&
        variable.unnamedAddr
      )
        copyIntoFunctions(variable);
    }
  }
}
