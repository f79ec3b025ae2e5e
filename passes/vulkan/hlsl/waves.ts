/** The wave operations, which SPIR-V calls non-uniform group operations. */
import {
  type Builder,
  type CallInst,
  I1,
  I32,
  intType,
  isAggregate,
  memberCount,
  poison,
  type Value,
  vectorType,
  withScalar,
} from 'passmill';
import { spirvCall } from '../../spirv/dialect.ts';
import { GroupOperation, Scope } from '../../spirv/enums.generated.ts';
import type { Expansion } from '../../spirv/expansions.ts';
import { isLegalVector, isOddInteger, storedBits } from '../../spirv/legal-types.ts';
import { type Intrinsics, wrongType } from './signatures.ts';

const wave = (b: Builder, name: string, result: Value['type'], ...args: (Value | number)[]): Value =>
  spirvCall(b, `GroupNonUniform${name}`, result, [Scope.Subgroup, ...args]);

/** Applies a wave operation to the pieces of a value that SPIR-V has a type for. */
function piecewise(b: Builder, value: Value, call: CallInst, isSigned: boolean, apply: (piece: Value) => Value): Value {
  const { type } = value;
  if (isAggregate(type) || (type.kind === 'vector' && !isLegalVector(type, 4))) {
    let result: Value = poison(type);
    for (let index = 0; index < memberCount(type); index++) {
      const member = isAggregate(type) ? b.extractValue(value, index) : b.extractElement(value, index);
      const piece = piecewise(b, member, call, isSigned, apply);
      result = isAggregate(type) ? b.insertValue(result, piece, index) : b.insertElement(result, piece, index);
    }
    return result;
  }
  if (!type.bits) throw wrongType(call);
  if (!isOddInteger(type)) return apply(value);
  const stored = withScalar(type, intType(storedBits(type.scalar.bits)));
  return b.resize(apply(b.resize(value, stored, isSigned ? 'sext' : 'zext')), type);
}

const reduction =
  (forFloats: string, forIntegers: string, forBooleans: string): Expansion =>
  (b, [value], call) =>
    piecewise(b, value, call, forIntegers.startsWith('S'), (piece) => {
      const { scalar } = piece.type;
      const name = scalar.kind === 'float' ? forFloats : scalar === I1 ? `Logical${forBooleans}` : forIntegers;
      return wave(b, name, piece.type, GroupOperation.Reduce, piece);
    });

const ballot = (b: Builder, condition: Value): Value => wave(b, 'Ballot', vectorType(I32, 4), condition);

export const WAVE_INTRINSICS: Intrinsics = {
  'wave.readlane': [
    'ttw',
    (b, [value, lane], call) =>
      piecewise(b, value, call, false, (piece) => wave(b, 'Shuffle', piece.type, piece, lane)),
  ],
  'wave.all': ['bb', (b, [condition]) => wave(b, 'All', I1, condition)],
  'wave.any': ['bb', (b, [condition]) => wave(b, 'Any', I1, condition)],
  'wave.ballot': ['mb', (b, [condition]) => ballot(b, condition)],
  'wave.active.countbits': [
    'wb',
    (b, [condition]) => wave(b, 'BallotBitCount', I32, GroupOperation.Reduce, ballot(b, condition)),
  ],
  'wave.is.first.lane': ['b', (b) => wave(b, 'Elect', I1)],
  'wave.reduce.sum': ['tt', reduction('FAdd', 'IAdd', 'Xor')],
  'wave.reduce.max': ['tt', reduction('FMax', 'SMax', 'And')],
  'wave.reduce.min': ['tt', reduction('FMin', 'SMin', 'Or')],
  'wave.reduce.umax': ['tt', reduction('FMax', 'UMax', 'Or')],
  'wave.reduce.umin': ['tt', reduction('FMin', 'UMin', 'And')],
};
