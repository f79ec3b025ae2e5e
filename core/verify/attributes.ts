/** Checks that attributes fit the types that they stand on, and each other. */
import type { Attribute, AttributeList, AttributeSet, IntRange } from '../ir/attributes.ts';
import type { Func } from '../ir/function.ts';
import { isLlvmIntrinsic } from '../ir/intrinsics.ts';
import { type FunctionType, isSized, type Type, VOID } from '../ir/types.ts';
import { typeOf, type Value } from '../ir/value.ts';
import { once } from '../utils/basics.ts';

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

const fitsByName = once(() => byName(RULES));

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

const placesByName = once(() => byName(PLACES));

function misplacedIn(set: AttributeSet, place: Place): string | undefined {
  const misplaced = set.items.find(
    ({ name, form }) => form !== 'string' && !(placesByName().get(name) ?? ['function']).includes(place),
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
  const misfit = set.items.find(
    (item) => item.form !== 'string' && fitsByName().get(item.name)?.(type, item) === false,
  );
  const problem = misfit && `the attribute ${misfit.name} does not fit the type ${type}`;
  return misplacedIn(set, place) ?? problem ?? clashIn(set);
}

/** What is known of a set, whatever it stands on. */
class Findings {
  /** Whether it has an attribute whose fit depends on the rest of the function. */
  readonly isSpecial: boolean;
  readonly parameterTypes = new Set<Type>();
  readonly resultTypes = new Set<Type>();

  constructor(set: AttributeSet) {
    this.isSpecial = ['sret', 'byval', 'returned', 'immarg', 'builtin'].some((name) => hasOwn(set, name));
  }
}

const findingsOf = (set: AttributeSet): Findings => (set.findings ??= new Findings(set)) as Findings;

function parameterProblem(set: AttributeSet, type: Type, index: number, result: Type): string | undefined {
  const { isSpecial, parameterTypes } = findingsOf(set);
  if (isSpecial) {
    if (index > 1 && hasOwn(set, 'sret')) return 'only the first or second parameter can be sret';
    if ((type.kind !== result.kind || type.bits !== result.bits) && hasOwn(set, 'returned'))
      return `a parameter of type ${type} cannot be returned as ${result}`;
  }
  const problem = valueProblemOnce(set, 'parameter', type, parameterTypes);
  if (problem === undefined && !isSpecial) set.fittingParameter = type;
  return problem;
}

function resultProblem(set: AttributeSet, type: Type): string | undefined {
  const problem = valueProblemOnce(set, 'result', type, findingsOf(set).resultTypes);
  if (problem === undefined) set.fittingResult = type;
  return problem;
}

function valueProblemOnce(set: AttributeSet, place: Place, type: Type, fitting: Set<Type>): string | undefined {
  if (fitting.has(type)) return undefined;
  const problem = valueProblem(set, place, type);
  if (problem === undefined) fitting.add(type);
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
    const type = index < params.length ? params[index] : typeOf(args[index]);
    const problem = set.fittingParameter === type ? undefined : parameterProblem(set, type, index, result);
    if (problem !== undefined) return problem;
  }
  const problem = list.fn.fitsFunction ? undefined : ownProblem(list.fn);
  const set = list.result;
  return problem ?? (set.items.length === 0 || set.fittingResult === result ? undefined : resultProblem(set, result));
}

export function functionAttributesProblem(fn: Func): string | undefined {
  const { attributes, functionType, isIntrinsic } = fn;
  if (findingsOf(attributes.fn).isSpecial && hasOwn(attributes.fn, 'builtin'))
    return 'only a call can have the attribute builtin';
  // LLVM replaces the attributes of its own intrinsics, once its parser has taken them.
  if (isIntrinsic && isLlvmIntrinsic(fn.name))
    return (
      misplacedIn(attributes.fn, 'function') ??
      misplacedIn(attributes.result.without('nocapture'), 'result') ??
      attributes.params.map((set) => misplacedIn(set, 'parameter')).find(Boolean)
    );
  const { params } = attributes;
  for (let index = 0; index < params.length; index++) {
    const problem = findingsOf(params[index]).isSpecial ? specialParameterProblem(params[index], fn) : undefined;
    if (problem !== undefined) return problem;
  }
  return attributesProblem(attributes, functionType, NO_ARGUMENTS, functionType.params.length);
}

const NO_ARGUMENTS: readonly Value[] = [];

function specialParameterProblem(
  set: AttributeSet,
  { isIntrinsic, returnType, callingConv }: Func,
): string | undefined {
  if (!isIntrinsic && hasOwn(set, 'immarg')) return 'only an intrinsic can have the attribute immarg';
  if (returnType !== VOID && hasOwn(set, 'sret')) return 'a function with an sret parameter must return void';
  const barred = callingConv === 'spir_kernel' ? ['sret'] : callingConv === 'amdgpu_kernel' ? ['sret', 'byval'] : [];
  const name = barred.find((each) => hasOwn(set, each));
  return name && `a function with the ${callingConv} convention cannot have a ${name} parameter`;
}
