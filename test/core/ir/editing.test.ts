import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  Builder,
  cloneFunction,
  DataLayout,
  Flag,
  FLOAT,
  I32,
  I64,
  I8,
  type Instruction,
  int,
  m,
  match,
  parseModule,
  pointerType,
  printModule,
  Source,
  structType,
  vectorType,
  verifyModule,
} from 'passmill';
import { readText } from 'passmill/host';
import { createInstruction } from 'passmill/low-level';
import { GraphDominators } from '../../../core/analysis/graph-dominators.ts';

const SAMPLE = `
  @g = global i32 0
  @h = global i32 1
  @table = global [1 x ptr] [ptr getelementptr (i8, ptr @g, i64 4)]
  define i32 @f(i32 %x) {
    %a = add i32 %x, 1, !dbg !1
    call void @llvm.dbg.value(metadata i32 %a, metadata !0, metadata !DIExpression())
    %b = shl nuw i32 %a, 3
    %c = mul i32 %b, %b
    ret i32 %c
  }
  define ptr @user() { ret ptr @g }
  define void @other() { ret void }
  declare void @llvm.dbg.value(metadata, metadata, metadata)
  !named = !{!2}
  !0 = !{}
  !1 = !DILocation(line: 7, scope: !0)
  !2 = !{ptr @g}`;

function sample() {
  const module = readText(new Source('in.ll', SAMPLE));
  const fn = module.getFunction('f')!;
  const named = (name: string) => fn.lookup(name) as Instruction;
  return { module, fn, named };
}

describe('uses', () => {
  it('follow a replacement, which inherits the place and the debug location', () => {
    const { fn, named } = sample();
    const replacement = createInstruction('sub', I32, [fn.args[0], int(I32, -1)], { name: 'new' });
    named('a').replaceWith(replacement);
    expect(replacement.debugLoc?.number('line')).toBe(7);
    expect(replacement.users).toEqual([named('b')]);
    expect(String(fn)).toContain('%new = sub i32 %x, -1, !dbg !0\n  call void @llvm.dbg.value(metadata i32 %new,');
  });

  it('count each operand, and list each user once', () => {
    const { named } = sample();
    expect([named('b').useCount, named('b').users.length, named('a').onlyUser]).toEqual([2, 1, named('b')]);
  });

  it('stop an erase', () => expect(() => sample().named('a').erase()).toThrow('still used'));

  it('of a global load only the bodies that mention it', () => {
    const { module } = sample();
    expect(module.getVariable('g')!.users).toHaveLength(2);
    expect(module.definitions.map((fn) => fn.isPending)).toEqual([true, false, true]);
  });

  it('of a global are replaced in constants, bodies and metadata', () => {
    const { module } = sample();
    const g = module.getVariable('g')!;
    g.replaceAllUsesWith(module.getVariable('h')!);
    g.erase();
    const text = printModule(module);
    expect(text).not.toContain('@g');
    expect(text.match(/ptr @h/g)).toHaveLength(3);
  });

  it('match the operands after any sequence of edits', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(3), fc.nat(), fc.nat(), fc.nat(1)), { maxLength: 40 }), (edits) => {
        const { fn } = sample();
        const sums = () => fn.instructions.filter((instruction) => instruction.isBinary());
        for (const [kind, first, second, side] of edits) {
          const values = [fn.args[0], ...sums()];
          const [target, value] = [sums()[first % sums().length], values[second % values.length]];
          if (kind === 0 || !target) Builder.atEnd(fn.entry).add(value, value);
          else if (kind === 1) target.setOperand(side, value);
          else if (kind === 2) target.replaceAllUsesWith(value);
          else if (!target.isUsed) target.erase();
        }
        for (const value of [fn.args[0], ...sums()]) {
          const expected = fn.instructions.flatMap((user) => user.operands.filter((operand) => operand === value));
          expect([value.useCount, value.uses.length]).toEqual([expected.length, expected.length]);
        }
      }),
      { seed: 1 },
    );
  });
});

it('passes over instructions that are erased while iterating', () => {
  const { fn, named } = sample();
  const seen = [];
  for (const instruction of fn) {
    seen.push(instruction.opcode);
    if (instruction.name === 'b') named('c').replaceWith(instruction);
  }
  expect(seen).toEqual(['add', 'call', 'shl', 'ret']);
});

