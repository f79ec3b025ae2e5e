/** Operands that instructions and constant expressions have in common. */
import { FLOAT_PREDICATES, INT_PREDICATES, type OpcodeInfo, OPCODES, type Predicate } from '../../ir/opcodes.ts';
import { CASTS, FIRST_INT_PREDICATE, FLOAT_OPERATORS, INT_OPERATORS } from '../codes.ts';

/** By `OpcodeInfo.id`, the number of a binary operator or a cast. */
export const OPERATOR_NUMBERS: readonly number[] = Object.values(OPCODES).map(({ name }) =>
  Math.max(...[INT_OPERATORS, FLOAT_OPERATORS, CASTS].map((table) => table.indexOf(name))),
);

const FLOAT_NUMBERS = new Map<Predicate, number>(FLOAT_PREDICATES.map((name, index) => [name, index]));
const INT_NUMBERS = new Map<Predicate, number>(
  INT_PREDICATES.map((name, index) => [name, FIRST_INT_PREDICATE + index]),
);

export const predicateNumber = (info: OpcodeInfo, predicate: Predicate): number =>
  (info === OPCODES.fcmp ? FLOAT_NUMBERS : INT_NUMBERS).get(predicate)!;
