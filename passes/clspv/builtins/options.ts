/** The flags of clspv that choose how builtins are computed. */
import { option, options, type OptionsOf } from 'passmill';
import { listOf } from '../options.ts';

export const BuiltinOptions = options({
  allNative: option.switch('cl-native-math', "Use Vulkan's own math instructions, whatever their precision"),
  native: option.list('use-native-builtins', "The builtins to compute with Vulkan's own instructions"),
  fused: listOf('spv-khr-fma', ['16', '32', '64'], 'The widths of floats for which the device has SPV_KHR_fma'),
  padsConversions: option.switch('hack-convert-to-float', 'Add zero to each float made from an integer'),
  avoidsWideProducts: option.switch('hack-mul-extended', 'Avoid OpSMulExtended and OpUMulExtended'),
});
export type BuiltinSettings = OptionsOf<typeof BuiltinOptions>;

export const wantsNative = ({ allNative, native }: BuiltinSettings, name: string): boolean =>
  allNative || native.includes(name);

export const hasFusedFma = ({ fused }: BuiltinSettings, bits: number): boolean =>
  fused.some((width) => Number(width) === bits);
