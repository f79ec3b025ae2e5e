/** Which SPIR-V a shader may be written in, from the module's triple and the flags. */
import { Module, service, UserError } from 'passmill';
import { LATEST_VERSION, parseVersion, spirvVersion, type Version, versionName } from '../spirv/grammar.ts';
import { SpirvTarget } from '../spirv/target.ts';

/** The newest SPIR-V that each version of Vulkan takes. */
const NEWEST: Readonly<Record<string, Version>> = {
  '1.0': spirvVersion(1, 0),
  '1.1': spirvVersion(1, 3),
  '1.2': spirvVersion(1, 5),
};

/** The first with storage buffers and wave operations. A module asks for more only if it needs it. */
const USUAL_VERSION = spirvVersion(1, 3);

/** Extensions without which a shader of an older version could not say what the input says. */
const IMPLIED_EXTENSIONS = [
  'SPV_KHR_storage_buffer_storage_class',
  'SPV_KHR_8bit_storage',
  'SPV_KHR_16bit_storage',
  'SPV_KHR_non_semantic_info',
  'SPV_EXT_descriptor_indexing',
  'SPV_EXT_demote_to_helper_invocation',
];

@service({ name: 'vulkan-target', inject: [Module, SpirvTarget] })
export class VulkanTarget {
  readonly minVersion: Version;
  readonly maxVersion: Version;

  constructor(
    { triple }: Module,
    private readonly spirv: SpirvTarget,
  ) {
    const named = /^spirvv?(1\.\d)/.exec(triple)?.[1];
    const exact = named === undefined ? undefined : parseVersion(named);
    const newest = Math.min(spirv.maxVersion, NEWEST[/-vulkan(1\.\d)/.exec(triple)?.[1] ?? ''] ?? LATEST_VERSION);
    if (named !== undefined && (exact ?? Infinity) > newest)
      throw new UserError(`'${triple}' names SPIR-V ${named}, but this target ends at ${versionName(newest)}`);
    this.maxVersion = exact ?? newest;
    this.minVersion = exact ?? Math.min(newest, USUAL_VERSION);
  }

  allowsExtension(name: string): boolean {
    return this.spirv.choiceFor(name) ?? IMPLIED_EXTENSIONS.includes(name);
  }
}
