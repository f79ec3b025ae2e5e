/** The SPIR-V instructions that LLVM computes with instructions of its own. */
import {
  aggregate,
  type BinaryOpcode,
  type Builder,
  type CastOpcode,
  Constant,
  constantExpr,
  declareIntrinsic,
  Flag,
  FLOAT,
  type FloatPredicate,
  I1,
  I32,
  I64,
  I8,
  int,
  type IntPredicate,
  intType,
  memberCount,
  memberType,
  numberOf,
  type Opcode,
  poison,
  PTR,
  structType,
  type Type,
  type Value,
  VOID,
  withScalar,
  zero,
} from 'passmill';
import { Form, OPCODES } from 'passmill/low-level';
import { temporary } from '../../../passes/spirv/dialect.ts';
import { Decoration, Op } from '../../../passes/spirv/enums.generated.ts';
import { pairOf } from '../../../passes/spirv/expansions.ts';
import { SpirvError, type SpirvInst } from '../module.ts';
import { BOOLEAN_OPS, COMPARISON_OPS, DIRECT_OPS } from '../opcodes.ts';
import { MATRIX_OPERATIONS } from './matrices.ts';
import type { Scope } from './scope.ts';

/** Returns undefined for a form that has to be a call. */
type Operation = (scope: Scope, inst: SpirvInst, type: Type) => Value | undefined;

const UNDEFINED_LANE = 0xffffffff;

/** An operation whose operands are all ids. */
const onValues =
  (compute: (b: Builder, values: Value[], type: Type) => Value): Operation =>
  (scope, { operands }, type) =>
    compute(
      scope.b,
      operands.map((id) => scope.value(id)),
      type,
    );

const rows = <K extends string>(table: Partial<Record<K, Op>>, make: (key: K) => Operation): [Op, Operation][] =>
  (Object.keys(table) as K[]).map((key) => [table[key]!, make(key)]);

/** A shift may count in another width than it shifts. */
const binary = (opcode: BinaryOpcode): Operation =>
  onValues((b, [x, y]) => b.binary(opcode, x, /sh/.test(opcode) ? b.resize(y, x.type) : y));

const inverse = onValues((b, [x]) => {
  if (x.type.scalar.kind !== 'int') throw new SpirvError(`a ${x.type} has no bits to invert`);
  return b.not(x);
});

const select = onValues((b, [condition, x, y]) => {
  if (x.type !== y.type || (condition.type !== I1 && condition.type !== withScalar(x.type, I1)))
    throw new SpirvError(`a ${condition.type} cannot choose between a ${x.type} and a ${y.type}`);
  return b.select(condition, x, y);
});

function cast(scope: Scope, opcode: CastOpcode, value: Value, type: Type): Value {
  return scope.foldsCasts ? scope.b.cast(opcode, value, type) : scope.b.create(opcode, type, [value]);
}

/** `choose` picks the cast from the two widths. A saturated or rounded conversion has none. */
const conversion =
  (choose: (narrows: boolean) => CastOpcode): Operation =>
  (scope, { id, operands }, type) => {
    const { index } = scope.parent;
    const value = scope.value(operands[0]);
    if (
      value.type.kind === 'target' ||
      type.kind === 'target' ||
      index.decoration(id, Decoration.SaturatedConversion) ||
      index.decoration(id, Decoration.FPRoundingMode)
    )
      return undefined;
    const opcode = choose(type.bits < value.type.bits);
    if (opcode === 'fpext' && type.bits === value.type.bits && type !== value.type) {
      return cast(scope, 'fptrunc', cast(scope, 'fpext', value, withScalar(type, FLOAT)), type);
    }
    return value.type === type ? value : cast(scope, opcode, value, type);
  };

const bitcast: Operation = (scope, { operands }, type) => {
  const value = scope.value(operands[0]);
  const [fromPointer, toPointer] = [value.type, type].map(({ scalar }) => scalar.kind === 'pointer');
  if (value.type.kind === 'target' || type.kind === 'target') return value.type === type ? value : undefined;
  if (fromPointer === toPointer)
    return cast(scope, fromPointer && value.type !== type ? 'addrspacecast' : 'bitcast', value, type);
  if (!(fromPointer ? type : value.type).bits) throw new SpirvError(`a ${value.type} cannot be cast to ${type}`);
  if (fromPointer) return scope.b.reinterpret(cast(scope, 'ptrtoint', value, intType(type.bits)), type);
  return cast(scope, 'inttoptr', scope.b.reinterpret(value, intType(value.type.bits)), type);
};

