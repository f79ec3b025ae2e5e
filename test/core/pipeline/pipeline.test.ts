import { describe, expect, it } from 'vitest';
import {
  analysis,
  type Analysis,
  Builder,
  contribute,
  definePlugin,
  Diagnostics,
  Dominators,
  type DominatorTree,
  extensionPoint,
  type Func,
  I32,
  int,
  type Module,
  type OptimizeOptions,
  option,
  options,
  type OptionsOf,
  parseModule,
  pass,
  pipeline,
  provide,
  service,
  token,
  tuple,
  VOID,
} from 'passmill';
import { createRegistry, optimizeWith } from 'passmill/host';

const IR = `
define i32 @f(i32 %x) {
  %a = add i32 %x, 1, !note !0
  %v = add <2 x i8> <i8 1, i8 1>, zeroinitializer, !note !1
  ret i32 %a
}
define i32 @g() {
  %r = call i32 @f(i32 2) nounwind, !note !0
  ret i32 %r
}
!0 = !{!"old"}
!1 = !{!"new"}`;

const run = (settings: OptimizeOptions, input: string | Module = IR) =>
  optimizeWith(createRegistry(), input, { name: 'in.ll', ...settings });

const onFunction = (name: string, body: (fn: Func) => void, declaration = {}) =>
  pass({ name, ...declaration })(
    class {
      run(fn: Func) {
        body(fn);
      }
    },
  );
const onModule = (name: string, body: (module: Module) => void) =>
  pass({ name })(
    class {
      runOnModule(module: Module) {
        body(module);
      }
    },
  );
const edit = (fn: Func) => void Builder.atEnd(fn.entry).unfolded().add(int(I32, 1), 2);

describe('injection', () => {
  @service()
  class Counter {
    count = 0;
  }
  const Greeting = token<string>('greeting');
  const Extras = extensionPoint<string>('extras');
  const Settings = options({ maxDepth: option.int('greet-depth', 1, ''), loud: option.switch('greet-loud', '', true) });

  @pass({ name: 'greet', inject: [Counter, Greeting, Extras, Settings, Diagnostics] })
  class Greet {
    constructor(
      private counter: Counter,
      private greeting: string,
      private extras: readonly string[],
      private settings: OptionsOf<typeof Settings>,
      private diagnostics: Diagnostics,
    ) {}

    runOnModule() {
      this.diagnostics.warning(
        [this.greeting, ...this.extras, ++this.counter.count, this.settings.maxDepth, this.settings.loud].join(' '),
      );
    }
  }
  const plugins = [
    definePlugin({
      name: 'mine',
      apiVersion: 1,
      prefix: 'gr',
      passes: [Greet],
      provides: [provide(Greeting, 'hello'), contribute(Extras, 'a')],
    }),
  ];
  const messages = async (settings: OptimizeOptions) =>
    (await run({ plugins, ...settings })).diagnostics.map(({ message }) => message);

  it('shares a service within a run, and not between runs', async () => {
    expect(await messages({ passes: 'greet,greet' })).toEqual(['hello a 1 1 true', 'hello a 2 1 true']);
    expect(await messages({ passes: 'eet' })).toEqual(['hello a 1 1 true']);
  });

  it('lets a run replace services and add to extension points', async () => {
    const provides = [provide(Greeting, 'bye'), provide(Counter, { count: 40 }), contribute(Extras, 'b')];
    expect(await messages({ passes: 'greet', provides })).toEqual(['bye a b 41 1 true']);
  });

  it("gives options from flags, and a pass's own parameters to it alone", async () => {
    expect(await messages({ passes: 'greet<max-depth=3;no-loud>,module(greet)', flags: { 'greet-depth': 2 } })).toEqual(
      ['hello a 1 3 false', 'hello a 2 2 true'],
    );
  });

  it.each<[OptimizeOptions, string]>([
    [{ passes: 'gret' }, "unknown pass 'gret'. Did you mean 'greet'?"],
    [{ passes: 'greet<depth=1>' }, "'greet' has no parameter 'depth'; it has max-depth, loud"],
    [{ passes: 'greet,' }, 'expected a pass at column 7'],
    [{ passes: 'function(greet)' }, "'greet' is a module pass"],
    [{ passes: 'module(greet' }, "expected ')'"],
    [{ flags: { 'greet-depth': 'x' } }, "-greet-depth takes N, not 'x'"],
    [{ flags: { 'greet-dept': 1 } }, "Did you mean '-greet-depth'?"],
    [{ plugins: [], passes: [Greet] }, "'greet' injects the service 'greeting', which nothing provides"],
    [{ plugins: [{ name: 'old', apiVersion: 0 }] }, 'states API version 0'],
    [
      { plugins: [{ name: 'loop', apiVersion: 1, pipelines: [pipeline({ name: 'p', steps: 'p' })] }], passes: 'p' },
      'holds itself',
    ],
  ])('refuses %j', (settings, message) => expect(messages(settings)).rejects.toThrow(message));

  it('refuses a constructor that takes more than is injected', () => {
    expect(() => pass({ name: 'short' })(Greet as never)).toThrow('takes 5 arguments, but its inject list names 0');
  });
});

