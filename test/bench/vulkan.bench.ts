/** `passmill llc` for Vulkan: many shaders against llc-22, and how its time grows with the size of one function. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomFunction } from '../peers/random-cfg.ts';
import { bind, shader, TRIPLE } from '../peers/shader-text.ts';
import { compare, formatTime, measure, PASSMILL, printRow, SCRATCH, startTable } from './harness.ts';

const FLAGS = [`-mtriple=${TRIPLE}`, '-filetype=obj'];
const SHADERS = 240;
const SIZES = [100, 1000, 10_000];

function save(name: string, fn: string): string {
  const body = `${bind('out', 0, 'i32', '%id')}
  %result = call i32 @f(i32 %id)
  %sum = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %result)
  store i32 %sum, ptr addrspace(11) %out
  ret void`;
  const path = join(SCRATCH, `${name}.ll`);
  writeFileSync(path, shader(body, fn));
  return path;
}

const range = (length: number) => Array.from({ length }, (_, index) => index);

/** Every block may leave for one common exit, so the natural nesting is as deep as the function is long. */
const earlyExits = (blocks: number) => `define internal i32 @f(i32 %v0) {
  br label %b0
  ${range(blocks)
    .map(
      (at) =>
        `b${at}: %v${at + 1} = mul i32 %v${at}, 3\n%c${at} = icmp eq i32 %v${at + 1}, ${at}\nbr i1 %c${at}, label %end, label %b${at + 1}`,
    )
    .join('\n')}
  b${blocks}: br label %end
  end: %r = phi i32 ${range(blocks + 1).map((at) => `[%v${at}, %b${at}]`)}
  ret i32 %r
}`;

const fallThrough = (blocks: number) => `define internal i32 @f(i32 %x) {
  entry: switch i32 %x, label %b0 [${range(blocks)
    .map((at) => `i32 ${at}, label %b${at + 1}`)
    .join(' ')}]
  b0: %v0 = add i32 %x, 1
  br label %b1
  ${range(blocks)
    .map(
      (at) =>
        `b${at + 1}: %p${at} = phi i32 [%x, %entry], [%v${at}, %b${at}]\n%v${at + 1} = mul i32 %p${at}, 3\nbr label %b${at + 2}`,
    )
    .join('\n')}
  b${blocks + 1}: ret i32 %v${blocks}
}`;

const SHAPES: Record<string, (blocks: number) => string> = {
  'random, without loops': (blocks) => randomFunction('f', 1, { blocks, reach: 6, backwards: 0 }),
  'random, with far branches': (blocks) => randomFunction('f', 1, { blocks, reach: 100, backwards: 0 }),
  'random, with irreducible loops': (blocks) => randomFunction('f', 1, { blocks, reach: 4, backwards: 0.2 }),
  'early exits': earlyExits,
  'a switch that falls through': fallThrough,
};

export default function vulkan() {
  const files = range(SHADERS).map((seed) =>
    save(`shader${seed}`, randomFunction('f', seed, { blocks: 4 + (seed % 20), reach: 2, backwards: 0 })),
  );
  startTable('Vulkan shaders');
  compare(
    `${SHADERS} shaders in one command`,
    'llc-22 on each',
    [...PASSMILL, 'llc', ...FLAGS, '--out-dir', join(SCRATCH, 'shaders'), ...files],
    { commands: files.map((file) => ['llc-22', ...FLAGS, file, '-o', join(SCRATCH, 'peer.spv')]), mayFail: true },
    1,
  );

  startTable('Vulkan shaders by size', ['control flow', ...SIZES.map((size) => `${size} blocks`)]);
  for (const [name, make] of Object.entries(SHAPES)) {
    const sides = SIZES.map((size) => ({
      commands: [[...PASSMILL, 'llc', ...FLAGS, save(`size${size}`, make(size))]],
    }));
    printRow(name, ...measure(sides, 1).map(({ milliseconds }) => formatTime(milliseconds)));
  }
}
