/** Extracts, inserts and shuffles. */
import {
  aggregate,
  combineRule,
  Constant,
  I64,
  Instruction,
  int,
  numberOf,
  poison,
  traceLane,
  type Type,
  Undef,
  type Value,
} from 'passmill';
import { isLanewise, isPoison, laneCount, range, splatSource } from 'passmill/low-level';
import { edit, hasOneUse, isSole } from './shapes.ts';

/** Longer vectors are not taken apart lane by lane. */
const MAX_LANES = 32;

const lanesOf = (type: Type): number[] => range(laneCount(type));

/** Whether a lane of the vector is at hand as a scalar. */
const hasScalar = (vector: Value, lane: number): boolean =>
  vector.type.kind !== 'vector' || 'scalar' in traceLane(vector, lane);

/** Works on each lane alone, and has a scalar form with the same opcode. */
const isElementwise = (value: Value): value is Instruction =>
  value instanceof Instruction &&
  isLanewise(value) &&
  !value.is('phi', 'call', 'getelementptr', 'freeze') &&
  !value.attachments.length;

const isVariable = (value: Value): boolean => !(value instanceof Constant);

function scalarForm(instruction: Instruction, operands: readonly Value[]): Instruction {
  const copy = instruction.clone(operands);
  copy.mutateType(instruction.type.scalar);
  return copy;
}

/** Collects the lanes of a shuffle from at most two vectors of one type, or one vector and constants. */
class ShufflePlan {
  readonly mask: number[] = [];
  private readonly vectors: Value[] = [];
  private readonly constants: Constant[] = [];

  /** Returns false if the lane does not fit. */
  addLane(vector: Value, lane: number): boolean {
    if (!laneCount(vector.type) || (this.vectors.length && vector.type !== this.vectors[0].type)) return false;
    if (!this.vectors.includes(vector)) this.vectors.push(vector);
    this.mask.push(this.vectors.indexOf(vector) * laneCount(vector.type) + lane);
    return true;
  }

  addScalar(scalar: Value): boolean {
    if (scalar.is('extractelement')) {
      const lane = numberOf(scalar.index) ?? Infinity;
      return lane < laneCount(scalar.vector.type) && this.addLane(scalar.vector, lane);
    }
    if (!(scalar instanceof Constant)) return false;
    if (!isPoison(scalar)) this.constants[this.mask.length] = scalar;
    this.mask.push(-1);
    return true;
  }

  /** The two operands, after which `mask` is complete. */
  finish(): [Value, Value] | undefined {
    const [left, right] = this.vectors;
    if (!left || this.vectors.length + Math.sign(this.constants.length) > 2) return undefined;
    if (!this.constants.length) return [left, right ?? poison(left.type)];
    const length = laneCount(left.type);
    if (this.constants.length > length) return undefined;
    this.constants.forEach((_, lane) => (this.mask[lane] = length + lane));
    return [
      left,
      aggregate(
        left.type,
        lanesOf(left.type).map((lane) => this.constants[lane] ?? poison(left.type.scalar)),
      ),
    ];
  }
}

/** The scalars that a chain of inserts which ends here puts into each lane, and the vector that it starts from. */
function insertChain(last: Instruction): { base: Value; scalars: Value[]; length: number } | undefined {
  if (!laneCount(last.type) || laneCount(last.type) > MAX_LANES) return undefined;
  const next = last.onlyUser;
  if (next?.is('insertelement') && numberOf(next.index) !== undefined) return undefined;
  const scalars: Value[] = [];
  let base: Value = last;
  let length = 0;
  for (; base.is('insertelement') && (base === last || base.useCount === 1); base = base.vector, length++) {
    const lane = numberOf(base.index) ?? Infinity;
    if (lane >= laneCount(last.type) || length > 2 * MAX_LANES) break;
    scalars[lane] ??= base.value;
  }
  return length ? { base, scalars, length } : undefined;
}