const accessChain =
  (inBounds: boolean, hasElement: boolean, isUntyped = false): Operation =>
  (scope, { operands }) => {
    const { types, index } = scope.parent;
    const [base, ...indices] = operands.slice(Number(isUntyped));
    const source = isUntyped ? operands[0] : types.pointeeId(index.definition(base).type);
    if (source === undefined) throw new SpirvError(`%${base} is not a typed pointer`);
    const steps = indices.map((id) => scope.value(id));
    if (!hasElement) steps.unshift(int(I32, 0));
    // LLVM picks a field with an i32 only.
    let type: Type | undefined = types.sized(source);
    if (steps.some((step) => step.type.kind !== 'int')) throw new SpirvError('an index is not an integer');
    for (let at = 1; type && at < steps.length; at++) {
      if (type.kind === 'struct') steps[at] = scope.b.resize(steps[at], I32);
      type = memberType(type, numberOf(steps[at]) ?? (type.kind === 'struct' ? -1 : 0));
    }
    if (!type || scope.value(base).type.kind !== 'pointer')
      throw new SpirvError(`the indices do not fit a pointer to ${types.get(source)}`);
    return scope.b.gep(types.get(source), scope.value(base), steps, {
      flags: inBounds ? Flag.inbounds | Flag.nusw : 0,
    });
  };

function extract(b: Builder, whole: Value, path: readonly number[]): Value {
  const container = path.slice(0, -1).reduce<Type>((type, at) => memberType(type, at)!, whole.type);
  if (container.kind !== 'vector') return b.extractValue(whole, path);
  return b.extractElement(path.length > 1 ? b.extractValue(whole, path.slice(0, -1)) : whole, int(I32, path.at(-1)!));
}

function insert(b: Builder, whole: Value, member: Value, path: readonly number[]): Value {
  const outer = path.slice(0, -1);
  if (outer.reduce<Type>((type, at) => memberType(type, at)!, whole.type).kind !== 'vector')
    return b.insertValue(whole, member, path);
  const vector = b.insertElement(outer.length ? b.extractValue(whole, outer) : whole, member, int(I32, path.at(-1)!));
  return outer.length ? b.insertValue(whole, vector, outer) : vector;
}

const construct = onValues((b, parts, type) => {
  if (type.kind === 'vector') {
    const lanes = parts.flatMap((part) =>
      part.type.kind === 'vector'
        ? Array.from({ length: part.type.length }, (_, lane) => extract(b, part, [lane]))
        : part,
    );
    return lanes.reduce((vector, lane, at) => insert(b, vector, lane, [at]), poison(type));
  }
  if (parts.length !== memberCount(type)) throw new SpirvError(`the constituents do not make a ${type}`);
  if (parts.every((part, at): part is Constant => part instanceof Constant && part.type === memberType(type, at)))
    return aggregate(type, parts);
  const slot = temporary(b, type);
  parts.forEach((part, at) => b.store(part, b.inboundsGep(type, slot, [0, at])));
  return b.load(type, slot);
});

/** The two types may be different structs with the same fields. */
const copy = onValues((b, [value], type) => {
  if (type === VOID) throw new SpirvError('a copy cannot be void');
  if (type.kind === 'target' || type.kind === 'pointer') return value;
  const slot = temporary(b, value.type);
  const align = b.module.dataLayout.preferredAlign(value.type);
  b.store(value, slot, { align });
  return b.load(type, slot, { align });
});

/** LLVM shuffles vectors of one length. */
const shuffle: Operation = (scope, { operands: [first, second, ...lanes] }) => {
  const { b } = scope;
  const vectors = [scope.value(first), scope.value(second)];
  const [firstLength, secondLength] = vectors.map(({ type }) => memberCount(type));
  const length = Math.max(firstLength, secondLength);
  const [left, right] = vectors.map((vector) =>
    memberCount(vector.type) === length
      ? vector
      : b.shuffle(
          vector,
          undefined,
          Array.from({ length }, (_, lane) => (lane < memberCount(vector.type) ? lane : -1)),
        ),
  );
  return b.shuffle(
    left,
    right,
    lanes.map((lane) => (lane === UNDEFINED_LANE ? -1 : lane < firstLength ? lane : lane - firstLength + length)),
  );
};

