/** The files of a new plugin package, by path. `name` is lower-case words joined by hyphens. */
export function packageFiles(name: string, version: string): Record<string, string> {
  const className = `${name.replace(/(?:^|-)(.)/g, (_, first: string) => first.toUpperCase())}Pass`;
  const manifest = {
    name,
    version: '0.1.0',
    description: 'A passmill plugin',
    keywords: ['passmill-plugin'],
    type: 'module',
    exports: './src/index.ts',
    files: ['src'],
    scripts: { test: 'vitest run' },
    peerDependencies: { passmill: `^${version}` },
    // Otherwise npm would fetch whatever package has that name, and not the passmill that made this one.
    peerDependenciesMeta: { passmill: { optional: true } },
    devDependencies: { vitest: '^4.1.0' },
  };
  const compilerOptions = {
    target: 'es2023',
    module: 'nodenext',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    experimentalDecorators: true,
    useDefineForClassFields: false,
    skipLibCheck: true,
  };
  return {
    'package.json': `${JSON.stringify(manifest, undefined, 2)}\n`,
    'tsconfig.json': `${JSON.stringify({ compilerOptions }, undefined, 2)}\n`,
    '.gitignore': 'node_modules/\n',
    'passmill.config.ts': `import { defineConfig } from 'passmill';

// passmill loads these plugins whenever it runs in this folder.
export default defineConfig({ plugins: ['./src/index.ts'] });
`,
    'src/index.ts': `/**
 * Removes additions of zero. Replace this with your own pass.
 *
 *     %sum = add i32 %x, 0   ->   %x
 */
import { CFG, definePlugin, type Func, type FunctionPass, m, match, pass, Statistics } from 'passmill';

@pass({ name: '${name}', summary: 'Removes additions of zero', inject: [Statistics], preserves: [CFG] })
export class ${className} implements FunctionPass {
  constructor(private readonly statistics: Statistics) {}

  run(fn: Func): void {
    for (const instruction of fn) {
      const found = match(instruction, m.op('add', m.value('x'), m.zero));
      // Only in unreachable code can an instruction be its own operand.
      if (!found || found.x === instruction) continue;
      instruction.replaceWith(found.x);
      this.statistics.count('additions removed');
    }
  }
}

export default definePlugin({ name: '${name}', apiVersion: 1, passes: [${className}] });
`,
    [`test/${name}.ll`]: `; RUN: passmill --load-pass-plugin %S/../src/index.ts -${name} -S %s | FileCheck %s
; To refresh the checks: npx passmill test --update-checks test

define i32 @adds_zero(i32 %x) {
; CHECK-LABEL: define i32 @adds_zero(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
  %sum = add i32 %x, 0
  ret i32 %sum
}

define i32 @adds_one(i32 %x) {
; CHECK-LABEL: define i32 @adds_one(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[SUM:%.*]] = add i32 [[X]], 1
; CHECK-NEXT:    ret i32 [[SUM]]
; CHECK-NEXT:  }
  %sum = add i32 %x, 1
  ret i32 %sum
}
`,
    [`test/${name}.test.ts`]: `import { provide, Statistics } from 'passmill';
import { litTests, runPass } from 'passmill/testing';
import { expect, test, vi } from 'vitest';
import { ${className} } from '../src/index.ts';

// Each .ll file in this folder becomes a test.
litTests(new URL('.', import.meta.url));

test('counts what it removes', async () => {
  const count = vi.fn();
  const ir = \`
    define i32 @f(i32 %x) {
      %sum = add i32 0, %x
      ret i32 %sum
    }\`;
  const result = await runPass(${className}, ir, { services: [provide(Statistics, { count, counts: new Map() })] });
  expect(result).toMatchChecks(\`
    CHECK-NOT: add
    CHECK: ret i32 %x\`);
  expect(count).toHaveBeenCalledExactlyOnceWith('additions removed');
});
`,
  };
}
