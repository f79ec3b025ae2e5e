import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  aggregate,
  arrayType,
  Builder,
  DOUBLE,
  FLOAT,
  type Func,
  HALF,
  int,
  intType,
  Module,
  parseModule,
  pass,
  printModule,
  Source,
  tuple,
  UserError,
  verifyModule,
  VOID,
} from 'passmill';
import { floatFromBits } from 'passmill/low-level';
import { FP128, X86_FP80 } from '../../../core/ir/types.ts';
import { readBitcode } from '../../../core/bitcode/read/module.ts';
import { BitcodeWriter } from '../../../core/bitcode/write/module.ts';
import { optimize } from '../../../index.ts';
import { modules } from '../../passes/generic/random/programs.ts';

const SAMPLES = ['../text/Inputs/opaque.ll', '../text/Inputs/typed.ll', 'Inputs/debug.ll', 'Inputs/constants.ll'];
const seeded = { seed: 1, numRuns: Number(process.env.BITCODE_RUNS ?? 300) };

const input = (path: string) => readFileSync(new URL(path, import.meta.url));
const write = (module: Module) => Buffer.concat(new BitcodeWriter(module).finish());
const read = (bytes: Uint8Array) => readBitcode(new Source('in.bc', bytes));
const print = (module: Module) => printModule(module).replace(/^; ModuleID.*\n/, '');
function expectRoundTrip(module: Module) {
  expect(print(read(write(module)))).toBe(print(module));
}

describe.each(SAMPLES)('%s', (path) => {
  const bytes = write(parseModule(input(path)));

  it('comes back unchanged', () => expectRoundTrip(parseModule(input(path))));

  it('is encoded alike from text and from bitcode', () => expect(write(read(bytes)).equals(bytes)).toBe(true));

  it('is refused wherever it is cut', () => {
    for (let end = 0; end < bytes.length; end += 13)
      expect(() => read(bytes.subarray(0, end)).loadAll()).toThrow(UserError);
  });
});

