/** The instructions that LLVM has none for become calls of `__spirv_` functions, named as llvm-spirv names them. */
import {
  attribute,
  AttributeSet,
  BFLOAT,
  type CallInst,
  Func,
  I1,
  I8,
  mangle,
  memberCount,
  numberOf,
  parseSourceType,
  sourceTypeOf,
  type Type,
  type Value,
  VOID,
  withScalar,
} from 'passmill';
import { CONVERSIONS } from '../../../passes/opencl/builtins/conversions.ts';
import { eventArguments } from '../../../passes/opencl/builtins/events.ts';
import { extensionArguments } from '../../../passes/opencl/builtins/extensions.ts';
import { groupArguments } from '../../../passes/opencl/builtins/groups.ts';
import { extendedArguments } from '../../../passes/opencl/builtins/math.ts';
import {
  asTyped,
  builtinAttributes,
  callBuiltin,
  hasOpenclName,
  openclSpelling,
  qualified,
  spirvHandleSource,
  typed,
  type Typed,
  unsigned,
  withSign,
} from '../../../passes/opencl/builtins/site.ts';
import { EXTENDED_PREFIXES } from '../../../passes/spirv/dialect.ts';
import { Decoration, ImageOperands, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { enumerants, extendedSet, instructions } from '../../../passes/spirv/grammar.ts';
import { ACCESS_SUFFIXES } from '../../../passes/spirv/handles.ts';
import { pointeesOf } from '../../../passes/spirv/pointees.ts';
import { decodeString, type Id, SpirvError, type SpirvInst } from '../module.ts';
import { forEachOperand, isIdKind } from '../operands.ts';
import { looseSignatureOf } from '../signatures/check.ts';
import { pointeeOf } from './operations.ts';
import type { Scope } from './scope.ts';

const CAST_TARGETS: Partial<Record<StorageClass, string>> = {
  [StorageClass.CrossWorkgroup]: 'Global',
  [StorageClass.Workgroup]: 'Local',
  [StorageClass.Function]: 'Private',
};
/** Names that end in the result's type, since their arguments do not tell it. */
const NAMES_RESULT =
  /^(Image(Read|Sample|QuerySize)|vload|ConvertPtrToU|Convert[FSU]To[FSU]$|[FSU]Convert|SatConvert|[SU]+Dot|ReadClock|Subgroup\w*BlockRead)/;
const BLOCK = { kind: 'block', result: parseSourceType('void'), params: [] } as const;

const isBooleanVector = (type: Type): boolean => type.kind === 'vector' && type.element === I1;

function argumentsOf(scope: Scope, inst: SpirvInst): Typed[] {
  const { index, types } = scope.parent;
  const args: Typed[] = [];
  forEachOperand(inst, index.definitions, (kind, at) => {
    const word = inst.operands[at];
    if (inst.op === Op.ExtInst && at < 2) return;
    if (kind === 'LiteralString') throw new SpirvError('an instruction with a string operand is not supported');
    if (!isIdKind(kind)) return void args.push(typed(word, 'int'));
    const value = scope.value(word);
    if (value instanceof Func) args.push(typed(value, BLOCK));
    // C has no vectors of booleans.
    else if (isBooleanVector(value.type)) args.push(asTyped(scope.b.resize(value, withScalar(value.type, I8), 'sext')));
    else args.push(typed(value, types.source(index.definition(word).type)));
  });
  return args;
}

/** An untyped pointer's declared pointee is what the instruction needs there. */
function withPointees(scope: Scope, inst: SpirvInst, name: string, type: Type, args: Typed[]): Typed[] {
  const { index } = scope.parent;
  const ids = inst.operands.slice(inst.op === Op.ExtInst ? 2 : 0);
  const required = pointeesOf(
    name,
    type,
    args.map(({ value }) => value.type),
  );
  return args.map((arg, at) => {
    if (arg.value.type.kind !== 'pointer' || index.definitions.typeOf(ids[at])?.op !== Op.TypeUntypedPointerKHR)
      return arg;
    const pointee = required?.[at] ?? pointeeOf(scope, ids[at]);
    if (!hasOpenclName(pointee)) return arg;
    return qualified(arg, { pointee: pointee.kind === 'target' ? spirvHandleSource(pointee) : sourceTypeOf(pointee) });
  });
}

function withSigns(name: string, isExtended: boolean, args: Typed[]): Typed[] {
  if (isExtended) return extendedArguments(name, args);
  if (Object.hasOwn(CONVERSIONS, name)) return [withSign(args[0], Boolean(CONVERSIONS[name].fromUnsigned))];
  if (/^AtomicU/.test(name)) return args.map((arg, at) => withSign(arg, at === 0 || at === 3));
  if (name.startsWith('ConvertHandleTo')) return args.map(unsigned);
  if (name === 'ImageWrite') return args.map((arg, at) => (at === 2 ? withSign(arg, isZeroExtended(args[3])) : arg));
  if (name === 'BuildNDRange' && args[0].value.type.kind === 'array') {
    return args.map(({ value, source }) => typed(value, { kind: 'pointer', pointee: source, addressSpace: 0 }));
  }
  return extensionArguments(name, eventArguments(name, groupArguments(name, args)));
}

const isZeroExtended = (mask: Typed | undefined): boolean =>
  Boolean((numberOf(mask?.value) ?? 0) & ImageOperands.ZeroExtend);

function postfixes(
  { parent: { index, types } }: Scope,
  inst: SpirvInst,
  name: string,
  type: Type,
  args: readonly Typed[],
): string[] {
  const handle = types.handle(inst.type);
  if (name === 'GenericCastToPtrExplicit') return [`To${CAST_TARGETS[inst.operands[1] as StorageClass]}`];
  if (name === 'BuildNDRange') return [`${memberCount(args[0].value.type) || 1}D`];
  if (name === 'CreatePipeFromPipeStorage')
    return [handle?.intParams[0] === ACCESS_SUFFIXES.indexOf('wo') ? 'write' : 'read'];
  if (handle && /^ConvertHandleTo.*Image/.test(name))
    return [`R${mangle('', [spirvHandleSource(handle)]).slice('_Z0'.length)}`];
  if (name === 'nan' && type.scalar === BFLOAT) return ['RDF16b'];
  if (!NAMES_RESULT.test(name) || !hasOpenclName(type)) return [];
  const isUnsigned = name.startsWith('Image')
    ? isZeroExtended(args[2])
    : name === 'ReadClockKHR' || (Object.hasOwn(CONVERSIONS, name) && CONVERSIONS[name].toUnsigned);
  const [rounding] = index.decoration(inst.id, Decoration.FPRoundingMode) ?? [];
  return [
    `R${openclSpelling(type, isUnsigned)}`,
    ...(index.decoration(inst.id, Decoration.SaturatedConversion) || name.startsWith('Sat') ? ['sat'] : []),
    ...(rounding === undefined ? [] : [enumerants('FPRoundingMode')!.get(rounding)!.name.toLowerCase()]),
  ];
}

/** The name of the set that an OpExtInst is from. */
export const setNameOf = ({ parent }: Scope, set: Id): string =>
  decodeString(parent.index.definition(set, Op.ExtInstImport).operands);

/** The hints after the size have no place in OpenCL's `prefetch`. */
function prefetchBytes(scope: Scope, { operands }: SpirvInst): Value {
  const args = operands.slice(0, 2).map((id) => scope.value(id));
  const size = scope.b.resize(args[1], scope.b.module.dataLayout.intPointerType(args[0].type));
  return callBuiltin(
    scope.b,
    '__spirv_ocl_prefetch',
    VOID,
    extendedArguments('prefetch', [args[0], size].map(asTyped)),
  );
}

/** With `resultSlot`, the call stores its result there. */
export function callInstruction(scope: Scope, inst: SpirvInst, resultSlot?: Value): Value {
  const { b, parent } = scope;
  if (inst.op === Op.UntypedPrefetchKHR) return prefetchBytes(scope, inst);
  const set = inst.op === Op.ExtInst ? setNameOf(scope, inst.operands[0]) : undefined;
  const prefix =
    set === undefined ? '' : Object.keys(EXTENDED_PREFIXES).find((start) => EXTENDED_PREFIXES[start] === set);
  if (prefix === undefined) throw new SpirvError(`the extended instruction set '${set}' is not supported`);
  const entry = set ? extendedSet(set)!.get(inst.operands[1])! : instructions.get(inst.op)!;
  if (set) parent.checker.checkExtended(inst, entry, set);
  else if (!looseSignatureOf(entry) && !/(INTEL|ALTERA|KHR|EXT)$/.test(entry.name))
    throw new SpirvError('this instruction has no place here');
  const name = inst.op === Op.AtomicCompareExchangeWeak ? 'AtomicCompareExchange' : entry.name;
  const type = parent.types.result(inst.type);
  const args = withSigns(name, set !== undefined, withPointees(scope, inst, name, type, argumentsOf(scope, inst)));

  let attributes = builtinAttributes(...(/Barrier|^Group|^Subgroup/.test(name) ? ['convergent'] : []));
  if (resultSlot) attributes = attributes.withParam(0, AttributeSet.of(attribute('sret', type)));
  const fullName = [`__spirv_${prefix}${name}`, ...postfixes(scope, inst, name, type, args)].join('_');
  const result = resultSlot ? VOID : isBooleanVector(type) ? withScalar(type, I8) : type;
  const call: CallInst = callBuiltin(b, fullName, result, args, {
    attributes,
    resultSlot,
    fixedCount: name === 'printf' ? 1 : undefined,
  });
  return isBooleanVector(type) ? b.resize(call, type) : call;
}
