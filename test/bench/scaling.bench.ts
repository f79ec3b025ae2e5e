/** How the time of each pass grows with one very large function. Four times the input should cost about four times as much. */
import { createRequire } from 'node:module';
import type * as Passmill from '../../index.ts';
import { formatTime, printRow, startTable } from './harness.ts';

const { optimize, pass } = createRequire(import.meta.url)('../../dist/index.cjs') as typeof Passmill;

const PASSES =
  'sroa early-cse gvn sccp instsimplify instcombine dse memcpyopt infer-address-spaces scalarizer loop-unroll';
const SIZE = 100_000;
const GENERIC = 'ptr addrspace(4)';

const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Bodies of about `n` instructions, blocks or uses. */
const SHAPES: Record<string, (n: number) => string> = {
  'a chain of instructions': (n) => `%v0 = add i32 %x, 1
    ${repeat(n, (i) => `%v${i + 1} = ${['add', 'add', 'xor', 'and'][i % 4]} i32 %v${i}, ${[i, 1, '%x', ~i][i % 4]}`)}
    ret i32 %v${n}`,
  'uses of one value': (n) => `%c0 = add i32 %x, 0
    ${repeat(n / 4, (i) => `%c${i + 1} = add i32 %c${i}, 0`)}
    ${repeat(n, (i) => `%u${i} = mul i32 %c${n / 4}, ${i % 2 ? i : 3}\nstore volatile i32 %u${i}, ptr %p`)}
    ret i32 0`,
  'loads and stores': (n) => `%a = alloca [${n} x i32]
    ${repeat(n / 4, (i) => `%p${i} = getelementptr i32, ptr %a, i32 ${i}\nstore i32 %x, ptr %p${i}`)}
    ${repeat(n / 4, (i) => `%l${i} = load i32, ptr %p${i}\nstore i32 %l${i}, ptr %p`)}
    ret i32 0`,
  'copies between slots': (n) => `${repeat(n / 2 + 1, (i) => `%a${i} = alloca { i32, float }`)}
    store i32 %x, ptr %a0
    ${repeat(n / 2, (i) => `call void @llvm.memcpy.p0.p0.i64(ptr %a${i + 1}, ptr %a${i}, i64 8, i1 false)`)}
    %r = load i32, ptr %a${n / 2}
    ret i32 %r`,
  'a chain of vectors': (n) => `%v0 = load <4 x i32>, ptr %p
    ${repeat(n / 2, (i) => `%e${i} = extractelement <4 x i32> %v${i}, i32 ${(i + 1) % 3}\n%v${i + 1} = insertelement <4 x i32> %v${i}, i32 ${i % 5 ? '%x' : `%e${i}`}, i32 ${i % 3}`)}
    store <4 x i32> %v${n / 2}, ptr %p
    ret i32 0`,
  'a chain of branches': (n) => `%a = alloca [2 x i32]
    br label %b0
    ${repeat(n / 2, (i) => `b${i}: %c${i} = icmp eq i32 %x, ${i}\n%l${i} = load i32, ptr %a\nbr i1 %c${i}, label %t${i}, label %b${i + 1}\nt${i}: %s${i} = add i32 %l${i}, %x\nstore i32 %s${i}, ptr %a\nbr label %b${i + 1}`)}
    b${n / 2}: %r = load i32, ptr %a
    ret i32 %r`,
  'edges into one phi': (n) => `%g = addrspacecast ptr %p to ${GENERIC}
    switch i32 %x, label %b0 [ ${repeat(n, (i) => `i32 ${i}, label %b${i}`)} ]
    ${repeat(n, (i) => `b${i}: %p${i} = getelementptr i32, ${GENERIC} %g, i32 ${i}\n%z${i} = add i32 %x, 0\nbr label %end`)}
    end: %q = phi ${GENERIC} ${repeat(n, (i) => `${i ? ',' : ''} [ %p${i}, %b${i} ]`)}
    %z = phi i32 ${repeat(n, (i) => `${i ? ',' : ''} [ %z${i}, %b${i} ]`)}
    store i32 %z, ${GENERIC} %q
    ret i32 0`,
  'phis in one block': (n) => `%c = icmp eq i32 %x, 0
    %v = load <2 x i32>, ptr %p
    br i1 %c, label %then, label %end
    then: ${repeat(n / 4, (i) => `%a${i} = add <2 x i32> %v, <i32 ${i}, i32 1>`)}
    br label %end
    end: ${repeat(n / 4, (i) => `%q${i} = phi <2 x i32> [ %v, %entry ], [ %a${i}, %then ]`)}
    ${repeat(n / 4, (i) => `store <2 x i32> %q${i}, ptr %p`)}
    ret i32 0`,
  'many short loops': (n) => `br label %b0
    ${repeat(n / 4, (i) => `b${i}: %i${i} = phi i32 [ 0, %${i ? `b${i - 1}` : 'entry'} ], [ %n${i}, %b${i} ]\nstore i32 %i${i}, ptr %p\n%n${i} = add i32 %i${i}, 1\n%c${i} = icmp slt i32 %n${i}, 2\nbr i1 %c${i}, label %b${i}, label %b${i + 1}`)}
    b${n / 4}: ret i32 0`,
};

/** The pass alone, without reading and writing. */
async function millisecondsFor(name: string, body: string) {
  const readings: number[] = [];
  const Clock = pass({ name: 'clock' })(
    class {
      run(fn: Passmill.Func) {
        if (fn.blocks.length) readings.push(process.cpuUsage().user / 1000);
      }
    },
  );
  const text = `target triple = "spir64"
    declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
    define i32 @f(i32 %x, ptr %p) { entry: ${body} }`;
  await optimize(text, { passes: [Clock, name, Clock] });
  return readings[1] - readings[0];
}

export default async function bench() {
  startTable('Passes on one large function', [
    'pass',
    'slowest shape',
    `CPU time at ${SIZE}`,
    'against a quarter of that size',
  ]);
  const bodies = Object.entries(SHAPES).map(([name, shape]) => ({ name, small: shape(SIZE / 4), large: shape(SIZE) }));
  for (const name of (process.env.PASSES ?? PASSES).split(' ')) {
    let slowest = { ...bodies[0], time: 0 };
    for (const body of bodies) {
      const time = await millisecondsFor(name, body.large);
      if (time > slowest.time) slowest = { ...body, time };
    }
    printRow(
      name,
      slowest.name,
      formatTime(slowest.time),
      `${(slowest.time / (await millisecondsFor(name, slowest.small))).toFixed(1)}x`,
    );
  }
}
