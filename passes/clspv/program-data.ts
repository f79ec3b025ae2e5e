/**
 * Moves variables of the whole program into storage buffers, which the host fills with the bytes that the reflection
 * gives. `global` variables always go there. `constant` ones do on request, and are otherwise private to each work-item.
 *
 *   @table = addrspace(2) constant [2 x i16] [i16 1, i16 2]   ->   a member of @constants, with the bytes "01000200"
 */
import {
  AddressSpace,
  type Constant,
  constantExpr,
  ConstantInt,
  type DataLayout,
  errorAt,
  type GlobalVariable,
  I32,
  I8,
  int,
  type Module,
  type ModulePass,
  option,
  options,
  type OptionsOf,
  pass,
  structType,
} from 'passmill';
import { readConstant } from 'passmill/low-level';
import { addResource, Space } from '../vulkan/interface.ts';
import { reflect, takeOwnBinding } from './reflection.ts';

export const ProgramDataOptions = options({
  constantsInBuffer: option.switch(
    'module-constants-in-storage-buffer',
    "Put the program's constants in a storage buffer",
  ),
});

function hexOf(constant: Constant, layout: DataLayout): string {
  let hex = '';
  for (let at = 0; at < layout.allocSize(constant.type); at++) {
    const byte = readConstant(constant, at, I8, layout);
    hex += byte instanceof ConstantInt ? Number(BigInt.asUintN(8, byte.value)).toString(16).padStart(2, '0') : '00';
  }
  return hex;
}

function moveToBuffer(module: Module, name: string, instruction: string, variables: readonly GlobalVariable[]): void {
  if (!variables.length) return;
  const layout = module.dataLayout;
  const block = structType(variables.map(({ valueType }) => valueType));
  const place = takeOwnBinding(module);
  const buffer = addResource(module, name, block, Space.storageBuffer, place);
  let hex = '';
  variables.forEach((variable, index) => {
    const { initializer } = variable;
    if (initializer!.refersToGlobal) throw errorAt(variable, `'${variable.name}' cannot start with an address in it`);
    const offset = layout.memberOffset(block, index);
    hex = hex.padEnd(2 * offset, '0') + hexOf(initializer!, layout);
    const member = constantExpr('getelementptr', buffer.type, [buffer, int(I32, offset)], { sourceType: I8 });
    variable.replaceAllUsesWith(constantExpr('addrspacecast', variable.type, [member]));
    variable.erase();
  });
  reflect(module, instruction, place.set, place.binding, hex.padEnd(2 * layout.allocSize(block), '0'));
}

@pass({
  name: 'clspv-program-data',
  summary: "Move the program's variables into storage buffers",
  inject: [ProgramDataOptions],
  role: 'lowering',
  after: ['clspv-bind-arguments'],
})
export class MoveProgramData implements ModulePass {
  constructor(private readonly options: OptionsOf<typeof ProgramDataOptions>) {}

  runOnModule(module: Module): void {
    const within = (space: number): GlobalVariable[] =>
      module.variables.filter((variable) => variable.addressSpace === space && variable.initializer && variable.isUsed);
    if (this.options.constantsInBuffer)
      moveToBuffer(module, 'constants', 'ConstantDataStorageBuffer', within(AddressSpace.constant));
    const variables = within(AddressSpace.global).filter(({ isConstant }) => !isConstant);
    moveToBuffer(module, 'variables', 'ProgramScopeVariablesStorageBuffer', variables);
  }
}
