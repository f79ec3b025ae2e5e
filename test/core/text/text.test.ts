import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  type ConstantFloat,
  cString,
  DOUBLE,
  FLOAT,
  HALF,
  int,
  intType,
  Module,
  parseModule,
  printModule,
  stringOf,
  UserError,
  verifyModule,
} from 'passmill';
import { floatFromBits } from 'passmill/low-level';
import { FP128, X86_FP80 } from '../../../core/ir/types.ts';

const input = (name: string) => readFileSync(new URL(`Inputs/${name}.ll`, import.meta.url), 'utf8');
const reprint = (text: string | Uint8Array, options = {}) =>
  printModule(parseModule(text, options)).replace(/^; ModuleID.*\n/, '');
const seeded = { seed: 1, numRuns: 300 };

describe.each(['opaque', 'typed'])('every construct with %s pointers', (name) => {
  const text = input(name);

  it('is valid, and is printed as LLVM prints it', () => {
    verifyModule(parseModule(text));
    expect(reprint(text)).toBe(text);
  });

  it.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${text}`],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['tabs', text.replace(/^ +/gm, '\t')],
    ['no final newline', text.trimEnd()],
    ['no line breaks', text.replace(/; (preds|No pred|Function Attrs).*/g, '').replaceAll('\n', ' ')],
    ['comments that hold braces and quotes', text.replaceAll('\n', ' ; } " * @none\n/* { ptr */')],
  ])('reads the same with %s', (_, variant) => expect(reprint(variant)).toBe(text));

  it('ends in a module or a located error wherever it is cut or changed', () => {
    const bytes = Buffer.from(text);
    const position = fc.nat(bytes.length - 1);
    const cut = position.map((end) => bytes.subarray(0, end));
    const changed = fc.tuple(position, fc.nat(255)).map(([at, byte]) => Uint8Array.from(bytes).fill(byte, at, at + 1));
    const shortened = fc
      .tuple(position, fc.nat(30))
      .map(([at, count]) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + count)]));
    fc.assert(
      fc.property(fc.oneof(cut, changed, shortened), (mutant) => {
        let printed: string;
        try {
          const module = parseModule(mutant);
          verifyModule(module);
          printed = printModule(module);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          expect(error.location?.line).toBeGreaterThan(0);
          return;
        }
        expect(printModule(parseModule(printed))).toBe(printed);
      }),
      seeded,
    );
  });
});

describe('constants and names', () => {
  const throughText = (make: (module: Module) => void) => {
    const module = new Module();
    make(module);
    return parseModule(printModule(module)).variables[0];
  };

  it.each([HALF, FLOAT, DOUBLE, X86_FP80, FP128])('keep every bit of a %s', (type) => {
    const bits = fc
      .tuple(fc.bigInt(0n, 2n ** BigInt(type.bits) - 1n), fc.nat(type.bits))
      .map(([all, zeros]) => (all >> BigInt(zeros)) << BigInt(zeros));
    fc.assert(
      fc.property(bits, (pattern) => {
        const { initializer } = throughText((module) =>
          module.addVariable('x', type, { initializer: floatFromBits(type, pattern) }),
        );
        expect((initializer as ConstantFloat).bits).toBe(pattern);
      }),
      seeded,
    );
  });

  it('keep integers of any width', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 300 }), fc.bigInt(), (width, value) => {
        const initializer = int(intType(width), value);
        expect(throughText((module) => module.addVariable('x', initializer.type, { initializer })).initializer).toBe(
          initializer,
        );
      }),
      seeded,
    );
  });

  it('keep any text', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary', minLength: 1 }).filter((text) => !text.includes('\0')),
        (text) => {
          const initializer = cString(text);
          const read = throughText((module) => module.addVariable(text, initializer.type, { initializer }));
          expect([read.name, stringOf(read.initializer)]).toEqual([text, text]);
        },
      ),
      seeded,
    );
  });

  it('keep bytes that are not UTF-8', () => {
    expect(reprint('@"\\FF\\C3" = global i8 0')).toContain('@"\\FF\\C3"');
  });
});

describe('hand-written input', () => {
  it('gets LLVM numbering, alignments, attribute groups and merged metadata', () => {
    const text = `
      define i64 @f(i64*) readonly nounwind { %7 = load i64, i64* %0, !a !5, !b !6  br label %9
      9: ret i64 %7 }
      !5 = !{!"same"}  !6 = !{!"same"}  !7 = !{!"unused"}`;
    expect(reprint(text)).toBe(`
; Function Attrs: nounwind readonly
define i64 @f(i64* %0) #0 {
  %2 = load i64, i64* %0, align 4, !a !0, !b !0
  br label %3

3:                                                ; preds = %1
  ret i64 %2
}

attributes #0 = { nounwind readonly }

!0 = !{!"same"}
`);
  });

  it('may call an intrinsic that it does not declare', () => {
    expect(reprint('define float @f(float %x) { %y = call float @llvm.fabs(float %x) ret float %y }')).toContain(
      'declare float @llvm.fabs.f32(float)',
    );
  });

  it('from before LLVM 9 keeps its labels and arguments without numbers', () => {
    const text = `\ndefine i8 @f(i8 signext, i8 %x) {\n  br label %2\n\n${'; <label>:2:'.padEnd(50)}; preds = %1\n  ret i8 %0\n}\n`;
    expect(reprint(text)).toBe(text);
  });

  it('keeps a debug node that has no fields', () => {
    const text = '\n!list = !{!0}\n\n!0 = distinct !DIAssignID()\n';
    expect(reprint(text)).toBe(text);
  });

  it('tells apart names, literals and attributes that start alike', () => {
    const text = `
define double @function.a(ptr dereferenceable(8) %argument.a, ptr dereferenceable(16) %argument.ab) {
  %argument = fadd double 1.000000e+00, 1.000000e+01
  %"argument$" = call double @function.a(ptr dereferenceable(16) %argument.ab, ptr %argument.a)
  %argument.b = call double @function.a(ptr %argument.a, ptr dereferenceable(8) %argument.ab)
  ret double %"argument$"
}
`;
    expect(reprint(text.replaceAll('"', ''))).toBe(text);
  });

  it('may be empty', () => expect(reprint('')).toBe(''));
});

describe('opaque pointers', () => {
  const typed = `
    %s.t = type { i8 }
    declare void @llvm.memcpy.p0i8.p1s_s.ts.i64(i8*, %s.t addrspace(1)*, i64, i1)
    declare void @llvm.lifetime.end.p0i8(i64, i8*)
    declare void @llvm.lifetime.end.p0a4i32(i64, [4 x i32]*)
    define void @f([4 x i32]* %p) {
      %q = bitcast [4 x i32]* %p to i8*
      call void @llvm.lifetime.end.p0a4i32(i64 1, [4 x i32]* %p)
      ret void
    }`;

  it('replace typed ones on request, in the names of intrinsics too', () => {
    const text = reprint(typed, { opaquePointers: true });
    expect(text).toContain('%q = bitcast ptr %p to ptr\n  call void @llvm.lifetime.end.p0(i64 1, ptr %p)');
    expect(text.match(/^declare .*/gm)).toEqual([
      'declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)',
      'declare void @llvm.lifetime.end.p0(i64, ptr)',
    ]);
  });

  it('win where a body mixes both kinds', () => {
    expect(reprint(`${typed} define void @g() { store i8 0, ptr null ret void }`)).not.toContain('*');
  });

  it('are not brought on by a name or a comment', () => {
    expect(reprint('define void @g(i8* %ptr) { ; ptr\n br label %ptr.1\nptr.1: ret void }')).toContain('i8* %ptr');
  });
});

describe('errors', () => {
  it.each([
    ['define void @f() {\n  %x = add i32 %y, 1\n  ret void\n}', '2:16: error: %y is never defined'],
    [
      'define void @f(i8 %y) {\n  %x = add i32 %y, 1\n  ret void\n}',
      '2:16: error: %y has the type i8, but is used as i32',
    ],
    ['define void @f() {\n  %x = frob i32 1\n}', "2:8: error: expected an instruction, but found 'frob'"],
    ['define void @f() {\n  call void @g()\n  ret void\n}', '2:13: error: @g is never defined'],
    ['define void @f() {\n  %x = add i32 1, 1\n}', '3:1: error: the block that ends here has no terminator'],
    ['define void @f() {\n  ret void', '1:18: error: the body of @f is never closed'],
    ['@x = global float 0.1', '1:19: error: 0.1 is not an exact value of type float'],
    ['@x = global %missing zeroinitializer', '1:13: error: the type %missing is never defined'],
    ['@x = global [2 x i8] c"abc"', '1:22: error: this has the type [3 x i8], but [2 x i8] is expected'],
    ['@x = global i8 0\n@x = global i8 0', '2:1: error: @x is already defined'],
    ['%a = type { %a }', '1:1: error: %a holds itself'],
    ['!a = !{!0}', '1:8: error: !0 is never defined'],
    ['!0 = !DIFile(colour: 1)', "1:14: error: !DIFile has no field 'colour'"],
    ['target datalayout = "q"', "1:21: error: unknown entry 'q' in the data layout"],
    ['\x7fELF\x02', '1:1: error: unexpected byte 0x7f'],
    [`@x = global ${'[1 x '.repeat(100_000)}`, 'nested more than 256 levels deep'],
    [`@x = external global i8${'*'.repeat(100_000)}`, 'nested more than 256 levels deep'],
    [`!0 = ${'!{'.repeat(100_000)}`, 'nested more than 256 levels deep'],
  ])('case %#', (text, message) => expect(() => parseModule(text, { name: 'in.ll' })).toThrow(message));

  it('show the line and a caret', () => {
    expect(() => parseModule('\t@"ä" = glob i8 0\r\n', { name: 'in.ll' })).toThrow(
      `in.ll:1:9: error: expected 'global' or 'constant', but found 'glob'\n\t@"ä" = glob i8 0\n\t       ^`,
    );
  });
});

it('handles a function of 100,000 blocks and a chain of 100,000 nodes', () => {
  const count = 100_000;
  const lines = (line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => line(index)).join('\n');
  const module = parseModule(`
    define void @f(i1 %c) {\n${lines((i) => `b${i}: br i1 %c, label %b${i + 1}, label %b${count}`)}\nb${count}: ret void }
    !list = !{!0}\n${lines((i) => `!${i} = !{!${i + 1}}`)}\n!${count} = !{}`);
  verifyModule(module);
  expect(printModule(module)).toContain(`!${count - 1} = !{!${count}}`);
});
