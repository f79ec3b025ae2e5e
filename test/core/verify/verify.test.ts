import { expect, it } from 'vitest';
import { Builder, type Func, I32, I64, int, parseModule, pass, printModule, verifyModule } from 'passmill';
import { optimize } from '../../../index.ts';

const verify = (text: string) => () => verifyModule(parseModule(text, { name: 'in.ll' }));
const body = (lines: string) => `declare void @g(i32)\ndefine i32 @f(i32 %x, i1 %c, float %y, i32* %p) {\n${lines}\n}`;

it.each([
  ['%a = add float %y, %y\nret i32 0', '3:1: error: add works on integers, not on float'],
  ['%a = zext i32 %x to i8\nret i32 0', 'cannot zext i32 to i8'],
  ['%a = fcmp oeq i32 %x, %x\nret i32 0', 'fcmp cannot compare values of type i32'],
  ['%a = select i32 %x, i32 1, i32 2\nret i32 0', 'cannot have a condition of type i32'],
  ['%a = select fast i1 %c, i32 1, i32 2\nret i32 0', 'fast-math flags need a floating-point result'],
  ['%a = load i64, i32* %p\nret i32 0', 'a i32* cannot be used as a pointer to i64'],
  ['%a = load atomic i32, i32* %p release, align 4\nret i32 0', 'load cannot be release'],
  ['%a = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>\nret i32 0', 'picks lane 4'],
  ['ret float %y', 'the returned value has the type float, but i32 is expected'],
  ['br i32 %x, label %a, label %a\na: ret i32 0', 'the condition has the type i32'],
  [
    'switch i32 %x, label %a [ i32 2, label %a i32 1, label %a i32 2, label %a ]\na: ret i32 0',
    'the case 2 is listed twice',
  ],
  ['switch i32 %x, label %a [ i32 1, label %a i32 1, label %a ]\na: ret i32 0', 'the case 1 is listed twice'],
  ['e: br label %e', 'nothing may branch to the entry block'],
  ['%a = add i32 %b, 1\n%b = add i32 %x, 1\nret i32 %a', '3:1: error: %b does not dominate this use of it'],
  ['%a = add i32 %a, 1\nret i32 %a', '%a does not dominate'],
  [
    'br i1 %c, label %a, label %b\na: %v = add i32 %x, 1\nbr label %b\nb: ret i32 %v',
    '6:4: error: %v does not dominate',
  ],
  [
    'e: br i1 %c, label %a, label %b\na: %v = add i32 %x, 1\nbr label %b\nb: %m = phi i32 [%v, %e], [%v, %a]\nret i32 %m',
    '%v does not dominate',
  ],
  [
    'e: br i1 %c, label %a, label %b\na: br label %b\nb: %m = phi i32 [1, %e]\nret i32 %m',
    'has 1 incoming values, but its block has 2',
  ],
  ['e: br label %b\nb: %m = phi i32 [1, %b]\nret i32 %m', 'not those that branch here, which are %e'],
  ['e: br i1 %c, label %b, label %b\nb: %m = phi i32 [1, %e], [2, %e]\nret i32 %m', 'two different values for %e'],
  ['e: br label %b\nb: %a = add i32 1, 1\n%m = phi i32 [1, %e]\nret i32 %m', 'phis must stand at the start'],
])('refuses %j', (lines, message) => expect(verify(body(lines))).toThrow(message));

it.each([
  ['declare internal void @f()', 'a declaration cannot have internal linkage'],
  ['define spir_kernel i32 @f() { ret i32 0 }', 'must return void'],
  ['define void @llvm.mine() { ret void }', 'an intrinsic cannot have a body'],
  ['@a = alias i8, ptr @b\n@b = alias i8, ptr @a', 'this alias leads back to itself'],
  ['@a = alias i8, ptr @b\n@b = external global i8', 'an alias must lead to a definition'],
  ['@x = common global i32 1', 'a common variable must be zero'],
])('refuses %j', (text, message) => expect(verify(text)).toThrow(message));

it('lets unreachable code use anything', () => {
  expect(verify(body('ret i32 0\ndead: %a = add i32 %a, %b\n%b = add i32 %a, 1\nbr label %dead'))).not.toThrow();
});

it.each<[string, (builder: Builder) => void, string]>([
  [
    'a wrong argument',
    (b) => b.call(b.module.getFunction('g')!, [int(I64, 1)]),
    'argument 1 has the type i64, but i32 is expected',
  ],
  ['a missing argument', (b) => b.call(b.module.getFunction('g')!, []), 'the call has 0 arguments'],
  ['a second terminator', (b) => b.ret(int(I32, 0)), 'a terminator must be the last instruction'],
  ['an empty block', (b) => b.block.parent!.addBlock('empty'), 'the block %empty has no terminator'],
  ['a removed operand', (b) => b.block.first!.remove(), 'an instruction that is not in the function'],
  ["another function's argument", (b) => b.add(b.module.getFunction('g')!.args[0], 1), 'a value of another function'],
])('catches %s that a pass made', (_, edit, message) => {
  const module = parseModule(body('%a = add i32 %x, 1\nret i32 %a'));
  edit(Builder.atEnd(module.getFunction('f')!.entry));
  expect(() => verifyModule(module)).toThrow(message);
});

const PERSONAL = 'declare void @g()\ndefine void @f() personality ptr @g {\n';

