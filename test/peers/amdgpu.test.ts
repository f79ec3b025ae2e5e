/** The AMDGPU passes against LLVM's optimizer and back end. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { optimize } from '../../index.ts';
import { runPeer } from './peers.ts';

const ROOT = join(import.meta.dirname, '../..');
const SUITES = join(ROOT, '../shared/suites');

const llc = (ir: string, cpu: string, version = 22, ...flags: string[]) => {
  const command = [process.execPath, join(ROOT, 'dist/passmill.cjs'), 'llc', '-march=amdgcn', `-mcpu=${cpu}`];
  return runPeer('env', [`PASSMILL_LLC=llc-${version}`, ...command, '-verify-machineinstrs', ...flags], ir).toString();
};
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const bitsOf = (mask: number) => upTo(4).filter((bit) => mask & (1 << bit));
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)];
const bodiesOf = (ir: string) => ir.split(/^define /m).slice(1);
const codeOf = (assembly: string) => assembly.split('; -- Begin function').slice(1);

test('the masks of the seed shrink without LLVM', async () => {
  const seed = readFileSync(join(SUITES, 'seeds/llc-amdgpu-dmask.ll'));
  const { text } = await optimize(seed, { passes: 'amdgpu-upgrade-intrinsics,amdgpu-shrink-dmask' });
  expect(all(text, /image\.sample\S*\(i32 (\d+)/g).map(([, mask]) => Number(mask))).toEqual([13, 11, 14, 7, 10, 6, 9]);
});

describe.each([
  ['float', 'f32', false],
  ['half', 'f16', false],
  ['float', 'f32', true],
  ['half', 'f16', true],
])('every mask and every subset of its channels: %s %s, status %s', (element, suffix, hasStatus) => {
  const texel = `<4 x ${element}>`;
  const [result, types] = hasStatus ? [`{ ${texel}, i32 }`, `sl_v4${suffix}i32s`] : [texel, `v4${suffix}`];
  const callee = `${result} @llvm.amdgcn.image.sample.1d.${types}.f32`;
  const cases = upTo(16)
    .slice(1)
    .flatMap((mask) => upTo(1 << bitsOf(mask).length).map((subset) => ({ mask, lanes: bitsOf(subset) })));
  const store = (type: string, value: string) => `store volatile ${type} ${value}, ptr addrspace(1) %out`;
  const functions = cases.map(
    ({ mask, lanes }, index) => `
    define amdgpu_ps void @f${index}(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, ptr addrspace(1) %out) {
      %got = call ${callee}(i32 ${mask}, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 ${+hasStatus}, i32 0)
      ${hasStatus ? `%data = extractvalue ${result} %got, 0  %ok = extractvalue ${result} %got, 1  ${store('i32', '%ok')}` : ''}
      ${lanes.map((lane) => `%l${lane} = extractelement ${texel} ${hasStatus ? '%data' : '%got'}, i32 ${lane}  ${store(element, `%l${lane}`)}`).join('\n')}
      ret void
    }`,
  );
  const ir = `target triple = "amdgcn-amd-amdpal" ${functions.join('')}
    declare ${callee}(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)`;
  const maskIn = (body: string) => Number(/image\.sample\S*\(i32 (\d+)/.exec(body)?.[1] ?? 0);

  test("each use reads the same channel, through a mask no wider than instcombine's", async () => {
    const ours = bodiesOf((await optimize(ir, { passes: 'amdgpu-shrink-dmask' })).text);
    const theirs = bodiesOf(runPeer('opt-22', ['-passes=instcombine', '-S'], ir).toString());
    expect(ours).toHaveLength(80);
    for (const [index, { mask, lanes }] of cases.entries()) {
      const body = ours[index];
      const read = all(body, /store volatile (?:float|half) (%\w+)/g).map(([, name]) => {
        const lane = new RegExp(`${name} = extractelement .*, i32 (\\d)`).exec(body)?.[1] ?? 0;
        return bitsOf(maskIn(body))[Number(lane)];
      });
      expect(read, body).toEqual(lanes.map((lane) => bitsOf(mask)[lane]));
      expect(bitsOf(maskIn(body)), body).toHaveLength(lanes.length || +hasStatus);
      expect(maskIn(body) & ~maskIn(theirs[index]), body).toBe(0);
    }
  });

  test('the result compiles', () => {
    expect(all(llc(ir, 'gfx900'), /image_sample /g)).toHaveLength(hasStatus ? 80 : 65);
  });
});

describe.each(['verde', 'tonga'])("LLVM 3.8's tests on %s", (cpu) => {
  const folder = join(SUITES, 'llvm-3.8/CodeGen/AMDGPU');
  test.each(readdirSync(folder))('%s', (file) => {
    const ir = readFileSync(join(folder, file), 'utf8');
    const assembly = llc(ir, cpu);
    // The old syntax gives the dmask, then unorm, glc and da. Some CHECK lines stop after the dmask.
    const wanted = all(ir, /CHECK(?:-DAG)?: (image_\w+) \{\{.*?\}\}, (\d+)(, \d, \d, -?\d)?/g);
    // A compressed export reads two of its four values, which LLVM 3.8 did not make use of.
    const exported = /export\((i32 \d+, ){4}i32 1,/.test(ir) && !file.includes('gather4') ? 3 : 15;
    const describeOne = (name: string, dmask: number, isArray: boolean) =>
      `${name} ${dmask}${wanted[0][3] && isArray ? ' da' : ''}`;
    const got = all(assembly, /(image_\w+) .* dmask:(\w+)(.*)/g);
    expect(got.map(([, name, dmask, rest]) => describeOne(name, +dmask, / da\b/.test(rest))).sort()).toEqual(
      wanted.map(([, name, dmask, bits]) => describeOne(name, +dmask & exported, bits?.endsWith('-1'))).sort(),
    );
    expect(assembly).not.toMatch(/s_swappc|s_getpc|llvm\.SI/);
  });
});

describe.each([14, 16, 22])('llc-%i', (version) => {
  const variants = (stem: string, levels: string[]) =>
    ['', '.c'].flatMap((compare) =>
      levels.flatMap((level) => ['', '.o'].map((offset) => stem + compare + level + offset)),
    );
  const levels = ['', '.cl', '.b', '.b.cl', '.l', '.lz'];
  const names = [
    ...variants('image.sample', [...levels, '.d', '.d.cl', '.cd', '.cd.cl']),
    ...variants('gather4', levels),
    'getlod',
    'image.load',
    'image.load.mip',
  ];
  const WORDS: Record<string, number> = { o: 1, b: 1, c: 1, d: 4, cd: 4, l: 1, cl: 1, mip: 1 };

  test('every legacy instruction gets the words of its address in the same registers', () => {
    const cases = names.flatMap((name) =>
      [0, 1].map((da) => ({
        name,
        da,
        words: name.split('.').reduce((sum, part) => sum + (WORDS[part] ?? 0), 2 + da),
      })),
    );
    const declarations = new Set<string>();
    const functions = cases.map(({ name, da, words }, index) => {
      const lanes = upTo(16).map((lane) => `i32 ${lane < words ? lane + 1 : 'undef'}`);
      const descriptors = name.includes('load') ? ['<8 x i32>'] : ['<8 x i32>', '<4 x i32>'];
      const callee = `<4 x float> @llvm.SI.${name}.v16i32`;
      declarations.add(`declare ${callee}(<16 x i32>, ${descriptors}${', i32'.repeat(8)})`);
      const given = descriptors.map((type, at) => `${type} %d${at}`);
      return `define <4 x float> @f${index}(<8 x i32> inreg %d0, <4 x i32> inreg %d1) "ShaderType"="0" {
        %r = call ${callee}(<16 x i32> <${lanes}>, ${given}, i32 1, i32 0, i32 0, i32 ${da}, i32 1, i32 0, i32 0, i32 0)
        ret <4 x float> %r
      }`;
    });
    const code = codeOf(llc([...functions, ...declarations].join('\n'), 'tonga', version));
    for (const [index, { name, da, words }] of cases.entries()) {
      const [, opcode, first, flags] = /image_(\w+) \S+, v\[(\d+):.* dmask:0x1(.*)/.exec(code[index])!;
      const registers = new Map(all(code[index], /v_mov_b32_e32 v(\d+), (\d+)/g).map(([, at, value]) => [+at, +value]));
      expect(opcode).toBe(name.replace('image.', '').replace('getlod', 'get.lod').replaceAll('.', '_'));
      expect(flags.replace(' unorm', ''), name).toBe(da ? ' glc da' : ' glc');
      expect(
        upTo(words).map((word) => registers.get(Number(first) + word)),
        name,
      ).toEqual(upTo(words).map((word) => word + 1));
    }
  });
});

test('every narrowed buffer load compiles, and covers the bytes in use', async () => {
  const shapes = [
    ['raw', 4, 'i32'],
    ['raw', 3, 'i32'],
    ['raw', 8, 'i16'],
    ['raw', 2, 'i64'],
    ['s', 8, 'i32'],
    ['s', 16, 'i32'],
  ] as const;
  const declarations = new Set<string>();
  const cases = shapes.flatMap(([kind, length, element]) =>
    upTo(length).flatMap((last) => upTo(last + 1).map((first) => ({ kind, length, element, first, last }))),
  );
  const functions = cases.map(({ kind, length, element, first, last }, index) => {
    const [type, count] = [`<${length} x ${element}>`, kind === 's' ? 2 : 3];
    const callee = `${type} @llvm.amdgcn.${kind}.buffer.load.v${length}${element}`;
    declarations.add(`declare ${callee}(<4 x i32>${', i32'.repeat(count)})`);
    return `define amdgpu_ps void @f${index}(<4 x i32> inreg %buffer, ptr addrspace(1) %out) {
      %data = call ${callee}(<4 x i32> %buffer${', i32 0'.repeat(count)})
      %first = extractelement ${type} %data, i32 ${first}  store volatile ${element} %first, ptr addrspace(1) %out
      %last = extractelement ${type} %data, i32 ${last}  store volatile ${element} %last, ptr addrspace(1) %out
      ret void
    }`;
  });
  const ir = [...functions, ...declarations].join('\n');
  const bodies = bodiesOf((await optimize(ir, { passes: 'amdgpu-shrink-dmask' })).text);
  for (const [index, { length, element, first, last }] of cases.entries()) {
    const body = bodies[index];
    const [, count = 1, offset] = /load\.(?:v(\d+))?i\d+\(<4 x i32> %buffer, i32 (\d+)/.exec(body)!;
    const start = (Number(offset) * 8) / Number(element.slice(1));
    const lanes = all(body, /extractelement .*, i32 (\d+)/g).map(([, lane]) => start + Number(lane));
    expect(lanes.length ? lanes : [start, start], body).toEqual([first, last]);
    expect(start + Number(count), body).toBeLessThanOrEqual(length);
  }
  expect(codeOf(llc(ir, 'gfx900'))).toHaveLength(cases.length);
});

test.each(['asm', 'obj'])('an intrinsic that LLVM lacks is an error, not a call: %s', (fileType) => {
  const ir = 'define void @f() { call void @llvm.amdgcn.gone() ret void } declare void @llvm.amdgcn.gone()';
  expect(() => llc(ir, 'tonga', 22, `-filetype=${fileType}`)).toThrow('LLVM 22 has no intrinsic @llvm.amdgcn.gone');
});
