/** `passmill clspv-reflection`: prints the reflection of a module as a descriptor map. */
import { option, UserError } from 'passmill';
import { byFlag, type Host, parseCommandLine, parseOptions, readInput, writeOutput } from 'passmill/host';
import { readBinary } from '../spirv/binary.ts';
import { SpirvError } from '../spirv/module.ts';
import { readReflection, type Reflected } from './reflection.ts';

/** `$n` stands for an operand, and a kernel or an argument for its name. */
const ARGUMENT = 'kernel,$0,arg,$name,argOrdinal,$1';
const resource = (kind: string): string => `${ARGUMENT},descriptorSet,$2,binding,$3,offset,0,argKind,${kind}`;
const inBuffer = (kind: string): string =>
  `${ARGUMENT},descriptorSet,$2,binding,$3,offset,$4,argKind,${kind},argSize,$5`;
const pushed = (kind: string): string => `${ARGUMENT},offset,$2,argKind,${kind},argSize,$3`;
const pushConstant = (name: string): string => `pushconstant,name,${name},offset,$0,size,$1`;
const specConstants = (...names: string[]): string =>
  names.map((name, at) => `spec_constant,${name},spec_id,$${at}`).join('\n');
const byDimension = (name: string): string => specConstants(`${name}_x`, `${name}_y`, `${name}_z`);

/** The instructions that are left out have no place in a descriptor map. */
const LINES: Readonly<Record<string, string | undefined>> = {
  Kernel: 'kernel_decl,$1',
  ArgumentStorageBuffer: resource('buffer'),
  ArgumentUniform: resource('buffer_ubo'),
  ArgumentSampledImage: resource('ro_image'),
  ArgumentStorageImage: resource('wo_image'),
  ArgumentUniformTexelBuffer: resource('uniform_texel_buffer'),
  ArgumentStorageTexelBuffer: resource('storage_texel_buffer'),
  ArgumentSampler: resource('sampler'),
  ArgumentPodStorageBuffer: inBuffer('pod'),
  ArgumentPodUniform: inBuffer('pod_ubo'),
  ArgumentPodPushConstant: pushed('pod_pushconstant'),
  ArgumentPointerUniform: inBuffer('pointer_ubo'),
  ArgumentPointerPushConstant: pushed('pointer_pushconstant'),
  ArgumentWorkgroup: `${ARGUMENT},argKind,local,arrayElemSize,$3,arrayNumElemSpecId,$2`,
  SpecConstantWorkgroupSize: byDimension('workgroup_size'),
  SpecConstantGlobalOffset: byDimension('global_offset'),
  SpecConstantWorkDim: specConstants('work_dim'),
  SpecConstantSubgroupMaxSize: specConstants('subgroup_max_size'),
  PushConstantGlobalOffset: pushConstant('global_offset'),
  PushConstantEnqueuedLocalSize: pushConstant('enqueued_local_size'),
  PushConstantGlobalSize: pushConstant('global_size'),
  PushConstantRegionOffset: pushConstant('region_offset'),
  PushConstantNumWorkgroups: pushConstant('num_workgroups'),
  PushConstantRegionGroupOffset: pushConstant('region_group_offset'),
  ConstantDataStorageBuffer: 'constant,descriptorSet,$0,binding,$1,kind,buffer,hexbytes,$2',
  ConstantDataUniform: 'constant,descriptorSet,$0,binding,$1,kind,buffer_ubo,hexbytes,$2',
  LiteralSampler: 'sampler,$2,samplerExpr,"$sampler",descriptorSet,$0,binding,$1',
};

const ADDRESSING = ['NONE', 'CLAMP_TO_EDGE', 'CLAMP', 'REPEAT', 'MIRRORED_REPEAT'];

const samplerText = (bits: number): string =>
  `CLK_NORMALIZED_COORDS_${bits & 1 ? 'TRUE' : 'FALSE'}|CLK_ADDRESS_${ADDRESSING[(bits >> 1) & 7]}|CLK_FILTER_${bits & 0x20 ? 'LINEAR' : 'NEAREST'}`;

function lineOf({ name, operands }: Reflected): string {
  const fill = (_: string, key: string): string => {
    if (key === 'sampler') return samplerText(Number(operands[2]));
    const last = operands.at(-1);
    if (key === 'name') return typeof last === 'object' && last.name === 'ArgumentInfo' ? String(last.operands[0]) : '';
    const operand = operands[Number(key)];
    const value = typeof operand === 'object' ? operand.operands[1] : operand;
    if (typeof value !== 'string' && typeof value !== 'number')
      throw new SpirvError(`operand ${Number(key) + 1} of ${name} is malformed`);
    return String(value);
  };
  return LINES[name] ? `${LINES[name].replace(/\$(\d|name|sampler)/g, fill)}\n` : '';
}

const OPTIONS = {
  output: option.string('o', '-', 'Write to this file', 'FILE'),
  skipsValidation: option.switch('d', 'Do not validate the module; only its structure is ever checked'),
  environment: option.string(
    'target-env',
    undefined,
    'The environment of the module; the map is the same in all',
    'ENV',
  ),
};

export async function runReflection(args: readonly string[], host: Host): Promise<number> {
  const usage = {
    name: 'passmill clspv-reflection',
    description: 'Prints the descriptor map of a module that clspv wrote.',
    operands: 'input',
    options: Object.values(OPTIONS),
  };
  const { operands, given } = await parseCommandLine(args, usage, host);
  if (operands.length !== 1) throw new UserError('clspv-reflection takes one input');
  const source = readInput(host, operands[0]);
  try {
    const map = readReflection(readBinary(source.bytes)).map(lineOf).join('');
    await writeOutput(host, parseOptions(OPTIONS, byFlag(given)).output, map);
  } catch (error) {
    throw error instanceof SpirvError ? new UserError(error.message, { file: source.name, line: 0, column: 0 }) : error;
  }
  return 0;
}
