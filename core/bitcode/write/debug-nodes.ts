/** Encodes debug-info nodes by the table in `debug-layouts.ts`, so that every LLVM that has their fields reads them. */
import { int } from '../../ir/constants.ts';
import type { Dialect } from '../../ir/dialect.ts';
import { debugExpression, type DebugField, type MDNode, type Metadata, ValueMetadata } from '../../ir/metadata.ts';
import { UserError } from '../../ir/source.ts';
import { I64 } from '../../ir/types.ts';
import { MetadataCode } from '../codes.ts';
import { type Layout, layoutsOf, PTR_AUTH_FIELDS, type Slot } from '../debug-layouts.ts';
import { namesFor } from '../dwarf-names.ts';
import type { RecordWriter } from './record-writer.ts';

type Integer = number | bigint;

const EXPRESSION_VERSION = 3;
const isInteger = (value: DebugField): value is Integer => typeof value === 'number' || typeof value === 'bigint';
const isComputed = (value: DebugField): boolean => Boolean(value) && !isInteger(value);
/** With a sign bit, and at least the 64 that LLVM usually has. */
const widthOf = (value: Integer): number =>
  BigInt.asIntN(64, BigInt(value)) === BigInt(value) ? 64 : value.toString(2).length + 1;

function numberOf(table: string, value: DebugField): Integer {
  if (typeof value !== 'string') return (value ?? 0) as Integer;
  const number = namesFor(table).numberOf(value);
  if (Number.isNaN(number)) throw new UserError(`bitcode has no number for '${value}' in debug info`);
  return number;
}

const has = (node: MDNode, field: string): boolean => node.get(field) !== undefined;
const isText = (item: DebugField): boolean => typeof item === 'string';

function layoutFor(node: MDNode): Layout {
  const layouts = layoutsOf(node.kind!);
  if (layouts.length === 1) return layouts[0];
  switch (node.kind) {
    case 'DISubprogram':
      return layouts[has(node, 'spFlags') ? 0 : has(node, 'function') ? 2 : 1];
    case 'DIGlobalVariable':
      return layouts[has(node, 'variable') || has(node, 'expr') ? 2 : 0];
    case 'DISubroutineType':
      return layouts[node.node('types')?.items.some(isText) ? 1 : 0];
    default:
      return layouts[isComputed(node.get('size')) || isComputed(node.get('offset')) ? 1 : 0];
  }
}

/** Apart from `addField`, which would otherwise allocate for this closure at every call. */
const packedPtrAuth = (node: MDNode): number =>
  PTR_AUTH_FIELDS.reduceRight((bits, [field, width]) => (bits << width) | Number(node.get(field) ?? 0), 0);

function valueFor(node: MDNode, { index, standIn, implied, storage }: Slot): DebugField {
  if (index < 0) return undefined;
  const value = node.values[index];
  if (value !== undefined) return value;
  if (storage === 'ptrAuth') return node.get('ptrAuthIsAddressDiscriminated') === undefined ? undefined : 0;
  return standIn < 0 ? implied : node.values[standIn];
}

export class DebugNodeWriter {
  constructor(
    private readonly out: RecordWriter,
    private readonly dialect: Dialect,
    /** Adds the number of metadata, plus the addend, as an operand. */
    private readonly addId: (metadata: Metadata, addend: number) => void,
  ) {}

  /** Adds the operands, or just those that refer to metadata, and returns the record's code. */
  add(node: MDNode, referencesOnly: boolean): number {
    const { kind } = node;
    if (kind === 'DIExpression') return this.addExpression(node);
    if (kind === 'DIArgList') throw new UserError('a DIArgList can only be an operand in a function');
    // The number has had two names, and a reader chooses by the version that the file states.
    if (kind === 'DISubroutineType' && node.get('cc') === 'DW_CC_LLVM_DeviceKernel') this.dialect.require(21);
    const { code, header, slots } = layoutFor(node);
    if (referencesOnly) {
      for (let index = 0; index < slots.length; index++)
        if (slots[index].isReference) this.addField(node, slots[index], valueFor(node, slots[index]));
      return code;
    }
    const isMarked = slots.length > 0 && slots[0].storage === 'header' && valueFor(node, slots[0]);
    this.out.add(header | Number(node.distinct) | (isMarked ? 2 : 0));
    // An older LLVM refuses a record that is longer than it knows, so absent fields at the end are left out.
    let end = slots.length;
    while (end > 0 && valueFor(node, slots[end - 1]) === undefined) end--;
    while (end < slots.length && !slots[end].mayEnd) end++;
    // From LLVM 19 on, the annotations of a derived type count only if the slot behind them is there.
    if (end < slots.length && slots[end].storage === 'ptrAuth' && this.dialect.version >= 19) end++;
    for (let index = 0; index < end; index++) this.addField(node, slots[index], valueFor(node, slots[index]));
    return code;
  }

  addOperand(metadata: DebugField): void {
    if (metadata === undefined || metadata === null) this.out.add(0);
    else this.addId(metadata as Metadata, 1);
  }

  private addExpression({ values, distinct }: MDNode): number {
    this.out.add((EXPRESSION_VERSION << 1) | Number(distinct));
    for (const item of values)
      this.out.addLong(numberOf(String(item).startsWith('DW_ATE_') ? 'encoding' : 'operator', item));
    return MetadataCode.expression;
  }

  private addField(node: MDNode, { name, storage }: Slot, value: DebugField): void {
    const { out } = this;
    switch (storage) {
      case 'header':
        return;
      case 'metadata':
      case 'text':
        return this.addOperand(value);
      case 'string':
        return this.addOperand(value || undefined);
      case 'required':
        return this.addId(value as Metadata, 0);
      case 'rest':
        for (const member of (value as MDNode | undefined)?.values ?? []) this.addOperand(member);
        return;
      case 'bound':
      case 'extent':
      case 'constant':
        return this.addOperand(isInteger(value) ? new ValueMetadata(int(I64, value)) : value);
      case 'formula':
        return this.addOperand(isInteger(value) ? debugExpression(['DW_OP_consts', value]) : value);
      case 'boolean':
        return out.add(value ? 1 : 0);
      case 'plusOne':
        return out.add(value === undefined ? 0 : Number(value) + 1);
      case 'orOnes':
        return out.addLong(value !== undefined ? numberOf(name, value) : name === 'enumKind' ? 2 ** 32 - 1 : -1);
      case 'width':
        return out.add(widthOf(numberOf(name, node.get('value'))));
      case 'wide':
      case 'sized':
        return this.addWide(numberOf(name, value), storage === 'sized');
      case 'language':
        if (value !== undefined) return out.addLong(numberOf(name, value));
        return out.addHalves(Number(numberOf('sourceLanguageName', node.get('sourceLanguageName'))), 1 << 31);
      case 'ptrAuth':
        return out.add(packedPtrAuth(node));
      default:
        if (typeof value === 'object' && value) throw new UserError(`the ${name} of a ${node.kind} must be a number`);
        return out.addLong(numberOf(name, value));
    }
  }

  private addWide(value: Integer, withSize: boolean): void {
    const bits = widthOf(value);
    if (withSize) this.out.addHalves(bits, Math.ceil(bits / 64));
    this.out.addWide(BigInt.asUintN(bits, BigInt(value)), bits);
  }
}
