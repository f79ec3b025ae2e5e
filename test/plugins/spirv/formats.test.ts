import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Op } from '../../../passes/spirv/enums.generated.ts';
import { instructions } from '../../../passes/spirv/grammar.ts';
import { readAssembly, writeAssembly } from '../../../plugins/spirv/assembly.ts';
import { readBinary, writeBinary } from '../../../plugins/spirv/binary.ts';
import { formatLiteral, parseLiteral } from '../../../plugins/spirv/literals.ts';
import {
  decodeString,
  encodeNumber,
  encodeString,
  SpirvError,
  type SpirvModule,
} from '../../../plugins/spirv/module.ts';
import { readWordText, writeWordText } from '../../../plugins/spirv/word-text.ts';

const SOURCE = `; SPIR-V
; Version: 1.2
; Bound: 14
OpCapability Kernel
%1 = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpName %2 "größe \\"x\\""
OpDecorate %2 LinkageAttributes "f" Export
%3 = OpTypeInt 64 0
%4 = OpTypeFloat 32
%5 = OpConstant %3 18446744073709551615
%6 = OpConstant %4 0.1
%7 = OpSpecConstantOp %3 IAdd %5 %5
%8 = OpTypePointer Function %4
%9 = OpTypeFunction %4 %8
%2 = OpFunction %4 Inline|Const %9
%10 = OpFunctionParameter %8
%11 = OpLabel
%12 = OpLoad %4 %10 Volatile|Aligned 4
%13 = OpExtInst %4 %1 fmax %12 %6
OpSwitch %5 %11 4294967296 %11
OpFunctionEnd
`;
const { placeOf, spellings, ...module } = readAssembly(SOURCE);
const binary = writeBinary(module);
/** Without what only tells of the text that it was read from. */
const contentOf = (read: SpirvModule) => ({ ...read, placeOf: undefined, spellings: undefined });

describe('the three forms of a module', () => {
  it('print what they read', () => {
    expect(writeAssembly(readBinary(binary))).toBe(SOURCE);
    expect(contentOf(readWordText(writeWordText(module)))).toEqual(module);
  });

  it('know where an instruction stands in their text', () => {
    const words = readWordText(writeWordText(module));
    const lineOf = (text: string) => text.split('\n').findIndex((line) => line.includes('MemoryModel')) + 1;
    const at = module.instructions.findIndex(({ op }) => op === Op.MemoryModel);
    expect(placeOf!(module.instructions[at])).toEqual({ line: lineOf(SOURCE), column: 1 });
    expect(words.placeOf!(words.instructions[at])).toEqual({ line: lineOf(writeWordText(module)), column: 1 });
    expect(spellings![2]).toBe('%2');
  });

  it('spell -spirv-text as llvm-spirv does', () => {
    const text = writeWordText(module);
    expect(text).toContain('5 Decorate 2 LinkageAttributes "f" Export \n');
    expect(text).toContain('5 Constant 3 5 4294967295 4294967295 \n');
    expect(text).toContain('7 ExtInst 4 13 1 fmax 12 6 \n');
  });

  it('read CRLF text and big-endian binaries', () => {
    expect(contentOf(readAssembly(SOURCE.replaceAll('\n', '\r\n')))).toEqual(module);
    expect(contentOf(readWordText(writeWordText(module).replaceAll('\n', '\r\n')))).toEqual(module);
    expect(readBinary(Buffer.from(binary).swap32())).toEqual(module);
  });

  it('locate errors', () => {
    expect(() => readBinary(binary.subarray(0, 36))).toThrow('word 7: OpExtInstImport: the instruction runs past');
    expect(() => readAssembly('OpNop\n  OpCapability Colonel')).toThrow(
      expect.objectContaining({ line: 2, column: 16 }),
    );
    expect(() => readWordText('119734787 65536 0 9 0\n3 TypeInt 1 32\n')).toThrow('LiteralInteger operand is missing');
  });

  it('refuse a damaged binary with a SpirvError, or read something that prints', () => {
    const damage = fc.array(fc.tuple(fc.nat(binary.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const survives = (edits: [number, number][]) => {
      const bytes = binary.slice();
      for (const [at, byte] of edits) bytes[at] = byte;
      try {
        writeAssembly(readBinary(bytes));
      } catch (error) {
        expect(error).toBeInstanceOf(SpirvError);
      }
    };
    fc.assert(fc.property(damage, survives), { seed: 1, numRuns: 500 });
  });
});

describe('literals', () => {
  const float = (bits: number) => ({ op: Op.TypeFloat, type: 0, id: 1, operands: [bits] });

  it.each([16, 32, 64])('keep every bit of a %i-bit float', (bits) => {
    const roundTrips = (value: bigint) => {
      const words = encodeNumber(value, bits);
      expect(parseLiteral(formatLiteral(words, float(bits)), float(bits))).toEqual(words);
    };
    fc.assert(fc.property(fc.bigInt(0n, (1n << BigInt(bits)) - 1n), roundTrips), { seed: 1, numRuns: 500 });
  });

  it('round to nearest even', () => {
    expect(['2049', '2051', '6e-8', '-0x1p+16'].flatMap((text) => parseLiteral(text, float(16)))).toEqual([
      0x6800, 0x6802, 1, 0xfc00,
    ]);
    expect(() => parseLiteral('65536', float(16))).toThrow('out of range');
  });

  it('keep any string', () => {
    const text = fc.string({ unit: 'grapheme' }).filter((s) => !s.includes('\0'));
    fc.assert(
      fc.property(text, (s) => decodeString(encodeString(s)) === s),
      { seed: 1 },
    );
  });
});

it('finds every instruction of the grammar by name and by opcode', () => {
  for (const entry of instructions.all()) {
    expect([instructions.get(entry.name)?.value, instructions.get(entry.value)?.name]).toEqual([
      entry.value,
      entry.name,
    ]);
  }
});
