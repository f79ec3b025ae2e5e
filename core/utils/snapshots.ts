import { Func } from '../ir/function.ts';
import { type GlobalAlias, type GlobalValue, GlobalVariable } from '../ir/globals.ts';
import type { LocalValue } from '../ir/local-value.ts';
import { MDNode } from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';
import { GlobalPrinter } from '../text/write/globals.ts';
import { metadataNameText } from '../text/write/printer.ts';

/**
 * Prints the parts of one module again and again as passes change them. Unnamed values, metadata and attribute groups
 * keep the numbers that they first had, so that two snapshots differ only where the IR does.
 */
export class Snapshots {
  private readonly printer = new GlobalPrinter();
  private readonly slots = new WeakMap<LocalValue, { owner: string; slot: number }>();
  private readonly nextSlots = new Map<string, number>();

  constructor(private readonly module: Module) {
    this.printer.numberLocals = (fn) => this.numberLocals(fn);
  }

  global(global: GlobalValue): string {
    return this.printed((printer) => {
      if (global instanceof Func) printer.func(global);
      else if (global instanceof GlobalVariable) printer.variable(global);
      else printer.alias(global as GlobalAlias);
    });
  }

  /** The named lists, and the tuples that they lead to. */
  namedMetadata(): string {
    return this.printed((printer) => {
      const { namedMetadata } = this.module;
      for (const [name, nodes] of namedMetadata)
        printer.out.text(
          `!${metadataNameText(name)} = !{${nodes.map((node) => `!${printer.numberNode(node)}`).join(', ')}}\n`,
        );
      const tuples = new Map<number, MDNode>();
      const add = (item: unknown): unknown =>
        item instanceof MDNode && !item.kind && tuples.set(printer.numberNode(item), item);
      for (const nodes of namedMetadata.values()) nodes.forEach(add);
      for (const [slot, node] of tuples) {
        node.items.forEach(add);
        printer.out.text(`!${slot} = `);
        printer.nodeBody(node);
        printer.out.text('\n');
      }
    });
  }

  /** By the function's name, since a change of signature moves the body to a new function. */
  private numberLocals(fn: Func): void {
    const owner = fn.name;
    // A body that was never edited may have been freed and read again, as new objects.
    let next = fn.edits ? (this.nextSlots.get(owner) ?? 0) : 0;
    for (const value of [fn.args, ...fn.blocks.map((block) => [block, ...block.instructions])].flat()) {
      if (value.name || value.type.kind === 'void') continue;
      const known = fn.edits ? this.slots.get(value) : undefined;
      value.slot = known?.owner === owner ? known.slot : next++;
      if (value.slot !== known?.slot || known.owner !== owner) this.slots.set(value, { owner, slot: value.slot });
    }
    this.nextSlots.set(owner, next);
  }

  private printed(print: (printer: GlobalPrinter) => void): string {
    const { printer } = this;
    printer.followVersion(this.module.dialect.version);
    print(printer);
    const decoder = new TextDecoder();
    return printer.out
      .cut()
      .map((chunk) => decoder.decode(chunk))
      .join('')
      .trimEnd();
  }
}
