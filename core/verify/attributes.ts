/** Checks that attributes fit the types that they stand on, and each other. */
import type { Attribute, AttributeList, AttributeSet, IntRange } from '../ir/attributes.ts';
import type { Func } from '../ir/function.ts';
import { isLlvmIntrinsic } from '../ir/intrinsics.ts';
import { type FunctionType, isSized, type Type, VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

type Fits = (type: Type, attribute: Attribute) => boolean;

const isPointer = (type: Type): boolean => type.scalar.kind === 'pointer';

export const holdsFloats = (type: Type): boolean =>
  type.kind === 'array' || type.kind === 'struct' ? type.parts.every(holdsFloats) : type.scalar.kind === 'float';

function pointsTo(type: Type, { name, value }: Attribute): boolean {
  const pointee = value as Type | undefined;
  if (type.kind !== 'pointer' || !pointee) return type.kind === 'pointer';
  return isSized(pointee) && (name === 'sret' || (type.pointee ?? pointee) === pointee);
}

const RULES: readonly (readonly [names: string, fits: Fits])[] = [
  ['zeroext signext allocalign', (type) => type.kind === 'int'],
  ['align', isPointer],
  [
    `noalias nocapture captures nonnull readnone readonly dereferenceable dereferenceable_or_null nest
     swifterror elementtype allocptr writable dead_on_unwind dead_on_return initializes`,
    (type) => type.kind === 'pointer',
  ],
  ['byval byref sret inalloca preallocated', pointsTo],
  ['nofpclass', holdsFloats],
  ['range', (type, { value }) => (value as readonly IntRange[])[0].type === type.scalar],
  ['noundef', (type) => type !== VOID],
];

const byName = <T>(rows: readonly (readonly [names: string, entry: T])[]): Map<string, T> =>
  new Map(rows.flatMap(([names, entry]) => names.split(/\s+/).map((name) => [name, entry] as const)));

const FITS = byName(RULES);

/** At most one of each group may stand in a set. */
const EXCLUSIVE = [
  ['zeroext', 'signext'],
  ['readnone', 'readonly', 'writeonly'],
  ['byval', 'byref', 'sret', 'inalloca', 'preallocated', 'nest'],
  ['noinline', 'alwaysinline'],
  ['optnone', 'optsize'],
  ['optnone', 'minsize'],
];

type Place = 'function' | 'parameter' | 'result';

/** An attribute that is not listed belongs on a function. */
const PLACES: readonly (readonly [names: string, places: readonly Place[]])[] = [
  [
    'noundef dereferenceable dereferenceable_or_null inreg nofpclass noalias noext nonnull range signext zeroext',
    ['parameter', 'result'],
  ],
  [
    `allocalign allocptr byval byref elementtype inalloca initializes nest nocapture captures dead_on_unwind dead_on_return
     returned immarg sret swifterror swiftself swiftasync writable`,
    ['parameter'],
  ],
  ['nofree preallocated readnone readonly writeonly', ['function', 'parameter']],
  ['align alignstack', ['function', 'parameter', 'result']],
];

const PLACES_OF = byName(PLACES);

function misplacedIn(set: AttributeSet, place: Place): string | undefined {
  const misplaced = set.items.find(
    ({ name, form }) => form !== 'string' && !(PLACES_OF.get(name) ?? ['function']).includes(place),
  );
  return misplaced && `a ${place} cannot have the attribute ${misplaced.name}`;
}

const hasOwn = (set: AttributeSet, name: string): boolean =>
  set.items.some((item) => item.name === name && item.form !== 'string');

function clashIn(set: AttributeSet): string | undefined {
  if (set.items.length < 2) return undefined;
  const clash = EXCLUSIVE.map((group) => group.filter((name) => hasOwn(set, name))).find(({ length }) => length > 1);
  return clash && `the attributes ${clash.join(' and ')} exclude each other`;
}

function valueProblem(set: AttributeSet, place: Place, type: Type): string | undefined {
  const misfit = set.items.find((item) => item.form !== 'string' && FITS.get(item.name)?.(type, item) === false);
  const problem = misfit && `the attribute ${misfit.name} does not fit the type ${type}`;
  return misplacedIn(set, place) ?? problem ?? clashIn(set);
}

function parameterProblem(set: AttributeSet, type: Type, index: number, result: Type): string | undefined {
  const [isResult, isReturned] = [hasOwn(set, 'sret'), hasOwn(set, 'returned')];
  if (isResult && index > 1) return 'only the first or second parameter can be sret';
  const isAlike = type.kind === result.kind && type.bits === result.bits;
  if (isReturned && !isAlike) return `a parameter of type ${type} cannot be returned as ${result}`;
  const problem = valueProblem(set, 'parameter', type);
  if (problem === undefined && !isResult && !isReturned) set.fittingParameter = type;
  return problem;
}

function resultProblem(set: AttributeSet, type: Type): string | undefined {
  const problem = valueProblem(set, 'result', type);
  if (problem === undefined) set.fittingResult = type;
  return problem;
}

function ownProblem(set: AttributeSet): string | undefined {
  if (hasOwn(set, 'optnone') && !hasOwn(set, 'noinline')) return 'optnone needs noinline';
  const problem = misplacedIn(set, 'function') ?? clashIn(set);
  set.fitsFunction = problem === undefined;
  return problem;
}

/** For a function, or a call with `count` arguments. Readers share their sets, so most have been found to fit before. */
export function attributesProblem(
  list: AttributeList,
  { params, result }: FunctionType,
  args: readonly Value[],
  count: number,
): string | undefined {
  const sets = list.params;
  for (let index = 0; index < sets.length; index++) {
    const set = sets[index];
    if (set.items.length === 0) continue;
    if (index >= count) return 'there are attributes for a parameter that does not exist';
    const type = index < params.length ? params[index] : args[index].type;
    const problem = set.fittingParameter === type ? undefined : parameterProblem(set, type, index, result);
    if (problem !== undefined) return problem;
  }
  const problem = list.fn.fitsFunction ? undefined : ownProblem(list.fn);
  const set = list.result;
  return problem ?? (set.items.length === 0 || set.fittingResult === result ? undefined : resultProblem(set, result));
}

export function functionAttributesProblem(fn: Func): string | undefined {
  const { attributes, functionType, isIntrinsic } = fn;
  if (hasOwn(attributes.fn, 'builtin')) return 'only a call can have the attribute builtin';
  // LLVM replaces the attributes of its own intrinsics, once its parser has taken them.
  if (isIntrinsic && isLlvmIntrinsic(fn.name))
    return (
      misplacedIn(attributes.fn, 'function') ??
      misplacedIn(attributes.result.without('nocapture'), 'result') ??
      attributes.params.map((set) => misplacedIn(set, 'parameter')).find(Boolean)
    );
  for (const { items } of attributes.params) {
    for (const { name, form } of items) {
      if (name === 'immarg' && form === 'flag' && !isIntrinsic)
        return 'only an intrinsic can have the attribute immarg';
      if (form !== 'type') continue;
      if (name === 'sret' && functionType.result !== VOID) return 'a function with an sret parameter must return void';
      if (
        (name === 'sret' && fn.callingConv === 'spir_kernel') ||
        (fn.callingConv === 'amdgpu_kernel' && /^(sret|byval)$/.test(name))
      )
        return `a function with the ${fn.callingConv} convention cannot have a ${name} parameter`;
    }
  }
  return attributesProblem(attributes, functionType, [], functionType.params.length);
}
