/** Reads debug-info nodes by the table in `debug-layouts.ts`, leaving out the fields that LLVM does not print. */
import { ConstantInt } from '../../ir/constants.ts';
import type { DebugKind } from '../../ir/debug-schema.ts';
import { debugExpression, type DebugField, MDNode, ValueMetadata } from '../../ir/metadata.ts';
import { type Layout, layoutsOf, operandCount, PTR_AUTH_FIELDS, type Slot } from '../debug-layouts.ts';
import { namesFor } from '../dwarf-names.ts';
import type { BitReader } from './bit-reader.ts';
import type { MetadataReader } from './metadata.ts';

const compact = (value: bigint): number | bigint => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
const isOnes = (value: number | bigint): boolean => value === 2 ** 32 - 1 || value === 2n ** 64n - 1n;

function layoutFor(r: BitReader, code: number, header: number): Layout {
  const layouts = layoutsOf(code);
  if (!layouts.length) r.fail(`a metadata record has the unknown code ${code}`);
  let best: Layout | undefined;
  for (const layout of layouts) {
    if (
      (header & layout.headerMask) === layout.header &&
      r.count >= layout.minimum &&
      layout.minimum > (best?.minimum ?? 0)
    )
      best = layout;
  }
  return best ?? r.fail(`the record of a ${layouts[0].schema.kind} is malformed`);
}

export function readDebugNode(r: BitReader, code: number, metadata: MetadataReader): MDNode {
  const header = r.take();
  const { schema, slots } = layoutFor(r, code, header);
  const node = new MDNode(schema, schema.blank.slice(), (header & 1) === 1);
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at];
    if (slot.mayEnd && !r.left) break;
    const value = slot.storage === 'header' ? (header & 2) !== 0 : readField(r, slot, node, metadata);
    if (slot.index >= 0 && (value || schema.fields[slot.index].always)) node.values[slot.index] = value;
  }
  TIDY[schema.kind]?.(node, metadata);
  return node;
}

function readField(r: BitReader, { name, storage }: Slot, node: MDNode, metadata: MetadataReader): DebugField {
  switch (storage) {
    case 'metadata':
      return metadata.takeOperand();
    case 'constant':
      return metadata.takeOperand() ?? undefined;
    case 'string':
    case 'text': {
      const text = metadata.takeOperand() ?? (storage === 'text' ? undefined : '');
      return typeof text === 'object' ? r.fail(`the ${name} of a ${node.kind} is not a string`) : text;
    }
    case 'number':
      return r.takeUnsigned();
    case 'boolean':
      return r.take() !== 0;
    case 'enum': {
      const number = r.take() >>> 0;
      return number === 0 && !ZERO_HAS_A_NAME.has(name) ? 0 : namesFor(name).nameOf(number);
    }
    case 'required':
      return metadata.operandAt(r.take());
    case 'rest':
      return r.left ? new MDNode(undefined, metadata.takeMembers(), false) : undefined;
    case 'bound':
    case 'extent': {
      const operand = metadata.takeOperand() ?? undefined;
      if (!(operand instanceof ValueMetadata && operand.value instanceof ConstantInt)) return operand;
      return compact(storage === 'bound' ? operand.value.signed : operand.value.value);
    }
    case 'formula': {
      const operand = metadata.takeOperand() ?? undefined;
      const isNumber = operand instanceof MDNode && operand.values.length === 2 && operand.values[0] === 'DW_OP_consts';
      return isNumber && operand.schema ? compact(BigInt.asIntN(64, BigInt(operand.values[1] as number))) : operand;
    }
    case 'signed':
      return compact(BigInt.asIntN(64, r.takeBig()));
    case 'rotated': {
      const bits = r.takeBig();
      const value = bits & 1n ? ~(bits >> 1n) : bits >> 1n;
      if (name === 'lowerBound' && !value) return undefined;
      return compact(node.get('isUnsigned') ? BigInt.asUintN(64, value) : value);
    }
    case 'plusOne': {
      const stored = r.take() >>> 0;
      return stored ? stored - 1 : undefined;
    }
    case 'orOnes': {
      const stored = r.takeUnsigned();
      return isOnes(stored) ? undefined : name === 'enumKind' ? namesFor(name).nameOf(Number(stored)) : stored;
    }
    case 'wide': {
      const value = r.takeWide(r.left);
      return compact(node.get('isUnsigned') ? value : BigInt.asIntN(r.lowAt(1) >>> 0, value));
    }
    case 'sized': {
      const [bits, words] = [r.take() >>> 0, r.takenHigh];
      const value = r.takeWide(words);
      return compact(node.get('encoding') === 'DW_ATE_signed_fixed' ? BigInt.asIntN(bits, value) : value);
    }
    case 'language': {
      const number = r.take() >>> 0;
      if (!r.takenHigh) return namesFor(name).nameOf(number);
      put(node, 'sourceLanguageName', namesFor('sourceLanguageName').nameOf(number));
      return undefined;
    }
    case 'ptrAuth': {
      let bits = r.take();
      if (bits === 0) return undefined;
      for (const [field, width] of PTR_AUTH_FIELDS) {
        put(node, field, width === 1 ? (bits & 1) === 1 : bits & ~(-1 << width) || undefined);
        bits >>= width;
      }
      return node.get(name);
    }
    default:
      r.take();
      return undefined;
  }
}

