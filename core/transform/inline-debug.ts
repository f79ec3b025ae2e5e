import { type DebugField, debugNode, MDNode, MetadataValue, tuple } from '../ir/metadata.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { CallInst } from '../ir/views.ts';

/** Gives the instructions that one call is replaced by their debug locations, and loop and assignment IDs of their own. */
export class InlinedMetadata {
  private readonly site: MDNode | undefined;
  private readonly inlinedAt: MDNode | undefined;
  private readonly copies = new Map<MDNode, MDNode>();

  constructor(call: CallInst) {
    const scope = call.func!.getMetadata('dbg');
    this.site = call.debugLoc ?? (scope && debugNode('DILocation', { line: 0, scope }));
    // Distinct, so that two calls on one line stay apart.
    this.inlinedAt = this.site && Object.assign(this.site.with(), { distinct: true });
  }

  /** Debug records are erased where the caller has no debug info. */
  adopt(instruction: Instruction): void {
    const { debugLoc } = instruction;
    if (instruction.isDebug()) {
      if (!this.site) return instruction.erase();
      instruction.operands.forEach((operand, index) => {
        const { metadata } = operand as Partial<MetadataValue>;
        if (metadata instanceof MDNode && metadata.kind === 'DIAssignID')
          instruction.setOperand(index, new MetadataValue(this.copyOf(metadata)));
      });
    }
    if (debugLoc) instruction.debugLoc = this.locate(debugLoc);
    else if (!instruction.is('alloca')) instruction.debugLoc = this.site;
    const { attachments } = instruction;
    for (let index = 0; index < attachments.length; index++) {
      const { kind, node } = attachments[index];
      if (kind === 'llvm.loop' || kind === 'DIAssignID') instruction.setMetadata(kind, this.copyOf(node));
    }
  }

  private copyOf(node: MDNode): MDNode {
    let copy = this.copies.get(node);
    if (copy) return copy;
    this.copies.set(node, (copy = node.kind ? node.with() : tuple([], { distinct: true })));
    const adopted = (item: DebugField): DebugField[] => {
      if (!(item instanceof MDNode) || item.kind !== 'DILocation') return [item === node ? copy : item];
      return this.site ? [this.locate(item)] : [];
    };
    if (!node.kind) copy.setItems(node.items.flatMap(adopted));
    return copy;
  }

  /** The location with this call at the outer end of its `inlinedAt` chain. */
  private locate(location: MDNode): MDNode | undefined {
    if (!this.inlinedAt) return undefined;
    const chain: MDNode[] = [];
    let outer: MDNode | undefined = location;
    for (; outer && !this.copies.has(outer); outer = outer.node('inlinedAt')) chain.push(outer);
    let inlinedAt = outer ? this.copies.get(outer)! : this.inlinedAt;
    for (const link of chain.reverse()) this.copies.set(link, (inlinedAt = link.with({ inlinedAt })));
    return inlinedAt;
  }
}