it('counts edits, and those to the control flow apart', () => {
  const { fn, named } = sample();
  named('b').flags = Flag.nuw;
  expect(fn.edits).toBe(0);
  named('b').flags = Flag.nsw;
  expect([fn.edits, fn.cfgEdits]).toEqual([1, 0]);
  fn.addBlock();
  expect(fn.cfgEdits).toBe(1);
});

it('makes names unique as LLVM does', () => {
  const { module, fn } = sample();
  const builder = Builder.atEnd(fn.entry);
  expect(['a', 'b', 'a'].map((name) => builder.add(fn.args[0], 1, name).name)).toEqual(['a1', 'b2', 'a3']);
  expect([module.addVariable('g', I32).name, module.addStruct('s').name, module.addStruct('s').name]).toEqual([
    'g.1',
    's',
    's.0',
  ]);
});

it('builds with inferred types, and folds constants unless told not to', () => {
  const { module, fn } = sample();
  const builder = Builder.atEnd(fn.entry);
  expect(builder.cast('zext', int(I32, 16), I64)).toBe(int(I64, 16));
  expect(String(builder.icmp('ult', builder.splat(fn.args[0], 2), 4, 'low'))).toMatch(
    /^%low = icmp ult <2 x i32> %\d, <i32 4, i32 4>$/,
  );
  expect(String(builder.unfolded().cast('zext', int(I32, 16), I64, 'kept'))).toBe('%kept = zext i32 16 to i64');
  verifyModule(module);
});

it('matches patterns, in either order where the opcode commutes', () => {
  const { fn, named } = sample();
  const shifted = m.op('shl', m.op('add', m.intEqual(1), m.value('x')), m.int('amount'));
  expect(match(named('b'), shifted)).toEqual({ x: fn.args[0], amount: int(I32, 3) });
  expect(match(named('c'), m.op('mul', m.value('v'), m.value('v')))?.v).toBe(named('b'));
  expect(match(named('a'), m.op('add', m.value('v'), m.value('v')))).toBeUndefined();
});

it('clones a function with a debug scope of its own', () => {
  const module = parseModule(`
    define i32 @f(i32 %x) !dbg !0 {
    entry: br label %loop
    loop: %i = phi i32 [%x, %entry], [%next, %loop]
      %next = add i32 %i, 1, !dbg !1
      br label %loop
    }
    !0 = distinct !DISubprogram(name: "f")
    !1 = !DILocation(line: 1, scope: !0)`);
  const original = module.getFunction('f')!;
  const copy = cloneFunction(original, 'g');
  verifyModule(module);
  expect(String(copy)).toBe(String(original).replace('@f', '@g'));
  expect((copy.lookup('next') as Instruction).debugLoc!.node('scope')).toBe(copy.getMetadata('dbg'));
  expect(copy.getMetadata('dbg')).not.toBe(original.getMetadata('dbg'));
});

it('lays out types as the data layout says', () => {
  const layout = new DataLayout('p3:32:32-i64:64-v96:128');
  const struct = structType([I8, vectorType(FLOAT, 3), pointerType(3), I64]);
  expect(layout.structLayout(struct)).toEqual({ size: 48, align: 16, offsets: [0, 16, 32, 40] });
  expect([
    layout.storeSize(vectorType(FLOAT, 3)),
    layout.allocSize(structType([I8, I64], true)),
    new DataLayout().abiAlign(I64),
  ]).toEqual([12, 9, 4]);
});

it('finds the dominators that the definition gives', () => {
  const graphs = fc
    .integer({ min: 1, max: 12 })
    .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }));
  fc.assert(
    fc.property(graphs, (successors) => {
      const nodes = [...successors.keys()];
      const dominators = new GraphDominators(
        successors,
        nodes.map((to) => nodes.filter((from) => successors[from].includes(to))),
        0,
      );
      for (const removed of nodes) {
        const reached = new Set(removed === 0 ? [] : [0]);
        for (const node of reached) for (const next of successors[node]) if (next !== removed) reached.add(next);
        for (const node of nodes) expect(dominators.dominates(removed, node)).toBe(!reached.has(node));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
