/** The files that pin the printer are checked against LLVM, and so is the spelling of floats. */
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DOUBLE, FLOAT, float, Module, printModule } from 'passmill';
import { runPeer } from './peers.ts';

const withoutNames = (text: string) => text.replace(/^; ModuleID.*\n|^source_filename = "<stdin>"\n/gm, '');

it.each([
  ['opaque', 'opt-22'],
  ['typed', 'opt-14'],
])('%s.ll is what %s prints', (name, opt) => {
  const text = readFileSync(new URL(`../core/text/Inputs/${name}.ll`, import.meta.url), 'utf8');
  expect(withoutNames(runPeer(opt, ['-S'], text).toString())).toBe(text);
});

it('chooses between decimal and hexadecimal floats as LLVM does', () => {
  const short = fc.tuple(fc.integer({ min: -9_999_999, max: 9_999_999 }), fc.nat(6), fc.integer({ min: -40, max: 40 }));
  const module = new Module();
  for (const [digits, dropped, exponent] of fc.sample(short, { seed: 1, numRuns: 3000 })) {
    const value = Number(`${Math.trunc(digits / 10 ** dropped)}e${exponent}`);
    for (const type of [FLOAT, DOUBLE]) module.addVariable('', type, { initializer: float(type, value) });
  }
  const text = printModule(module);
  expect(withoutNames(runPeer('opt-22', ['-S'], text).toString())).toBe(text);
});
