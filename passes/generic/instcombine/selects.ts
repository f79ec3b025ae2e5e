/** Selects and phis. None of these rules puts an image or a sampler into a select or phi. */
import {
  combineRule,
  Constant,
  type DataLayout,
  foldInstruction,
  Instruction,
  type Opcode,
  type Value,
  zero,
} from 'passmill';
import {
  createInstruction,
  Form,
  impliedValue,
  intOf,
  intOutcomes,
  isEquality,
  isSignedPredicate,
  isWellDefined,
  laneCount,
  logicalOperands,
  negated,
  OPCODES,
  otherOperand,
  Outcome,
} from 'passmill/low-level';
import { edit, hasOneUse, isBoolean, isNumeric, isSole } from './shapes.ts';

const COMPUTING: readonly Opcode[] = Object.values(OPCODES)
  .filter(({ form, name }) => form === Form.binary || form === Form.cast || form === Form.compare || name === 'fneg')
  .map(({ name }) => name);

/** Rules that look at every input leave larger phis alone, since each change to an input brings the phi back. */
const MAX_PHI_INPUTS = 16;

/** The result of the instruction if its first operand were each of the choices. */
function foldEach(instruction: Instruction, choices: readonly Value[], layout: DataLayout): Constant[] | undefined {
  if (!choices.every(isNumeric)) return undefined;
  const others = instruction.operands.slice(1);
  if (!others.every(isNumeric)) return undefined;
  const results = choices.map((choice) => foldInstruction(instruction, [choice, ...others], layout));
  return results.every((result) => result !== undefined && isNumeric(result)) ? (results as Constant[]) : undefined;
}

/**
 * The one position at which instructions differ, if they are otherwise the same operation and each has one use.
 * Constants stay in place, as do divisions, which a poison choice would make trap.
 */
function soleDifference(values: readonly Value[]): number | undefined {
  const first = values[0];
  if (!hasOneUse(first) || (values.length > 1 && !values[1].is(first.opcode))) return undefined;
  if (!(first.isBinary() || first.isCast() || first.is('fneg'))) return undefined;
  if (first.is('udiv', 'sdiv', 'urem', 'srem')) return undefined;
  const alike = values.filter(
    (value): value is Instruction => hasOneUse(value) && value.info === first.info && !value.attachments.length,
  );
  if (alike.length < values.length) return undefined;
  const differing = first.operands.flatMap((operand, index) =>
    alike.some((other) => other.operands[index] !== operand) ? [index] : [],
  );
  if (differing.length !== 1) return undefined;
  const { type } = first.operands[differing[0]];
  // Casts of pointers stay: a choice between objects of other types or address spaces is harder on a back end.
  const fits = ({ operands }: Instruction): boolean =>
    operands[differing[0]].type === type && !(operands[differing[0]] instanceof Constant);
  return type.bits > 0 && type.bits <= first.type.bits && alike.every(fits) ? differing[0] : undefined;
}

/** One instruction that does the work of all, on the operand that was chosen. */
function mergedOver(alike: readonly Instruction[], index: number, chosen: Value): Instruction {
  const flags = alike.reduce((shared, instruction) => shared & instruction.flags, -1);
  return createInstruction(alike[0].opcode, alike[0].type, alike[0].operands.with(index, chosen), { flags });
}

