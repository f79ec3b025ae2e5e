import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { parseModule, printModule } from 'passmill';

const reprint = (text: string) => printModule(parseModule(text)).replace(/^; ModuleID.*\n/, '');
const outcome = (text: string) => {
  try {
    return reprint(text);
  } catch (error) {
    return (error as Error).message.split('\n')[0];
  }
};

const HEADER = `%pair = type { i32, i32 }
%wide = type { i64, i64 }
declare i32 @callee(i32, ...)
`;
const TRAILER = `attributes #0 = { nounwind }
!0 = !{i32 0}
!1 = !{i32 1}
`;

/** Each function has all the lines, so that they are known by the third. */
const moduleOf = (bodies: readonly (readonly string[])[]) =>
  HEADER +
  bodies
    .map(
      (lines, index) =>
        `define void @f${index}(i32 %0, i32 %a, i32 %pair, ptr %p) {\n${lines.join('\n')}\n  ret void\n}\n`,
    )
    .join('') +
  TRAILER;

/** A tab keeps a line from being looked up, and means the same as a space. */
const unknowable = (text: string) => text.replaceAll('\n', '\t\n');

describe('a line that was read before', () => {
  const operand = fc.constantFrom('%0', '%a', '%pair', '7', '8', '%p', '%missing', '%"a"');
  const tail = fc.constantFrom(
    '',
    '',
    ', !dbg !0',
    ', !dbg !1',
    ', !note !0',
    ', !note !1',
    ', !dbg !9',
    ' ; %a',
    '\n, !note !0',
  );
  const line = fc
    .tuple(fc.nat(7), operand, operand, tail)
    .map(
      ([form, first, second, end]) =>
        [
          `  add i32 ${first}, ${second}`,
          `  add nsw i32 ${first}, ${second}`,
          `  store i32 ${first}, ptr %p`,
          `  store i32 ${first}, ptr %p\n, align 16`,
          `  getelementptr %pair, ptr %p, i32 ${first}`,
          `  getelementptr %wide, ptr %p, i32 ${first}`,
          `  call i32 (i32, ...) @callee(i32 ${first}, i32 ${second})`,
          `  call i32 (i32, ...) @callee(i32 ${first}, i32 ${second})\n#0`,
        ][form] + end,
    );
  const isSound = (text: string) => !/%missing|i32 %p\b|, %p\b|!9/.test(text);

  it('gives what the parser gives, in a module and in an error', () => {
    const lines = fc.array(line.filter(isSound), { maxLength: 30, size: 'max' });
    const property = fc.property(lines, fc.array(line, { maxLength: 2 }), (common, last) => {
      const text = moduleOf([common, common, common.toReversed(), [...common, ...last]]);
      expect(outcome(text)).toBe(outcome(unknowable(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('reports a wrong operand where it stands', () => {
    const good = ['  %x = add i32 %a, %0'];
    expect(outcome(moduleOf([good, good, good, ['  %x = add i32 %a, %p']]))).toMatch(
      /:17:20: error: %p has the type ptr, but is used as i32/,
    );
  });

  it('is not changed by what a pass did to an earlier copy', async () => {
    const body = (operand: string) => [
      `  %x = add i32 ${operand}, 0`,
      '  %y = add i32 %x, 1',
      '  store i32 %y, ptr %p',
    ];
    const { text } = await optimize(moduleOf([body('5'), body('5'), body('5'), body('%a')]), {
      passes: 'instsimplify',
    });
    expect(text.slice(text.indexOf('@f3'))).toContain('%y = add i32 %a, 1');
  });
});