it.each([
  ['declare void @f(float zeroext)', 'the attribute zeroext does not fit the type float'],
  ['declare noundef void @f()', 'noundef does not fit the type void'],
  ['declare void @f(i32* byval(i8))', 'byval does not fit the type i32*'],
  ['declare void @f(i64 range(i32 0, 4))', 'range does not fit the type i64'],
  ['declare void @f(ptr readonly writeonly)', 'readonly and writeonly exclude each other'],
  ['declare i64 @f(i32 returned)', 'cannot be returned as i64'],
  ['declare void @f(<2 x i8> signext)', 'signext does not fit the type <2 x i8>'],
  ['declare void @f(i8 nounwind)', 'a parameter cannot have the attribute nounwind'],
  ['declare void @f() nonnull', 'a function cannot have the attribute nonnull'],
  ['declare readonly i8 @llvm.ctpop.i8(i8)', 'a result cannot have the attribute readonly'],
  ['declare void @llvm.vendor.op(i8 noalias)', 'noalias does not fit the type i8'],
  ['declare i8 @f(ptr sret(i8))', 'sret parameter must return void'],
  ['declare amdgpu_kernel void @f(ptr byval(i8))', 'cannot have a byval parameter'],
  ['declare spir_kernel void @f(...)', 'cannot be variadic'],
  [body('%a = call i32 @llvm.fabs.i32(i32 %x)\nret i32 0'), '@llvm.fabs.i32 cannot have the type i32 (i32)'],
  [body('%a = call i8 @llvm.bswap.i8(i8 1)\nret i32 0'), 'cannot have the type i8 (i8)'],
  [body('%a = call i32 @llvm.smax.i32(i32 %x)\nret i32 0'), 'cannot have the type i32 (i32)'],
  [body('call void @llvm.vendor.op()\nret i32 0'), '@llvm.vendor.op is never defined'],
  [body('%a = getelementptr {i8}, {i8}* null, i64 0, i64 0\nret i32 0'), 'cannot index into'],
  ['declare void @llvm.trap()\ndefine void @f(ptr) { call void @f(ptr @llvm.trap) ret void }', 'has no address'],
  ['define i8 @f() { %a = musttail call i8 @f() ret i8 1 }', "a musttail call's result must be returned"],
  ['declare void @f() optnone', 'optnone needs noinline'],
  [body('call void @g(i32 nonnull %x)\nret i32 0'), 'nonnull does not fit the type i32'],
  [body('musttail call void @g(i32 %x)\nret i32 0'), "must have its function's type"],
  [body('%a = load atomic i24, i24* null monotonic, align 4\nret i32 0'), 'cannot be 24 bits wide'],
  [`${body('%a = add i32 %x, 1, !fpmath !0\nret i32 0')}\n!0 = !{float 2.5}`, '!fpmath metadata does not fit this add'],
  [`${body('%a = load i32, i32* %p, !range !0\nret i32 0')}\n!0 = !{i8 0, i8 4}`, '!range metadata does not fit'],
  [
    `${body('%a = call i32 @llvm.abs.i32(i32 %x, i1 %c)\nret i32 0')}\ndeclare i32 @llvm.abs.i32(i32, i1)`,
    'argument 2 of @llvm.abs.i32 must be a constant',
  ],
  [
    `${PERSONAL}invoke void @g() to label %a unwind label %a\na: ret void }`,
    'must unwind to a block that starts with a pad',
  ],
  [`${PERSONAL}br label %a\na: %p = landingpad i8 cleanup\nret void }`, 'only unwinding may lead to a landingpad'],
  [
    `${PERSONAL}ret void\na: call void @g()\n%p = landingpad i8 cleanup\nret void }`,
    'only phis may stand ahead of a landingpad',
  ],
])('refuses %j', (text, message) => expect(verify(text)).toThrow(message));

it("blames a pass for another function's debug location, unless the input had one", async () => {
  const Borrows = pass({ name: 'borrows' })(
    class {
      run(fn: Func) {
        fn.entry.last!.debugLoc = fn.module.functions[0].entry.last!.debugLoc;
      }
    },
  );
  const passes = [Borrows];
  const { text } = await optimize('define void @a() { ret void }\ndefine void @b() { ret void }', {
    passes: 'debugify',
  });
  await expect(optimize(text, { passes })).rejects.toThrow(
    /left invalid IR: the !dbg location lies in another function/,
  );
  await expect(optimize(text, { passes, flags: { 'verify-each': true } })).rejects.toThrow(
    /'borrows' left .*\n +in @b/,
  );
  const faulty = (await optimize(text, { passes, flags: { 'disable-verify': true } })).text;
  const { diagnostics } = await optimize(faulty, { passes });
  expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('LLVM will drop') }]);
});

it('ends at locations that are inlined into each other', async () => {
  const { diagnostics } = await optimize(`define void @f() !dbg !0 { ret void, !dbg !1 }
    !0 = distinct !DISubprogram(name: "f")
    !1 = distinct !DILocation(line: 1, scope: !0, inlinedAt: !2)
    !2 = distinct !DILocation(line: 2, scope: !0, inlinedAt: !1)`);
  expect(diagnostics).toMatchObject([{ severity: 'warning' }]);
});

it('catches a subprogram that two functions share', async () => {
  const Shares = pass({ name: 'shares' })(
    class {
      run(fn: Func) {
        fn.setMetadata('dbg', fn.module.functions[0].getMetadata('dbg'));
      }
    },
  );
  await expect(
    optimize('define void @a() { ret void }\ndefine void @b() { ret void }', { passes: ['debugify', Shares] }),
  ).rejects.toThrow('shares its subprogram with @a');
});

it('reads a function that is named with a stale type through a cast, unless typed pointers were asked for', () => {
  const text = 'declare void @f(i8*)\n!a = !{!0}\n!0 = !{void ()* @f}';
  expect(printModule(parseModule(text))).toContain('!{void ()* bitcast (void (i8*)* @f to void ()*)}');
  expect(() => parseModule(text, { typedPointers: true })).toThrow('with -opaque-pointers they are one type');
});
