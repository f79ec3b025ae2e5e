/** The words that signatures are written in. */
import {
  AccessQualifier,
  GroupOperation,
  MemoryAccess,
  MemorySemantics,
  Op,
  Scope,
} from '../../../passes/spirv/enums.generated.ts';
import { coveringFailure, ORDERING_BITS } from '../../../passes/spirv/atomics.ts';
import { isStandardLength } from '../../../passes/spirv/legal-types.ts';
import { READ_ONLY_STORAGE } from '../storage-classes.ts';
import { roleOf, type Shape, storageName, type Subject, type Trait } from './shape.ts';

const must =
  (text: string, holds: (shape: Shape, subject: Subject) => boolean): Trait =>
  (shape, subject) =>
    !holds(shape, subject) && text;

/** The `%` in the text stands for the other result or operand. */
const related =
  (text: string, holds: (shape: Shape, other: Shape) => boolean): Trait =>
  (shape, { shapes }, _, other) =>
    !holds(shape, shapes[other]) && text.replace('%', `${roleOf(other)} (${shapes[other]})`);

const hasScalar = (shape: Shape, op: Op): boolean => shape.scalar?.op === op && !shape.is(Op.TypeCooperativeMatrixKHR);
const isWord = (shape: Shape): boolean => shape.is(Op.TypeInt) && shape.bits === 32;
const isPowerOfTwo = (number: number): boolean => number > 0 && !(number & (number - 1));

/** `int` is a scalar, and `ints` a scalar or a vector. */
const scalars = (word: string, op: Op, one: string, many: string): Record<string, Trait> => ({
  [word]: must(`be ${one}`, (shape) => shape.is(op)),
  [`${word}s`]: must(`be ${one} or a vector of ${many}`, (shape) => hasScalar(shape, op)),
});

const inStorage = (...allowed: string[]): Trait =>
  must(`be a pointer into ${allowed.join(' or ')}`, ({ storage }) => allowed.includes(storageName(storage) ?? ''));

/** Bits that only shaders may set, and those of the Vulkan memory model, which nothing here is written in. */
const SHADER_SEMANTICS = MemorySemantics.UniformMemory | MemorySemantics.AtomicCounterMemory;
const VULKAN_SEMANTICS = 0xf000;
const PLAIN_ACCESS = MemoryAccess.Volatile | MemoryAccess.Aligned | MemoryAccess.Nontemporal;

/** A 32-bit integer that means something else: a shader must know it, and a kernel may compute it. */
const setting =
  (fault: (number: number, subject: Subject) => string | false): Trait =>
  (shape, subject) => {
    if (!isWord(shape)) return 'be an i32';
    if (shape.definition?.op === Op.Constant) return fault(shape.number!, subject);
    return !subject.isKernel && 'be a constant';
  };

const semantics = (forbidden: number, what: string): Trait =>
  setting((bits, { isKernel }) => {
    if (bits & ORDERING_BITS && !isPowerOfTwo(bits & ORDERING_BITS))
      return 'be memory semantics with at most one ordering';
    if (bits & (VULKAN_SEMANTICS | (isKernel ? SHADER_SEMANTICS : 0)))
      return "be memory semantics of the module's model";
    return Boolean(bits & forbidden) && `be memory semantics that do not ${what}`;
  });

/** The operand after a group operation's value is the size of a cluster, which only a clustered one has. */
const groupOperation: Trait = (_, { words, op }, at) => {
  const takesClusters = op >= Op.GroupNonUniformIAdd && op <= Op.GroupNonUniformLogicalXor;
  if (words[at] > GroupOperation.ExclusiveScan + Number(takesClusters)) return 'be a reduction or a scan';
  return (
    (words[at] === GroupOperation.ClusteredReduce) !== at + 2 < words.length &&
    'be ClusteredReduce exactly if a cluster size is given'
  );
};

/** Follows literal indices, from `start` to the last operand. */
const memberAt = ({ words }: Subject, whole: Shape, start: number): Shape | undefined =>
  words.slice(start).reduce<Shape | undefined>((shape, index) => shape?.member(index), whole);

