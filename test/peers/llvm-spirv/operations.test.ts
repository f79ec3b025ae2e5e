/** Each operation that has to be rewritten for SPIR-V computes, after a round trip, what LLVM computes for it. */
import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { runPeer } from '../peers.ts';
import { hostRunner, readByPassmill, scratchFolder, toSpirv } from './round-trip.ts';

/** Computes `%r` from `%x`, `%y` and `%z`, which have the type `input`. */
interface Case {
  input: string;
  result: string;
  code: string;
}

const bitsOf = (type: string): number => {
  const [, lanes = 1, scalar] = /^(?:<(\d+) x )?(\w+)>?$/.exec(type)!;
  return Number(lanes) * (scalar === 'float' ? 32 : scalar === 'double' ? 64 : Number(scalar.slice(1)));
};
const scalarOf = (type: string) => type.replace(/^<\d+ x (\w+)>$/, '$1');
const withScalar = (type: string, scalar: string) => type.replace(/\w+(?=>?$)/, scalar);
const literal = (type: string, value: number) => (type[0] === '<' ? `splat (${scalarOf(type)} ${value})` : value);
const same = (input: string, code: string): Case => ({ input, result: input, code: code.replaceAll('TYPE', input) });
const call = (name: string, type: string, args: string) => same(type, `%r = call TYPE @llvm.${name}(${args})`);
const [X, XY, XYZ] = ['TYPE %x', 'TYPE %x, TYPE %y', 'TYPE %x, TYPE %y, TYPE %z'];
const words = (text: string) => text.split(' ');

function integerCases(type: string): Case[] {
  const width = bitsOf(scalarOf(type));
  const flags = withScalar(type, 'i1');
  const amount = width > 1 ? `%n = urem TYPE %y, ${literal(type, width)}` : '%n = and TYPE %y, zeroinitializer';
  // Never zero, and never minus one.
  const divisor = `%e = and TYPE %y, ${literal(type, -2)}\n%d = or TYPE %e, ${literal(type, 2)}`;
  const other = (opcode: string, scalar: string): Case => ({
    input: type,
    result: withScalar(type, scalar),
    code: `%r = ${opcode} ${type} %x to ${withScalar(type, scalar)}`,
  });
  return [
    ...words('add sub mul').map((opcode) => same(type, `%r = ${opcode} TYPE %x, %y`)),
    ...words('shl lshr ashr').map((opcode) => same(type, `${amount}\n%r = ${opcode} TYPE %x, %n`)),
    ...(width > 2 ? words('udiv sdiv urem srem') : []).map((opcode) =>
      same(type, `${divisor}\n%r = ${opcode} TYPE %x, %d`),
    ),
    ...words('ult sge slt').map((predicate) => ({
      input: type,
      result: flags,
      code: `%r = icmp ${predicate} ${type} %x, %y`,
    })),
    ...[1, 5, 16, 21, 32]
      .filter((bits) => bits !== width && bitsOf(withScalar(type, `i${bits}`)) <= 64)
      .flatMap((bits) => words(bits < width ? 'trunc' : 'sext zext').map((opcode) => other(opcode, `i${bits}`))),
    ...(type[0] === '<' ? [] : [other('sitofp', 'double'), other('uitofp', 'double')]),
    ...words('smax umin sadd.sat uadd.sat ssub.sat usub.sat').map((name) => call(name, type, XY)),
    ...words('sshl.sat ushl.sat').map((name) =>
      same(type, `${amount}\n%r = call TYPE @llvm.${name}(TYPE %x, TYPE %n)`),
    ),
    ...words('abs ctlz cttz').map((name) => call(name, type, `${X}, i1 false`)),
    ...words(`ctpop bitreverse${width % 16 ? '' : ' bswap'}`).map((name) => call(name, type, X)),
    ...words('fshl fshr').map((name) => call(name, type, XYZ)),
    ...(width > 1 ? words('scmp ucmp') : []).map((name) => call(name, type, XY)),
    ...(type[0] === '<' ? [] : words('sadd uadd ssub usub')).flatMap((name) =>
      [type, 'i1'].map((result, index) => ({
        input: type,
        result,
        code: `%p = call {${type}, i1} @llvm.${name}.with.overflow(${type} %x, ${type} %y)\n%r = extractvalue {${type}, i1} %p, ${index}`,
      })),
    ),
    ...(type[0] === '<' ? [] : words('smul umul')).map((name) => ({
      input: type,
      result: 'i1',
      code: `%p = call {${type}, i1} @llvm.${name}.with.overflow(${type} %x, ${type} %y)\n%r = extractvalue {${type}, i1} %p, 1`,
    })),
    ...(type[0] === '<' ? words('add mul xor smin umax') : []).map((name) => ({
      input: type,
      result: scalarOf(type),
      code: `%r = call ${scalarOf(type)} @llvm.vector.reduce.${name}(${type} %x)`,
    })),
  ];
}

