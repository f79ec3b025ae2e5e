/** Copying blocks and functions. */
import type { Block } from './block.ts';
import { BlockAddress, Constant } from './constants.ts';
import type { Func } from './function.ts';
import { GlobalValue } from './globals.ts';
import type { Instruction } from './instruction.ts';
import { debugArgList, MDNode, MetadataValue, ValueMetadata } from './metadata.ts';
import type { Value } from './value.ts';

/** From original values to their copies or stand-ins. */
export type ValueMap = Map<Value, Value>;

/** What stands for `value` under the map, looking inside constants and metadata operands. */
export function mapValue(value: Value, map: ValueMap): Value {
  const mapped = map.get(value);
  if (mapped) return mapped;
  if (value instanceof MetadataValue) return mapMetadataOperand(value, map);
  if (value instanceof BlockAddress) return (map.get(value.block) as Block | undefined)?.address ?? value;
  if (!(value instanceof Constant) || value instanceof GlobalValue || !value.refersToGlobal) return value;
  return value.withOperands(value.operands.map((operand) => mapValue(operand, map) as Constant));
}

function mapMetadataOperand(operand: MetadataValue, map: ValueMap): Value {
  const { metadata } = operand;
  if (metadata instanceof ValueMetadata) return new MetadataValue(new ValueMetadata(mapValue(metadata.value, map)));
  if (!(metadata instanceof MDNode) || metadata.kind !== 'DIArgList') return operand;
  return new MetadataValue(debugArgList(metadata.items.map((item) => mapValue((item as ValueMetadata).value, map))));
}

/** Sets the instruction's operands, and a phi's blocks, to what stands for them, or for those of `original`. */
function remapInstruction(instruction: Instruction, map: ValueMap, original = instruction): void {
  original.operands.forEach((operand, index) => instruction.setOperand(index, mapValue(operand, map)));
  if (instruction.is('phi')) {
    instruction.incomingBlocks.forEach((block, index) =>
      instruction.setIncomingBlock(index, (map.get(block) as Block | undefined) ?? block),
    );
  }
}

/** Copies blocks into `target` and enters the copies in `map`. Values that the map lacks are shared with the originals. */
export function cloneBlocks(
  blocks: readonly Block[],
  target: Func,
  map: ValueMap,
  { suffix = '', before }: { suffix?: string; before?: Block } = {},
): Block[] {
  const renamed = (name: string): string => name && name + suffix;
  const copies = blocks.map((block) => target.addBlock(renamed(block.name), before));
  blocks.forEach((block, index) => map.set(block, copies[index]));
  const unfinished: Instruction[] = [];
  blocks.forEach((block, index) => {
    for (let original = block.first; original; original = original.next) {
      const operands = original.operands.slice();
      let isFinished = original.opcode !== 'phi';
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        const mapped = map.get(operand);
        if (mapped) operands[at] = mapped;
        else isFinished &&= operand instanceof GlobalValue || (operand instanceof Constant && !operand.refersToGlobal);
      }
      const copy = original.clone(operands);
      if (original.name) copy.name = original.name + suffix;
      map.set(original, copies[index].insert(copy));
      if (!isFinished) unfinished.push(original);
    }
  });
  // A second sweep, for the operands that are defined further down or lie inside others.
  for (const original of unfinished) remapInstruction(map.get(original) as Instruction, map, original);
  return copies;
}

/** A copy of the function under a new name, at the end of the module. It gets debug scopes of its own. */
export function cloneFunction(fn: Func, name: string, map: ValueMap = new Map()): Func {
  const copy = fn.module.addFunction(name, fn.functionType);
  copy.copyPropertiesFrom(fn);
  Object.assign(copy, { personality: fn.personality, prefix: fn.prefix, prologue: fn.prologue });
  for (const arg of fn.args) {
    copy.args[arg.index].name = arg.name;
    if (!map.has(arg)) map.set(arg, copy.args[arg.index]);
  }
  cloneBlocks(fn.blocks, copy, map);
  const subprogram = fn.getMetadata('dbg');
  if (subprogram?.distinct) copyDebugScopes(copy, subprogram);
  return copy;
}

const SCOPED_KINDS = new Set([
  'DILocation',
  'DILexicalBlock',
  'DILexicalBlockFile',
  'DILocalVariable',
  'DILabel',
  undefined,
]);

/** LLVM allows a subprogram on one function only, so the copy needs its own, and its own of all that lies inside. */
function copyDebugScopes(fn: Func, subprogram: MDNode): void {
  const copies = new Map([[subprogram, subprogram.with()]]);
  const copyOf = (node: MDNode): MDNode => {
    if (!SCOPED_KINDS.has(node.kind) && node !== subprogram) return node;
    const known = copies.get(node);
    if (known) return known;
    const copy = node.with();
    copies.set(node, copy);
    let changed = false;
    node.items.forEach((field, index) => {
      const mapped = field instanceof MDNode ? copyOf(field) : field;
      copy.set(index, mapped);
      changed ||= mapped !== field && field !== node;
    });
    if (!changed) copies.set(node, node);
    return copies.get(node)!;
  };
  const own = copyOf(subprogram);
  const retained = subprogram.node('retainedNodes');
  if (retained) own.set('retainedNodes', copyOf(retained));
  fn.setMetadata('dbg', own);
  for (const instruction of fn) {
    for (const kind of ['dbg', 'llvm.loop']) {
      const node = instruction.getMetadata(kind);
      if (node) instruction.setMetadata(kind, copyOf(node));
    }
    if (!instruction.isDebug()) continue;
    instruction.operands.forEach((operand, index) => {
      if (operand instanceof MetadataValue && operand.metadata instanceof MDNode)
        instruction.setOperand(index, new MetadataValue(copyOf(operand.metadata)));
    });
  }
}
