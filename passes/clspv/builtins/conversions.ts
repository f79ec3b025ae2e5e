/** `convert_<type>[_sat][_<rounding>]`. Vulkan's conversions neither saturate nor take a rounding mode. */
import { bool, type Type, withScalar } from 'passmill';
import { CONVERT } from '../../opencl/builtins/conversions.ts';
import type { Rewrite } from '../../opencl/builtins/site.ts';
import { powerOfTwo, roundToEven } from './math/toolkit.ts';
import { termsOf } from './rewrite.ts';
import { biasOf, type Formula, precisionOf, type Term } from './term.ts';

const ROUNDINGS = {
  _rte: roundToEven,
  _rtz: (x) => x.llvm('trunc'),
  _rtp: (x) => x.llvm('ceil'),
  _rtn: (x) => x.llvm('floor'),
} satisfies Record<string, Formula>;
export type Rounding = keyof typeof ROUNDINGS;

const largestFinite = (type: Type): number => (2 - 2 ** (1 - precisionOf(type))) * 2 ** biasOf(type);

/** Rounds a float to one that the narrower type holds exactly, so that the conversion has no choice left. */
export function roundToFit(x: Term, narrow: Type, rounding: Rounding): Term {
  const biased = x.bits().shl(1).ushr(x.precision);
  const exponent = biased
    .sub(x.bias)
    .llvm('smax', 1 - biasOf(narrow))
    .llvm('smin', biasOf(narrow));
  const last = exponent.sub(precisionOf(narrow) - 1);
  const rounded = ROUNDINGS[rounding](x.mul(powerOfTwo(x, last.neg()))).mul(powerOfTwo(x, last));
  const largest = largestFinite(narrow);
  const beyond = (away: Rounding): number => (rounding === '_rte' || rounding === away ? Infinity : largest);
  const bounded = rounded.unless(rounded.gt(largest), beyond('_rtp')).unless(rounded.lt(-largest), -beyond('_rtn'));
  return bounded.onlyIf(x.isFinite(), x).withSignOf(x);
}

function integerToFloat(x: Term, type: Type, isUnsigned: boolean, rounding: Rounding | undefined): Term {
  const spare = x.width - precisionOf(type);
  if (!rounding || rounding === '_rte' || spare <= 0) return x.cast(isUnsigned ? 'uitofp' : 'sitofp', type);
  const isNegative = isUnsigned ? x.ne(x) : x.lt(0);
  const size = x.negateIf(isNegative);
  const unit = x.like(1).shl(
    size
      .llvm('ctlz', x.wrap(bool(false)))
      .from(spare)
      .llvm('smax', 0),
  );
  const kept = size.and(unit.neg());
  const below = kept.cast('uitofp', type).llvm('minnum', largestFinite(type));
  if (rounding === '_rtz') return below.negateIf(isNegative);
  const above = kept.cast('uitofp', type).add(unit.onlyIf(kept.ne(size), 0).cast('uitofp', type));
  return (rounding === '_rtp' ? above.unless(isNegative, below) : below.unless(isNegative, above)).negateIf(isNegative);
}

function saturate(x: Term, bits: number, fromUnsigned: boolean, toUnsigned: boolean): Term {
  const [held, wanted] = [x.width - Number(!fromUnsigned), bits - Number(!toUnsigned)];
  const raised =
    fromUnsigned || (!toUnsigned && wanted >= held) ? x : x.llvm('smax', toUnsigned ? 0 : -(1n << BigInt(wanted)));
  return wanted < held ? raised.llvm(fromUnsigned ? 'umin' : 'smin', (1n << BigInt(wanted)) - 1n) : raised;
}

function floatToInteger(x: Term, type: Type, isUnsigned: boolean, saturates: boolean, rounding?: Rounding): Term {
  const whole = rounding && rounding !== '_rtz' ? ROUNDINGS[rounding](x) : x;
  const opcode = isUnsigned ? 'fptoui' : 'fptosi';
  if (!saturates) return whole.cast(opcode, type);
  return x.wrap(x.b.intrinsic(`${opcode}.sat`, withScalar(x.type, type), [whole.value]));
}

export function conversion(name: string): Rewrite | undefined {
  const [matched, unsigned, saturates, suffix] = CONVERT.exec(name) ?? [];
  if (!matched) return undefined;
  const rounding = suffix as Rounding | undefined;
  const toUnsigned = Boolean(unsigned);
  const convert = (x: Term, { scalar }: Type, fromUnsigned: boolean): Term => {
    if (x.isFloat && scalar.kind === 'float')
      return (rounding && scalar.bits < x.width ? roundToFit(x, scalar, rounding) : x).resize(scalar);
    if (x.isFloat) return floatToInteger(x, scalar, toUnsigned, Boolean(saturates), rounding);
    if (scalar.kind === 'float') return integerToFloat(x, scalar, fromUnsigned, rounding);
    return (saturates ? saturate(x, scalar.bits, fromUnsigned, toUnsigned) : x).resize(scalar, fromUnsigned);
  };
  return (site) => convert(termsOf(site)[0], site.type, site.isUnsigned(0)).value;
}
