/** The intrinsics whose names or parameters changed between versions. */
import {
  addressSpaceOf,
  attribute,
  AttributeList,
  AttributeSet,
  bool,
  Builder,
  type CallInst,
  Constant,
  constantExpr,
  type Func,
  functionType,
  I32,
  I64,
  I8,
  int,
  numberOf,
  stripPointerCasts,
  type Type,
  type Value,
  zero,
} from 'passmill';
import { intrinsicName, renameIntrinsic, typeSuffix } from 'passmill/low-level';
import { replaceNamed, rewriteCalls } from '../../spirv/dialect.ts';
import { lacks } from './versions.ts';

type Conversion = (fn: Func, stem: string, version: number) => void;

interface Argument {
  readonly value: Value;
  readonly attributes?: AttributeSet;
}

const argumentsOf = (call: CallInst): Argument[] =>
  call.args.map((value, index) => ({ value, attributes: call.attributes.param(index) }));

/** Calls the intrinsic of this stem anew with other arguments. */
function changeArguments(
  fn: Func,
  stem: string,
  change: (args: Argument[], b: Builder) => Argument[],
  overloads?: readonly Type[],
): void {
  const { module, attributes } = fn;
  // The new declaration may have the same name.
  fn.name = '';
  rewriteCalls(fn, (call) => {
    const args = change(argumentsOf(call), Builder.before(call));
    const params = args.map(({ value }) => value.type);
    const callee = module.declare(intrinsicName(stem, call.type, params, overloads), functionType(call.type, params), {
      attributes: new AttributeList(attributes.fn),
      before: fn,
    });
    const sets = args.map((arg) => arg.attributes ?? AttributeSet.EMPTY);
    const made = Builder.before(call).call(
      callee,
      args.map(({ value }) => value),
      {
        flags: call.flags,
        attributes: new AttributeList(call.attributes.fn, call.attributes.result, sets),
      },
    );
    made.attachments = call.attachments;
    replaceNamed(call, made);
  });
}

function aligned({ value, attributes = AttributeSet.EMPTY }: Argument, bytes: Argument): Argument {
  const align = numberOf(bytes.value);
  return { value, attributes: align ? attributes.with(attribute('align', align)) : attributes };
}

/** The bytes of a variable; -1 for anything else. */
function sizeOf(slot: Value): number {
  const count = slot.is('alloca') ? numberOf(slot.count) : undefined;
  return slot.is('alloca') && count !== undefined ? count * slot.module.dataLayout.allocSize(slot.allocatedType) : -1;
}

/**
 * LLVM 22 marks only whole variables. Dropping one start would leave a variable dead after an end, so a function with
 * any other marker loses them all.
 */
export function dropPartialLifetimes(fn: Func): void {
  const markers = fn.callsTo(/^llvm\.lifetime\./).filter(({ argCount }) => argCount === 2);
  const isWhole = ({ args: [size, pointer] }: CallInst): boolean => {
    const slot = stripPointerCasts(pointer);
    return slot.is('alloca') && numberOf(size)! >= sizeOf(slot);
  };
  if (!markers.every(isWhole)) for (const marker of markers) marker.erase();
}

/** LLVM 22 dropped the size. Before LLVM 5, the name had no suffix. */
const lifetime: Conversion = (fn, stem, version) => {
  if (fn.args.length === (version >= 22 ? 1 : 2) && fn.name !== `llvm.${stem}`) return;
  changeArguments(fn, stem, (args) => {
    const slot = stripPointerCasts(args.at(-1)!.value);
    if (version >= 22) return [{ value: slot }];
    return args.length > 1 ? args : [{ value: int(I64, sizeOf(slot)) }, args[0]];
  });
};

/** Until LLVM 7 the alignment was the fourth argument. */
const memoryTransfer: Conversion = (fn, stem) => {
  if (fn.args.length === 5)
    changeArguments(fn, stem, ([to, from, size, align, isVolatile]) => [
      aligned(to, align),
      stem === 'memset' ? from : aligned(from, align),
      size,
      isVolatile,
    ]);
};

