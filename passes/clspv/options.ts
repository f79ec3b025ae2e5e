/** The flags of clspv that shape a module's interface. */
import { option, type Option, options, type OptionsOf, UserError } from 'passmill';

/** A list flag whose items come from a fixed set. */
export function listOf<const Item extends string>(flag: string, items: readonly Item[], help: string): Option<Item[]> {
  const list = option.list(flag, help, items.join(','));
  const check = (text: string): Item => {
    const item = items.find((known) => known === text);
    if (item === undefined) throw new UserError(`-${flag} takes ${items.join(', ')}, not '${text}'`);
    return item;
  };
  return { ...list, parse: (given) => list.parse(given).map(check) };
}

/** Each language's version in `OpSource`, and the version of OpenCL that it belongs to. */
export const LANGUAGES = {
  'CL1.0': { version: 100, device: 120 },
  'CL1.1': { version: 110, device: 120 },
  'CL1.2': { version: 120, device: 120 },
  'CL2.0': { version: 200, device: 200 },
  'CL3.0': { version: 300, device: 300 },
  'CLC++': { version: 100, device: 200 },
  'CLC++2021': { version: 202100, device: 300 },
} as const;

export const LanguageOptions = options({
  language: option.choice('cl-std', Object.keys(LANGUAGES) as (keyof typeof LANGUAGES)[], 'CL1.2', 'The language'),
  nonUniform: option.switch('cl-arm-non-uniform-work-group-size', 'Let work-groups differ in size, as in OpenCL 2.0'),
  uniform: option.switch('uniform-workgroup-size', 'Assume that all work-groups have one size'),
  uniformInOpencl: option.switch('cl-uniform-work-group-size', 'The same, as OpenCL spells it'),
});

export function hasNonUniformGroups(given: OptionsOf<typeof LanguageOptions>): boolean {
  return (LANGUAGES[given.language].device >= 200 || given.nonUniform) && !given.uniform && !given.uniformInOpencl;
}

export const WorkItemOptions = options({
  globalOffset: option.switch('global-offset', 'Let the host give a global offset'),
  pushesGlobalOffset: option.switch('global-offset-push-constant', 'Take the global offset from push constants'),
  workDim: option.switch('work-dim', 'Take get_work_dim() from a specialization constant; otherwise it is 3', true),
});

export const STORAGES = ['ssbo', 'ubo', 'pushconstant'] as const;
export type Storage = (typeof STORAGES)[number];

export const ArgumentOptions = options({
  clusters: option.switch('cluster-pod-kernel-args', 'Pass all plain-data arguments in one struct', true),
  dataInUniform: option.switch('pod-ubo', 'Pass plain-data arguments in uniform buffers'),
  dataInPushConstants: option.switch('pod-pushconstant', 'Pass plain-data arguments in push constants'),
  constantsInUniform: option.switch('constant-args-ubo', 'Pass constant pointers as uniform buffers'),
  maxPushConstantSize: option.int('max-pushconstant-size', 128, 'The bytes of push constants that the device has'),
  maxUniformSize: option.int('max-ubo-size', 65536, 'The bytes that a uniform buffer may have'),
  distinctSets: option.switch('distinct-kernel-descriptor-sets', 'Give each kernel its own descriptor set'),
  argumentInfo: option.switch('cl-kernel-arg-info', 'Reflect the types of all arguments, unused ones too'),
  hasBytes: option.switch('int8', 'Use 8-bit integers; otherwise they are held in words', true),
  no8Bit: listOf('no-8bit-storage', STORAGES, 'Where the device cannot hold 8-bit numbers'),
  no16Bit: listOf('no-16bit-storage', STORAGES, 'Where the device cannot hold 16-bit numbers'),
});
export type ArgumentSettings = OptionsOf<typeof ArgumentOptions>;
