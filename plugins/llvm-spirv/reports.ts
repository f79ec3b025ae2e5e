/** What `-spirv-print-report` and `-spec-const-info` print. */
import { Op } from '../../passes/spirv/enums.generated.ts';
import { enumerants, versionName } from '../../passes/spirv/grammar.ts';
import { decodeString, type SpirvModule } from '../spirv/module.ts';
import { specConstantsOf } from '../spirv/spec-constants.ts';

const lines = (...all: string[]): string => `${all.join('\n')}\n`;

export function describeModule({ version, instructions }: SpirvModule): string {
  const operandsOf = (op: Op): number[][] => instructions.filter((inst) => inst.op === op).map((inst) => inst.operands);
  const nameOf = (kind: string, value: number | undefined): string =>
    enumerants(kind)!.get(value ?? -1)?.name ?? 'none';
  const list = (plural: string, singular: string, items: string[]): string[] => [
    `Number of ${plural}: ${items.length}`,
    ...items.map((item) => `  ${singular}: ${item}`),
  ];
  const [addressing, memory] = operandsOf(Op.MemoryModel)[0] ?? [];
  return lines(
    `Version: ${versionName(version)}`,
    `Memory model: ${nameOf('MemoryModel', memory)}`,
    `Addressing model: ${nameOf('AddressingModel', addressing)}`,
    ...list(
      'capabilities',
      'Capability',
      operandsOf(Op.Capability).map(([value]) => nameOf('Capability', value)),
    ),
    ...list(
      'extensions',
      'Extension',
      operandsOf(Op.Extension).map((words) => decodeString(words)),
    ),
    ...list(
      'extended instruction sets',
      'Extended Instruction Set',
      operandsOf(Op.ExtInstImport).map((words) => decodeString(words)),
    ),
  );
}

export function describeSpecConstants(module: SpirvModule): string {
  const constants = specConstantsOf(module);
  return lines(
    `Number of scalar specialization constants in the module = ${constants.length}`,
    ...constants.map(({ id, size, type }) => `Spec const id = ${id}, size in bytes = ${size}, type = ${type}`),
  );
}
