import {
  Builder,
  changeSignature,
  DominatorTree,
  I32,
  I64,
  insertIfThenElse,
  int,
  type Module,
  parseModule,
  printModule,
  removeUnreachableBlocks,
  splitEdge,
  splitPredecessors,
  SsaUpdater,
  verifyModule,
} from 'passmill';
import { expect, it } from 'vitest';

function verified(module: Module): string {
  verifyModule(module);
  return printModule(module);
}

const TRIANGLE = `define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %end
then:
  %y = add i32 %x, 1
  br label %end
end:
  %r = phi i32 [ %x, %entry ], [ %y, %then ]
  ret i32 %r
}`;

it('splits an edge', () => {
  const module = parseModule(TRIANGLE);
  const [entry, , end] = module.functions[0].blocks;
  splitEdge(entry, end);
  expect(verified(module)).toContain('phi i32 [ %x, %entry.end_crit_edge ], [ %y, %then ]');
});

it('sends several predecessors through one block, which merges their values', () => {
  const module = parseModule(TRIANGLE);
  const [entry, then, end] = module.functions[0].blocks;
  splitPredecessors(end, [entry, then]);
  expect(verified(module)).toContain('%r.ph = phi i32 [ %x, %entry ], [ %y, %then ]');
  expect(verified(module)).toContain('%r = phi i32 [ %r.ph, %end.split ]');
});

it('splits every edge of a long phi', () => {
  const numbers = Array.from({ length: 100 }, (_, number) => number);
  const module = parseModule(`define i32 @f(i32 %x) {
    entry: br label %b0
    ${numbers.map((n) => `b${n}: switch i32 %x, label %b${n + 1} [i32 0, label %end i32 1, label %end]`).join('\n')}
    b100: unreachable
    end: %r = phi i32 ${numbers.map((n) => `[${n}, %b${n}], [${n}, %b${n}]`).join(', ')}
    ret i32 %r
  }`);
  const { blocks } = module.functions[0];
  const end = blocks.at(-1)!;
  const middles = blocks.slice(1, -2).map((block) => splitEdge(block, end));
  verifyModule(module);
  expect(middles.map((block) => end.phis[0].incomingFor(block))).toEqual(numbers.map((n) => int(I32, n)));
});

it('inserts a conditional and merges a value behind it', () => {
  const module = parseModule(TRIANGLE);
  const [fn] = module.functions;
  const [add] = fn.all('add');
  const { ifTrue, ifFalse } = insertIfThenElse(fn.args[0], add, { ifTrue: 'yes', ifFalse: 'no' });
  new SsaUpdater(I32, new DominatorTree(fn), { name: 'v' })
    .define(ifTrue, int(I32, 5))
    .define(ifFalse, int(I32, 6))
    .rewriteUse({ user: add, index: 0 });
  expect(verified(module)).toContain('%v = phi i32 [ 5, %yes ], [ 6, %no ]\n  %y = add i32 %v, 1');
});

it('empties an unreachable block whose address is taken, and erases the others', () => {
  const module = parseModule(`define ptr @f() {
    entry: ret ptr blockaddress(@f, %named)
    named: br label %gone
    gone: br label %named
  }`);
  removeUnreachableBlocks(module.functions[0]);
  expect(verified(module)).toMatch(/named:.*\n  unreachable\n}/);
});

it('changes a signature, with the calls and the other uses', () => {
  const module = parseModule(`
    @pointer = global i32 (i32, i32)* @f
    define internal i32 @f(i32 %dropped, i32 signext %kept) {
      %sum = add i32 %dropped, %kept
      ret i32 %sum
    }
    define i32 @caller() {
      %r = call i32 @f(i32 1, i32 signext 2)
      ret i32 %r
    }
    !listed = !{!0}
    !0 = !{i32 (i32, i32)* @f}`);
  const fn = module.getFunction('f')!;
  changeSignature(fn, {
    params: [fn.args[1], { type: I64, name: 'wide', argument: (call, builder) => builder.resize(call.args[0], I64) }],
    rewriteBody: (changed) =>
      fn.args[0].replaceAllUsesWith(Builder.atStart(changed.entry).resize(changed.args[1], I32)),
  });
  const text = verified(module);
  expect(text).toContain('define internal i32 @f(i32 signext %kept, i64 %wide) {\n  %1 = trunc i64 %wide to i32');
  expect(text).toContain('%r = call i32 @f(i32 signext 2, i64 1)');
  expect(text).toContain('bitcast (i32 (i32, i64)* @f to i32 (i32, i32)*)');
  expect(text).toContain('!0 = !{i32 (i32, i64)* @f}');
});
