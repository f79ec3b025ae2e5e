/**
 * Writes a module as text. Functions can be printed one by one while passes still run on later ones, which lets their
 * bodies be freed. If the module then changes in a way that shows in that text, it is all printed again.
 */
import { attributeText } from '../../ir/attributes.ts';
import type { Func } from '../../ir/function.ts';
import type { MDNode } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import { quote, quoteName, textToBytes } from '../../ir/strings.ts';
import { structBodyText, type StructType } from '../../ir/types.ts';
import { sameItems } from '../../utils/basics.ts';
import type { ModuleWriter } from '../../pipeline/format.ts';
import { Char } from '../characters.ts';
import { GlobalPrinter } from './globals.ts';
import { Depends, pack } from './output.ts';
import { metadataNameText } from './printer.ts';
import { StructFinder } from './struct-finder.ts';

const EQUALS = pack(' = ');

/** All that is numbered or named ahead of the functions, in LLVM's order. */
function preambleOf(module: Module): { nodes: MDNode[]; groups: string[]; others: unknown[] } {
  const { variables, aliases, functions } = module;
  const sets = [...variables.map(({ attributes }) => attributes), ...functions.map(({ attributes }) => attributes.fn)];
  return {
    nodes: [
      ...[...variables, ...aliases].flatMap(({ attachments }) => attachments.map(({ node }) => node)),
      ...[...module.namedMetadata.values()].flat(),
    ],
    groups: [...new Set(Array.from(new Set(sets), String))].filter(Boolean),
    others: [
      ...[...variables, ...aliases].flatMap(({ valueType, operands }) => [valueType, ...operands]),
      ...[variables, aliases, functions].flatMap((globals) => globals.filter(({ label }) => label === '')),
      module.programAddressSpace,
    ],
  };
}

export class TextWriter implements ModuleWriter {
  private readonly printer = new GlobalPrinter();
  private readonly finder = new StructFinder();
  private readonly preamble: ReturnType<typeof preambleOf>;
  private readonly globalEdits: number;
  private readonly renames: number;
  private readonly taken: { fn: Func; edits: number; revision: number }[] = [];
  /** The `Depends` bits of styles that were off, and of those that were on, where they made a difference. */
  private readonly stylesUsed = { off: 0, on: 0 };

  constructor(private readonly module: Module) {
    const { printer, finder } = this;
    this.preamble = preambleOf(module);
    this.globalEdits = module.globalEdits;
    this.renames = module.renames;
    printer.programAddressSpace = module.programAddressSpace;
    for (const node of this.preamble.nodes) printer.numberNode(node);
    for (const variable of module.variables) if (!variable.attributes.isEmpty) printer.groupNumber(variable.attributes);
    for (const { attributes } of module.functions) if (!attributes.fn.isEmpty) printer.groupNumber(attributes.fn);
    for (const global of [...module.variables, ...module.aliases]) finder.global(global);
  }

  take(fn: Func): void {
    const { printer } = this;
    const { out } = printer;
    fn.load();
    printer.followVersion(this.module.dialect.version);
    out.depends = 0;
    out.byte(Char.newline);
    printer.func(fn);
    if (out.depends & Depends.onNamedStruct) this.finder.func(fn);
    this.stylesUsed.on |= out.depends & printer.style;
    this.stylesUsed.off |= out.depends & ~printer.style;
    this.taken.push({ fn, edits: fn.edits, revision: fn.revision });
  }

  finish(): readonly Uint8Array[] {
    for (const fn of this.module.functions.slice(this.taken.length)) fn.borrow(() => this.take(fn));
    if (this.isOutOfDate()) return new TextWriter(this.module).finish();
    const { printer } = this;
    const functions = printer.out.cut();
    this.globals();
    const globals = printer.out.cut();
    this.trailer();
    const trailer = printer.out.cut();
    return [this.header(), ...globals, ...functions, ...trailer];
  }

  private isOutOfDate(): boolean {
    const { module, printer, stylesUsed, preamble } = this;
    printer.followVersion(module.dialect.version);
    if (stylesUsed.off & printer.style || stylesUsed.on & ~printer.style || printer.uniquer.isStale) return true;
    const { functions } = module;
    if (
      this.taken.some(
        ({ fn, edits, revision }, index) => fn !== functions[index] || fn.edits !== edits || fn.revision !== revision,
      )
    )
      return true;
    if (module.globalEdits === this.globalEdits) return false;
    if (module.renames !== this.renames) return true;
    const now = preambleOf(module);
    return !(['nodes', 'groups', 'others'] as const).every((part) => sameItems(now[part], preamble[part]));
  }

  private header(): Uint8Array {
    const { id, sourceFileName, dataLayoutText, triple, inlineAsm } = this.module;
    const paragraph = (lines: readonly string[]): string[] => (lines.length ? ['', ...lines] : []);
    const numberOf = ({ name }: StructType): number => (typeof name === 'number' ? name : Number.MAX_SAFE_INTEGER);
    const structs = this.finder.structs.toSorted((a, b) => numberOf(a) - numberOf(b));
    const lines = [
      ...(id && !/[\r\n]/.test(id) ? [`; ModuleID = '${id}'`] : []),
      ...(sourceFileName ? [`source_filename = ${quote(sourceFileName)}`] : []),
      ...(dataLayoutText ? [`target datalayout = ${quote(dataLayoutText)}`] : []),
      ...(triple ? [`target triple = ${quote(triple)}`] : []),
      ...paragraph(inlineAsm.map((line) => `module asm ${quote(line)}`)),
      ...paragraph(
        structs.map(
          (struct) => `${struct} = type ${struct.opaque ? 'opaque' : structBodyText(struct.fields, struct.packed)}`,
        ),
      ),
    ];
    return textToBytes(lines.map((line) => `${line}\n`).join(''));
  }

  private globals(): void {
    const { module, printer } = this;
    const { out } = printer;
    const comdats = new Set([...module.functions, ...module.variables].map(({ properties }) => properties.comdat));
    for (const comdat of comdats) if (comdat) out.text(`\n$${quoteName(comdat.name)} = comdat ${comdat.selection}\n`);
    if (module.variables.length) out.byte(Char.newline);
    for (const variable of module.variables) printer.variable(variable);
    for (const keyword of ['alias', 'ifunc']) {
      const aliases = module.aliases.filter((alias) => alias.keyword === keyword);
      if (aliases.length) out.byte(Char.newline);
      for (const alias of aliases) printer.alias(alias);
    }
  }

  private trailer(): void {
    const { module, printer, finder } = this;
    const { out } = printer;
    if (printer.groups.size) out.byte(Char.newline);
    for (const { number, set } of printer.groups.values()) {
      out.text(
        `attributes #${number} = { ${set.items.map((attribute) => attributeText(attribute, true)).join(' ')} }\n`,
      );
    }
    if (module.namedMetadata.size) out.byte(Char.newline);
    for (const [name, nodes] of module.namedMetadata) {
      out.text(`!${metadataNameText(name)} = !{`);
      nodes.forEach((node, index) => {
        if (index) out.text(', ');
        printer.metadata(node);
        finder.metadata(node);
      });
      out.text('}\n');
    }
    if (printer.nodes.length) out.byte(Char.newline);
    for (let slot = 0; slot < printer.nodes.length; slot++) {
      const node = printer.nodes[slot];
      out.countAfter(Char.bang, 1, slot);
      out.packed(EQUALS, 3);
      out.depends = 0;
      printer.nodeBody(node);
      if (out.depends & Depends.onNamedStruct) finder.wrappedValues(node);
      out.byte(Char.newline);
    }
  }
}
