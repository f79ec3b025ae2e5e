/** What the page is given. test/peers/report.test.ts looks at it in a browser. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Report } from '../../../plugins/inspect/report/data.ts';
import { createToolkit } from '../../../toolkit.ts';
import { EMPTY_FUNCTION, ROOT } from '../lit/project.ts';
import { FAULTY, faultyProject, INPUT } from './faulty-project.ts';

const dataOf = (page: string): Report => JSON.parse(/id="report">(.*?)<\/script>/.exec(page)![1]);

function versionsOf({ histories, passes, lines }: Report, name: string) {
  const { versions } = histories.find((history) => history.name === name)!;
  return versions.map((version) => [passes[version.pass]?.name, version.lines.map((line) => lines[line]).join('\n')]);
}

test('holds each change under the pass that made it, and leaves the output as it is', async () => {
  const { passmill, read } = faultyProject();
  const { out } = await passmill(['-O1', '-S', INPUT, '--report=a ä.html']);
  expect(out).toBe((await passmill(['-O1', '-S', INPUT])).out);
  const report = dataOf(read('a ä.html'));
  expect(versionsOf(report, 'scale').slice(0, 3)).toEqual([
    [undefined, expect.stringContaining('alloca')],
    ['sroa', expect.not.stringContaining('alloca')],
    ['bottom-up<level=O1>', expect.not.stringContaining('@helper')],
  ]);
  expect(versionsOf(report, 'helper').at(-1)).toEqual(['bottom-up<level=O1>', '']);
  expect(report.passes.find(({ name }) => name === 'sroa')).toMatchObject({ runs: 3, changes: 1 });
  expect(report.remarks).toContainEqual(
    expect.objectContaining({ func: 'scale', message: "'helper' inlined into 'scale'" }),
  );
});

test('an unnamed value keeps its number', async () => {
  const { passmill, read } = faultyProject();
  await passmill('-dce -S --report=r.html', 'define i32 @f(i32) { add i32 %0, 1  mul i32 %0, 2  ret i32 %3 }');
  expect(versionsOf(dataOf(read('r.html')), 'f')[1][1]).toBe(
    'define i32 @f(i32 %0) {\n  %3 = mul i32 %0, 2\n  ret i32 %3\n}',
  );
});

test('traces each image and sampler to its uses', async () => {
  const { passmill, read } = faultyProject();
  await passmill('-disable-output --report=r.html', readFileSync(`${ROOT}examples/blur.ll`, 'utf8'));
  const handles = dataOf(read('r.html')).handles.map(({ kind, name, details, trails }) => [
    `${kind} ${name}: ${details}`,
    trails.map((steps) => steps.map(({ text }) => /%\w+/.exec(text)![0]).join(' ')),
  ]);
  expect(handles).toEqual([
    ['image %image: parameter 0', ['%image %pair']],
    ['sampler %linear: unnormalized clamp_to_edge linear', ['%linear %sampler %pair']],
    ['sampler %nearest: unnormalized clamp_to_edge nearest', ['%nearest %sampler %pair']],
  ]);
});

test('is written when a pass fails', async () => {
  const { passmill, read } = faultyProject();
  expect((await passmill([...FAULTY, '-faulty-break', '-verify-each', '-S', INPUT, '--report=r.html'])).status).toBe(1);
  const report = dataOf(read('r.html'));
  expect(report.failure).toContain("the pass 'faulty-break' left invalid IR");
  expect(versionsOf(report, 'scale').at(-1)![0]).toBe('faulty-break');
});

test('each of several inputs gets its own, and none is overwritten', async () => {
  const { passmill, read } = faultyProject({ 'a.ll': EMPTY_FUNCTION, 'b.ll': EMPTY_FUNCTION });
  await passmill('-disable-output a.ll b.ll --report=r.html');
  expect(['a', 'b'].map((name) => dataOf(read(`r.${name}.html`)).input)).toEqual(['a.ll', 'b.ll']);
  expect([(await passmill('-S --report ./a.ll a.ll')).status, read('a.ll')]).toEqual([1, EMPTY_FUNCTION]);
});

test('is loaded only by its own flags', async () => {
  const { registry } = createToolkit();
  await registry.loadAll();
  expect(registry.options.has('report')).toBe(false);
  const known = new Set([...registry.options.keys(), ...registry.steps.keys()]);
  await registry.search('report');
  const added = [...registry.options.keys(), ...registry.steps.keys()].filter((name) => !known.has(name));
  expect(added.sort()).toEqual(registry.catalog.flatMap(({ names = [] }) => names).sort());
});