const constituents: Trait = (whole, { shapes: [, ...parts], op }) => {
  if (whole.memberCount === 0 && (parts.length || !whole.is(Op.TypeStruct))) return 'be a composite';
  if (whole.is(Op.TypeRuntimeArray)) return 'have a length';
  const joinsVectors = op === Op.CompositeConstruct && whole.is(Op.TypeVector) && parts.length > 1;
  const members = parts.flatMap((part) => (joinsVectors ? Array<Shape>(part.lanes).fill(part.component) : part));
  const count = whole.is(Op.TypeCooperativeMatrixKHR) ? 1 : (whole.memberCount ?? members.length);
  return (
    (members.length !== count || !members.every((member, index) => member.equals(whole.member(index)))) &&
    `be made of its operands (${parts.slice(0, 16).join(', ')})`
  );
};

/** What the indices from `other` on lead to, in what operand 1 points to. */
const chained: Trait = (result, { shapes }, _, other) => {
  let member = shapes[1].pointee;
  for (const index of shapes.slice(other))
    member = member?.member(member.is(Op.TypeStruct) ? (index.bits === 32 ? (index.number ?? Infinity) : Infinity) : 0);
  return (
    !(member && result.storage === shapes[1].storage && result.pointee?.equals(member)) &&
    'point to what the indices lead to'
  );
};

const bitcast: Trait = (from, { shapes: [to], pointerBits }) => {
  const size = (shape: Shape): number => (shape.storage === undefined ? shape.bits * shape.lanes : pointerBits);
  if (from.storage !== undefined && to.storage !== undefined)
    return from.storage !== to.storage && 'point into the storage class of the result';
  const number = from.storage === undefined ? from : to;
  if ((from.storage ?? to.storage) !== undefined && !number.is(Op.TypeInt)) return 'be cast to or from an integer';
  return (!size(from) || size(from) !== size(to)) && `have as many bits as the result (${to})`;
};

const pair: Trait = (shape, { shapes }, _, other) =>
  !(
    shape.is(Op.TypeStruct) &&
    shape.memberCount === 2 &&
    [0, 1].every((at) => shapes[other].equals(shape.member(at)))
  ) && `be a struct of two ${shapes[other]}`;

/** Masks of memory operands, each followed by its alignment if it has one. */
const memoryAccess: Trait = (_, { words }, at) => {
  for (let next = at; next < words.length; next++) {
    if (words[next] & ~PLAIN_ACCESS) return 'be memory operands among Volatile, Aligned and Nontemporal';
    if (words[next] & MemoryAccess.Aligned && !isPowerOfTwo(words[++next])) return 'give a power of two as alignment';
  }
  return undefined;
};

function isMatrixProduct(shapes: readonly Shape[]): boolean {
  const [result, a, b, sum] = shapes.slice(0, 4).map((shape) => {
    const [scope, rows, columns, use] = [1, 2, 3, 4].map((at) => shape.parameter(at));
    return { scope, rows, columns, use };
  });
  const isAccumulator = ({ scope, rows, columns, use }: typeof sum): boolean =>
    use === 2 && scope === a.scope && rows === a.rows && columns === b.columns;
  return (
    a.use === 0 && b.use === 1 && a.scope === b.scope && a.columns === b.rows && [result, sum].every(isAccumulator)
  );
}

const block: Trait = ({ definition }) => definition?.op !== Op.Function && 'be a function';

