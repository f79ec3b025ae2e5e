/** Samplers that the source spells as constants. */
import type { Module } from 'passmill';
import { INLINE_SAMPLER, type InlineSampler } from '../services/index.ts';

/** The hardware's ways to treat a coordinate outside the image. */
const TextureMode = { wrap: 0, mirror: 1, clamp: 2, border: 3 } as const;
const Filter = { point: 0, linear: 1 } as const;
const NORMALIZED = 8;

/** By IGC's numbers for the addressing modes: none, clamp, clamp to edge, repeat and mirrored repeat. */
const TEXTURE_MODES = [TextureMode.clamp, TextureMode.border, TextureMode.clamp, TextureMode.wrap, TextureMode.mirror];
/** Those numbers, by SPIR's. */
const ADDRESS_MODES = [0, 2, 1, 3, 4];

/** Modules for IGC's old targets lay the bits out differently from SPIR. */
function fieldsOf(bits: number, { triple }: Module): { addressMode: number; isNormalized: boolean; isLinear: boolean } {
  return /^(igil|gpu_64)/.test(triple)
    ? { addressMode: bits & 7, isNormalized: (bits & 8) !== 0, isLinear: (bits & 0x10) !== 0 }
    : {
        addressMode: ADDRESS_MODES[(bits >> 1) & 7] ?? 0,
        isNormalized: (bits & 1) !== 0,
        isLinear: (bits & 0x20) !== 0,
      };
}

export function decodeSampler(bits: number, module: Module, index = 0): InlineSampler {
  const { addressMode, isNormalized, isLinear } = fieldsOf(bits, module);
  const mode = TEXTURE_MODES[addressMode] ?? TextureMode.clamp;
  const filter = isLinear ? Filter.linear : Filter.point;
  return {
    ...INLINE_SAMPLER.read(),
    m_Value: bits,
    index,
    addressMode,
    TCXAddressMode: mode,
    TCYAddressMode: mode,
    TCZAddressMode: mode,
    MagFilterType: filter,
    MinFilterType: filter,
    NormalizedCoords: isNormalized ? NORMALIZED : 0,
  };
}

/** The hardware rounds small negative coordinates wrongly for such a sampler, so the builtins snap them first. */
export const needsSnapping = (sampler: InlineSampler): boolean =>
  sampler.TCXAddressMode === TextureMode.border && sampler.MagFilterType === Filter.point && !sampler.NormalizedCoords;
