/**
 * Builtins that need an extension of SPIR-V: clocks, and Intel's sub-group and bfloat16 functions. While Intel's
 * extensions are off, their builtins stay imported functions, which its drivers link.
 */
import { memberCount, numberOf, parseSourceType, type Type } from 'passmill';
import { Scope } from '../../spirv/enums.generated.ts';
import { type Family, keyOf, qualified, type Rewrite, rowOf, type Typed, unsigned } from './site.ts';

const CLOCKS: Readonly<Record<string, Scope>> = {
  device: Scope.Device,
  work_group: Scope.Workgroup,
  sub_group: Scope.Subgroup,
};
const SHUFFLES: Readonly<Record<string, string>> = {
  intel_sub_group_shuffle: 'SubgroupShuffleINTEL',
  intel_sub_group_shuffle_down: 'SubgroupShuffleDownINTEL',
  intel_sub_group_shuffle_up: 'SubgroupShuffleUpINTEL',
  intel_sub_group_shuffle_xor: 'SubgroupShuffleXorINTEL',
};
const BLOCK_BUILTIN = /^intel_sub_group_block_(read|write)(?:_u[csil])?\d*$/;
const BLOCK_INSTRUCTION = /^Subgroup(Image)?Block(Read|Write)INTEL$/;
const BLOCK_SUFFIXES: Readonly<Record<number, string>> = { 8: '_uc', 16: '_us', 32: '', 64: '_ul' };
const BFLOAT_BUILTIN = /^intel_convert_(?:(bfloat16\d*_as_ushort)|as_bfloat16\d*_float)\d*$/;

const lengthOf = (type: Type): string => String(memberCount(type) || '');

/** The arguments of one of these instructions with the signs and qualifiers that OpenCL C declares them with. */
export function extensionArguments(instruction: string, args: readonly Typed[]): Typed[] {
  const [block, isImage, action] = BLOCK_INSTRUCTION.exec(instruction) ?? [];
  return args.map((arg, index) => {
    const isLast = index === args.length - 1;
    if (!block) return isLast && keyOf(SHUFFLES, instruction) ? unsigned(arg) : arg;
    if (action === 'Read') return isImage ? arg : qualified(unsigned(arg), { isConst: true });
    return isLast || !isImage ? unsigned(arg) : arg;
  });
}

const raiseBlock =
  (instruction: string, isRead: boolean): Rewrite =>
  (site) => {
    const data = isRead ? site.type : site.args.at(-1)!.type;
    const suffix = BLOCK_SUFFIXES[data.scalar.bits];
    if (suffix === undefined || data.scalar.kind !== 'int') return undefined;
    const pointee = parseSourceType({ _uc: 'char', _us: 'short', _ul: 'long' }[suffix] ?? 'int');
    const args = site.rest().map((arg, index) => (site.handle(index) ? arg : qualified(arg, { pointee })));
    const name = `intel_sub_group_block_${isRead ? 'read' : 'write'}${suffix}${lengthOf(data)}`;
    return site.opencl(name, extensionArguments(instruction, args));
  };

const raiseClock: Rewrite = (site) => {
  const scope = keyOf(CLOCKS, numberOf(site.args[0]));
  return scope ? site.opencl(`clock_read_${site.type.kind === 'vector' ? 'hilo_' : ''}${scope}`, []) : undefined;
};

export const EXTENSIONS: Family = {
  toSpirv(name, target) {
    const scope = rowOf(CLOCKS, /^clock_read_(?:hilo_)?(\w+)$/.exec(name)?.[1] ?? '');
    if (scope !== undefined) return (site) => site.spirv('ReadClockKHR', [scope]);
    if (!name.startsWith('intel_')) return undefined;
    const bfloat = BFLOAT_BUILTIN.exec(name);
    if (bfloat && target.allowsExtension('SPV_INTEL_bfloat16_conversion'))
      return (site) => site.spirv(bfloat[1] ? 'ConvertFToBF16INTEL' : 'ConvertBF16ToFINTEL', site.args);
    if (!target.allowsExtension('SPV_INTEL_subgroups')) return undefined;
    const [shuffle, block] = [rowOf(SHUFFLES, name), BLOCK_BUILTIN.exec(name)];
    if (!block) return shuffle ? (site) => site.spirv(shuffle, site.args) : undefined;
    const action = block[1] === 'read' ? 'Read' : 'Write';
    return (site) => site.spirv(`Subgroup${site.handle(0) ? 'Image' : ''}Block${action}INTEL`, site.args);
  },

  toOpencl({ entry: { name } }) {
    if (name === 'ReadClockKHR') return raiseClock;
    if (name === 'ConvertFToBF16INTEL' || name === 'ConvertBF16ToFINTEL') {
      return (site) => {
        const length = lengthOf(site.type);
        return name === 'ConvertFToBF16INTEL'
          ? site.opencl(`intel_convert_bfloat16${length}_as_ushort${length}`, site.args)
          : site.opencl(`intel_convert_as_bfloat16${length}_float${length}`, site.args.map(unsigned));
      };
    }
    const [shuffle, block] = [keyOf(SHUFFLES, name), BLOCK_INSTRUCTION.exec(name)];
    if (block) return raiseBlock(name, block[2] === 'Read');
    return shuffle ? (site) => site.opencl(shuffle, extensionArguments(name, site.rest())) : undefined;
  },
};