/** The remainder with the sign of the divisor. */
const signedModulo = onValues((b, [x, y]) => {
  const remainder = b.binary('srem', x, y, 'srem.res');
  const signsDiffer = b.icmp('slt', b.xor(x, y, 'xor.res'), 0, 'cmpsign.res');
  const isInexact = b.icmp('ne', remainder, 0, 'cmpsrem.res');
  const adjusted = b.add(remainder, y, { name: 'add.res', flags: remainder instanceof Constant ? 0 : Flag.nsw });
  return b.select(b.and(signsDiffer, isInexact, 'cmp.res'), adjusted, remainder);
});

const floatModulo = onValues((b, [x, y], type) => {
  const remainder = b.binary('frem', x, y, 'frem.res');
  const signed = b.intrinsic('copysign', type, [remainder, y], 'copysign.res');
  const adjusted = b.binary('fadd', remainder, y, 'fadd.res');
  return b.select(b.fcmp('one', remainder, signed, 'cmp.res'), adjusted, signed);
});

/** The result is a literal struct, which the function's reader converts where the declared type is needed. */
const withCarry = (intrinsic: string): Operation =>
  onValues((b, [x, y]) => {
    const both = b.intrinsic(intrinsic, structType([x.type, withScalar(x.type, I1)]), [x, y]);
    const [result, carry] = [0, 1].map((at) => b.extractValue(both, at));
    return pairOf(b, structType([x.type, x.type]), result, b.resize(carry, x.type));
  });

const address = (b: Builder, pointer: Value): Value => b.cast('ptrtoint', pointer, I64);
const pointerComparison = (predicate: IntPredicate): Operation =>
  onValues((b, [x, y]) => b.icmp(predicate, address(b, x), address(b, y)));

/** What a pointer, or a pointer type, points to. An untyped one points to bytes, unless it is a variable. */
export function pointeeOf({ parent: { types, index } }: Scope, pointer: number): Type {
  const { op, type, operands } = index.definition(pointer);
  const pointee = op === Op.UntypedVariableKHR ? operands[1] : types.pointeeId(type || pointer);
  return pointee === undefined ? I8 : types.sized(pointee);
}

const pointerDifference: Operation = (scope, { operands }, type) => {
  const { b } = scope;
  const [x, y] = operands.map((id) => address(b, scope.value(id)));
  const end = constantExpr('getelementptr', PTR, [zero(PTR), int(I32, 1)], {
    sourceType: pointeeOf(scope, operands[0]),
  });
  return b.resize(
    b.binary('sdiv', b.sub(x, y), constantExpr('ptrtoint', I64, [end]), { flags: Flag.exact }),
    type,
    'sext',
  );
};

const sizeOf: Operation = (scope, { operands }, type) => {
  if (type.kind !== 'int') throw new SpirvError(`a size is an integer, not a ${type}`);
  return int(type, scope.b.module.dataLayout.storeSize(pointeeOf(scope, operands[0])));
};

const BINARY_OPS = Object.fromEntries(
  Object.entries(DIRECT_OPS).filter(([opcode]) => OPCODES[opcode as Opcode].form === Form.binary),
);

