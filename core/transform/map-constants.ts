import { Constant } from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import type { GlobalValue } from '../ir/globals.ts';
import { MetadataValue, ValueMetadata } from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';
import type { Instruction } from '../ir/instruction.ts';
import { metadataNodesOf } from './metadata-nodes.ts';

/**
 * Replaces each constant that a global, an instruction or metadata holds directly by what `change` makes of it. It
 * checks no type. The holder is undefined for metadata.
 */
export function mapConstants(
  module: Module,
  change: (constant: Constant, holder: GlobalValue | Instruction | undefined) => Constant,
): void {
  const changeWrapped = (item: unknown): void => {
    if (!(item instanceof ValueMetadata) || !(item.value instanceof Constant) || item.value.erased) return;
    const { value } = item;
    const changed = change(value, undefined);
    if (changed === value) return;
    value.wrappers = value.wrappers?.filter((wrapper) => wrapper !== item);
    item.track(changed);
    module.noteEdit();
  };
  // One wrapper can stand in several nodes, and must change only once.
  const wrapped = new Set<unknown>(
    metadataNodesOf(module).flatMap(({ items }) => items.filter((item) => item instanceof ValueMetadata)),
  );
  for (const global of module.globals) {
    global.operands.forEach((operand, index) => global.replaceOperand(index, change(operand, global)));
    if (!(global instanceof Func)) continue;
    for (const instruction of global.instructions) {
      instruction.operands.forEach((operand, index) => {
        if (operand instanceof Constant) instruction.setOperand(index, change(operand, instruction));
        else if (operand instanceof MetadataValue) wrapped.add(operand.metadata);
      });
    }
  }
  wrapped.forEach(changeWrapped);
}
