/** Calls that stand for SPIR-V instructions. The grammar says what each argument is. */
import {
  type CallInst,
  ConstantInt,
  Func,
  I8,
  MetadataValue,
  numberOf,
  pointerType,
  type PointerType,
  type Type,
  type Value,
  VOID,
} from 'passmill';
import { BlockAddress } from 'passmill/low-level';
import { type SpirvFunction, spirvFunction } from '../../../passes/spirv/dialect.ts';
import { Decoration, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { enumerants, type OperandSpec } from '../../../passes/spirv/grammar.ts';
import { pointeesOf } from '../../../passes/spirv/pointees.ts';
import { encodeString, type Id, SpirvError } from '../module.ts';
import { followGrammar, isIdKind } from '../operands.ts';
import { checkCall, checkSampledImageUses } from './check-call.ts';
import type { ExpressionWriter, Operand } from './expressions.ts';
import type { FunctionWriter } from './function-writer.ts';
import { canBePrecedent } from './precedents.ts';
import { concrete } from './types.ts';

/** Instructions that need the pointers at these two positions to have one pointee. */
const MATCHED_POINTERS: Partial<Record<Op, readonly [number, number]>> = {
  [Op.GroupAsyncCopy]: [1, 2],
  [Op.CopyMemory]: [0, 1],
  [Op.PtrEqual]: [0, 1],
  [Op.PtrNotEqual]: [0, 1],
  [Op.PtrDiff]: [0, 1],
};
const KEEPS_POINTEE = [Op.GenericCastToPtr, Op.PtrCastToGeneric];
const RELAXED_PRINTF = 'SPV_EXT_relaxed_printf_string_address_space';
const NEEDS_TYPED_POINTERS = /^(Lifetime|AtomicFlag|GroupAsyncCopy|vload|vstore|prefetch)|Pipe$/;
const TEXEL_RESULT = /^Image(Sample|Fetch|Gather|Read)/;

const isId = ({ kind }: OperandSpec): boolean => isIdKind(kind);

function pointeesFor(
  writer: FunctionWriter,
  call: CallInst,
  op: Op,
): Readonly<Record<number, Type | undefined>> | undefined {
  const matched = spirvFunction(call.callee)!.entry.name === 'prefetch' ? [0, 0] : MATCHED_POINTERS[op];
  if (matched?.every((at) => at < (call.callee as Func).args.length && call.operands[at].type.kind === 'pointer')) {
    // The declaration knows the element type, from the name that it was mangled with.
    const declared = concrete(writer.parent.environment.typeOf((call.callee as Func).args[matched[0]])) as PointerType;
    const pointee =
      op === Op.GroupAsyncCopy || op === Op.ExtInst
        ? declared.pointee
        : writer.pointer(call.operands[matched[0]]).type.pointee;
    return { [matched[0]]: pointee, [matched[1]]: pointee };
  }
  return pointeesOf(
    spirvFunction(call.callee)!.entry.name,
    call.type,
    call.args.map(({ type }) => type),
  );
}

function argumentId(writer: FunctionWriter, value: Value, pointee: Type | undefined, name: string): Id {
  if (value instanceof BlockAddress) return writer.label(value.block);
  if (value instanceof Func) return writer.callee(value).id;
  if (value instanceof MetadataValue && typeof value.metadata === 'string')
    return writer.parent.builder.string(value.metadata);
  if (value.type.kind !== 'pointer') return writer.id(value);
  const id = pointee ? writer.pointerTo(concrete(pointee), value).id : writer.id(value);
  const { builder, types } = writer.parent;
  const type = builder.definitions.typeOf(id)!;
  if (type.op !== Op.TypeUntypedPointerKHR || !NEEDS_TYPED_POINTERS.test(name)) return id;
  return writer.emit(Op.Bitcast, builder.pointerType(type.operands[0], types.id(pointee ?? I8)), [id]);
}

function operandsOf(
  writer: FunctionWriter,
  call: CallInst,
  first: number,
  specs: readonly OperandSpec[],
  op: Op,
): number[] {
  const pointees = pointeesFor(writer, call, op);
  const words: number[] = [];
  let at = first;
  const next = (kind: string): number => {
    const value = call.operands[at];
    if (isIdKind(kind)) words.push(argumentId(writer, value, pointees?.[at], spirvFunction(call.callee)!.entry.name));
    else if (value instanceof MetadataValue && typeof value.metadata === 'string')
      words.push(...encodeString(value.metadata));
    else if (value instanceof ConstantInt && kind !== 'LiteralString') words.push(value.number >>> 0);
    else throw new SpirvError(`argument ${at + 1} of @${call.callee.name} is a ${kind}, and must be a constant`);
    at++;
    return words.at(-1)!;
  };
  followGrammar(specs, { atEnd: () => at >= call.argCount, next });
  if (at < call.argCount) throw new SpirvError(`@${call.callee.name} has too many arguments`);
  return words;
}

/** `__spirv_SpecConstant(i32 id, T default)`. Calls with one id are one constant. */
export function specConstant(writer: ExpressionWriter, specId: number | undefined, initial: Value): Id {
  const { builder, types } = writer.parent;
  const { op, operands } = builder.definition(writer.id(initial));
  const specOp = {
    [Op.ConstantTrue]: Op.SpecConstantTrue,
    [Op.ConstantFalse]: Op.SpecConstantFalse,
    [Op.Constant]: Op.SpecConstant,
  }[op as number];
  if (specId === undefined || !specOp)
    throw new SpirvError('a specialization constant needs a constant id and a constant scalar default');
  return builder.once(`spec ${specId} ${writer.id(initial)}`, () => {
    const id = builder.declare(specOp, types.id(initial.type), operands);
    builder.decorate(id, Decoration.SpecId, specId);
    return id;
  });
}

function moduleConstant(writer: FunctionWriter, call: CallInst, meaning: SpirvFunction): Operand {
  const { entry } = meaning;
  const { builder, types, constants } = writer.parent;
  const type = concrete(call.type);
  if (entry.value === Op.SpecConstant) {
    const [specId, initial] = call.args;
    if (call.argCount !== 2 || initial.type !== call.type)
      throw new SpirvError(`@${call.callee.name} must take an id and a default of the result's type`);
    return { id: specConstant(writer, numberOf(specId), initial), type };
  }
  const typeId = types.id(type);
  const operands = operandsOf(writer, call, 0, entry.operands, entry.value);
  checkCall(writer, call, meaning, typeId, operands);
  const isComposite = entry.value === Op.SpecConstantComposite || entry.value === Op.ConstantComposite;
  if (isComposite && !operands.every((id) => builder.isDeclared(id)))
    throw new SpirvError(`the arguments of @${call.callee.name} must be constants`);
  return {
    id: isComposite ? constants.composite(typeId, operands) : builder.constant(entry.value, typeId, operands),
    type,
  };
}

/** The texel type of a signed image: the one place where a signed integer type is needed. */
function signedTexel(writer: FunctionWriter, image: Value, texel: Type): Id | undefined {
  if (image.type.kind !== 'target' || !image.type.name.startsWith('spirv.Signed') || texel.scalar.kind !== 'int')
    return undefined;
  const { builder } = writer.parent;
  const scalar = builder.intType(texel.scalar.bits, true);
  return texel.kind === 'vector' ? builder.type(Op.TypeVector, scalar, texel.length) : scalar;
}

export function writeSpirvCall(writer: FunctionWriter, call: CallInst, meaning: SpirvFunction): Operand | undefined {
  const { builder, types } = writer.parent;
  const { entry, set, postfixes } = meaning;
  if (entry.category === 'Constant-Creation' && entry.value !== Op.SizeOf) return moduleConstant(writer, call, meaning);
  const op = set ? Op.ExtInst : entry.value;
  const resultSlot =
    call.type === VOID && entry.hasResult
      ? (call.attributes.param(0).get('sret') ?? (call.callee as Func).attributes.param(0).get('sret'))
      : undefined;
  let type = resultSlot ? concrete(resultSlot.value as Type) : writer.resultType(call);
  if (!set && entry.hasResult === (type === VOID))
    throw new SpirvError(`Op${entry.name} ${entry.hasResult ? 'has a' : 'has no'} result, unlike @${call.callee.name}`);
  if (op === Op.GenericCastToPtrExplicit || op === Op.SaveMemoryINTEL) type = concrete(call.type);
  if (KEEPS_POINTEE.includes(op) && type.kind === 'pointer' && call.operands[0].type.kind === 'pointer')
    type = pointerType(type.addressSpace, writer.pointer(call.operands[0]).type.pointee);
  // Declarations come in the order of the data's flow, so a cast's source is ahead of its type.
  if (op === Op.Bitcast && call.argCount) writer.id(call.operands[0]);
  const typeId = set || entry.hasType ? types.id(type) : 0;
  const operands = operandsOf(writer, call, resultSlot ? 1 : 0, entry.operands, op);
  if (op === Op.LoopMerge || op === Op.SelectionMerge) {
    checkCall(writer, call, meaning, 0, operands);
    return writer.mergeAtEnd(call, op, operands);
  }

  const signedInput = op === Op.ImageWrite && signedTexel(writer, call.operands[0], call.operands[2].type);
  if (signedInput) operands[2] = writer.emit(Op.Bitcast, signedInput, [operands[2]]);
  const signedResult =
    entry.category === 'Image' && TEXEL_RESULT.test(entry.name) && signedTexel(writer, call.operands[0], type);
  const words = set ? [builder.importSet(set), entry.value, ...operands] : operands;
  const id = writer.emit(op, signedResult || typeId, words);
  checkCall(writer, call, meaning, typeId, operands);
  if (op === Op.SampledImage) checkSampledImageUses(call);
  if (
    set &&
    entry.name === 'printf' &&
    builder.definitions.typeOf(operands[0])!.operands[0] !== StorageClass.UniformConstant
  )
    builder.requirements.extension(RELAXED_PRINTF, 'a format that is not in constant memory');
  if (signedResult) return writer.compute(Op.Bitcast, type, [id]);

  const isDecorated = entry.category === 'Conversion' && postfixes.length > 0;
  if (!isDecorated && !signedInput && canBePrecedent(call)) {
    const takesAnyValues = set !== undefined && entry.operands.every(isId);
    writer.parent.precedents.set(call.callee, {
      call,
      op,
      type,
      typeId,
      operands: words,
      start: set ? 2 : 0,
      takesAnyValues,
    });
  }
  for (const postfix of isDecorated ? postfixes : []) {
    if (postfix === 'sat' && !entry.name.startsWith('Sat')) builder.decorate(id, Decoration.SaturatedConversion);
    const rounding = enumerants('FPRoundingMode')!.get(postfix.toUpperCase());
    if (rounding) builder.decorate(id, Decoration.FPRoundingMode, rounding.value);
  }
  if (resultSlot) writer.emit(Op.Store, 0, [writer.pointerTo(type, call.operands[0]).id, id]);
  return call.type === VOID ? undefined : { id, type };
}