const OPERATIONS = new Map<Op, Operation>([
  ...rows(BINARY_OPS, (opcode) => binary(opcode as BinaryOpcode)),
  ...rows(BOOLEAN_OPS, (key) =>
    key === 'eq' || key === 'ne' ? onValues((b, [x, y]) => b.icmp(key, x, y)) : binary(key as BinaryOpcode),
  ),
  ...rows<IntPredicate>(COMPARISON_OPS.icmp, (predicate) => onValues((b, [x, y]) => b.icmp(predicate, x, y))),
  ...rows<FloatPredicate>(COMPARISON_OPS.fcmp, (predicate) => onValues((b, [x, y]) => b.fcmp(predicate, x, y))),
  ...MATRIX_OPERATIONS.map(([op, compute]): [Op, Operation] => [op, onValues(compute)]),
  [Op.LessOrGreater, onValues((b, [x, y]) => b.fcmp('one', x, y))],
  [Op.SNegate, onValues((b, [x]) => b.sub(zero(x.type), x))],
  [Op.FNegate, onValues((b, [x]) => b.fneg(x))],
  [Op.Not, inverse],
  [Op.LogicalNot, inverse],
  [Op.SMod, signedModulo],
  [Op.FMod, floatModulo],
  [Op.Select, select],
  [Op.BitReverse, onValues((b, values, type) => b.intrinsic('bitreverse', type, values))],
  [Op.BitCount, onValues((b, [x], type) => b.resize(b.intrinsic('ctpop', x.type, [x]), type))],
  [Op.ExpectKHR, onValues((b, values, type) => b.intrinsic('expect', type, values))],
  [Op.AssumeTrueKHR, onValues((b, values, type) => b.intrinsic('assume', type, values))],
  [Op.SaveMemoryINTEL, onValues((b, _, type) => b.call(declareIntrinsic(b.module, 'stacksave', type, [], [type]), []))],
  [
    Op.RestoreMemoryINTEL,
    onValues((b, [saved]) =>
      b.call(declareIntrinsic(b.module, 'stackrestore', VOID, [saved.type], [saved.type]), [saved]),
    ),
  ],
  [
    Op.VariableLengthArrayINTEL,
    (scope, { id, operands }) => scope.b.alloca(pointeeOf(scope, id), {}, scope.value(operands[0])),
  ],
  [Op.IAddCarry, withCarry('uadd.with.overflow')],
  [Op.ISubBorrow, withCarry('usub.with.overflow')],

  [Op.UConvert, conversion((narrows) => (narrows ? 'trunc' : 'zext'))],
  [Op.SConvert, conversion((narrows) => (narrows ? 'trunc' : 'sext'))],
  [Op.FConvert, conversion((narrows) => (narrows ? 'fptrunc' : 'fpext'))],
  ...(['fptoui', 'fptosi', 'uitofp', 'sitofp'] as const).map((opcode): [Op, Operation] => [
    DIRECT_OPS[opcode]!,
    conversion(() => opcode),
  ]),
  [Op.ConvertPtrToU, conversion(() => 'ptrtoint')],
  [Op.ConvertUToPtr, conversion(() => 'inttoptr')],
  ...[Op.PtrCastToGeneric, Op.GenericCastToPtr, Op.PtrCastToCrossWorkgroupALTERA, Op.CrossWorkgroupCastToPtrALTERA].map(
    (op): [Op, Operation] => [op, conversion(() => 'addrspacecast')],
  ),
  [Op.Bitcast, bitcast],

  [Op.AccessChain, accessChain(false, false)],
  [Op.InBoundsAccessChain, accessChain(true, false)],
  [Op.PtrAccessChain, accessChain(false, true)],
  [Op.InBoundsPtrAccessChain, accessChain(true, true)],
  [Op.UntypedAccessChainKHR, accessChain(false, false, true)],
  [Op.UntypedInBoundsAccessChainKHR, accessChain(true, false, true)],
  [Op.UntypedPtrAccessChainKHR, accessChain(false, true, true)],
  [Op.UntypedInBoundsPtrAccessChainKHR, accessChain(true, true, true)],
  [Op.PtrEqual, pointerComparison('eq')],
  [Op.PtrNotEqual, pointerComparison('ne')],
  [Op.PtrDiff, pointerDifference],
  [Op.SizeOf, sizeOf],

  [Op.CompositeExtract, (scope, { operands: [whole, ...path] }) => extract(scope.b, scope.value(whole, true), path)],
  [
    Op.CompositeInsert,
    (scope, { operands: [member, whole, ...path] }) => insert(scope.b, scope.value(whole), scope.value(member), path),
  ],
  [Op.CompositeConstruct, construct],
  [Op.VectorExtractDynamic, onValues((b, [vector, lane]) => b.extractElement(vector, lane))],
  [Op.VectorInsertDynamic, onValues((b, [vector, value, lane]) => b.insertElement(vector, value, lane))],
  [Op.VectorShuffle, shuffle],
  [Op.CopyObject, copy],
  [Op.CopyLogical, copy],
]);

/** Undefined for an instruction that LLVM has none for. */
export function translateOperation(scope: Scope, inst: SpirvInst): Value | undefined {
  scope.parent.checker.check(inst);
  return OPERATIONS.get(inst.op)?.(scope, inst, scope.parent.types.result(inst.type));
}