export const TRAITS: Readonly<Record<string, Trait>> = {
  value: must('be a value', (shape) => shape.type !== undefined && !shape.is(Op.TypeVoid)),
  void: must('be void', (shape) => shape.is(Op.TypeVoid)),
  ...scalars('bool', Op.TypeBool, 'an i1', 'i1'),
  ...scalars('int', Op.TypeInt, 'an integer', 'integers'),
  ...scalars('float', Op.TypeFloat, 'a float', 'floats'),
  numbers: must(
    'be a number or a vector of numbers',
    (shape) => hasScalar(shape, Op.TypeInt) || hasScalar(shape, Op.TypeFloat),
  ),
  number: must('be a number', (shape) => shape.is(Op.TypeInt) || shape.is(Op.TypeFloat)),
  intMatrix: must('be a cooperative matrix of integers', (shape) => shape.scalar?.op === Op.TypeInt),
  floatMatrix: must('be a cooperative matrix of floats', (shape) => shape.scalar?.op === Op.TypeFloat),
  i32: must('be an i32', isWord),
  size: (shape, { pointerBits }) =>
    !(shape.is(Op.TypeInt) && shape.bits === pointerBits) && `be as wide as an address (i${pointerBits})`,
  ...Object.fromEntries(
    [8, 16, 32, 64].map((bits) => [bits, must(`have ${bits}-bit components`, (shape) => shape.bits === bits)]),
  ),
  ...Object.fromEntries(
    [1, 2, 3, 4].map((lanes) => [
      `x${lanes}`,
      must(`have ${lanes} component${lanes > 1 ? 's' : ''}`, (shape) => shape.lanes === lanes),
    ]),
  ),
  standard: must('have 2, 3, 4, 8 or 16 components', ({ lanes }) => lanes === 1 || isStandardLength(lanes)),
  short: must('have at most 4 components', (shape) => shape.lanes <= 4),
  even: must('have 2, 4, 8 or 16 components', (shape) => shape.lanes > 1 && isPowerOfTwo(shape.lanes)),
  pointer: must('be a pointer', (shape) => shape.storage !== undefined),
  writable: must(
    'be a pointer to memory that can be written',
    ({ storage }) => storage !== undefined && !READ_ONLY_STORAGE.includes(storage),
  ),
  private: inStorage('Function'),
  global: inStorage('CrossWorkgroup'),
  texel: inStorage('Image'),
  local: inStorage('Workgroup'),
  generic: inStorage('Generic'),
  named: inStorage('Function', 'Workgroup', 'CrossWorkgroup'),
  output: inStorage('Function', 'Workgroup', 'CrossWorkgroup', 'Generic'),
  input: inStorage('Function', 'Workgroup', 'CrossWorkgroup', 'Generic', 'UniformConstant'),
  atomic: (shape, subject, at, other) =>
    (subject.isKernel ? TRAITS.output : inStorage('Workgroup', 'StorageBuffer', 'Uniform', 'Image'))(
      shape,
      subject,
      at,
      other,
    ),
  constant: must('be a constant', (shape) => shape.isConstant),
  nonzero: must('not be zero', (shape) => shape.number !== 0 || shape.definition!.operands.some(Boolean)),
  power: must('be a constant power of two', (shape) => isPowerOfTwo(shape.number ?? 0)),
  block,
  nullable: must('be a type that has a null', (shape) => shape.isNullable),
  reading: must('be a pipe for reading', ({ type }) => type!.operands[0] === AccessQualifier.ReadOnly),
  writing: must('be a pipe for writing', ({ type }) => type!.operands[0] === AccessQualifier.WriteOnly),
  product: (_, { shapes }) =>
    !isMatrixProduct(shapes) && 'be the sum of an A times a B and an accumulator, of sizes that fit',
  label: must('be the address of a block', ({ definition }) => definition === undefined),
  computed: must(
    'not be bfloat, which SPIR-V can only move and convert',
    ({ scalar }) => scalar?.op !== Op.TypeFloat || scalar.operands.length === 1,
  ),
  clockValue: must('be an i64 or a <2 x i32>', ({ bits, lanes }) => bits >= 32 && bits * lanes === 64),

  same: related('have the type of %', (shape, other) => shape.equals(other)),
  kind: related('be of the kind of %', (shape, other) => shape.scalar?.op === other.scalar?.op),
  element: related('have the component type of %', (shape, other) => shape.equals(other.component)),
  components: related('have the components of %', (shape, other) => shape.component.equals(other.component)),
  lanes: related(
    'have as many components as %',
    (shape, other) => shape.lanes === other.lanes && (shape.scalar === shape.type) === (other.scalar === other.type),
  ),
  width: related('have components as wide as those of %', (shape, other) => shape.bits === other.bits),
  narrower: related('have components no wider than those of %', (shape, other) => shape.bits <= other.bits),
  half: related('have components half as wide as those of %', (shape, other) => 2 * shape.bits === other.bits),
  resized: related(
    'differ in the width of its components from %',
    (shape, other) => shape.scalar !== other.scalar && (shape.bits !== other.bits || shape.scalar?.op === Op.TypeFloat),
  ),
  target: related(
    'point to what % points to',
    ({ pointee }, other) => !pointee || !other.pointee || pointee.equals(other.pointee),
  ),
  elsewhere: related('point into another storage class than %', (shape, other) => shape.storage !== other.storage),
  column: related('have the type of a column of %', (shape, other) => shape.equals(other.member(0))),
  row: related(
    'have a component for each column of %',
    (shape, other) => shape.memberCount === other.memberCount && shape.component.equals(other.member(0)?.component),
  ),
  pair,
  split: related('be a struct of % and as many i32', (shape, other) => {
    const exponent = shape.is(Op.TypeStruct) && shape.memberCount === 2 ? shape.member(1)! : undefined;
    return (
      exponent !== undefined &&
      other.equals(shape.member(0)) &&
      isWord(exponent.component) &&
      exponent.lanes === other.lanes
    );
  }),
  strided: (_, { words }, at) => at + 1 === words.length && 'be followed by a stride',
  constituents,
  chained,
  bitcast,
  member: (shape, subject, _, other) =>
    !shape.equals(subject.words.length > other + 1 ? memberAt(subject, subject.shapes[other], other + 1) : undefined) &&
    `have the type of the member of ${roleOf(other)} (${subject.shapes[other]}) that the indices name`,
  shuffled: (shape, { words }) => shape.lanes !== words.length - 3 && 'have a component for each index',
  packing: (shape, { words }, _, other) =>
    shape.is(Op.TypeInt) !== other < words.length && 'be a vector, or with a packed format an i32',

  scope: setting((scope) => scope > Scope.Invocation && 'be a scope from 0 to 4'),
  group: setting(
    (scope) => scope !== Scope.Workgroup && scope !== Scope.Subgroup && 'be Workgroup (2) or Subgroup (3)',
  ),
  clock: setting((scope) => (scope < Scope.Device || scope > Scope.Subgroup) && 'be a scope from 1 to 3'),
  weaker: related(
    'be ordered no more strongly than %',
    ({ number: failure = 0 }, { number: success = 0 }) => coveringFailure(success, failure) === success,
  ),
  semantics: semantics(0, ''),
  loading: semantics(MemorySemantics.Release | MemorySemantics.AcquireRelease, 'release'),
  storing: semantics(MemorySemantics.Acquire | MemorySemantics.AcquireRelease, 'acquire'),
};

/** The demands on literal operands. */
export const LITERAL_TRAITS: Readonly<Record<string, Trait>> = {
  lane: (_, { words, shapes }, at) =>
    words[at] !== 0xffffffff && words[at] >= shapes[1].lanes + shapes[2].lanes && 'be a component of the two vectors',
  count: (_, { words, shapes }, at) => words[at] !== shapes[0].lanes && `be the result's length, ${shapes[0].lanes}`,
  storage: (_, { words, shapes }, at) => words[at] !== shapes[0].storage && "be the result's storage class",
  operation: groupOperation,
  access: memoryAccess,
  control: (_, { words }, at) => (words[at] & 3) === 3 && 'not ask for a thing and its opposite',
  sized: (_, { words, shapes }, at) =>
    words[at] !== 0 && shapes[1].pointee?.bits !== 8 && 'be 0, unless the pointer is to bytes',
};
