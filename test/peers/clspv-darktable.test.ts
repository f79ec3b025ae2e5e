/** darktable's OpenCL C through `passmill clspv`. `PASSMILL_DARKTABLE_FILES=basic,filmic` runs the kernels of other files. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ClspvProgram, passmill, writtenBy } from './clspv.ts';
import { launchesOf } from './darktable-launches.ts';
import { PEERS, runPeer, spirvTool } from './peers.ts';
import { type Launch, PoclProgram } from './pocl.ts';

const FOLDER = join(PEERS, 'darktable');
const OUT = mkdtempSync(join(tmpdir(), 'passmill-darktable-'));
const FILES = (process.env.PASSMILL_DARKTABLE_FILES ?? 'basecurve,denoiseprofile,extended,guided_filter,lut3d').split(
  ',',
);

/** Of the larger of 1 and the value. The kernels use `native_*` functions, whose precision is the driver's choice. */
const TOLERANCE = 1e-3;

/** These write lanes that they never set. */
const UNDEFINED =
  'lowlight passthrough_monochrome ppg_demosaic_green border_interpolate filmic_inpaint_noise gauss_expand';
/** On made-up arguments these reach outside their buffers. */
const UNSAFE = 'splat vng_interpolate warp_kernel';
const LEFT_OUT = `${UNDEFINED} ${UNSAFE}`.split(' ');

beforeAll(async () => {
  const sources = readdirSync(FOLDER).flatMap((name) => (name.endsWith('.cl') ? join(FOLDER, name) : []));
  expect(await passmill(['clspv', '-w', ...sources, '--out-dir', OUT])).toMatchObject({ status: 0, errors: '' });
}, 300_000);
afterAll(() => rmSync(OUT, { recursive: true }));

test('all 36 files give valid modules', () => {
  expect(readdirSync(OUT)).toHaveLength(36);
  for (const name of readdirSync(OUT)) runPeer(spirvTool('spirv-val'), ['--target-env', 'vulkan1.0', join(OUT, name)]);
});

function largestDifference(one: Launch, other: Launch): number {
  let largest = 0;
  writtenBy(one).forEach((numbers, arg) => {
    const others = writtenBy(other)[arg];
    numbers.forEach((x, at) => {
      if (Object.is(x, others[at])) return;
      const difference = Math.abs(x - others[at]) / Math.max(1, Math.abs(x));
      largest = Math.max(largest, Number.isNaN(difference) ? Infinity : difference);
    });
  });
  return largest;
}

test('kernels give on lavapipe what their source gives on PoCL', { timeout: 0 }, async () => {
  let compared = 0;
  for (const file of FILES) {
    const path = join(FOLDER, `${file}.cl`);
    const source = readFileSync(path, 'utf8');
    const [reference, program] = [
      new PoclProgram(source, `-w -I ${FOLDER}`),
      new ClspvProgram(readFileSync(join(OUT, `${file}.spv`))),
    ];
    for (const [kernel, launch] of await launchesOf(path, source)) {
      if (LEFT_OUT.includes(kernel)) continue;
      const [expected, actual] = [launch(), launch()];
      reference.run(expected);
      program.run(actual);
      if (largestDifference(expected, launch()) > TOLERANCE) compared++;
      expect.soft(largestDifference(expected, actual), kernel).toBeLessThan(TOLERANCE);
    }
  }
  expect(compared).toBeGreaterThanOrEqual(process.env.PASSMILL_DARKTABLE_FILES ? 1 : 60);
});
