/** The integer dot products of cl_khr_integer_dot_product and of Arm's extensions. */
import { I32, I8, type Value, vectorType } from 'passmill';
import type { Rewrite, Site } from '../../opencl/builtins/site.ts';
import { termsOf } from './rewrite.ts';
import type { Term } from './term.ts';

const NAME = /^(?:arm_)?dot(_acc)?(_sat)?(?:_4x8packed_([su])([su])_u?int)?$/;
/** SPIR-V's only `PackedVectorFormat`. */
const FORMAT_4X8 = 0;

export interface DotSupport {
  /** SPIR-V 1.6 has instructions for them. */
  readonly hasInstructions: boolean;
  readonly hasBytes: boolean;
}

interface Factor {
  readonly term: Term;
  readonly isUnsigned: boolean;
}

function byInstruction(site: Site, factors: Factor[], saturated: Term | undefined, hasBytes: boolean): Value {
  const [first, second] = factors[0].isUnsigned && !factors[1].isUnsigned ? factors.toReversed() : factors;
  const signs = first.isUnsigned ? 'U' : second.isUnsigned ? 'SU' : 'S';
  const isPacked = first.term.type === I32 || (first.term.width === 8 && !hasBytes);
  return site.spirv(`${signs}Dot${saturated ? 'AccSat' : ''}`, [
    ...[first, second].map(({ term: { value } }) => (isPacked ? site.b.reinterpret(value, I32) : value)),
    ...(saturated ? [saturated.value] : []),
    ...(isPacked ? [FORMAT_4X8] : []),
  ]);
}

function byLanes(factors: Factor[], saturated: Term | undefined): Value {
  const [left, right] = factors.map(({ term, isUnsigned }) => {
    const vector = term.type === I32 ? term.wrap(term.b.reinterpret(term.value, vectorType(I8, 4))) : term;
    return vector.resize(I32, isUnsigned);
  });
  const sum = left
    .mul(right)
    .lanes()
    .reduce((total, lane) => total.add(lane));
  const intrinsic = factors.every(({ isUnsigned }) => isUnsigned) ? 'uadd.sat' : 'sadd.sat';
  return (saturated ? sum.llvm(intrinsic, saturated) : sum).value;
}

export function dotProduct(name: string, { hasInstructions, hasBytes }: DotSupport): Rewrite | undefined {
  const [matched, accumulates, saturates, ...signs] = NAME.exec(name) ?? [];
  if (!matched) return undefined;
  return (site) => {
    if (site.type !== I32) return undefined;
    const terms = termsOf(site);
    const factors = [0, 1].map((at) => ({
      term: terms[at],
      isUnsigned: signs[at] ? signs[at] === 'u' : site.isUnsigned(at),
    }));
    const saturated = saturates ? terms[2] : undefined;
    const product = hasInstructions ? byInstruction(site, factors, saturated, hasBytes) : byLanes(factors, saturated);
    return accumulates && !saturates ? site.b.add(product, terms[2].value) : product;
  };
}
