/** Checks that an instruction's metadata still fits it, as it may not once a pass has copied it from another. */
import type { Instruction } from '../ir/instruction.ts';
import type { MDNode } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';

type Fits = (instruction: Instruction, node: MDNode) => boolean;

const isPointerLoad: Fits = ({ info, type }) => info.form === Form.load && type.kind === 'pointer';
const isPointerSource: Fits = ({ opcode, type }) =>
  type.kind === 'pointer' && (opcode === 'load' || opcode === 'inttoptr');

function hasWeightsForEdges(instruction: Instruction, node: MDNode): boolean {
  if (node.string(0) !== 'branch_weights' || instruction.is('invoke')) return true;
  const weights = node.items.filter((item) => typeof item !== 'string').length;
  return weights === (instruction.is('select') ? 2 : instruction.is('call') ? 1 : instruction.successors.length);
}

const FITS = new Map<string, Fits>([
  [
    'tbaa',
    ({ info: { form, name } }) =>
      form === Form.load || form === Form.store || form === Form.call || form === Form.atomic || name === 'va_arg',
  ],
  [
    'range',
    ({ info: { form }, type }, node) =>
      (form === Form.load || form === Form.call) && node.value(0)?.type === type.scalar,
  ],
  ['fpmath', ({ type }) => type.scalar.kind === 'float'],
  ['nonnull', isPointerLoad],
  ['align', isPointerLoad],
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
