/** The IGC passes on what Intel's compiler makes of darktable's kernels. */
import { beforeAll, describe, expect, test } from 'vitest';
import { optimize } from '../../index.ts';
import { llvmVerifier } from './llvm-verifier.ts';
import { DARKTABLE_PROGRAMS, dumpDarktable, type Dumps } from './ocloc.ts';

const IMAGE_BUILTIN =
  /@(__builtin_IB_(OCL_|write_|get_image|get_sampler|get_snap|get_address_mode|is_normalized)|\w*SampledImage|\w*_sampler_initializer)\w*/g;
const faultIn = llvmVerifier(14);

describe.each(DARKTABLE_PROGRAMS)('%s', (program) => {
  let dumps: Dumps;
  beforeAll(() => void (dumps = dumpDarktable(program)), 60_000);

  test('igc-image-sampler-resolution gives the module that IGC gives', async () => {
    const resolved = await optimize(dumps.before, { passes: 'igc-image-sampler-resolution' });
    expect(dumps.before).toMatch(/call .*@__builtin_IB_get_sampler/);
    expect(resolved.text).toBe((await optimize(dumps.after)).text);
  });

  test.each([
    ['bindful', /sampleLptr.*addrspace\(589824\)\* null/],
    ['bindless', /sampleLptr.*%bindless_img\d*, .*%bindless_sampler/],
  ])('igc-images leaves no image builtin, %s', async (mode, sampling) => {
    const { text, bytes } = await optimize(dumps.before, {
      passes: 'igc-images',
      flags: { 'bindless-images': mode === 'bindless' },
    });
    expect(faultIn(bytes)).toBeUndefined();
    expect(text.match(IMAGE_BUILTIN)).toBeNull();
    expect(text.split('\n').find((line) => /call .*sampleLptr/.test(line))).toMatch(sampling);
  });

  test('igc-opencl leaves no builtin at all', async () => {
    const { text, bytes } = await optimize(dumps.before, { passes: 'igc-opencl' });
    expect(faultIn(bytes)).toBeUndefined();
    expect(text.match(/@__builtin_\w+/g)).toBeNull();
  });
});
