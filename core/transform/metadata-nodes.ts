import { MDNode, MetadataValue } from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';

/** Every metadata node that the module uses, however indirectly. It reads every function body. */
export function metadataNodesOf(module: Module): MDNode[] {
  const nodes = new Set([...module.namedMetadata.values()].flat());
  module.loadAll();
  for (const { attachments } of module.globals) for (const { node } of attachments) nodes.add(node);
  for (const fn of module.functions) {
    for (const { attachments, debugLoc, operands } of fn.instructions) {
      if (debugLoc) nodes.add(debugLoc);
      for (const { node } of attachments) nodes.add(node);
      for (const operand of operands)
        if (operand instanceof MetadataValue && operand.metadata instanceof MDNode) nodes.add(operand.metadata);
    }
  }
  for (const { items } of nodes) for (const item of items) if (item instanceof MDNode) nodes.add(item);
  return [...nodes];
}
