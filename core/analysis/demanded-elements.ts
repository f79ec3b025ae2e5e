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
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { ShuffleInst } from '../ir/views.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';

/** The length of a fixed vector; 0 for any other type. */
export const laneCount = (type: Type): number => (type.kind === 'vector' && !type.scalable ? type.length : 0);

const laneBit = (lane: number): bigint => lowBits(lane) + 1n;

/** Whether each lane of the result depends only on that lane of the operands. */
export function isLanewise(instruction: Instruction): boolean {
  if (instruction.is('bitcast')) return laneCount(instruction.type) === laneCount(instruction.source.type);
  if (instruction.isBinary() || instruction.isCast()) return true;
  if (instruction.is('icmp', 'fcmp', 'fneg', 'freeze') || instruction.is('select', 'phi', 'getelementptr')) return true;
  return calledIntrinsic(instruction)?.lanewise ?? false;
}

/** The union of what each of the `wanted` lanes needs. */
function forLanes(wanted: bigint, length: number, needs: (lane: number) => bigint): bigint {
  let needed = 0n;
  for (let lane = 0; lane < length; lane++) if (wanted & laneBit(lane)) needed |= needs(lane);
  return needed;
}

function shuffleDemand({ mask }: ShuffleInst, first: number, wanted: bigint): bigint {
  return forLanes(wanted, mask.length, (lane) => (mask[lane] >= first ? laneBit(mask[lane] - first) : 0n));
}

function selectDemand(condition: Constant, index: number, wanted: bigint): bigint {
  return forLanes(wanted, laneCount(condition.type), (lane) =>
    numberOf(condition.member(lane)) === index - 1 ? 0n : laneBit(lane),
  );
}

function bitcastDemand(from: number, to: number, wanted: bigint): bigint {
  return forLanes(
    wanted,
    to,
    (lane) => lowBits(Math.ceil(((lane + 1) * from) / to)) - lowBits(Math.floor((lane * from) / to)),
  );
}

/** The lanes of a vector operand that are needed to give the `wanted` lanes of the result. */
function operandDemand(user: Instruction, index: number, length: number, wanted: bigint): bigint {
  const all = lowBits(length);
  if (user.is('extractelement', 'insertelement')) {
    const lane = numberOf(user.index) ?? length;
    if (user.is('extractelement')) return lane < length ? laneBit(lane) : all;
    return lane < length ? wanted & ~laneBit(lane) : wanted;
  }
  if (!laneCount(user.type)) return all;
  if (user.is('shufflevector')) return shuffleDemand(user, index * length, wanted) & all;
  if (user.is('select') && index && user.condition instanceof Constant && laneCount(user.condition.type))
    return selectDemand(user.condition, index, wanted);
  // Any lane of a division can trap.
  if (user.is('udiv', 'sdiv', 'urem', 'srem')) return all;
  if (isLanewise(user)) return promisesDefined(user) ? all : wanted;
  return user.is('bitcast') ? bitcastDemand(length, laneCount(user.type), wanted) : all;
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
    // Last first, so that only what is used across a back edge is visited again.
    const again = new Set<Instruction>();
    for (let block = fn.blocks.at(-1); block; block = block.prev)
      for (let user = block.last; user; user = user.prev) this.passOn(user, again, block.index);
    for (const user of again) {
      again.delete(user);
      this.passOn(user, again, -1);
    }
  }

  /** Adds what `user` needs to its operands. The sweep is in the block at `reached`, and has yet to come to those ahead. */
  private passOn(user: Instruction, again: Set<Instruction>, reached: number): void {
    const { operands } = user;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      const length = operand instanceof LocalValue ? laneCount(operand.type) : 0;
      if (!length) continue;
      const before = this.mask(operand);
      if (before === lowBits(length)) continue;
      const after = before | operandDemand(user, index, length, this.mask(user));
      if (after === before) continue;
      this.masks.set(operand, after);
      if (!(operand instanceof Instruction)) continue;
      const { position } = operand.block;
      if (position > reached || (position === reached && !operand.comesBefore(user))) again.add(operand);
    }
  }

  /** For a vector argument or instruction: bit `i` is set if lane `i` is needed. */
  mask(value: Value): bigint {
    return this.masks.get(value) ?? 0n;
  }

  /** The needed lanes, in order. */
  lanes(value: Value): number[] {
    const mask = this.mask(value);
    const lanes: number[] = [];
    for (let lane = 0; lane < laneCount(value.type); lane++) if (mask & laneBit(lane)) lanes.push(lane);
    return lanes;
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
