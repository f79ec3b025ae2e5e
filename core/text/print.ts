/** IR as text, for people and tests. */
import { Func } from '../ir/function.ts';
import { GlobalAlias, GlobalValue, GlobalVariable } from '../ir/globals.ts';
import { Instruction } from '../ir/instruction.ts';
import { LocalValue } from '../ir/local-value.ts';
import type { Module } from '../ir/module.ts';
import { Value } from '../ir/value.ts';
import { localText, numberLocals } from './write/constants.ts';
import { GlobalPrinter } from './write/globals.ts';
import { TextWriter } from './write/module.ts';

function decode(chunks: readonly Uint8Array[]): string {
  const decoder = new TextDecoder();
  return chunks.map((chunk) => decoder.decode(chunk)).join('');
}

function printed(module: Module | undefined, print: (printer: GlobalPrinter) => void): string {
  const printer = new GlobalPrinter();
  printer.followVersion(module?.dialect.version ?? 0);
  print(printer);
  return decode(printer.out.cut());
}

export const printModule = (module: Module): string => decode(new TextWriter(module).finish());

/** A global's whole definition, an instruction's line, or any other value with its type. Metadata is numbered from 0. */
export function printValue(value: Value): string {
  const func = value instanceof LocalValue ? value.func : undefined;
  if (func) numberLocals(func);
  if (value instanceof Func) value.load();
  return printed((value instanceof GlobalValue ? value : func)?.parent, (printer) => {
    if (value instanceof Func) printer.func(value);
    else if (value instanceof GlobalVariable) printer.variable(value);
    else if (value instanceof GlobalAlias) printer.alias(value);
    else if (value instanceof Instruction) printer.instruction(value);
    else printer.typed(value);
  }).trim();
}

/** Names the values of one function as the printer would: `%x`, `%3`, `@g`, `42`. Valid until the function is edited. */
export function valueNamer(fn: Func): (value: Value) => string {
  numberLocals(fn);
  return (value) =>
    value instanceof LocalValue ? localText(value) : printed(fn.module, (printer) => printer.value(value));
}

/** Prints instructions of one function, numbering it only once. Valid until the function is edited. */
export function instructionPrinter(fn: Func): (instruction: Instruction) => string {
  numberLocals(fn);
  return (instruction) => printed(fn.module, (printer) => printer.instruction(instruction)).trim();
}

// The IR cannot import its printer, yet `${value}` is the first thing that one tries when debugging a pass.
Value.prototype.toString = function (this: Value): string {
  return printValue(this);
};
