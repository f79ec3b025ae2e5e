/** Checks that attributes fit the types that they stand on, and each other. */
import type { Attribute, AttributeList, AttributeSet, IntRange } from '../ir/attributes.ts';
import type { Func } from '../ir/function.ts';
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
  ['zeroext signext allocalign', (type) => type.scalar.kind === 'int'],
  ['align', isPointer],
  [
    `noalias nocapture captures nonnull readnone readonly writeonly dereferenceable dereferenceable_or_null nest
     swifterror elementtype allocptr writable dead_on_unwind dead_on_return initializes`,
    (type) => type.kind === 'pointer',
  ],
  ['byval byref sret inalloca preallocated', pointsTo],
  ['nofpclass', holdsFloats],
  ['range', (type, { value }) => (value as readonly IntRange[])[0].type === type.scalar],
  ['noundef', (type) => type !== VOID],
];

const FITS = new Map(RULES.flatMap(([names, fits]) => names.split(/\s+/).map((name) => [name, fits] as const)));

/** At most one of each group may stand in a set. */
const EXCLUSIVE = [
  ['zeroext', 'signext'],
  ['readnone', 'readonly', 'writeonly'],
  ['byval', 'byref', 'sret', 'inalloca', 'preallocated', 'nest'],
  ['noinline', 'alwaysinline'],
  ['optnone', 'optsize'],
  ['optnone', 'minsize'],
];

const NOT_ON_RESULTS = 'byval byref sret nest nocapture captures returned readnone readonly writeonly immarg'.split(
  ' ',
);

const hasOwn = (set: AttributeSet, name: string): boolean =>
  set.items.some((item) => item.name === name && item.form !== 'string');

function clashIn(set: AttributeSet): string | undefined {
  if (set.items.length < 2) return undefined;
  const clash = EXCLUSIVE.map((group) => group.filter((name) => hasOwn(set, name))).find(({ length }) => length > 1);
  return clash && `the attributes ${clash.join(' and ')} exclude each other`;
}

function setProblem(set: AttributeSet, type: Type): string | undefined {
  const misfit = set.items.find((item) => item.form !== 'string' && FITS.get(item.name)?.(type, item) === false);
  return misfit ? `the attribute ${misfit.name} does not fit the type ${type}` : clashIn(set);
}

function parameterProblem(set: AttributeSet, type: Type, index: number, result: Type): string | undefined {
  const [isResult, isReturned] = [hasOwn(set, 'sret'), hasOwn(set, 'returned')];
  if (isResult && index > 1) return 'only the first or second parameter can be sret';
  const isAlike = type.kind === result.kind && type.bits === result.bits;
  if (isReturned && !isAlike) return `a parameter of type ${type} cannot be returned as ${result}`;
  const problem = setProblem(set, type);
  if (problem === undefined && !isResult && !isReturned) set.fittingParameter = type;
  return problem;
}

function resultProblem(set: AttributeSet, type: Type): string | undefined {
  const misplaced = NOT_ON_RESULTS.find((name) => hasOwn(set, name));
  const problem = misplaced ? `a result cannot have the attribute ${misplaced}` : setProblem(set, type);
  if (problem === undefined) set.fittingResult = type;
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
  const set = list.result;
  return set.items.length === 0 || set.fittingResult === result ? undefined : resultProblem(set, result);
}

/** LLVM replaces the attributes of its intrinsics unread. */
export function functionAttributesProblem({ attributes, functionType, isIntrinsic }: Func): string | undefined {
  const { fn } = attributes;
  if (isIntrinsic) return undefined;
  if (!fn.fitsFunction) {
    const problem = hasOwn(fn, 'optnone') && !hasOwn(fn, 'noinline') ? 'optnone needs noinline' : clashIn(fn);
    if (problem !== undefined) return problem;
    fn.fitsFunction = true;
  }
  return attributesProblem(attributes, functionType, [], functionType.params.length);
}
