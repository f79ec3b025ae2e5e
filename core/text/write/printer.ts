/** Prints types, operands and references to metadata and attribute groups, numbering those as LLVM does. */
import type { AttributeSet } from '../../ir/attributes.ts';
import { Constant, undef } from '../../ir/constants.ts';
import type { DebugSchema } from '../../ir/debug-schema.ts';
import { GlobalValue } from '../../ir/globals.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import { MetadataUniquer } from '../../ir/metadata-uniquer.ts';
import { type Attachment, type DebugField, MDNode, type MetadataValue, ValueMetadata } from '../../ir/metadata.ts';
import { hexEscape, textToBytes } from '../../ir/strings.ts';
import type { Type } from '../../ir/types.ts';
import { kindOf, typeOf, type Value, ValueKind } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { ConstantSpeller } from './constants.ts';
import { Depends, Output, Snippet } from './output.ts';

const OPEN_EXPRESSION = new Snippet('!DIExpression(');
const OPEN_ARGUMENTS = new Snippet('!DIArgList(');
const DISTINCT = new Snippet('distinct ');
const NULL = new Snippet('null');

export function metadataNameText(name: string): string {
  if (/^[-a-zA-Z$._][-a-zA-Z$._0-9]*$/.test(name)) return name;
  const isBare = (char: string, index: number): boolean => (index ? /[-a-zA-Z$._0-9]/ : /[-a-zA-Z$._]/).test(char);
  return Array.from(textToBytes(name), (byte, index) =>
    isBare(String.fromCharCode(byte), index) ? String.fromCharCode(byte) : hexEscape(byte),
  ).join('');
}

const structBit = (text: string): number => (text.includes('%') ? Depends.onNamedStruct : 0);

function keepText(printable: Type | AttributeSet): Snippet {
  const text = `${printable} `;
  return (printable.printed = new Snippet(text, structBit(text)));
}

export class Printer {
  readonly out = new Output();
  readonly constants = new ConstantSpeller();
  readonly uniquer = new MetadataUniquer();
  /** The nodes that have numbers, in that order. */
  readonly nodes: MDNode[] = [];
  /** The attribute groups that have numbers, by their text and in that order. */
  readonly groups = new Map<string, { number: number; set: AttributeSet }>();
  /** A lane of a shuffle that picks nothing is `poison` from LLVM 17 on. */
  usesPoisonMasks = false;
  private readonly groupsBySet = new Map<AttributeSet, number>();
  private readonly unnumbered: MDNode[] = [];
  private readonly labels = new Map<DebugSchema | string, Snippet[]>();

  /** The `Depends` bits of the styles that are in force. */
  get style(): number {
    return (this.constants.usesSplats ? Depends.onSplatStyle : 0) | (this.usesPoisonMasks ? Depends.onMaskStyle : 0);
  }

  followVersion(version: number): void {
    this.constants.usesSplats = version >= 20;
    this.usesPoisonMasks = version >= 17;
  }

  /** The type and a space. */
  typeAndSpace(type: Type): void {
    this.out.snippet((type.printed as Snippet | undefined) ?? keepText(type));
  }

  type(type: Type): void {
    this.typeAndSpace(type);
    this.out.unwrite();
  }

  /** The attributes and a space, or nothing. */
  attributes(set: AttributeSet): void {
    if (set.items.length !== 0) this.out.snippet((set.printed as Snippet | undefined) ?? keepText(set));
  }

  groupNumber(set: AttributeSet): number {
    const known = this.groupsBySet.get(set);
    if (known !== undefined) return known;
    const text = set.toString();
    let group = this.groups.get(text);
    if (!group) this.groups.set(text, (group = { number: this.groups.size, set }));
    this.groupsBySet.set(set, group.number);
    return group.number;
  }

  /** ` #0`, or nothing. */
  group(set: AttributeSet): void {
    if (set.items.length !== 0) this.out.countAfter(Char.space | (Char.hash << 8), 2, this.groupNumber(set));
  }

  local({ label, slot }: LocalValue): void {
    const { out } = this;
    if (label === '' && slot >= 0) return out.countAfter(Char.percent, 1, slot);
    out.byte(Char.percent);
    if (label !== '') out.name(label);
    else out.text('<detached>');
  }

  value(value: Value): void {
    const kind = kindOf(value);
    if (kind <= ValueKind.block) this.local(value as LocalValue);
    else if (kind !== ValueKind.metadata) this.constant(value as Constant);
    else this.metadataOperand((value as MetadataValue).metadata);
  }

  typed(value: Value): void {
    this.typeAndSpace(typeOf(value));
    this.value(value);
  }

  constant(constant: Constant): void {
    const cached = constant.printed as Snippet | undefined;
    if (cached !== undefined && cached.stamp !== !this.constants.usesSplats) this.out.snippet(cached);
    else this.spellConstant(constant);
  }

