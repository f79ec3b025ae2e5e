/**
 * A debugging aid: prints the address and type of each load (regkey `InjectPrintfFlag=1`), store (2) or both (3).
 *   %v = load i32, ptr %p  ->  printf("Pointer: %p, Type: %s\n", %p, "i32"), then the load
 */
import {
  AddressSpace,
  Builder,
  functionType,
  type GlobalVariable,
  I32,
  I8,
  type Module,
  type ModulePass,
  pass,
} from 'passmill';
import { Regkeys } from '../../services/index.ts';
import { addString } from '../support/strings.ts';

const FLAG_BITS = { load: 1, store: 2 };

@pass({ name: 'inject-printf', summary: 'Print the address of each load or store', inject: [Regkeys] })
export class InjectPrintf implements ModulePass {
  constructor(private readonly regkeys: Regkeys) {}

  runOnModule(module: Module): void {
    const chosen = this.regkeys.get('InjectPrintfFlag');
    const printfType = functionType(I32, [module.pointerTo(I8, AddressSpace.constant)], true);
    let format: GlobalVariable | undefined;
    for (const access of module.definitions.flatMap((fn) => fn.instructions)) {
      if (!access.is('load', 'store') || !(chosen & FLAG_BITS[access.opcode])) continue;
      format ??= addString(module, 'Pointer: %p, Type: %s\n', AddressSpace.constant);
      const typeName = addString(module, String(access.is('store') ? access.value.type : access.type), 0);
      const builder = Builder.before(access);
      builder.call(module.declare('printf', printfType), [
        Builder.before(access).unfolded().inboundsGep(format.valueType, format, [0, 0]),
        access.pointer,
        builder.inboundsGep(typeName.valueType, typeName, [0, 0]),
      ]);
    }
  }
}