export const SELECT_RULES = [
  // !c ? x : y  ->  c ? y : x
  combineRule('swap-on-negated-condition', ['select'], { using: ['xor'] }, (choice) => {
    const condition = negated(choice.condition);
    if (!condition || choice.getMetadata('prof')) return undefined;
    return edit(choice, [condition, choice.operands[2], choice.operands[1]]);
  }),

  // c ? (c ? x : y) : z  ->  c ? x : z
  combineRule('decide-inner-select', ['select'], { using: ['select'] }, (select) => {
    for (const side of [1, 2]) {
      const inner = select.operands[side];
      if (!inner.is('select') || inner.condition.type !== select.condition.type) continue;
      const taken = impliedValue(select.condition, side === 1, inner.condition);
      if (taken !== undefined) return edit(select, select.operands.with(side, taken ? inner.ifTrue : inner.ifFalse));
    }
    return undefined;
  }),

  // c ? 1 : 0  ->  zext c
  combineRule(
    'select-to-extension',
    ['select'],
    { using: ['constant'] },
    ({ condition, ifTrue, ifFalse, type }, { build }) => {
      const [a, b] = [intOf(ifTrue), intOf(ifFalse)];
      if (!a || !b || a.isZero === b.isZero || (condition.type.kind === 'vector') !== (type.kind === 'vector'))
        return undefined;
      const set = a.isZero ? b : a;
      const invertsFreely = isSole(condition, 'icmp', 'fcmp') || isBoolean(ifTrue);
      if ((set.number !== 1 && !set.isAllOnes) || (a.isZero && !invertsFreely)) return undefined;
      return build.cast(set.number === 1 ? 'zext' : 'sext', a.isZero ? build.not(condition) : condition, type);
    },
  ),

  // c ? d : false  ->  c & d, if d cannot be poison
  combineRule('select-to-logic', ['select'], { using: ['constant'] }, (select, { build }) => {
    const opcode = logicalOperands(select, 'and') ? 'and' : 'or';
    const sides = logicalOperands(select, opcode);
    return sides && isWellDefined(sides[1]) && build.binary(opcode, ...sides);
  }),

  // (x & sext c) | (y & ~sext c)  ->  c ? x : y, which is how clang writes `?:` on vectors
  combineRule('blend-to-select', ['or'], { using: ['and'] }, ({ left, right }, { build }) => {
    if (!isSole(left, 'and') || !isSole(right, 'and')) return undefined;
    for (const [kept, cleared] of [
      [left, right],
      [right, left],
    ]) {
      for (const mask of kept.operands) {
        const opposite = cleared.operands.find((operand) => negated(operand) === mask);
        if (!opposite || !mask.is('sext') || !isBoolean(mask.source)) continue;
        return build.select(mask.source, otherOperand(kept, 'and', mask)!, otherOperand(cleared, 'and', opposite)!);
      }
    }
    return undefined;
  }),

  // bitcast (c ? bitcast x : 1)  ->  c ? x : bitcast 1
  combineRule('select-in-first-type', ['bitcast'], { using: ['select'] }, ({ source, type }, { build }) => {
    if (!isSole(source, 'select') || !type.bits || laneCount(type) !== laneCount(source.type)) return undefined;
    const isUndone = (side: Value): boolean => side.is('bitcast') && side.source.type === type;
    const sides = [source.ifTrue, source.ifFalse];
    if (!sides.some(isUndone) || !sides.every((side) => isUndone(side) || isNumeric(side))) return undefined;
    const [ifTrue, ifFalse] = sides.map((side) => build.cast('bitcast', side, type));
    return build.select(source.condition, ifTrue, ifFalse);
  }),

  // x & sext c  ->  c ? x : 0
  combineRule('mask-to-select', ['and'], { using: ['sext'] }, (and, { build }) => {
    const mask = and.operands.find((operand) => isSole(operand, 'sext') && isBoolean(operand.source));
    return mask?.is('sext') && build.select(mask.source, otherOperand(and, 'and', mask)!, zero(and.type));
  }),

  // x < y ? x : y  ->  smin(x, y)
  combineRule(
    'select-to-extreme',
    ['select'],
    { using: ['icmp'] },
    ({ condition, ifTrue, ifFalse, type }, { build }) => {
      if (
        !isSole(condition, 'icmp') ||
        isEquality(condition.predicate) ||
        type.scalar.kind !== 'int' ||
        isBoolean(ifTrue)
      )
        return undefined;
      const { left, right, predicate } = condition;
      if (left !== ifTrue && left !== ifFalse) return undefined;
      const other = left === ifTrue ? ifFalse : ifTrue;
      const [outcomes, isSigned] = [intOutcomes(predicate), isSignedPredicate(predicate)];
      const isLess = (outcomes & Outcome.less) !== 0;
      // `x > 4` also stands for `x >= 5`.
      const [bound, picked] = [intOf(right), intOf(other)].map((constant) =>
        isSigned ? constant?.signed : constant?.value,
      );
      const isNeighbour = bound !== undefined && !(outcomes & Outcome.equal) && picked === bound + (isLess ? -1n : 1n);
      if (other !== right && !isNeighbour) return undefined;
      return build.intrinsic(`${isSigned ? 's' : 'u'}${isLess === (left === ifTrue) ? 'min' : 'max'}`, type, [
        left,
        other,
      ]);
    },
  ),

  // (c ? 1 : 2) + 3  ->  c ? 4 : 5
  combineRule('fold-into-select', COMPUTING, { using: ['select'] }, (instruction, { build, layout }) => {
    const select = instruction.operands[0];
    if (!select.is('select') || (select.condition.type.kind === 'vector' && instruction.is('bitcast')))
      return undefined;
    if (select.useCount > 1 && !instruction.is('icmp', 'fcmp')) return undefined;
    const results = foldEach(instruction, [select.ifTrue, select.ifFalse], layout);
    return results && build.select(select.condition, results[0], results[1]);
  }),

  // phi(1, 2) + 3  ->  phi(4, 5)
  combineRule('fold-into-phi', COMPUTING, { using: ['phi'] }, (instruction, { layout }) => {
    const phi = instruction.operands[0];
    if (!isSole(phi, 'phi')) return undefined;
    const results = foldEach(instruction, phi.operands, layout);
    return (
      results &&
      createInstruction('phi', instruction.type, results, { incomingBlocks: phi.incomingBlocks }).insertBefore(phi)
    );
  }),

  // c ? x + z : y + z  ->  (c ? x : y) + z
  combineRule('hoist-from-select', ['select'], ({ condition, ifTrue, ifFalse }, { build }) => {
    const index = soleDifference([ifTrue, ifFalse]);
    if (index === undefined || (condition.type.kind === 'vector' && ifTrue.is('bitcast'))) return undefined;
    const alike = [ifTrue, ifFalse] as Instruction[];
    return build.insert(
      mergedOver(alike, index, build.select(condition, alike[0].operands[index], alike[1].operands[index])),
    );
  }),

  // phi(x + z, y + z)  ->  phi(x, y) + z
  combineRule('sink-through-phi', ['phi'], (phi, context) => {
    const index = phi.operands.length <= MAX_PHI_INPUTS ? soleDifference(phi.operands) : undefined;
    if (index === undefined) return undefined;
    const alike = phi.operands as readonly Instruction[];
    const staysAhead = (shared: Value, at: number): boolean =>
      at === index || !(shared instanceof Instruction) || shared.parent !== phi.parent;
    if (!alike[0].operands.every(staysAhead) || phi.block.isPad) return undefined;
    const inputs = alike.map(({ operands }) => operands[index]);
    const chosen = createInstruction('phi', inputs[0].type, inputs, { incomingBlocks: phi.incomingBlocks });
    chosen.debugLoc = phi.debugLoc;
    context.revisit(chosen.insertBefore(phi));
    context.build.debugLoc ??= alike[0].debugLoc;
    return context.build.insert(mergedOver(alike, index, chosen));
  }),
];
