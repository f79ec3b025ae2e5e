/** SPIR-V as `llc` writes it: a binary module, or assembly with a comment around each function. */
import { type Format, type Module, textToBytes } from 'passmill';
import { Op } from '../../passes/spirv/enums.generated.ts';
import { writeAssembly } from '../spirv/assembly.ts';
import { writeBinary } from '../spirv/binary.ts';
import { decodeString, type SpirvModule } from '../spirv/module.ts';
import type { Job } from './backends.ts';

const COMMENT_COLUMN = 32;

function assembly(module: SpirvModule): Uint8Array {
  const names = new Map<number, number[]>();
  return textToBytes(
    writeAssembly(module, (line, { op, id, operands }) => {
      if (op === Op.Name) names.set(operands[0], operands);
      if (op === Op.FunctionEnd) return `\t${line}\n\t${' '.repeat(COMMENT_COLUMN)}; -- End function`;
      if (op !== Op.Function) return `\t${line}`;
      const name = decodeString(names.get(id) ?? [], 1).replace(/[\r\n]/g, ' ');
      return `\t${line.padEnd(COMMENT_COLUMN - 1)} ; -- Begin function ${name}`;
    }),
  );
}

export function spirvOutput(fileType: Job['fileType'], translate: (module: Module) => SpirvModule): Format {
  const [extension, encode] = fileType === 'obj' ? ['.spv', writeBinary] : ['.s', assembly];
  return {
    name: 'spirv',
    extensions: [extension],
    writer: (module) => ({ finish: () => [encode(translate(module))] }),
  };
}
