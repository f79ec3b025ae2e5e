/** Checks that an instruction's metadata still fits it, as it may not once a pass has copied it from another. */
import { ConstantFloat, ConstantInt } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import { MDNode } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';
import { I64 } from '../ir/types.ts';

type Fits = (instruction: Instruction, node: MDNode) => boolean;

const isPointerLoad: Fits = ({ info, type }) => info.form === Form.load && type.kind === 'pointer';
const holdsSize = (node: MDNode): boolean => node.items.length === 1 && node.value(0)?.type === I64;
const isPointerSource: Fits = ({ opcode, type }, node) =>
  type.kind === 'pointer' && (opcode === 'load' || opcode === 'inttoptr') && holdsSize(node);
const listsNodes: Fits = (_, { items }) => items.every((item) => item instanceof MDNode);

function holdsRanges({ info: { form }, type }: Instruction, node: MDNode): boolean {
  const bounds = node.items.map((_, index) => node.value(index));
  return (
    (form === Form.load || form === Form.call) &&
    bounds.length > 0 &&
    bounds.length % 2 === 0 &&
    bounds.every((bound) => bound instanceof ConstantInt && bound.type === type.scalar)
  );
}

function hasWeightsForEdges(instruction: Instruction, node: MDNode): boolean {
  if (node.string(0) !== 'branch_weights' || instruction.is('invoke')) return true;
  const weights = node.items.filter((item) => typeof item !== 'string').length;
  return weights === (instruction.is('select') ? 2 : instruction.is('call') ? 1 : instruction.successors.length);
}

const FITS = new Map<string, Fits>([
  [
    'tbaa',
    ({ info: { form, name } }) =>
      form === Form.load || form === Form.store || ['call', 'atomicrmw', 'cmpxchg', 'va_arg'].includes(name),
  ],
  ['range', holdsRanges],
  ['fpmath', ({ type }, node) => type.scalar.kind === 'float' && node.value(0) instanceof ConstantFloat],
  ['nonnull', isPointerLoad],
  ['align', (instruction, node) => isPointerLoad(instruction, node) && holdsSize(node)],
  ['invariant.group', ({ info: { form } }) => form === Form.load || form === Form.store],
  ['alias.scope', listsNodes],
  ['noalias', listsNodes],
  ['dereferenceable', isPointerSource],
  ['dereferenceable_or_null', isPointerSource],
  ['prof', hasWeightsForEdges],
]);

export function attachmentProblem(instruction: Instruction): string | undefined {
  const { attached, info } = instruction;
  const isAccess = info.form === Form.load || info.form === Form.store;
  for (let index = 0; index < attached.length; index++) {
    const { kind, node } = attached[index];
    // Nearly all attachments are these.
    if (isAccess && kind === 'tbaa') continue;
    if (FITS.get(kind)?.(instruction, node) === false) return `the !${kind} metadata does not fit this ${info.name}`;
  }
  return undefined;
}