describe('analyses', () => {
  let computed = 0;
  const Size = analysis({ name: 'size', compute: (fn) => (computed++, fn.instructions.length) });
  @pass({ name: 'ask', inject: [Size] })
  class Ask {
    constructor(private size: Analysis<number>) {}
    run(fn: Func) {
      this.size.of(fn);
    }
  }

  it.each([
    ['are kept across a pass that edits nothing', onFunction('between', () => {}), 1],
    ['are dropped after an edit', onFunction('between', edit), 2],
    ['are kept after an edit that preserves them', onFunction('between', edit, { preserves: [Size] }), 1],
  ])('%s', async (_, between, times) => {
    computed = 0;
    await run({ passes: [Ask, between, Ask] }, 'define void @f() { ret void }');
    expect(computed).toBe(times);
  });

  it('of the control flow outlive other edits, and are never stale', async () => {
    const same: boolean[] = [];
    @pass({ name: 'probe', inject: [Dominators] })
    class Probe {
      constructor(private dominators: Analysis<DominatorTree>) {}
      run(fn: Func) {
        const first = this.dominators.of(fn);
        edit(fn);
        same.push(this.dominators.of(fn) === first);
        Builder.atEnd(fn.addBlock()).unreachable();
        same.push(this.dominators.of(fn) === first);
      }
    }
    await run({ passes: [Probe] }, 'define void @f() { ret void }');
    expect(same).toEqual([true, false]);
  });
});

describe('the manager', () => {
  it('takes one function through neighbouring function passes before the next', async () => {
    const log: string[] = [];
    const logs = (name: string) => onFunction(name, (fn) => log.push(name + fn.name));
    await run({ passes: [logs('a'), logs('b'), onModule('m', () => log.push('m')), logs('c')] });
    expect(log).toEqual(['af', 'bf', 'ag', 'bg', 'm', 'cf', 'cg']);
  });

  it('refuses a pass ahead of one that it builds on', async () => {
    await expect(run({ passes: [onFunction('b', edit, { after: ['a'] }), onFunction('a', edit)] })).rejects.toThrow(
      "'b' builds on 'a'",
    );
  });

  it('locates an error that a pass reports', async () => {
    @pass({ name: 'complain', inject: [Diagnostics] })
    class Complain {
      constructor(private diagnostics: Diagnostics) {}
      run(fn: Func) {
        for (const call of fn.callsTo('f')) this.diagnostics.error('no calls', call);
      }
    }
    await expect(run({ passes: [Complain] })).rejects.toThrow('in.ll:8:3: error: no calls\n  %r = call');
  });

  it('names the pass and the function that threw', async () => {
    await expect(run({ passes: [onFunction('bad', (fn) => fn.entry.first!.erase())] })).rejects.toThrow(
      "the pass 'bad' failed on the function @f: cannot erase",
    );
  });

  it('throws errors that can be logged, although they hold IR', async () => {
    const error = await run({ passes: [onFunction('bad', (fn) => fn.entry.first!.erase())] }).catch((thrown) => thrown);
    expect([error.run.unit.name, JSON.stringify(error)]).toEqual(['f', '{"name":"PassCrash"}']);
  });

  it('writes no invalid IR, and with verify-each names the culprit', async () => {
    const passes = [onFunction('bad', (fn) => fn.entry.last!.erase())];
    await expect(run({ passes })).rejects.toThrow('the passes left invalid IR: the block %0 has no terminator');
    await expect(run({ passes, flags: { 'verify-each': true } })).rejects.toThrow("the pass 'bad' left invalid IR");
  });

  it('prints the IR after the passes that change it', async () => {
    const { log } = await run({
      passes: [onFunction('idle', () => {}), onFunction('busy', (fn) => fn.name === 'g' && edit(fn))],
      flags: { 'print-changed': true },
    });
    expect(log.match(/^; \*\*\*.*/gm)).toEqual(['; *** IR Dump At Start ***', '; *** IR Dump After busy on g ***']);
  });
});

describe('printing functions while passes still run', () => {
  const f = (module: Module) => module.getFunction('f')!;

  it.each<[string, (module: Module, g: Func) => void]>([
    ['edits an earlier function', (module) => edit(f(module))],
    ['renames an earlier function', (module) => void (f(module).name = 'renamed')],
    ['gives an earlier function attributes', (module) => f(module).addAttributes('cold')],
    [
      'declares a function with attributes',
      (_, g) => void Builder.atEnd(g.entry).callNamed('new', VOID, [], '', { attributes: ['hot'] }),
    ],
    ['adds named metadata', (module) => module.addNamedMetadata('list', tuple(['first']))],
    ['makes one node equal to another', (_, g) => g.entry.first!.getMetadata('note')!.set(0, 'new')],
    ['raises the version', (module) => module.dialect.require(22)],
    ['moves a function', (module, g) => void module.insert(g, f(module))],
    ['erases an earlier function', (module, g) => (g.entry.first!.replaceWith(int(I32, 0)), f(module).erase())],
  ])('does not show when a pass %s', async (_, change) => {
    const streamed = await run({ passes: [onFunction('change', (fn) => fn.name === 'g' && change(fn.module, fn))] });
    const whole = await run(
      { passes: [onModule('change', (module) => change(module, module.getFunction('g')!))] },
      parseModule(IR, { name: 'in.ll' }),
    );
    expect(streamed.text).toBe(whole.text);
    expect(streamed.text).not.toBe((await run({})).text);
  });
});