it('gives a global of LLVM 5, from `int counter;`, the expression that later versions require', () => {
  expect(printModule(read(input('Inputs/llvm-5.bc')))).toMatch(
    /GlobalVariableExpression\(var: !\d+, expr: !DIExpression\(\)/,
  );
});

it('upgrades the expressions of LLVM 3.8 when it converts', async () => {
  const old = '!a = !{!0}\n!0 = !DIExpression(DW_OP_plus, 4, DW_OP_minus, 2, DW_OP_bit_piece, 0, 8)';
  expect((await optimize(old, { flags: { 'llvm-version': 22 } })).text).toContain(
    '(DW_OP_plus_uconst, 4, DW_OP_constu, 2, DW_OP_minus, DW_OP_LLVM_fragment, 0, 8)',
  );
});

it.each([...SAMPLES, 'Inputs/llvm-3.8.bc'])('%s gives a module or a clear error wherever it is damaged', (path) => {
  const bytes = path.endsWith('.bc') ? input(path) : write(parseModule(input(path)));
  const flips = fc.array(
    fc.tuple(fc.noBias(fc.nat(bytes.length - 1)), fc.constantFrom(1, 2, 4, 8, 16, 32, 64, 128, 255)),
    {
      minLength: 1,
      maxLength: 2,
    },
  );
  const property = fc.property(flips, (changes) => {
    const damaged = Uint8Array.from(bytes);
    for (const [at, bits] of changes) damaged[at] ^= bits;
    try {
      const module = read(damaged);
      verifyModule(module);
      printModule(module);
      write(module);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  });
  fc.assert(property, seeded);
});

describe('random modules come back unchanged', () => {
  it.each(['integer', 'float', 'vector', 'memory'] as const)('with %s code', (flavour) => {
    fc.assert(
      fc.property(modules(flavour), ({ text }) => expectRoundTrip(parseModule(text))),
      { ...seeded, numRuns: 10 },
    );
  });

  it('with any constants and names', () => {
    const bits = (width: number) => fc.array(fc.bigInt(0n, 2n ** BigInt(width) - 1n), { minLength: 1, maxLength: 4 });
    const ints = fc
      .constantFrom(1, 8, 31, 32, 33, 64, 65, 128, 200)
      .chain((width) => bits(width).map((values) => values.map((value) => int(intType(width), value))));
    const floats = fc
      .constantFrom(HALF, FLOAT, DOUBLE, X86_FP80, FP128)
      .chain((type) => bits(type.bits).map((values) => values.map((value) => floatFromBits(type, value))));
    const name = fc.string({ unit: 'binary', minLength: 1 });
    const property = fc.property(fc.oneof(ints, floats), name, (members, text) => {
      const module = new Module();
      const type = arrayType(members[0].type, members.length);
      module
        .addVariable(text, type, { initializer: aggregate(type, members) })
        .setMetadata(text, tuple([text, ...members]));
      module.addVariable('', module.addStruct(text, [type]));
      expectRoundTrip(module);
    });
    fc.assert(property, seeded);
  });
});

const THREE = `
  define void @a() !note !0 {
    call void @leaf()
    ret void
  }
  define void @b() {
    ret void
  }
  define void @leaf() {
    ret void
  }
  !0 = distinct !{}`;

describe('the reader', () => {
  const pending = (module: Module) => module.functions.filter((fn) => fn.isPending).map((fn) => fn.name);

  it('keeps only the bodies that are needed', () => {
    const module = read(write(parseModule(THREE)));
    expect(module.getFunction('a')!.getMetadata('note')!.distinct).toBe(true);
    expect(pending(module)).toEqual(['a', 'b', 'leaf']);
    expect(module.getFunction('leaf')!.callers).toHaveLength(1);
    expect(pending(module)).toEqual(['b', 'leaf']);
  });

  it('looks through a wrapper, also at an odd address', () => {
    const bytes = write(parseModule(THREE));
    const header = new Uint32Array([0x0b17c0de, 0, 20, bytes.length, 0]);
    const wrapped = Buffer.concat([Buffer.alloc(1), Buffer.from(header.buffer), bytes, Buffer.alloc(12)]).subarray(1);
    expect(print(read(wrapped))).toBe(print(read(bytes)));
    expect(() => read(wrapped.subarray(0, 40))).toThrow('in.bc: error: invalid bitcode: the file is truncated');
  });

  it('refuses a length that the file cannot hold', () => {
    // A block of one word, whose record claims 2^25 - 1 operands.
    const words = new Uint32Array([0xdec04342, 0x0c21, 2, 0xffff_fe0b, 0x3f]);
    expect(() => read(new Uint8Array(words.buffer))).toThrow('a length is larger than its block');
  });
});

describe('the writer', () => {
  it('shows what passes change after a body was written', async () => {
    @pass({ name: 'meddle' })
    class Meddle {
      run(fn: Func) {
        if (fn.name !== 'b') return;
        const { module } = fn;
        Builder.atEnd(fn.entry).callNamed('added', VOID, [module.addVariable('late', FLOAT)]);
        module
          .getFunction('a')!
          .getMetadata('note')!
          .setItems(['edited', int(intType(7), 5)]);
        module.getFunction('leaf')!.name = 'renamed';
        module.insert(module.getFunction('a')!);
      }
    }
    const bytes = write(parseModule(THREE));
    const streamed = await optimize(bytes, { passes: [Meddle], format: 'bitcode' });
    const text = print(read(streamed.bytes));
    expect(text).toBe(print((await optimize(THREE, { passes: [Meddle] })).module));
    expect(text).toContain('distinct !{!"edited", i7 5}');
  });

  it('takes long chains of blocks, metadata and types', () => {
    const count = 20_000;
    const each = (line: (index: number) => string) =>
      Array.from({ length: count }, (_, index) => line(index)).join('\n');
    const text = `${each((index) => `%s${index} = type { %s${index + 1}* }`)}\n%s${count} = type {}
      define void @f(%s0*) !chain !0 {\n${each((index) => `b${index}: br label %b${index + 1}`)}\nb${count}: ret void }
      ${each((index) => `!${index} = !{!${index + 1}}`)}\n!${count} = !{}`;
    expectRoundTrip(parseModule(text));
  });
});