/** Until LLVM 22 the alignment was an argument, behind the pointer. */
const masked: Conversion = (fn, stem, version) => {
  if (fn.args.length === (version >= 22 ? 3 : 4)) return;
  const at = fn.returnType.kind === 'void' ? 1 : 0;
  changeArguments(fn, stem, (args) => {
    if (version >= 22) return args.toSpliced(at, 2, aligned(args[at], args[at + 1]));
    const align = (args[at].attributes?.get('align')?.value as number | undefined) ?? 1;
    return args.toSpliced(at, 1, { value: args[at].value }, { value: int(I32, align) });
  });
};

/** Later versions added switches, which are off in old calls. */
const padded =
  (count: number): Conversion =>
  (fn, stem) => {
    if (fn.args.length < count)
      changeArguments(fn, stem, (args) =>
        Array.from({ length: count }, (_, index) => args[index] ?? { value: bool(false) }),
      );
  };

const isPlain = (type: Type): boolean => type === I32 || (type.kind === 'pointer' && addressSpaceOf(type) === 0);

/** The types at these positions, with the result as 0, are in the name from `since` on. Before, they had to be plain. */
const overloaded =
  (since: number, ...positions: number[]): Conversion =>
  (fn, stem, version) => {
    const types = positions.flatMap((position) => fn.functionType.parts[position] ?? []);
    if (version < since && !types.every(isPlain))
      throw lacks(version, `the intrinsic @${fn.name}`, fn.callers[0] ?? fn);
    renameIntrinsic(fn, ['llvm', stem, ...(version < since ? [] : types).map(typeSuffix)].join('.'));
  };

/** Before LLVM 16 the strings had to be in address space 0, as had the variable of `var.annotation`. */
const annotation: Conversion = (fn, stem, version) => {
  const [result, first, text] = fn.functionType.parts;
  const kept = result.kind === 'void' ? [] : [result];
  if (version >= 16) return renameIntrinsic(fn, intrinsicName(stem, result, [], [first, text]));
  const bytes = fn.module.pointerTo(I8);
  const inDefaultSpace = ({ value }: Argument, index: number, b: Builder): Value => {
    if (index < kept.length || value.type.kind !== 'pointer' || isPlain(value.type)) return value;
    return value instanceof Constant
      ? value.isZero
        ? zero(bytes)
        : constantExpr('addrspacecast', bytes, [value])
      : b.reinterpret(value, bytes);
  };
  changeArguments(fn, stem, (args, b) => args.map((arg, index) => ({ value: inDefaultSpace(arg, index, b) })), kept);
};

/** These lost `experimental.` in the version given. */
const promoted =
  (since: number): Conversion =>
  (fn, _, version) =>
    renameIntrinsic(fn, fn.name.replace(/^llvm\.(experimental\.)?/, version < since ? 'llvm.experimental.' : 'llvm.'));

const CONVERSIONS: readonly (readonly [string, Conversion])[] = [
  ['lifetime.start|lifetime.end', lifetime],
  ['memcpy|memmove|memset', memoryTransfer],
  ['masked.load|masked.store|masked.gather|masked.scatter', masked],
  ['ctlz|cttz', padded(2)],
  ['objectsize', padded(4)],
  ['stacksave', overloaded(18, 0)],
  ['stackrestore', overloaded(18, 1)],
  ['va_start|va_end|va_copy', overloaded(19, 1)],
  ['thread.pointer', overloaded(21, 0)],
  ['(?:ptr.|var.)?annotation', annotation],
  ['amdgcn.(?:read(?:first)?lane|writelane|permlanex?16|permlane64)', overloaded(19, 0)],
  ['(?:experimental.)?vector.(?:insert|extract)', promoted(15)],
  ['(?:experimental.)?vector.(?:reverse|splice|(?:de)?interleave2)', promoted(19)],
  ['(?:experimental.)?stepvector', promoted(20)],
];

export function convertSignature(fn: Func, version: number): void {
  for (const [stems, convert] of CONVERSIONS) {
    const stem = new RegExp(`^llvm\\.(${stems})(\\.(?!element|inline)|$)`).exec(fn.name)?.[1];
    if (stem) return convert(fn, stem, version);
  }
}
