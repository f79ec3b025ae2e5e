/** Converts the attachments and module flags that an older LLVM refuses. It ignores other kinds that it does not know. */
import { I32, type Instruction, int, type MDNode, type Module, tuple } from 'passmill';

/** How a module flag is merged when modules are linked. */
const Merge = { warning: 2, max: 7, min: 8 } as const;

function convertAttachments(inst: Instruction, version: number): void {
  if (version < 16) inst.setMetadata('DIAssignID', undefined);
  if (version < 17 && inst.type.kind === 'vector') inst.setMetadata('range', undefined);
  const weights = inst.getMetadata('prof');
  if (version < 19 && weights?.get(1) === 'expected')
    inst.setMetadata('prof', tuple(weights.items.toSpliced(1, 1) as MDNode[]));
  if (version < 21 && weights?.get(0) === 'unknown') inst.setMetadata('prof', undefined);
}

export function convertMetadata(module: Module, version: number): void {
  for (const fn of module.definitions)
    for (const inst of fn.instructions) if (inst.attachments.length) convertAttachments(inst, version);
  for (const flag of module.namedMetadata.get('llvm.module.flags') ?? []) {
    if (version < 15 && flag.number(0) === Merge.min)
      flag.set(0, int(I32, flag.get(1) === 'PIC Level' ? Merge.max : Merge.warning));
  }
}
