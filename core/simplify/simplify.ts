/** Finds a value that already exists and can stand for an instruction. Nothing here makes or edits an instruction. */
import type { DominatorTree } from '../analysis/dominator-tree.ts';
import { foldInstruction, intOf, isPoison } from '../fold/fold.ts';
import { foldLoad } from '../fold/memory.ts';
import { Constant, ConstantFloat, ConstantInt, poison, Undef } from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Argument } from '../ir/local-value.ts';
import { type CastOpcode, Flag, Form, type Opcode, OPCODES, POISON_FLAGS } from '../ir/opcodes.ts';
import { isEquality } from '../ir/predicates.ts';
import { VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { CallInst, GepInst, InsertValueInst, InstructionOf, PhiInst, SelectInst, UnaryInst } from '../ir/views.ts';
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

function simplifyAsLogic(select: SelectInst, opcode: 'and' | 'or'): Value | undefined {
  const other = logicalOperands(select, opcode)?.[1];
  if (!other) return undefined;
  return intOf(other)?.isZero === (opcode === 'or')
    ? select.condition
    : simplifyLogic(select.condition, other, opcode === 'or');
}

function simplifySelect(select: SelectInst): Value | undefined {
  const { condition, ifTrue, ifFalse } = select;
  const known = intOf(condition);
  if (known) return known.isZero ? ifFalse : ifTrue;
  if (ifTrue === ifFalse || condition instanceof Undef || isPoison(ifTrue)) return ifFalse;
  if (isPoison(ifFalse) || (ifFalse instanceof Undef && isWellDefined(ifTrue))) return ifTrue;
  if (ifTrue instanceof Undef && isWellDefined(ifFalse)) return ifFalse;
  const decided = condition.type === select.type && (simplifyAsLogic(select, 'and') ?? simplifyAsLogic(select, 'or'));
  if (decided) return decided;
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
  for (let index = 0; index < phi.operands.length; index++) {
    const input = phi.operands[index];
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
  for (let at = 1; at < operands.length; at++) if (!intOf(operands[at])?.isZero) return undefined;
  return type === pointer.type ? pointer : undefined;
}

function simplifyInsertValue({ aggregate, value, path }: InsertValueInst): Value | undefined {
  const isSame = value.is('extractvalue') && value.aggregate === aggregate && value.path.join() === path.join();
  return isSame || isPoison(value) ? aggregate : undefined;
}

const IDEMPOTENT = new Set('fabs floor ceil trunc rint nearbyint round roundeven canonicalize'.split(' '));
const EXTREMES = new Set('smin smax umin umax minnum maxnum minimum maximum'.split(' '));
const LOOKED_INTO = new Set([...IDEMPOTENT, ...EXTREMES, 'expect', 'expect.with.probability']);

function simplifyCall(call: CallInst): Value | undefined {
  const name = calledIntrinsic(call)?.name;
  return name && LOOKED_INTO.has(name) && !call.hasAttribute('strictfp') ? simplifyIntrinsic(call, name) : undefined;
}

function simplifyIntrinsic(call: CallInst, name: string): Value | undefined {
  const [a, b] = call.operands;
  const repeats = (inner: Value): inner is CallInst => inner.is('call') && inner.callee === call.callee;
  if (name.startsWith('expect') || (IDEMPOTENT.has(name) && repeats(a))) return a;
  if (!EXTREMES.has(name)) return undefined;
  if (a === b || (repeats(a) && a.operands.includes(b))) return a;
  return repeats(b) && b.operands.includes(a) ? b : undefined;
}

type Simplifier<I> = (instruction: I, layout: DataLayout, dominators?: DominatorTree) => Value | undefined;

const SIMPLIFIERS: { readonly [O in Opcode]?: Simplifier<InstructionOf<O>> } = {
  call: simplifyCall,
  getelementptr: simplifyGep,
  load: (load, layout) => (load.isSimple ? foldLoad(load.type, load.pointer, layout) : undefined),
  extractelement: simplifyExtractElement,
  insertelement: simplifyInsertElement,
  shufflevector: simplifyShuffle,
  icmp: simplifyIntCompare,
  fcmp: simplifyFloatCompare,
  phi: (phi, _, dominators) => simplifyPhi(phi, dominators),
  select: simplifySelect,
  extractvalue: ({ aggregate, path }) => traceMember(aggregate, path),
  insertvalue: simplifyInsertValue,
  fneg: ({ source }) => (source.is('fneg') ? source.source : undefined),
  freeze: ({ source }) => (isWellDefined(source) ? source : undefined),
};

const BY_OPCODE_ID = Object.values(OPCODES).map(({ name, form }) =>
  form === Form.binary ? simplifyBinary : form === Form.cast ? simplifyCast : SIMPLIFIERS[name],
) as readonly (Simplifier<Instruction> | undefined)[];

function areConstants(operands: readonly Value[]): operands is readonly Constant[] {
  for (let index = 0; index < operands.length; index++) if (!(operands[index] instanceof Constant)) return false;
  return true;
}

/**
 * A constant or an earlier value that may replace the instruction, which then has no effect left. Without
 * `dominators`, fewer phis are simplified.
 */
export function simplifyInstruction(
  instruction: Instruction,
  layout: DataLayout,
  dominators?: DominatorTree,
): Value | undefined {
  const { operands } = instruction;
  if (instruction.type === VOID) return undefined;
  const folded = areConstants(operands) ? foldInstruction(instruction, operands, layout) : undefined;
  const simpler = folded ?? BY_OPCODE_ID[instruction.info.id]?.(instruction, layout, dominators);
  // Unreachable code may use its own result.
  return simpler === instruction ? undefined : simpler;
}