const ZERO_HAS_A_NAME = new Set(['emissionKind', 'kind']);

/** Sets a field without counting an edit. */
function put(node: MDNode, field: string, value: DebugField): void {
  node.values[node.schema!.indexOf.get(field)!] = value;
}

function omit(node: MDNode, field: string, usual: DebugField): void {
  if (node.get(field) === usual) put(node, field, undefined);
}

const TIDY: Partial<Record<DebugKind, (node: MDNode, metadata: MetadataReader) => void>> = {
  DIBasicType: (node) => omit(node, 'tag', 'DW_TAG_base_type'),
  DIStringType: (node) => omit(node, 'tag', 'DW_TAG_string_type'),
  DITemplateValueParameter: (node) => omit(node, 'tag', 'DW_TAG_template_value_parameter'),
  DIMacroFile: (node) => omit(node, 'type', 'DW_MACINFO_start_file'),
  DISubroutineType(node, { producer }): void {
    if (producer < 21 && node.get('cc') === 'DW_CC_LLVM_DeviceKernel') put(node, 'cc', 'DW_CC_LLVM_OpenCLKernel');
  },
  DIFixedPointType(node): void {
    omit(node, 'tag', 'DW_TAG_base_type');
    for (const field of node.get('kind') === 'Rational' ? ['factor'] : ['numerator', 'denominator'])
      put(node, field, undefined);
  },
  DICompileUnit(node, metadata): void {
    omit(node, 'splitDebugInlining', true);
    metadata.sawOldDebugInfo ||= node.get('subprograms') !== undefined;
    node.distinct = true;
  },
  DIGlobalVariable(node, metadata): void {
    metadata.sawOldDebugInfo ||= node.get('variable') !== undefined;
  },
  DIGlobalVariableExpression(node): void {
    if (!node.get('expr')) put(node, 'expr', debugExpression());
  },
  DISubprogram(node): void {
    if (!node.get('virtuality') && !node.string('spFlags')?.includes('Virtual')) omit(node, 'virtualIndex', 0);
  },
};

/** Version 0 has `DW_OP_bit_piece` for a fragment, up to 1 a dereference stands first, and up to 2 sums have an operand. */
export function readExpression(r: BitReader): MDNode {
  const version = r.take() >>> 1;
  let steps: (string | number | bigint)[][] = [];
  while (r.left) {
    let operator = namesFor('operator').nameOf(Number(r.takeUnsigned()));
    if (version < 1 && operator === 'DW_OP_bit_piece') operator = 'DW_OP_LLVM_fragment';
    if (version < 3 && operator === 'DW_OP_plus') operator = 'DW_OP_plus_uconst';
    const isOldMinus = version < 3 && operator === 'DW_OP_minus';
    const count = Math.min(isOldMinus ? 1 : operandCount(String(operator)), r.left);
    const operands: (string | number | bigint)[] = Array.from({ length: count }, () => r.takeUnsigned());
    if (operator === 'DW_OP_LLVM_convert' && count === 2)
      operands[1] = namesFor('encoding').nameOf(Number(operands[1]));
    steps.push(isOldMinus ? ['DW_OP_constu', ...operands, operator] : [operator, ...operands]);
  }
  if (version < 2 && steps[0]?.[0] === 'DW_OP_deref') {
    const end = steps.length - Number(steps.at(-1)![0] === 'DW_OP_LLVM_fragment');
    steps = [...steps.slice(1, end), steps[0], ...steps.slice(end)];
  }
  return debugExpression(steps.flat());
}
