/** Writes the records of variables, functions, aliases and comdats. */
import { AttributeList } from '../../ir/attributes.ts';
import { callingConventionNumber } from '../../ir/calling-conventions.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import {
  type Comdat,
  type GlobalAlias,
  type GlobalValue,
  type GlobalVariable,
  SANITIZER_MARKERS,
} from '../../ir/globals.ts';
import type { Module } from '../../ir/module.ts';
import { textToBytes } from '../../ir/strings.ts';
import {
  CODE_MODELS,
  COMDAT_CODES,
  DLL_STORAGES,
  encodeAlign,
  LINKAGE_CODES,
  ModuleCode,
  THREAD_LOCALS,
  UNNAMED_ADDRS,
  VISIBILITIES,
} from '../codes.ts';
import type { RecordWriter } from './record-writer.ts';
import { Numbering, type Tables } from './tables.ts';

/** The low numbers of these linkages also imply a comdat. */
const RENUMBERED = /^(weak|linkonce)/;
const LINKAGE_NUMBERS = new Map(
  LINKAGE_CODES.map((linkage) => [
    linkage,
    RENUMBERED.test(linkage!) ? LINKAGE_CODES.lastIndexOf(linkage) : LINKAGE_CODES.indexOf(linkage),
  ]),
);

export class GlobalWriter {
  /** The table of names. */
  readonly names: string[] = [];
  private namesLength = 0;
  private readonly sections = new Numbering(['']);
  private readonly collectors = new Numbering(['']);
  private readonly comdats = new Numbering<Comdat | undefined>([undefined]);

  constructor(
    private readonly out: RecordWriter,
    private readonly tables: Tables,
    private readonly idOf: (constant: Constant) => number,
  ) {}

  /** In the order variables, functions, aliases. */
  write({ variables, functions, aliases }: Module): void {
    const { out, sections, collectors, comdats } = this;
    const numberNames = ({ properties: { section, comdat, gc } }: GlobalValue): void => {
      sections.idOf(section);
      comdats.idOf(comdat);
      collectors.idOf(gc);
    };
    variables.forEach(numberNames);
    functions.forEach(numberNames);
    for (const section of sections.items.slice(1)) out.textRecord(ModuleCode.section, section);
    for (const collector of collectors.items.slice(1)) out.textRecord(ModuleCode.gc, collector);
    for (const { name, selection } of comdats.items.slice(1) as Comdat[]) {
      this.addName(name);
      out.add(COMDAT_CODES.indexOf(selection === 'noduplicates' ? 'nodeduplicate' : selection));
      out.record(ModuleCode.comdat);
    }
    for (const variable of variables) this.writeVariable(variable);
    functions.forEach((fn) => this.writeFunction(fn));
    for (const alias of aliases) this.writeAlias(alias);
  }

  private addName(name: string): void {
    const size = /[^\0-\x7f]/.test(name) ? textToBytes(name).length : name.length;
    this.out.add(size && this.namesLength);
    this.out.add(size);
    if (size) this.names.push(name);
    this.namesLength += size;
  }

  private addStart(global: GlobalValue): void {
    this.addName(global.name);
    // Readers tell by the table of types that pointers are typed. A module that shows no pointer suits LLVM 14 too.
    if (global.type.pointee) this.tables.types.idOf(global.type);
    this.out.add(this.tables.types.idOf(global.valueType));
  }

  private plusOne(operand: Constant | undefined): number {
    return operand ? this.idOf(operand) + 1 : 0;
  }

  private writeVariable(variable: GlobalVariable): void {
    const { out } = this;
    this.addStart(variable);
    out.addAll(
      Number(variable.isConstant) | 2 | (variable.addressSpace << 2),
      this.plusOne(variable.initializer),
      LINKAGE_NUMBERS.get(variable.linkage)!,
      encodeAlign(variable.align),
      this.sections.idOf(variable.section),
      VISIBILITIES.indexOf(variable.visibility),
      THREAD_LOCALS.indexOf(variable.threadLocal),
      UNNAMED_ADDRS.indexOf(variable.unnamedAddr),
      variable.externallyInitialized,
      DLL_STORAGES.indexOf(variable.dllStorage),
      this.comdats.idOf(variable.comdat),
      this.tables.attributes.idOf(new AttributeList(variable.attributes)),
      variable.dsoLocal,
    );
    this.addName(variable.partition);
    out.add(variable.sanitizers.reduce((word, marker) => word | (1 << SANITIZER_MARKERS.indexOf(marker)), 0));
    out.add(Math.max(CODE_MODELS.indexOf(variable.codeModel), 0));
    out.record(ModuleCode.variable);
  }

  private writeFunction(fn: Func): void {
    const { out } = this;
    const { properties } = fn;
    this.addStart(fn);
    out.add(callingConventionNumber(properties.callingConv));
    out.add(Number(fn.isDeclaration));
    out.add(LINKAGE_NUMBERS.get(properties.linkage)!);
    out.add(this.tables.attributes.idOf(properties.attributes));
    out.add(encodeAlign(properties.align));
    out.add(this.sections.idOf(properties.section));
    out.add(VISIBILITIES.indexOf(properties.visibility));
    out.add(this.collectors.idOf(properties.gc));
    out.add(UNNAMED_ADDRS.indexOf(properties.unnamedAddr));
    out.add(this.plusOne(fn.prologue));
    out.add(DLL_STORAGES.indexOf(properties.dllStorage));
    out.add(this.comdats.idOf(properties.comdat));
    out.add(this.plusOne(fn.prefix));
    out.add(this.plusOne(fn.personality));
    out.add(Number(properties.dsoLocal));
    out.add(fn.addressSpace);
    if (properties.partition) this.addName(properties.partition);
    out.record(ModuleCode.function);
  }

  private writeAlias(alias: GlobalAlias): void {
    const { out } = this;
    this.addStart(alias);
    out.addAll(
      alias.addressSpace,
      this.idOf(alias.target),
      LINKAGE_NUMBERS.get(alias.linkage)!,
      VISIBILITIES.indexOf(alias.visibility),
    );
    if (alias.keyword === 'alias')
      out.addAll(
        DLL_STORAGES.indexOf(alias.dllStorage),
        THREAD_LOCALS.indexOf(alias.threadLocal),
        UNNAMED_ADDRS.indexOf(alias.unnamedAddr),
      );
    out.add(Number(alias.dsoLocal));
    this.addName(alias.partition);
    out.record(alias.keyword === 'alias' ? ModuleCode.alias : ModuleCode.ifunc);
  }
}
