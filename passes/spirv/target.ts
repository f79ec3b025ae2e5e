/** What the SPIR-V that is being made may use. Lowering passes and the writer's environment both ask. */
import { option, options, type OptionsOf, service, UserError } from 'passmill';
import { LATEST_VERSION, mentionsExtension, parseVersion, type Version } from './grammar.ts';

const VERSIONS = ['1.0', '1.1', '1.2', '1.3', '1.4', '1.5', '1.6'];
/** Extensions that add no instruction or enumerant, so that the grammar does not mention them. */
const UNLISTED_EXTENSIONS = [
  'SPV_KHR_non_semantic_info',
  'SPV_EXT_relaxed_printf_string_address_space',
  'SPV_EXT_image_raw10_raw12',
];

export const isKnownExtension = (name: string): boolean =>
  UNLISTED_EXTENSIONS.includes(name) || mentionsExtension(name);

/** `+SPV_KHR_a,-all` in order. `all` is kept under its own name, and clears what came before it. */
function parseExtensions(given: readonly string[]): ReadonlyMap<string, boolean> {
  const choices = new Map<string, boolean>();
  for (const item of given.flatMap((text) => text.split(','))) {
    if (!/^[+-]./.test(item))
      throw new UserError('Invalid value of --spirv-ext, expected format is --spirv-ext=+EXT_NAME,-EXT_NAME');
    const name = item.slice(1);
    if (name === 'all') choices.clear();
    else if (!isKnownExtension(name))
      throw new UserError(`Unknown extension '${name}' was specified via --spirv-ext option`);
    choices.set(name, item[0] === '+');
  }
  return choices;
}

export const TargetOptions = options({
  extensions: {
    flag: 'spirv-ext',
    placeholder: '+EXT,-EXT',
    help: 'Allow or forbid SPIR-V extensions, or all of them',
    parse: parseExtensions,
  },
  maxVersion: option.choice('spirv-max-version', VERSIONS, undefined, 'The newest SPIR-V version to write or read'),
});

/** For passes that lower differently for Vulkan: `spirv-legalize-vectors<shader>`. */
export const ShaderOptions = options({
  shader: option.switch('spirv-shader', 'Lower for a Vulkan shader, not an OpenCL kernel'),
});

@service({ name: 'spirv-target', inject: [TargetOptions] })
export class SpirvTarget {
  /** The version that the input has or its triple names. What runs the input must be able to run the output. */
  inputVersion: Version | undefined;
  /** Extensions that the input was already using. They are allowed unless a flag forbids them. */
  readonly inherited = new Set<string>();

  constructor(private readonly given: OptionsOf<typeof TargetOptions>) {}

  /** The version that `-spirv-max-version` gives. */
  get versionLimit(): Version | undefined {
    return parseVersion(this.given.maxVersion ?? '');
  }

  get maxVersion(): Version {
    return this.versionLimit ?? this.inputVersion ?? LATEST_VERSION;
  }

  /** What the flags say of an extension, if anything. */
  choiceFor(extension: string): boolean | undefined {
    return this.given.extensions.get(extension) ?? this.given.extensions.get('all');
  }

  allowsExtension(extension: string): boolean {
    return this.choiceFor(extension) ?? this.inherited.has(extension);
  }
}
