import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { combineRule, CombineRules, Constant, contribute } from 'passmill';
import { floatOf } from 'passmill/low-level';
import { runPass } from 'passmill/testing';
import { expect, test } from 'vitest';
import { BUILT_IN_RULES } from '../../../../passes/generic/instcombine/instcombine.ts';

const IR = `define float @f(float %x) {
  %n = fneg float %x
  %half = fdiv float %n, 0.5
  ret float %half
}`;

const doubleToAdd = combineRule(
  'double-to-add',
  ['fmul'],
  ({ left, right }, { build }) => floatOf(right)?.value === -2 && build.fneg(build.binary('fadd', left, left)),
);

test("a plugin's rule works on what the built-in rules made", async () => {
  const result = await runPass('instcombine', IR, { services: [contribute(CombineRules, doubleToAdd)] });
  expect(result).toMatchChecks('CHECK: [[SUM:%.*]] = fadd float %x, %x\nCHECK-NEXT: %half = fneg float [[SUM]]');
});

test('a rule is not tried on instructions that lack the operands which it is using', async () => {
  const tried: string[] = [];
  const watch = combineRule('watch', ['fadd'], { using: ['fmul', 'constant'] }, ({ name }) => void tried.push(name));
  const ir = `define float @f(float %x, float %y) {
    %plain = fadd float %x, %y
    %product = fmul float %plain, %y
    %of_product = fadd float %x, %product
    %of_constant = fadd float %of_product, 1.0
    ret float %of_constant
  }`;
  await runPass('instcombine', ir, { services: [contribute(CombineRules, watch)] });
  expect(tried).toEqual(['of_product', 'of_constant']);
});

test('a rule can be skipped by name', async () => {
  expect(await runPass('instcombine<skip=divide-to-multiply>', IR)).toMatchChecks('CHECK: fdiv float %x, -5.0');
  await expect(runPass('instcombine<skip=divide>', IR)).rejects.toThrow("instcombine has no rule 'divide'");
});

test('rules that never settle are named', async () => {
  const restless = combineRule('restless', ['ret'], (ret) => ret);
  const run = runPass('instcombine', IR, { services: [contribute(CombineRules, restless)] });
  await expect(run).rejects.toThrow("the last to apply was 'restless'");
});

test('every built-in rule applies somewhere in the tests of this folder, and only where its filter lets it', async () => {
  const idle = new Set(BUILT_IN_RULES.map(({ name }) => name));
  const watched = BUILT_IN_RULES.map((rule) =>
    combineRule(`watched-${rule.name}`, rule.opcodes, (instruction, context) => {
      const passesFilter = rule.using?.some((kind) =>
        instruction.operands.some((operand) => (kind === 'constant' ? operand instanceof Constant : operand.is(kind))),
      );
      const result = rule.apply(instruction, context);
      if (result) idle.delete(rule.name);
      if (result) expect(passesFilter ?? true, rule.name).toBe(true);
      return result;
    }),
  );
  const options = { services: [contribute(CombineRules, ...watched)], flags: { 'instcombine-skip': [...idle] } };
  for (const file of readdirSync(import.meta.dirname).filter((name) => name.endsWith('.ll')))
    await runPass('instcombine', readFileSync(join(import.meta.dirname, file), 'utf8'), options);
  expect([...idle]).toEqual([]);
});