  private spellConstant(constant: Constant): void {
    const { constants, out } = this;
    constants.depends = 0;
    const text = constants.spell(constant);
    const depends = constants.depends | structBit(text);
    // What is built on a global changes with that global's name, and large data is printed only once.
    if ((constant instanceof GlobalValue ? constant.label !== '' : !constant.refersToGlobal) && text.length < 1024) {
      const stamp = depends & Depends.onSplatStyle ? constants.usesSplats : undefined;
      return out.snippet((constant.printed = new Snippet(text, depends, stamp)));
    }
    out.depends |= depends;
    out.text(text);
  }

  /** Numbers the node and, in preorder, the nodes that it leads to. */
  numberNode(root: MDNode): number {
    const first = this.uniquer.canonical(root);
    if (first.slot < 0) this.numberFrom(first);
    return first.slot;
  }

  private numberFrom(root: MDNode): void {
    const { unnumbered, uniquer } = this;
    unnumbered[0] = root;
    for (let count = 1; count > 0;) {
      const node = uniquer.canonical(unnumbered[--count]);
      const { schema, values } = node;
      if (node.slot >= 0 || schema?.isList) continue;
      node.slot = this.nodes.push(node) - 1;
      for (let index = (schema ? schema.operandOrder : values).length - 1; index >= 0; index--) {
        const operand = values[schema ? schema.operandOrder[index] : index];
        if (operand instanceof MDNode) unnumbered[count++] = operand;
      }
    }
  }

  /** Only a node can hold `null` in place of an erased global. */
  metadataOperand(metadata: DebugField): void {
    const isErased = metadata instanceof ValueMetadata && metadata.value instanceof Constant && metadata.value.erased;
    if (isErased) this.typed(undef(metadata.value.type));
    else this.metadata(metadata);
  }

  metadata(metadata: DebugField): void {
    const { out } = this;
    if (metadata instanceof MDNode) {
      if (metadata.schema?.isList) return this.nodeBody(metadata);
      out.countAfter(Char.bang, 1, this.numberNode(metadata));
    } else if (typeof metadata === 'string') {
      out.byte(Char.bang);
      out.quoted(metadata);
    } else if (metadata instanceof ValueMetadata && !(metadata.value instanceof Constant && metadata.value.erased))
      this.typed(metadata.value);
    else out.snippet(NULL);
  }

  /** Each as `!kind !0`, behind the separator. */
  attachments(attachments: readonly Attachment[], separator: string): void {
    for (let index = 0; index < attachments.length; index++) {
      const { kind, node } = attachments[index];
      let label = this.labels.get(kind);
      if (!label) this.labels.set(kind, (label = [new Snippet(`!${metadataNameText(kind)} `)]));
      this.out.text(separator);
      this.out.snippet(label[0]);
      this.metadata(node);
    }
  }

  /** What stands behind `!0 = `. */
  nodeBody({ schema, values, distinct }: MDNode): void {
    const { out } = this;
    if (distinct) out.snippet(DISTINCT);
    if (schema && !schema.isList) return this.fields(schema, values);
    if (schema) out.snippet(schema.kind === 'DIExpression' ? OPEN_EXPRESSION : OPEN_ARGUMENTS);
    else out.packed(Char.bang | (Char.openBrace << 8), 2);
    for (let index = 0; index < values.length; index++) {
      if (index) out.comma();
      if (schema?.kind === 'DIExpression') out.text(String(values[index]));
      else if (schema) this.metadataOperand(values[index]);
      else this.metadata(values[index]);
    }
    out.byte(schema ? Char.closeParen : Char.closeBrace);
  }

  /** Each field's name behind a comma, and then each as the first, behind the node's kind. */
  private labelsOf({ fields, kind }: DebugSchema): Snippet[] {
    return [', ', `!${kind}(`].flatMap((start) => fields.map(({ name }) => new Snippet(`${start}${name}: `)));
  }

  private fields(schema: DebugSchema, values: readonly DebugField[]): void {
    const { out } = this;
    const { fields } = schema;
    let labels = this.labels.get(schema);
    if (!labels) this.labels.set(schema, (labels = this.labelsOf(schema)));
    let isFirst = true;
    for (let index = 0; index < fields.length; index++) {
      const value = values[index];
      if (value === undefined || (!fields[index].always && !value)) continue;
      out.snippet(labels[isFirst ? fields.length + index : index]);
      isFirst = false;
      if (typeof value === 'number' && value >= 0 && value < 2 ** 31) out.count(value);
      else if (typeof value === 'string' && fields[index].type === 'enum') out.text(value);
      else if (typeof value === 'string' && fields[index].type !== 'metadata') out.quoted(value);
      else if (typeof value !== 'object' && typeof value !== 'string') out.text(String(value));
      else if (schema.kind === 'GenericDINode' && value instanceof MDNode) this.inlineMembers(value);
      else this.metadata(value);
    }
    if (isFirst) out.text(`!${schema.kind}(`);
    out.byte(Char.closeParen);
  }

  private inlineMembers({ values }: MDNode): void {
    values.forEach((value, index) => {
      this.out.text(index ? ', ' : '{');
      this.metadata(value);
    });
    this.out.text(values.length ? '}' : '{}');
  }
}
