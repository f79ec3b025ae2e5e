/** A declaration may have any type, so valid IR can ask for an instruction that is not valid. */
import type { CallInst } from 'passmill';
import { baseName, type SpirvFunction, spirvFunction } from '../../../passes/spirv/dialect.ts';
import { AddressingModel, Op } from '../../../passes/spirv/enums.generated.ts';
import { checkInstruction } from '../checks.ts';
import { type Id, SpirvError } from '../module.ts';
import { signatureFault, signatureOf } from '../signatures/check.ts';
import type { FunctionWriter } from './function-writer.ts';

const POINTER_BITS: Partial<Record<AddressingModel, number>> = {
  [AddressingModel.Physical32]: 32,
  [AddressingModel.Physical64]: 64,
};

/** `operands` are those after the set and the number of an extended instruction. */
export function checkCall(
  { parent: { builder, environment, isKernel } }: FunctionWriter,
  call: CallInst,
  { entry, set }: SpirvFunction,
  type: Id,
  operands: number[],
): void {
  const inst = { op: set ? Op.ExtInst : entry.value, type, id: 0, operands };
  checkInstruction(inst, builder.definitions, environment.addressingModel);
  const signature = signatureOf(entry, set);
  const pointerBits = POINTER_BITS[environment.addressingModel] ?? 0;
  const fault = signature
    ? signatureFault(signature, inst, builder.definitions, { isKernel, pointerBits })
    : 'this instruction cannot be written as a call';
  if (fault) throw new SpirvError(`@${baseName(call.callee.name)}: ${fault}`);
}

export function checkSampledImageUses(call: CallInst): void {
  if (
    !call.users.every(
      (user) => user.block === call.block && user.is('call') && spirvFunction(user.callee)?.entry.category === 'Image',
    )
  )
    throw new SpirvError('a sampled image can only go straight to an instruction that samples it');
}
