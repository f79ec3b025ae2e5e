/**
 * Which lanes of each vector can reach a result. Demand flows backwards from the users that need whole vectors,
 * through extracts, inserts, shuffles, phis, selects and every operation that works on each lane alone.
 */
import { lowBits } from '../fold/integers.ts';
import { Constant, numberOf } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { LocalValue } from '../ir/local-value.ts';
import { memberCount, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';

/** The length of a fixed vector; 0 for any other type. */
export const laneCount = (type: Type): number => (type.kind === 'vector' && !type.scalable ? type.length : 0);

const laneBit = (lane: number): bigint => 1n << BigInt(lane);

/** Whether each lane of the result depends only on that lane of the operands. */
export function isLanewise(instruction: Instruction): boolean {
  if (instruction.is('bitcast')) return laneCount(instruction.type) === laneCount(instruction.source.type);
  if (instruction.isBinary() || instruction.isCast()) return true;
  if (instruction.is('icmp', 'fcmp', 'fneg', 'freeze') || instruction.is('select', 'phi', 'getelementptr')) return true;
  return calledIntrinsic(instruction)?.lanewise ?? false;
}

/** The lanes of a vector operand that are needed to give the `wanted` lanes of the result. */
function operandDemand(user: Instruction, index: number, wanted: bigint): bigint {
  const length = laneCount(user.operands[index].type);
  const all = lowBits(length);
  if (user.is('extractelement', 'insertelement')) {
    const lane = numberOf(user.index) ?? length;
    if (user.is('extractelement')) return lane < length ? laneBit(lane) : all;
    return lane < length ? wanted & ~laneBit(lane) : wanted;
  }
  if (!laneCount(user.type)) return all;
  let needed = 0n;
  const lanes = (test: (lane: number) => void): bigint => {
    for (let lane = 0; lane < laneCount(user.type); lane++) if (wanted & laneBit(lane)) test(lane);
    return needed & all;
  };
  if (user.is('shufflevector'))
    return lanes((lane) => {
      if (user.mask[lane] >= index * length) needed |= laneBit(user.mask[lane] - index * length);
    });
  if (user.is('select') && index && user.condition instanceof Constant && laneCount(user.condition.type)) {
    const { condition } = user;
    return lanes((lane) => {
      if (numberOf(condition.member(lane)) !== index - 1) needed |= laneBit(lane);
    });
  }
  // Any lane of a division can trap.
  if (user.is('udiv', 'sdiv', 'urem', 'srem') || promisesDefined(user)) return all;
  if (isLanewise(user)) return wanted;
  if (!user.is('bitcast')) return all;
  const ratio = length / memberCount(user.type);
  return lanes((lane) => {
    const first = Math.floor(lane * ratio);
    needed |= lowBits(Math.ceil((lane + 1) * ratio) - first) << BigInt(first);
  });
}

/** A `noundef` argument or result must have no poison in any lane, needed or not. */
function promisesDefined(call: Instruction): boolean {
  if (!call.isCall()) return false;
  const { result, params } = call.attributes;
  return result.has('noundef') || params.some((param) => param.has('noundef'));
}

export class DemandedLanes {
  private readonly masks = new Map<Value, bigint>();

  constructor(fn: Func) {
    // Last first, so that straight-line code is visited once.
    const pending = fn.instructions.filter(({ operands }) => operands.some(({ type }) => type.kind === 'vector'));
    const queued = new Set(pending);
    for (let user = pending.pop(); user; user = pending.pop()) {
      queued.delete(user);
      const wanted = this.mask(user);
      for (const [index, operand] of user.operands.entries()) {
        if (!laneCount(operand.type) || !(operand instanceof LocalValue)) continue;
        const before = this.mask(operand);
        const after = before | operandDemand(user, index, wanted);
        if (after === before) continue;
        this.masks.set(operand, after);
        if (!(operand instanceof Instruction) || queued.has(operand)) continue;
        queued.add(operand);
        pending.push(operand);
      }
    }
  }

  /** For a vector argument or instruction: bit `i` is set if lane `i` is needed. */
  mask(value: Value): bigint {
    return this.masks.get(value) ?? 0n;
  }

  /** The needed lanes, in order. */
  lanes(value: Value): number[] {
    const mask = this.mask(value);
    return Array.from({ length: laneCount(value.type) }, (_, lane) => lane).filter((lane) => mask & laneBit(lane));
  }
}

export const DemandedElements = analysis({
  name: 'demanded-elements',
  summary: 'The lanes of each vector that are needed',
  compute: (fn) => new DemandedLanes(fn),
  print(demanded, fn): string {
    const nameOf = valueNamer(fn);
    return [...fn.args, ...fn.instructions]
      .filter(({ type }) => laneCount(type))
      .map((value) => `  ${nameOf(value)}: ${demanded.lanes(value).join(' ') || 'none'}`)
      .join('\n');
  },
});