/** Stores a value in the middle of eight bytes, then loads it and its neighbours. */
const memoryCases = (type: string): Case[] => {
  const stored = `%m = alloca [2 x i64]\nstore i64 -1, ptr %m\n%p = getelementptr i8, ptr %m, i32 1\nstore ${type} %x, ptr %p, align 1`;
  return [
    { input: type, result: 'i64', code: `${stored}\n%r = load i64, ptr %m` },
    same(type, `${stored}\n%r = load TYPE, ptr %p, align 1`),
  ];
};

const byteCases = words('memmove memset').flatMap((name) =>
  ['5', '%n'].map((size) =>
    same(
      'i64',
      `%m = alloca [2 x i64]\nstore i64 %x, ptr %m\n%h = getelementptr i64, ptr %m, i32 1\nstore i64 %y, ptr %h\n%n = and i64 %z, 7
      %i = and i64 %y, 3\n%p = getelementptr i8, ptr %m, i64 %i\n%q = getelementptr i8, ptr %m, i32 2\n%b = trunc i64 %z to i8
      call void @llvm.${name}(ptr %p, ${name === 'memset' ? 'i8 %b' : 'ptr %q'}, i64 ${size}, i1 false)\n%r = load i64, ptr %m`,
    ),
  ),
);

/** All NaNs count as one. */
const withOneNan = ({ input, result, code }: Case): Case => ({
  input,
  result,
  code: `${code.replace('%r =', '%v =')}\n%nan = fcmp uno ${result} %v, %v\n%r = select i1 %nan, ${result} 7.0, ${result} %v`,
});

const CASES: Case[] = [
  ...[
    'i1',
    'i3',
    'i8',
    'i24',
    'i32',
    'i33',
    'i48',
    'i64',
    '<2 x i32>',
    '<1 x i16>',
    '<5 x i8>',
    '<2 x i13>',
    '<4 x i1>',
  ].flatMap(integerCases),
  ...['i24', 'i40', 'i56', '<1 x i32>', '<6 x i8>'].flatMap(memoryCases),
  ...byteCases,
  ...[
    ['<6 x i8>', '<3 x i16>'],
    ['<8 x i1>', '<2 x i4>'],
    ['<1 x i64>', '<2 x float>'],
  ].map(([input, result]) => ({ input, result, code: `%r = bitcast ${input} %x to ${result}` })),
  same('<5 x i8>', '%r = shufflevector TYPE %x, TYPE %y, <5 x i32> <i32 9, i32 0, i32 5, i32 4, i32 4>'),
  same(
    '<5 x i8>',
    '%l = extractelement TYPE %y, i32 0\n%i = urem i8 %l, 5\n%e = extractelement TYPE %z, i8 %i\n%r = insertelement TYPE %x, i8 %e, i8 %i',
  ),
  ...['float', 'double'].flatMap((type) => [
    ...words('minimum maximum').map((name) => withOneNan(call(name, type, XY))),
    ...Array.from({ length: 10 }, (_, bit) => ({
      input: type,
      result: 'i1',
      code: `%r = call i1 @llvm.is.fpclass(${type} %x, i32 ${1 << bit})`,
    })),
  ]),
  withOneNan({
    input: '<2 x float>',
    result: 'float',
    code: '%r = call float @llvm.vector.reduce.fmaximum(<2 x float> %x)',
  }),
  ...['i5', 'i32', 'i40'].flatMap((result) =>
    words('fptosi fptoui').map((name) => ({
      input: 'float',
      result,
      code: `%r = call ${result} @llvm.${name}.sat(float %x)`,
    })),
  ),
];

const EDGES = [
  0n,
  1n,
  3n,
  -1n,
  -2n,
  0x80n,
  0x7fffffn,
  0x80000000n,
  0x7f800000ff800000n,
  0xffc000007fa00000n,
  0x8000000000000000n,
  0x7ff0000000000000n,
  0x123456789abcdef5n,
  0xcf00000141200000n,
];

