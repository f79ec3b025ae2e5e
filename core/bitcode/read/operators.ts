/** Operands that instructions and constant expressions have in common. */
import {
  FLOAT_PREDICATES,
  INT_PREDICATES,
  type Opcode,
  type OpcodeInfo,
  OPCODES,
  type Predicate,
} from '../../ir/opcodes.ts';
import type { Type } from '../../ir/types.ts';
import { CASTS, FIRST_INT_PREDICATE, FLOAT_OPERATORS, INT_OPERATORS } from '../codes.ts';
import type { BitReader } from './bit-reader.ts';

const rowsOf = (opcodes: readonly (Opcode | undefined)[]): (OpcodeInfo | undefined)[] =>
  opcodes.map((opcode) => opcode && OPCODES[opcode]);
const [INT_ROWS, FLOAT_ROWS, CAST_ROWS] = [INT_OPERATORS, FLOAT_OPERATORS, CASTS].map(rowsOf);

export const takeOperator = (r: BitReader, type: Type): OpcodeInfo =>
  r.takeFrom(type.scalar.kind === 'float' ? FLOAT_ROWS : INT_ROWS, 'binary operator');

export const takeCast = (r: BitReader): OpcodeInfo => r.takeFrom(CAST_ROWS, 'cast');

export const takePredicate = (r: BitReader, isFloat: boolean): Predicate =>
  isFloat
    ? r.takeFrom(FLOAT_PREDICATES, 'predicate')
    : r.pick(INT_PREDICATES, r.take() - FIRST_INT_PREDICATE, 'predicate');
