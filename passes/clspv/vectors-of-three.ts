/**
 * Clang reads and writes a vector of three as one of four. By default the accesses to variables that hold vectors of
 * three are narrowed again. With `-vec3-to-vec4` the arithmetic is widened instead.
 *
 *   %wide = load <4 x float>, ptr @points                    ->   %p = load <3 x float>, ptr @points
 *   %p = shufflevector <4 x float> %wide, poison, <0, 1, 2>
 */
import {
  Builder,
  calledIntrinsic,
  CFG,
  eraseIfDead,
  type Func,
  type FunctionPass,
  GlobalVariable,
  type Instruction,
  memberCount,
  option,
  options,
  type OptionsOf,
  pass,
  type Type,
  Undef,
  underlyingObject,
  type User,
  type Value,
  vectorType,
  traceLane,
} from 'passmill';
import { baseName, replaceNamed, spirvCall, spirvFunction } from '../spirv/dialect.ts';
import { contains } from './plain-data.ts';

export const VectorOptions = options({
  widens: option.switch('vec3-to-vec4', 'Keep vectors of three in vectors of four'),
});

const THREE = [0, 1, 2];
const hasLanes = (type: Type, count: number): boolean => type.kind === 'vector' && type.length === count;

/** Whether it takes the first three lanes of a vector of `from`, in order. */
const keepsThree = (value: Value | User, from: number): boolean =>
  value.is('shufflevector') &&
  hasLanes(value.operands[0].type, from) &&
  THREE.every((lane) => value.mask[lane] === lane);

const resized = (b: Builder, value: Value, count: number): Value =>
  keepsThree(value, count)
    ? (value as Instruction).operands[0]
    : b.shuffle(value, undefined, [...THREE, -1].slice(0, count));

function hasSpareLane(wide: Value): boolean {
  const source = traceLane(wide, 3);
  return 'scalar' in source && source.scalar instanceof Undef;
}

function holdsThrees(pointer: Value, element: Type): boolean {
  const variable = underlyingObject(pointer);
  const type =
    variable instanceof GlobalVariable
      ? variable.valueType
      : variable.is('alloca')
        ? variable.allocatedType
        : undefined;
  return type !== undefined && contains(type, (part) => part === vectorType(element, 3));
}

function narrow(inst: Instruction): void {
  if (!inst.is('load', 'store')) return;
  const { type } = inst.is('load') ? inst : inst.value;
  if (!hasLanes(type, 4) || !holdsThrees(inst.pointer, type.scalar)) return;
  const b = Builder.before(inst);
  if (inst.is('store')) {
    const wide = inst.value;
    if (!hasSpareLane(wide)) return;
    inst.setOperand(0, resized(b, wide, 3));
    return void eraseIfDead(wide);
  }
  const { users } = inst;
  if (!users.every((user) => keepsThree(user, 4) && memberCount(user.type) === 3)) return;
  const load = b.load(vectorType(type.scalar, 3), inst.pointer, { flags: inst.flags, align: inst.align });
  for (const user of users) replaceNamed(user as Instruction, load);
  inst.erase();
}

/** The lanes of these are not independent. */
const GEOMETRIC = /^(Cross|Normalize|FaceForward|Reflect|Refract)$/;
const LANE_WISE_CALLS = /^(IsNan|IsInf|BitCount|BitReverse|FmaKHR|FRem|FMod)$/;

function isLaneWise(inst: Instruction): boolean {
  // An integer division by the spare lane could trap.
  if (inst.is('udiv', 'sdiv', 'urem', 'srem')) return false;
  if (inst.isCast()) return hasLanes(inst.source.type, 3);
  if (!inst.is('call')) return inst.isBinary() || inst.is('fneg', 'icmp', 'fcmp', 'select');
  if (calledIntrinsic(inst)?.lanewise) return true;
  const meaning = spirvFunction(inst.callee);
  return (
    meaning !== undefined &&
    (meaning.set ? !GEOMETRIC.test(meaning.entry.name) : LANE_WISE_CALLS.test(meaning.entry.name))
  );
}

function widened(b: Builder, inst: Instruction, type: Type, operands: readonly Value[]): Value {
  const intrinsic = calledIntrinsic(inst);
  if (intrinsic) return b.intrinsic(intrinsic.name, type, operands, { flags: inst.flags });
  if (inst.is('call')) return spirvCall(b, baseName(inst.callee.name).replace('__spirv_', ''), type, operands);
  const copy = b.insert(inst.clone(operands));
  copy.mutateType(type);
  return copy;
}

function widen(inst: Instruction): void {
  if (!hasLanes(inst.type, 3)) {
    // Clang's own widening, ahead of a store.
    if (!keepsThree(inst, 3) || !hasLanes(inst.type, 4) || !hasSpareLane(inst)) return;
    const [narrowed] = inst.operands;
    if (!keepsThree(narrowed, 4)) return;
    inst.replaceWith((narrowed as Instruction).operands[0]);
    return void eraseIfDead(narrowed);
  }
  if (!isLaneWise(inst)) return;
  const b = Builder.before(inst);
  const given = inst.is('call') ? inst.args : [...inst.operands];
  const operands = given.map((value) => (hasLanes(value.type, 3) ? resized(b, value, 4) : value));
  const type = vectorType(inst.type.scalar, 4);
  const wide = widened(b, inst, type, operands);
  inst.replaceWith(b.shuffle(wide, undefined, THREE));
  eraseIfDead(given);
}

@pass({
  name: 'clspv-vectors-of-three',
  summary: 'Narrow the accesses of vectors of three, or widen their arithmetic',
  inject: [VectorOptions],
  preserves: [CFG],
  role: 'lowering',
})
export class VectorsOfThree implements FunctionPass {
  constructor(private readonly options: OptionsOf<typeof VectorOptions>) {}

  run(fn: Func): void {
    for (const inst of fn) (this.options.widens ? widen : narrow)(inst);
  }
}
