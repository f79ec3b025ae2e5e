/** Telling a debugger which value a source variable holds. */
import { createInstruction } from '../ir/any-instruction.ts';
import type { Instruction } from '../ir/instruction.ts';
import { int } from '../ir/constants.ts';
import { debugExpression, type MDNode, MetadataValue, ValueMetadata } from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';
import { functionType, I64, METADATA, VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

export interface DebugValue {
  readonly value: Value;
  /** A `DILocalVariable`. */
  readonly variable: MDNode;
  readonly expression?: MDNode;
  readonly location: MDNode | undefined;
  /** The value is the variable's address, which makes this a `dbg.declare`. */
  readonly isAddress?: boolean;
}

const RECORDS_SINCE = 19;

/** A module may not mix debug records with debug intrinsics. */
const usesRecords = (module: Module): boolean =>
  module.dialect.version >= RECORDS_SINCE &&
  !module.getFunction('llvm.dbg.value') &&
  !module.getFunction('llvm.dbg.declare');

/** Inserts a `#dbg_value` record or a call to `llvm.dbg.value`, whichever the module uses, unless `asRecord` says. */
export function insertDebugValue(
  { value, variable, expression = debugExpression(), location, isAddress }: DebugValue,
  before: Instruction,
  asRecord = usesRecords(before.module),
): Instruction {
  const operands: Value[] = [new ValueMetadata(value), variable, expression].map((item) => new MetadataValue(item));
  const kind = isAddress ? 'declare' : 'value';
  const made = asRecord
    ? createInstruction(`dbg_${kind}`, VOID, operands)
    : intrinsicCall(before.module, `llvm.dbg.${kind}`, operands);
  made.debugLoc = location;
  return made.insertBefore(before);
}

function intrinsicCall(module: Module, name: string, operands: readonly Value[]): Instruction {
  const callee =
    module.getFunction(name) ??
    module.addFunction(name, functionType(VOID, [METADATA, METADATA, METADATA]), {
      attributes: ['nofree', 'nosync', 'nounwind', 'readnone', 'speculatable', 'willreturn'],
    });
  // Until LLVM 6 an offset followed the value.
  const args = callee.args.length > operands.length ? operands.toSpliced(1, 0, int(I64, 0)) : operands;
  return createInstruction('call', VOID, [...args, callee], { functionType: callee.functionType });
}
