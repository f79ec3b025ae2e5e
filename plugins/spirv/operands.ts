/** Walks an instruction's operands by the grammar. Every reader, printer and check of operands is built on this. */
import { Op } from '../../passes/spirv/enums.generated.ts';
import {
  enumerants,
  enumerantsIn,
  extendedSet,
  instructions,
  type OperandSpec,
  type Table,
} from '../../passes/spirv/grammar.ts';
import { decodeString, type Definitions, SpirvError, type SpirvInst, stringEnd } from './module.ts';

/** Supplies or consumes operands as the grammar asks for them. */
export interface OperandCursor {
  atEnd(): boolean;
  /** Handles one operand and returns its first word. */
  next(kind: string): number;
}

const required = (kind: string): OperandSpec => ({ kind, optional: false, repeated: false });
const ANY_IDS: readonly OperandSpec[] = [{ kind: 'IdRef', optional: true, repeated: true }];
const PAIRS: Readonly<Record<string, readonly OperandSpec[]>> = {
  PairLiteralIntegerIdRef: [required('LiteralContextDependentNumber'), required('IdRef')],
  PairIdRefLiteralInteger: [required('IdRef'), required('LiteralInteger')],
  PairIdRefIdRef: [required('IdRef'), required('IdRef')],
};

export const isIdKind = (kind: string): boolean => kind.startsWith('Id');

/** The table of the set that an OpExtInst belongs to, if it is a known one. */
export function extendedSetOf(inst: SpirvInst, definitions: Definitions): Table | undefined {
  const set = definitions.get(inst.operands[0]);
  if (set?.op !== Op.ExtInstImport) throw new SpirvError(`%${inst.operands[0]} is not an extended instruction set`);
  return extendedSet(decodeString(set.operands));
}

/**
 * Asks the cursor for each operand of `specs`, and for those that the values of earlier ones bring with them.
 * `set` finds the extended instruction set, once its operand has been handled.
 */
export function followGrammar(
  specs: readonly OperandSpec[],
  cursor: OperandCursor,
  set?: () => Table | undefined,
): void {
  for (const { kind, optional, repeated } of specs) {
    do {
      if (cursor.atEnd()) {
        if (optional) break;
        throw new SpirvError(`a ${kind} operand is missing`);
      }
      if (isIdKind(kind)) cursor.next(kind);
      else if (kind in PAIRS) followGrammar(PAIRS[kind], cursor);
      else if (kind === 'LiteralExtInstInteger')
        return followGrammar(extendedOperands(cursor.next(kind), set?.()), cursor);
      else for (const more of operandsBroughtBy(kind, cursor.next(kind))) followGrammar(more, cursor);
    } while (repeated);
  }
}

function extendedOperands(number: number, set: Table | undefined): readonly OperandSpec[] {
  const entry = set?.get(number);
  if (set && !entry) throw new SpirvError(`unknown extended instruction ${number}`);
  return entry?.operands ?? ANY_IDS;
}

function operandsBroughtBy(kind: string, value: number): (readonly OperandSpec[])[] {
  const table = kind === 'LiteralSpecConstantOpInteger' ? instructions : enumerants(kind);
  const entries = table ? enumerantsIn(table, value) : [];
  if (!entries) throw new SpirvError(`${value} is not a known ${kind}`);
  return entries.map((entry) => entry.operands);
}

/** Calls `visit` with the kind of each operand and its range in `inst.operands`. Throws if they do not fit. */
export function forEachOperand(
  inst: SpirvInst,
  definitions: Definitions,
  visit: (kind: string, start: number, end: number) => void,
): void {
  const words = inst.operands;
  let at = 0;
  const cursor: OperandCursor = {
    atEnd: () => at >= words.length,
    next(kind) {
      const start = at;
      if (kind === 'LiteralString') at = stringEnd(words, start);
      else if (kind === 'LiteralContextDependentNumber')
        at += Math.ceil(literalTypeOf(inst, definitions).operands[0] / 32);
      else at++;
      if (at > words.length) throw new SpirvError(`a ${kind} operand is cut short`);
      visit(kind, start, at);
      return words[start];
    },
  };
  followGrammar(instructions.get(inst.op)!.operands, cursor, () => extendedSetOf(inst, definitions));
  if (at < words.length) throw new SpirvError('too many operands');
}

/** The integer or float type of the literal numbers of a constant or a switch. */
export function literalTypeOf(inst: SpirvInst, definitions: Definitions): SpirvInst {
  const type = definitions.literalType(inst);
  if (!type?.operands[0]) throw new SpirvError('a literal number needs an integer or float type');
  return type;
}
