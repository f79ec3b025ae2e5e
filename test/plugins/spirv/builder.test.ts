import { expect, it } from 'vitest';
import { Capability, Decoration, GroupOperation, Op } from '../../../passes/spirv/enums.generated.ts';
import { writeAssembly } from '../../../plugins/spirv/assembly.ts';
import { Section, SpirvBuilder } from '../../../plugins/spirv/builder.ts';
import type { TargetLimits } from '../../../plugins/spirv/requirements.ts';

const builder = (limits: Partial<TargetLimits> = {}) =>
  new SpirvBuilder({
    baseCapability: Capability.Kernel,
    minVersion: 0x10000,
    maxVersion: 0x10600,
    allowsExtension: () => true,
    ...limits,
  });
const text = (b: SpirvBuilder) => writeAssembly(b.finish());

it('declares a type or constant once, after what it uses', () => {
  const b = builder();
  const float = b.type(Op.TypeFloat, 32);
  const one = b.constant(Op.Constant, float, [0x3f800000]);
  const length = b.constant(Op.SpecConstantOp, b.intType(32), [Op.ConvertFToU, one]);
  expect(b.type(Op.TypeArray, float, length)).toBe(b.type(Op.TypeArray, float, length));
  expect(b.finish().instructions.map((inst) => inst.op)).toEqual([
    Op.Capability,
    Op.TypeInt,
    Op.TypeFloat,
    Op.Constant,
    Op.SpecConstantOp,
    Op.TypeArray,
  ]);
});

it('raises the version when it may, and else uses an extension', () => {
  const withNoWrap = (limits: Partial<TargetLimits>) => {
    const b = builder(limits);
    b.decorate(b.newId(), Decoration.NoSignedWrap);
    return text(b);
  };
  expect(withNoWrap({})).toMatch(/Version: 1\.4\n(?![^]*OpExtension)/);
  expect(withNoWrap({ maxVersion: 0x10200 })).toMatch(
    /Version: 1\.0[^]*OpExtension "SPV_KHR_no_integer_wrap_decoration"/,
  );
  expect(() => withNoWrap({ maxVersion: 0x10200, allowsExtension: () => false })).toThrow(
    'requires SPIR-V version 1.4',
  );
});

it('picks the capability that suits the target', () => {
  const reversing = (limits: Partial<TargetLimits>) => {
    const b = builder(limits);
    b.add(Section.Functions, Op.BitReverse, b.intType(16), [b.int(1, 16)]);
    return text(b).match(/(?<=OpCapability )\w+/g);
  };
  expect(reversing({})).toEqual(['Kernel', 'Int16', 'BitInstructions']);
  expect(reversing({ baseCapability: Capability.Shader })).toEqual(['Shader', 'Int16']);
  expect(() => reversing({ allowsExtension: () => false })).toThrow('SPV_KHR_bit_instructions');
});

it('derives capabilities from operands and widths', () => {
  const b = builder({ baseCapability: Capability.Shader });
  const value = b.int(1, 64);
  b.add(Section.Functions, Op.GroupNonUniformIAdd, b.intType(64), [b.int(3), GroupOperation.Reduce, value]);
  b.add(Section.Functions, Op.AtomicIAdd, b.intType(64), [b.newId(), b.int(1), b.int(0), value]);
  expect(text(b).match(/(?<=OpCapability )\w+/g)).toEqual([
    'Shader',
    'Int64',
    'Int64Atomics',
    'GroupNonUniformArithmetic',
  ]);
  expect(() => b.type(Op.TypeVector, b.intType(32), 8)).toThrow('a vector of 8 is not available to shaders');
});