function functionOf({ input, result, code }: Case, index: number): string {
  const [from, to] = [`i${bitsOf(input)}`, `i${bitsOf(result)}`];
  const resize = (opcode: string, source: string, value: string, type: string) =>
    `${source === type ? 'bitcast' : opcode} ${source} ${value} to ${type}`;
  const inputs = words('x y z').map(
    (name) =>
      `%${name}.bits = ${resize('trunc', 'i64', `%${name}.in`, from)}\n%${name} = bitcast ${from} %${name}.bits to ${input}`,
  );
  return `define spir_func i64 @case${index}(i64 %x.in, i64 %y.in, i64 %z.in) {
    ${inputs.join('\n')}\n${code}\n%r.bits = bitcast ${result} %r to ${to}\n%out = ${resize('zext', to, '%r.bits', 'i64')}\nret i64 %out\n}`;
}

/** Prints, for each case, a hash of its results on every triple of edge values. */
const DRIVER = `@edges = constant [${EDGES.length} x i64] [${EDGES.map((value) => `i64 ${BigInt.asIntN(64, value)}`).join(', ')}]
@format = constant [6 x i8] c"%llx\\0A\\00"
declare i32 @printf(ptr, ...)
${CASES.map((_, index) => `declare i64 @case${index}(i64, i64, i64)`).join('\n')}
define i64 @edge(i64 %i, i64 %stride) {
  %q = udiv i64 %i, %stride\n%k = urem i64 %q, ${EDGES.length}\n%p = getelementptr i64, ptr @edges, i64 %k\n%v = load i64, ptr %p\nret i64 %v
}
define void @check(ptr %f) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]\n%h = phi i64 [0, %entry], [%hash, %loop]
  ${words('x y z')
    .map((name, at) => `%${name} = call i64 @edge(i64 %i, i64 ${EDGES.length ** at})`)
    .join('\n')}
  %r = call i64 %f(i64 %x, i64 %y, i64 %z)\n%high = lshr i64 %h, 29\n%mixed = xor i64 %h, %high\n%m = mul i64 %mixed, 1099511628211\n%hash = add i64 %m, %r
  %next = add i64 %i, 1\n%more = icmp ult i64 %next, ${EDGES.length ** 3}\nbr i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i64 %hash)\nret void
}
define i32 @main() {\n${CASES.map((_, index) => `call void @check(ptr @case${index})`).join('\n')}\nret i32 0\n}`;

/** The wide products that multiplications with overflow come back as. */
const WIDE_PRODUCTS = [
  ['i', 32],
  ['l', 64],
].flatMap(([code, bits]) =>
  words('U S').map(
    (sign) => `define void @_Z20__spirv_${sign}MulExtended${code}${code}(ptr %out, i${bits} %x, i${bits} %y) {
      ${words('x y')
        .map((name) => `%${name}.wide = ${sign === 'U' ? 'zext' : 'sext'} i${bits} %${name} to i${2 * Number(bits)}`)
        .join('\n')}
      %p = mul i${2 * Number(bits)} %x.wide, %y.wide\nstore i${2 * Number(bits)} %p, ptr %out, align 1\nret void\n}`,
  ),
);

const folder = scratchFolder();

it('keeps the results of odd integers, odd vectors and intrinsics', async () => {
  // LLVM 22 adds the declarations and the type suffixes that the cases leave out.
  const ir = runPeer('opt-22', ['-S'], `target triple = "spirv64"\n${CASES.map(functionOf).join('\n')}`).toString();
  const run = hostRunner(folder, [DRIVER, ...WIDE_PRODUCTS].join('\n'));
  const expected = run(ir).split('\n');
  expect(expected.length).toBe(CASES.length + 1);
  const differing = (other: string) =>
    run(other)
      .split('\n')
      .flatMap((hash, index) => (hash === expected[index] ? [] : CASES[index].code));

  // Readers turn these helpers back into intrinsics, which would leave their bodies unchecked.
  const lowered = (await optimize(ir, { passes: 'opencl-lowering' })).text.replaceAll('@spirv.llvm_', '@helper_');
  expect(differing(await readByPassmill(await toSpirv(lowered)))).toEqual([]);
  expect(differing(await readByPassmill(await toSpirv(ir)))).toEqual([]);
  const neutral = await optimize(ir, { passes: 'spirv-legalize-vectors,spirv-lower-intrinsics' });
  expect(differing(await readByPassmill(await toSpirv(neutral.text)))).toEqual([]);
});
