/** Finds a value that already exists and can stand for an instruction. Nothing here makes or edits an instruction. */
import type { DominatorTree } from '../analysis/dominator-tree.ts';
import { foldInstruction, intOf, isPoison } from '../fold/fold.ts';
import { foldLoad } from '../fold/memory.ts';
import { Constant, ConstantFloat, ConstantInt, poison, Undef } from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Argument } from '../ir/local-value.ts';
import { type CastOpcode, Flag, POISON_FLAGS } from '../ir/opcodes.ts';
import { isEquality } from '../ir/predicates.ts';
import type { Value } from '../ir/value.ts';
import type { CallInst, GepInst, InsertValueInst, PhiInst, SelectInst, UnaryInst } from '../ir/views.ts';
import { simplifyBinary, simplifyLogic } from './arithmetic.ts';
import { simplifyFloatCompare, simplifyIntCompare } from './compares.ts';
import { logicalOperands } from './conditions.ts';
import { simplifyExtractElement, simplifyInsertElement, simplifyShuffle, traceMember } from './vectors.ts';

const MAX_DEPTH = 4;
const NEVER_POISONS = new Set(
  'add sub mul and or xor fadd fsub fmul fdiv fneg icmp fcmp select trunc zext sext sitofp uitofp bitcast'.split(' '),
);

/** Whether the value is sure to be neither poison nor undef. */
export function isWellDefined(value: Value, depth = 0): boolean {
  if (value instanceof Argument) return value.parent.attributes.param(value.index).has('noundef');
  if (!(value instanceof Instruction)) {
    const lane = value instanceof Constant ? value.splat : undefined;
    return lane instanceof ConstantInt || lane instanceof ConstantFloat;
  }
  if (value.is('freeze', 'alloca') || value.getMetadata('noundef')) return true;
  if (value.isCall()) return value.attributes.result.has('noundef');
  if (depth >= MAX_DEPTH || value.flags & POISON_FLAGS || !NEVER_POISONS.has(value.opcode)) return false;
  return value.operands.every((operand) => isWellDefined(operand, depth + 1));
}

/** The casts that a cast undoes, when it gives back the first type. */
const UNDOES: Partial<Record<CastOpcode, readonly string[]>> = {
  bitcast: ['bitcast'],
  trunc: ['zext', 'sext'],
  fptrunc: ['fpext'],
};

function simplifyCast({ opcode, source, type }: UnaryInst): Value | undefined {
  if (source.type === type) return source;
  if (isPoison(source)) return poison(type);
  if (!(source instanceof Instruction) || !source.isCast() || source.source.type !== type) return undefined;
  const lostNothing = source.is('trunc') && source.hasFlag(opcode === 'zext' ? Flag.nuw : Flag.nsw);
  return UNDOES[opcode]?.includes(source.opcode) || (lostNothing && (opcode === 'zext' || opcode === 'sext'))
    ? source.source
    : undefined;
}

function simplifySelect(select: SelectInst): Value | undefined {
  const { condition, ifTrue, ifFalse } = select;
  const known = intOf(condition);
  if (known) return known.isZero ? ifFalse : ifTrue;
  if (ifTrue === ifFalse || condition instanceof Undef || isPoison(ifTrue)) return ifFalse;
  if (isPoison(ifFalse) || (ifFalse instanceof Undef && isWellDefined(ifTrue))) return ifTrue;
  if (ifTrue instanceof Undef && isWellDefined(ifFalse)) return ifFalse;
  for (const opcode of ['and', 'or'] as const) {
    const other = logicalOperands(select, opcode)?.[1];
    if (!other) continue;
    const constant = intOf(other);
    if (constant && constant.isZero === (opcode === 'or')) return condition;
    const decided = simplifyLogic(condition, other, opcode === 'or');
    if (decided) return decided;
  }
  // Equal pointers may still belong to different objects.
  if (!condition.is('icmp') || !isEquality(condition.predicate) || ifTrue.type.scalar.kind !== 'int') return undefined;
  const { left, right } = condition;
  const picksCompared = (left === ifTrue && right === ifFalse) || (left === ifFalse && right === ifTrue);
  return picksCompared ? (condition.predicate === 'eq' ? ifFalse : ifTrue) : undefined;
}

