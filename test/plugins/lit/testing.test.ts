import { analysis, CFG, Console, type Func, pass, provide, splitBlock } from 'passmill';
import { runPass } from 'passmill/testing';
import { expect, test, vi } from 'vitest';

const IR = 'define i32 @f(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}';

test('runPass takes fake services, and toMatchChecks can fail', async () => {
  @pass({ name: 'greet', inject: [Console] })
  class Greet {
    constructor(private readonly console: Console) {}
    run(fn: Func) {
      this.console.out(fn.name);
    }
  }
  const out = vi.fn();
  const result = await runPass(Greet, IR, { services: [provide(Console, { out, err: out })] });
  expect(out).toHaveBeenCalledExactlyOnceWith('f');
  expect(result).toMatchChecks('CHECK: add\nCHECK-NEXT: ret');
  expect(() => expect(result).toMatchChecks('CHECK: mul')).toThrow('expected string not found');
  expect(() => expect(result).not.toMatchChecks('no checks')).toThrow('no check strings');
  expect(await runPass('dce', IR)).toMatchChecks('CHECK-NOT: add');
});

test('names the pass that leaves invalid IR', async () => {
  @pass({ name: 'break' })
  class Break {
    run(fn: Func) {
      fn.entry.terminator?.erase();
    }
  }
  await expect(runPass(Break, IR)).rejects.toThrow("the pass 'break' left invalid IR");
});

test('catches a false claim to preserve the CFG', async () => {
  @pass({ name: 'split', preserves: [CFG] })
  class Split {
    run(fn: Func) {
      splitBlock(fn.instructions[1]);
    }
  }
  await expect(runPass(Split, IR)).rejects.toThrow(
    "'split' claims to preserve the CFG, but it changed the blocks or edges of @f",
  );
});

test('checks a claim to preserve an analysis against a fresh result', async () => {
  const Size = analysis({ name: 'size', compute: (fn) => fn.instructions.length, print: String });
  const claiming = (edit: (fn: Func) => void) =>
    pass({ name: 'edit', preserves: [Size] })(
      class {
        runOnModule(module: Func['module']) {
          module.definitions.forEach(edit);
        }
      },
    );
  const erases = claiming((fn) => fn.instructions[0].erase());
  await expect(runPass(erases, IR)).rejects.toThrow("'size' of @f, but it kept\n2\nwhere a fresh one is\n1");
  const renames = claiming((fn) => (fn.instructions[0].name = 'renamed'));
  expect(await runPass(renames, IR)).toMatchChecks('CHECK: %renamed = add');
});
