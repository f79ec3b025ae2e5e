/** The HTML report in Chromium. `PASSMILL_SCREENSHOT=docs/report.png` also takes the picture for the docs. */
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { quote } from 'shell-quote';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { project } from '../plugins/lit/project.ts';
import { PEERS, runPeer } from './peers.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: runPeer('which', ['chromium']).toString().trim() });
}, 120_000);
afterAll(() => browser.close());

/** Opens the report of a run. The page must load nothing, and raise no error. */
async function open({ shell, cwd }: ReturnType<typeof project>, ...args: string[]) {
  expect(shell(`passmill ${quote(args)} --report=report.html >/dev/null`)).toMatchObject({ status: 0 });
  const page = await browser.newPage({ viewport: { width: 1500, height: 860 } });
  const url = pathToFileURL(join(cwd, 'report.html')).href;
  const surprises: unknown[] = [];
  page.on('pageerror', (error) => surprises.push(error));
  page.on('console', (message) => surprises.push(message.text()));
  page.on('request', (request) => request.url() === url || surprises.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(surprises).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const SMALL = `define spir_kernel void @k(ptr %out, i1 %c) {
entry:
  %slot = alloca i32
  %dead = add i32 1, 2
  store i32 7, ptr %slot
  br i1 %c, label %then, label %done
then:
  %seven = load i32, ptr %slot
  store i32 %seven, ptr %out
  br label %done
done:
  ret void
}`;

test('shows the diff and the graph of each step, and marks a value across them', async () => {
  const page = await open(project({ 'k.ll': SMALL }), '-passes=dce,sroa,adce', 'k.ll');
  const texts = (selector: string) => page.locator(selector).allTextContents();
  expect(await texts('#passes .idle .name')).toEqual(['adce']);
  expect(await texts('.removed')).toEqual(['  %dead = add i32 1, 2']);
  expect([await texts('.block text:not(.caption)'), await page.locator('polyline').count()]).toEqual([
    ['%entry', '%then', '%done'],
    3,
  ]);
  await page.locator('#code [data-value="%slot"]').first().click();
  expect([await texts('.holds'), await texts('.touches')]).toEqual([['input', 'dce'], ['sroa']]);
  await page.keyboard.press('ArrowRight');
  expect(await texts('.added')).toEqual(['  store i32 7, ptr %out, align 4']);
  const colours = await page
    .locator('#code .value')
    .evaluateAll((values) =>
      values
        .filter(
          (value) => value.ownerDocument.defaultView.getComputedStyle(value).backgroundColor !== 'rgba(0, 0, 0, 0)',
        )
        .map((value) => value.textContent),
    );
  expect(colours).toEqual(['%slot', '%slot', '%slot']);
});

test('names and strings stay text', async () => {
  const markup = '</script><b id=made>bold</b><!--<script>';
  const ir = `@s = constant [${markup.length} x i8] c"${markup}"\ndefine spir_kernel void @"${markup}"() {\n"${markup}":\n  ret void\n}`;
  const page = await open(project({ '<b id=made>.ll': ir }), '<b id=made>.ll');
  await page.locator('.block').click();
  for (const part of ['#functions', '#code', '#graph']) expect(await page.textContent(part)).toContain(markup);
  await page.getByText('(globals and metadata)').click();
  expect(await page.textContent('#code')).toContain(`c"${markup}"`);
  expect([await page.locator('#made').count(), await page.textContent('h1')]).toEqual([0, '<b id=made>.ll']);
});

test("draws only what is chosen of darktable's largest file", async () => {
  const folder = project();
  copyFileSync(join(PEERS, 'darktable-ir/raw/basic.ll'), join(folder.cwd, 'basic.ll'));
  const page = await open(folder, '-O2', 'basic.ll', '-o', 'basic.bc');
  await page.getByPlaceholder('Filter').fill('clip_rotate_bi');
  await page.locator('#functions').getByText('__clang_ocl_kern_imp_clip_rotate_bilinear').click();
  await page.locator('#steps').getByText('instcombine').first().click();
  await page.locator('#handles summary', { hasText: 'write_only' }).click();
  await page.locator('.trail').waitFor();
  expect(await page.textContent('.trail')).toMatch(
    /^in @clip_rotate_bilinear.*in @__clang_ocl_kern_imp_.*write_imagef/,
  );
  expect(await page.locator('*').count()).toBeLessThan(20_000);
  await page.locator('#code .added .value').first().click();
  if (process.env.PASSMILL_SCREENSHOT) await page.screenshot({ path: process.env.PASSMILL_SCREENSHOT });
});