/** An input that is poison may be taken for the others' value. So may undef, unless that value may be poison. */
function simplifyPhi(phi: PhiInst, dominators: DominatorTree | undefined): Value | undefined {
  let common: Value | undefined;
  let gap: Undef | undefined;
  for (const input of phi.operands) {
    if (input instanceof Undef) gap = gap?.isPoison === false ? gap : input;
    else if (input !== phi && (common ??= input) !== input) return undefined;
  }
  if (!common) return gap ?? poison(phi.type);
  if (gap && !gap.isPoison && !isWellDefined(common)) return undefined;
  if (!(common instanceof Instruction)) return common;
  if (common.parent === phi.parent) return undefined;
  return !gap || dominators?.isAvailableAt(common, phi) ? common : undefined;
}

function simplifyGep({ operands, pointer, type }: GepInst): Value | undefined {
  if (isPoison(pointer)) return poison(type);
  return type === pointer.type && operands.every((index, at) => !at || intOf(index)?.isZero) ? pointer : undefined;
}

function simplifyInsertValue({ aggregate, value, path }: InsertValueInst): Value | undefined {
  const isSame = value.is('extractvalue') && value.aggregate === aggregate && value.path.join() === path.join();
  return isSame || isPoison(value) ? aggregate : undefined;
}

const IDEMPOTENT = new Set('fabs floor ceil trunc rint nearbyint round roundeven canonicalize'.split(' '));
const EXTREMES = new Set('smin smax umin umax minnum maxnum minimum maximum'.split(' '));

function simplifyCall(call: CallInst): Value | undefined {
  const name = calledIntrinsic(call)?.name;
  if (!name || call.hasAttribute('strictfp')) return undefined;
  const [a, b] = call.operands;
  const repeats = (inner: Value): inner is CallInst => inner.is('call') && inner.callee === call.callee;
  if (name.startsWith('expect') || (IDEMPOTENT.has(name) && repeats(a))) return a;
  if (!EXTREMES.has(name)) return undefined;
  if (a === b || (repeats(a) && a.operands.includes(b))) return a;
  return repeats(b) && b.operands.includes(a) ? b : undefined;
}

function applyIdentities(instruction: Instruction, layout: DataLayout, dominators?: DominatorTree): Value | undefined {
  if (instruction.isBinary()) {
    const { left, right } = instruction;
    if (isPoison(left) || isPoison(right)) return poison(instruction.type);
    const swaps = instruction.info.commutative && left instanceof Constant;
    return swaps ? simplifyBinary(instruction, right, left) : simplifyBinary(instruction, left, right);
  }
  if (instruction.isCast()) return simplifyCast(instruction);
  if (instruction.is('call')) return simplifyCall(instruction);
  if (instruction.is('getelementptr')) return simplifyGep(instruction);
  if (instruction.is('load'))
    return instruction.isSimple ? foldLoad(instruction.type, instruction.pointer, layout) : undefined;
  if (instruction.is('extractelement')) return simplifyExtractElement(instruction);
  if (instruction.is('insertelement')) return simplifyInsertElement(instruction);
  if (instruction.is('icmp')) return simplifyIntCompare(instruction);
  if (instruction.is('fcmp')) return simplifyFloatCompare(instruction);
  if (instruction.is('phi')) return simplifyPhi(instruction, dominators);
  if (instruction.is('select')) return simplifySelect(instruction);
  if (instruction.is('shufflevector')) return simplifyShuffle(instruction);
  if (instruction.is('extractvalue')) return traceMember(instruction.aggregate, instruction.path);
  if (instruction.is('insertvalue')) return simplifyInsertValue(instruction);
  if (instruction.is('fneg')) return instruction.source.is('fneg') ? instruction.source.source : undefined;
  return instruction.is('freeze') && isWellDefined(instruction.source) ? instruction.source : undefined;
}

const isConstant = (value: Value): value is Constant => value instanceof Constant;

/**
 * A constant or an earlier value that may replace the instruction, which then has no effect left. Without
 * `dominators`, fewer phis are simplified.
 */
export function simplifyInstruction(
  instruction: Instruction,
  layout: DataLayout,
  dominators?: DominatorTree,
): Value | undefined {
  const { operands, type } = instruction;
  if (type.kind === 'void') return undefined;
  const folded = operands.every(isConstant) ? foldInstruction(instruction, operands, layout) : undefined;
  const simpler = folded ?? applyIdentities(instruction, layout, dominators);
  // Unreachable code may use its own result.
  return simpler === instruction ? undefined : simpler;
}