export const VECTOR_RULES = [
  // One type for constant indices lets equal extracts and inserts be found.
  combineRule('usual-lane-index', ['extractelement', 'insertelement'], (access) => {
    const lane = access.index.type === I64 ? undefined : numberOf(access.index);
    if (lane === undefined) return undefined;
    access.index = int(I64, lane);
    return access;
  }),

  // v.wzyx.x  ->  v.w
  combineRule('extract-from-source', ['extractelement'], { using: ['insertelement', 'shufflevector'] }, (extract) => {
    const lane = numberOf(extract.index);
    const source =
      lane !== undefined && lane < laneCount(extract.vector.type) ? traceLane(extract.vector, lane) : undefined;
    if (!source || 'scalar' in source) return splatSource(extract.vector);
    return source.vector !== extract.vector && edit(extract, [source.vector, int(I64, source.lane)]);
  }),

  // (v * 2.0).x  ->  v.x * 2.0
  combineRule('scalarize-extracted', ['extractelement'], ({ vector, index }, { build }) => {
    const lane = numberOf(index) ?? Infinity;
    if (lane >= laneCount(vector.type) || !hasOneUse(vector) || !isElementwise(vector)) return undefined;
    if (vector.operands.filter((operand) => !hasScalar(operand, lane)).length > 1) return undefined;
    const operands = vector.operands.map((operand) =>
      operand.type.kind === 'vector' ? build.extractElement(operand, lane) : operand,
    );
    return build.insert(scalarForm(vector, operands));
  }),

  // (x, x, x, x)  ->  one insert and one shuffle
  combineRule('inserts-to-splat', ['insertelement'], { using: ['insertelement'] }, (insert, { build }) => {
    const chain = insert.vector.is('insertelement') && insert.vector.value === insert.value && insertChain(insert);
    if (!chain || chain.length < 3) return undefined;
    const isSplat = lanesOf(insert.type).every((lane) => chain.scalars[lane] === insert.value);
    return isSplat && build.splat(insert.value, laneCount(insert.type));
  }),

  // (v.x, v.y, w.z, 0.0)  ->  shuffle v, w
  combineRule('inserts-to-shuffle', ['insertelement'], (insert, { build }) => {
    const chain = (insert.value.is('extractelement') || insert.value instanceof Constant) && insertChain(insert);
    if (!chain || (chain.length === 1 && !isSole(insert.value, 'extractelement'))) return undefined;
    const { base, scalars } = chain;
    const plan = new ShufflePlan();
    const fits = lanesOf(insert.type).every((lane) => {
      const scalar = scalars[lane] ?? (base instanceof Constant ? base.member(lane) : undefined);
      return scalar ? plan.addScalar(scalar) : plan.addLane(base, lane);
    });
    const operands = fits && plan.finish();
    return operands && build.shuffle(...operands, plan.mask);
  }),

  // (x, y, 0.0, 1.0): the constants go into the vector that the inserts start from.
  combineRule('constants-into-base', ['insertelement'], (insert, { build }) => {
    const chain = insertChain(insert);
    if (!chain) return undefined;
    const { base, scalars, length } = chain;
    const variables = scalars.filter(isVariable).length;
    if (variables === length && (base instanceof Undef || length < laneCount(insert.type))) return undefined;
    const lanes = lanesOf(insert.type);
    const start = lanes.every((lane) => scalars[lane]) ? poison(insert.type) : base;
    const variable = lanes.filter((lane) => scalars[lane] && isVariable(scalars[lane]));
    if (!(start instanceof Constant) || !start.member(0)) return undefined;
    const constants = lanes.map((lane) =>
      variable.includes(lane)
        ? poison(insert.type.scalar)
        : ((scalars[lane] as Constant | undefined) ?? start.member(lane)!),
    );
    return variable.reduce<Value>(
      (vector, lane) => build.insertElement(vector, scalars[lane], lane),
      aggregate(insert.type, constants),
    );
  }),

  // v.wzyx.xy  ->  v.wz
  combineRule('merge-shuffles', ['shufflevector'], (shuffle) => {
    const length = laneCount(shuffle.left.type);
    if (!length || shuffle.mask.length > MAX_LANES) return undefined;
    if (isPoison(shuffle.right) && !shuffle.left.is('shufflevector')) return undefined;
    for (const isThrough of [(side: Value): boolean => side.is('shufflevector'), (): boolean => false]) {
      const plan = new ShufflePlan();
      const fits = shuffle.mask.every((from) => {
        if (from < 0) return plan.addScalar(poison(shuffle.type.scalar));
        let [vector, lane] = [shuffle.operands[from < length ? 0 : 1], from % length];
        if (isThrough(vector) && vector.is('shufflevector')) {
          const [inner, innerLength] = [vector.mask[lane], laneCount(vector.left.type)];
          if (inner < 0) return plan.addScalar(poison(shuffle.type.scalar));
          [vector, lane] = [vector.operands[inner < innerLength ? 0 : 1], inner % innerLength];
        }
        return isPoison(vector) ? plan.addScalar(poison(shuffle.type.scalar)) : plan.addLane(vector, lane);
      });
      const operands = fits && plan.finish();
      if (!operands) continue;
      const isKept = (operand: Value): boolean => shuffle.operands.includes(operand);
      if (operands[0] !== operands[1] && shuffle.left !== shuffle.right && operands.every(isKept)) return undefined;
      shuffle.mask = plan.mask;
      return edit(shuffle, operands);
    }
    return undefined;
  }),

  // splat(x) * splat(y)  ->  splat(x * y)
  combineRule(
    'scalarize-splats',
    ['add', 'sub', 'mul', 'and', 'or', 'xor', 'shl', 'lshr', 'ashr', 'fadd', 'fsub', 'fmul', 'fdiv', 'fneg'],
    { using: ['shufflevector'] },
    (instruction, { build }) => {
      const { operands, type } = instruction;
      if (type.kind !== 'vector' || !operands.some(hasOneUse)) return undefined;
      const scalars = operands.map(splatSource);
      if (!laneCount(type) || !scalars.every((scalar) => scalar !== undefined)) return undefined;
      return build.splat(build.insert(scalarForm(instruction, scalars)), type.length);
    },
  ),
];
