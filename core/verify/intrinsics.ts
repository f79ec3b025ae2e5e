/** Checks calls to intrinsics: their signatures, and the arguments that must be constants. */
import { ConstantFloat, ConstantInt } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic, type IntrinsicInfo } from '../ir/intrinsics.ts';
import { compareType } from '../ir/result-types.ts';
import { type FunctionType, I1, I32, I8, type Type, VOID } from '../ir/types.ts';
import { once } from '../utils/basics.ts';

/**
 * A signature is the result and then the parameters, a letter each, as `LETTERS` explains them. A `!` marks an argument
 * that must be a constant, which LLVM knows whether or not the declaration says `immarg`. After a `|` stand the older
 * forms that LLVM still reads.
 */
const signatures = (): Record<string, string> => ({
  'f =': `sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs floor ceil trunc rint nearbyint
    round roundeven canonicalize arithmetic.fence`,
  'f = =': 'atan2 pow minnum maxnum minimum maximum minimumnum maximumnum copysign',
  'f = = =': 'fma fmuladd',
  'f = i': 'powi ldexp',
  'i l': 'lround llround lrint llrint fptosi.sat fptoui.sat',
  'i =': 'bitreverse ctpop',
  'w =': 'bswap',
  'i = =': 'smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect',
  'i = = =': 'fshl fshr',
  'i = 1!': 'abs',
  'i = 1!|i =': 'ctlz cttz',
  'i = = 4!': 'smul.fix umul.fix smul.fix.sat umul.fix.sat',
  'c f 4!': 'is.fpclass',
  'o i ^': ['sadd', 'uadd', 'ssub', 'usub', 'smul', 'umul'].map((name) => `${name}.with.overflow`).join(' '),
  'i v': 'add mul and or xor smax smin umax umin'.replace(/\w+/g, 'vector.reduce.$&'),
  'f v': 'fmax fmin fmaximum fminimum'.replace(/\w+/g, 'vector.reduce.$&'),
  'f = v': 'vector.reduce.fadd vector.reduce.fmul',
  '0 p p i 1!|0 p p i 4 1': 'memcpy memmove memcpy.inline',
  '0 p 8 i 1!|0 p 8 i 4 1': 'memset memset.inline',
  '0 p|0 i! p': 'lifetime.start lifetime.end',
  '0 p 4! 4! 4!': 'prefetch',
  'i p 1! 1! 1!|i p 1 1|i p 1': 'objectsize',
  '0 1': 'assume',
});

const LETTERS: Readonly<Record<string, (type: Type, signature: FunctionType) => boolean>> = {
  '=': (type, { result }) => type === result,
  '^': (type, { params }) => type === params[0],
  0: (type) => type === VOID,
  1: (type) => type === I1,
  4: (type) => type === I32,
  8: (type) => type === I8,
  f: (type) => type.scalar.kind === 'float',
  i: (type) => type.scalar.kind === 'int',
  p: (type) => type.kind === 'pointer',
  l: (type, { result }) => type.scalar.kind === 'float' && compareType(type) === compareType(result),
  w: ({ scalar }) => scalar.kind === 'int' && scalar.bits % 16 === 0,
  v: (type, { result }) => type.kind === 'vector' && type.element === result,
  c: (type, { params }) => type === compareType(params[0]),
  o: ({ parts }, { params }) => parts.length === 2 && parts[0] === params[0] && parts[1] === compareType(params[0]),
};

const formsByName = once(
  () =>
    new Map(
      Object.entries(signatures()).flatMap(([spelled, names]) => {
        const forms = spelled.split('|').map((form) => form.split(' '));
        return names.split(/\s+/).map((name) => [name, forms] as const);
      }),
    ),
);

/** The positions of the arguments that must be constants. Undefined if the intrinsic has no such signature. */
function immediatesOf({ functionType: type, attributes }: Func, info: IntrinsicInfo | undefined): number[] | undefined {
  const positions = [...type.params.keys()];
  if (!info) return positions.filter((at) => attributes.param(at).has('immarg'));
  const forms = formsByName().get(info.name);
  if (!forms) return [];
  const types = [type.result, ...type.params];
  const fitting = forms.find(
    (form) => form.length === types.length && form.every(([letter], at) => LETTERS[letter](types[at], type)),
  );
  return fitting && positions.filter((at) => fitting[at + 1].endsWith('!'));
}

const checked = new WeakMap<Func, { name: string; type: FunctionType; immediates: readonly number[] }>();

/** Only an intrinsic has rules for its calls. A callee that turns out to have none is marked. */
export function calleeProblem(call: Instruction, callee: Func): string | undefined {
  const { name, functionType: type } = callee;
  if (!callee.isIntrinsic) return void (callee.plainAs = { name, type });
  if (call.auxType !== type) return `@${name} is called as ${call.auxType}, but declared as ${type}`;
  let known = checked.get(callee);
  if (known?.name !== name || known.type !== type) {
    const immediates = immediatesOf(callee, calledIntrinsic(call));
    if (!immediates) return `@${name} cannot have the type ${type}`;
    if (!immediates.length) return void (callee.plainAs = { name, type });
    checked.set(callee, (known = { name, type, immediates }));
  }
  for (const index of known.immediates) {
    const argument = call.operands[index];
    if (!(argument instanceof ConstantInt || argument instanceof ConstantFloat))
      return `argument ${index + 1} of @${name} must be a constant`;
  }
  return undefined;
}
