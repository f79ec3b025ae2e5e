import fc from 'fast-check';
import { DominatorTree, type Func, LoopInfo, type Module, parseModule } from 'passmill';
import { blockOfUse } from 'passmill/low-level';
import { describe, expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { interpret, randomProgram } from './random-programs.ts';

const numRuns = Number(process.env.PASSMILL_RANDOM_PROGRAMS ?? 25);
const behaviour = (module: Module, fuel: number) =>
  [0, 1, 2, 5].map((argument) => interpret(module.getFunction('main')!, argument, fuel));
const loopsOf = (fn: Func) => new LoopInfo(new DominatorTree(fn));

/** What each pipeline promises of every function that it leaves. */
const PIPELINES: Record<string, ((fn: Func) => void) | undefined> = {
  mem2reg: (fn) => expect(fn.all('alloca')).toEqual([]),
  'mem2reg,simplifycfg': undefined,
  'mem2reg,simplifycfg,adce': undefined,
  'mem2reg,adce': undefined,
  'mem2reg,jump-threading': undefined,
  'mem2reg,simplifycfg,jump-threading,simplifycfg': undefined,
  licm: undefined,
  'mem2reg,licm': undefined,
  'debugify,mem2reg,inline<threshold=9999>': (fn) => expect(fn.callsTo('helper')).toEqual([]),
  'mem2reg,lower-switch': (fn) => expect(fn.all('switch')).toEqual([]),
  'mem2reg,fix-irreducible': (fn) => expect(loopsOf(fn).isReducible).toBe(true),
  'mem2reg,simplifycfg,loop-simplify'(fn) {
    for (const loop of loopsOf(fn).all) {
      expect(loop.preheader).toBeDefined();
      expect(loop.header.predecessors).toHaveLength(2);
      expect(loop.exits.flatMap((exit) => exit.predecessors).every((from) => loop.contains(from))).toBe(true);
    }
  },
  'mem2reg,simplifycfg,lcssa'(fn) {
    for (const loop of loopsOf(fn).all) {
      const uses = loop.blocks.flatMap((block) => block.instructions).flatMap((value) => value.uses);
      expect(uses.every((use) => loop.contains(blockOfUse(use)))).toBe(true);
    }
  },
  O1: undefined,
  O2: undefined,
};

describe('on random control flow', () => {
  it.each(Object.keys(PIPELINES))('%s keeps what a program does', async (passes) => {
    const property = fc.asyncProperty(randomProgram, async (text) => {
      const before = behaviour(parseModule(text), 200);
      const { module } = await optimize(parseModule(text), { passes, flags: { 'verify-each': true } });
      const after = behaviour(module, 3000);
      before.forEach((trace, index) => trace && expect(after[index]).toEqual(trace));
      for (const fn of module.definitions) PIPELINES[passes]?.(fn);
    });
    await fc.assert(property, { numRuns, seed: 1 });
  });
});
