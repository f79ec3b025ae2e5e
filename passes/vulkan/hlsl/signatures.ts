/** The types of the `llvm.spv.*` intrinsics. LLVM checks them when it reads a module, and so must we. */
import { type CallInst, errorAt, I1, I32, type Instruction, type Type, vectorType, VOID, withScalar } from 'passmill';
import type { Expansion, Expansions } from '../../spirv/expansions.ts';
import { isLegalVector, isOddInteger } from '../../spirv/legal-types.ts';

const isRegular = (type: Type): boolean =>
  type.bits > 0 && !isOddInteger(type) && (type.kind !== 'vector' || isLegalVector(type, 4));

/** The first of `a`, `f`, `i` and `t` in a signature fixes the overloaded type. */
const LETTERS: Readonly<Record<string, (type: Type, overloaded: Type) => boolean>> = {
  t: (type, overloaded) => type === overloaded,
  a: (type, overloaded) => type === overloaded && isRegular(type),
  f: (type, overloaded) => type === overloaded && isRegular(type) && type.scalar.kind === 'float',
  i: (type, overloaded) => type === overloaded && isRegular(type) && type.scalar.kind === 'int' && type.scalar !== I1,
  e: (type, overloaded) => type === overloaded.scalar,
  B: (type, overloaded) => type === withScalar(overloaded, I1),
  W: (type, overloaded) => type === withScalar(overloaded, I32),
  b: (type) => type === I1,
  w: (type) => type === I32,
  n: (type) => type.kind === 'int',
  r: (type) => type.kind === 'float',
  m: (type) => type === vectorType(I32, 4),
  2: (type) => type.kind === 'vector' && type.length === 2 && type.element.kind === 'float',
  v: (type) => type === VOID,
};

export const wrongType = (call: CallInst): Error =>
  errorAt(call, `@${call.callee.name} cannot have the type ${call.functionType}`);

function check(call: CallInst, signature: string): void {
  const types = call.functionType.parts;
  const overloaded = types[signature.search(/[afit]/)];
  if (types.length !== signature.length || !types.every((type, at) => LETTERS[signature[at]](type, overloaded)))
    throw wrongType(call);
}

/** Structuring needs the call's convergence token, so the calls that were put after `previous` take it over. */
function passOnToken(call: CallInst, previous: Instruction | undefined): void {
  for (let inst = call.prev; inst && inst !== previous; inst = inst.prev) {
    if (!inst.is('call')) continue;
    inst.bundles = call.bundles;
    inst.attributes = inst.attributes.withFn(inst.attributes.fn.with('convergent'));
  }
}

/** By name without `llvm.spv.`: a letter for the result and for each parameter, and the expansion. */
export type Intrinsics = Readonly<Record<string, readonly [signature: string, expand: Expansion]>>;

export const checkedExpansions = (intrinsics: Intrinsics): Expansions =>
  Object.fromEntries(
    Object.entries(intrinsics).map(([name, [signature, expand]]): [string, Expansion] => [
      `spv.${name}`,
      (b, args, call) => {
        check(call, signature);
        const previous = call.prev;
        const result = expand(b, args, call);
        if (call.bundles.length) passOnToken(call, previous);
        return result;
      },
    ]),
  );
