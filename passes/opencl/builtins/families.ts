/** All OpenCL builtins, for both directions. */
import { type CallInst, Constant, eraseIfDead, type Func, type Instruction, type Value, VOID } from 'passmill';
import { instructionProblem } from 'passmill/low-level';
import { redeclareAs, replaceNamed, rewriteCalls } from '../../spirv/dialect.ts';
import { ATOMIC } from './atomics.ts';
import { BARRIER } from './barriers.ts';
import { CONVERSION } from './conversions.ts';
import { ENQUEUE } from './enqueue.ts';
import { EVENTS } from './events.ts';
import { EXTENSIONS } from './extensions.ts';
import { GROUP } from './groups.ts';
import { IMAGE } from './images.ts';
import { MATH } from './math.ts';
import { RELATIONAL } from './relational.ts';
import { type Family, misfit, type Rewrite, Site } from './site.ts';
import { WORK_ITEM } from './work-items.ts';

const FAMILIES: readonly Family[] = [
  WORK_ITEM,
  IMAGE,
  BARRIER,
  ATOMIC,
  GROUP,
  CONVERSION,
  RELATIONAL,
  EVENTS,
  ENQUEUE,
  MATH,
  EXTENSIONS,
];

/** Rewrites the calls of a declaration with the first rewrite that a family offers. */
export function rewriteBuiltin(callee: Func, offer: (family: Family) => Rewrite | undefined): void {
  let rewrite: Rewrite | undefined;
  for (const family of FAMILIES) rewrite ??= offer(family);
  if (rewrite) rewriteBuiltinWith(callee, rewrite);
}

/** The rewrites take the builtin's signature for granted, and a declaration may have any. */
function checkRewrite(call: CallInst, before: Instruction | undefined, result: Value): void {
  for (let made = call.prev; made && made !== before; made = made.prev) {
    const problem = instructionProblem(made, call.func!);
    if (problem) throw misfit(call, problem);
  }
  if (call.type !== VOID && result.type !== call.type) throw misfit(call, `its result is a ${result.type}`);
}

const isCast = (value: Value): boolean => value.is('addrspacecast', 'bitcast');

export function rewriteBuiltinWith(callee: Func, rewrite: Rewrite): void {
  const params = Site.paramsOf(callee);
  const [first] = rewrite.asInstruction ? callee.callers : [];
  const instruction = first && rewrite.asInstruction!(new Site(first, params));
  if (instruction) return redeclareAs(callee, instruction);
  let isChecked = false;
  rewriteCalls(callee, (call) => {
    const site = new Site(call, params);
    const before = call.prev;
    const result = rewrite(site);
    if (!result) return;
    if (!isChecked) checkRewrite(call, before, result);
    // With constants, instructions may have been folded away that other calls get.
    isChecked ||= !site.args.some((arg) => arg instanceof Constant);
    if (call.attachments.length && result.is('call'))
      for (const { kind, node } of call.attachments) if (kind.startsWith('spirv.')) result.setMetadata(kind, node);
    if (call.type === VOID) call.erase();
    else replaceNamed(call, result);
    // Such as the address of a block's function, which SPIR-V cannot compute.
    if (site.args.some(isCast)) eraseIfDead(site.args.filter(isCast));
  });
}
