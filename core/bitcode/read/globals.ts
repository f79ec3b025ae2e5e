/** Reads the records of variables, functions, aliases and comdats. */
import { callingConventionName } from '../../ir/calling-conventions.ts';
import { Constant } from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import { type Comdat, GlobalAlias, type GlobalValue, GlobalVariable, SANITIZER_MARKERS } from '../../ir/globals.ts';
import type { PointerType, Type } from '../../ir/types.ts';
import {
  CODE_MODELS,
  COMDAT_CODES,
  DLL_STORAGES,
  LINKAGE_CODES,
  ModuleCode,
  THREAD_LOCALS,
  UNNAMED_ADDRS,
  VISIBILITIES,
} from '../codes.ts';
import type { BitReader } from './bit-reader.ts';
import type { Context } from './context.ts';
import { checkedAddressSpace } from './types.ts';

export class GlobalReader {
  /** From LLVM 5 on, names stand in a table of their own. Before, a later block of the module gives them. */
  usesStringTable = false;
  readonly sections = [''];
  readonly collectors = [''];
  /** The functions that have a body, in the order of those. */
  readonly definitions: Func[] = [];
  private readonly r: BitReader;
  private readonly comdats: Comdat[] = [];
  /** Operands are constants, whose block follows these records. */
  private readonly unfinished: (() => void)[] = [];

  constructor(
    private readonly context: Context,
    private readonly cut: (offset: number, size: number) => string,
  ) {
    this.r = context.r;
  }

  finish(): void {
    for (const finish of this.unfinished) finish();
  }

  private takeName(): string {
    return this.usesStringTable ? this.cut(this.r.optional(), this.r.optional()) : '';
  }

  private takeOptional<T>(table: readonly T[], what: string): T {
    return this.r.pick(table, this.r.optional(), what);
  }

  private takeComdat(): Comdat | undefined {
    const id = this.r.optional();
    return id ? this.r.pick(this.comdats, id - 1, 'comdat') : undefined;
  }

  private later<Key extends string>(id: number, global: Record<Key, Constant | undefined>, key: Key): void {
    this.unfinished.push(() => {
      const value = this.context.valueAt(id);
      global[key] = value instanceof Constant ? value : this.r.fail('a global holds a value that is not constant');
    });
  }

  /** An operand that is stored plus one, or as 0 if there is none. */
  private takeOperand<Key extends string>(global: Record<Key, Constant | undefined>, key: Key): void {
    const id = this.r.optional();
    if (id) this.later(id - 1, global, key);
  }

  private pointerTo(type: Type, addressSpace: number): PointerType {
    return this.context.module.pointerTo(type, checkedAddressSpace(this.context, addressSpace));
  }

  /** A type and an address space, which the oldest records give together as a pointer. */
  private takePointer(): [Type, number] {
    const { r, context } = this;
    const pointee = context.pointees.get(r.lowAt(r.at));
    const pointer = context.takeType();
    return pointee && pointer.kind === 'pointer'
      ? [pointee, pointer.addressSpace]
      : r.fail('a global has no pointer type');
  }

  private add(global: GlobalValue, name: string): void {
    this.context.addValue(this.context.module.insert(global));
    if (global.name !== name) this.r.fail(`two globals are named @${name}`);
  }

  readComdat(): void {
    const { r } = this;
    const name = this.takeName();
    const selection = r.takeFrom(COMDAT_CODES, 'kind of comdat');
    const comdat = this.context.module.comdat(this.usesStringTable ? name : r.takeText(r.take()));
    this.comdats.push(Object.assign(comdat, { selection }));
  }

  readVariable(): void {
    const { r } = this;
    const name = this.takeName();
    const word = r.lowAt(r.at + 1);
    const [type, addressSpace] = word & 2 ? [this.context.takeValueType(), word >>> 2] : this.takePointer();
    const variable = new GlobalVariable(name, this.pointerTo(type, addressSpace), type);
    variable.isConstant = (r.take() & 1) === 1;
    this.takeOperand(variable, 'initializer');
    variable.linkage = r.takeFrom(LINKAGE_CODES, 'linkage');
    variable.align = r.decodeAlign(r.take());
    variable.section = r.takeFrom(this.sections, 'section');
    variable.visibility = this.takeOptional(VISIBILITIES, 'visibility');
    variable.threadLocal = this.takeOptional(THREAD_LOCALS, 'thread-local mode');
    variable.unnamedAddr = this.takeOptional(UNNAMED_ADDRS, 'kind of unnamed_addr');
    variable.externallyInitialized = r.optional() !== 0;
    variable.dllStorage = this.takeOptional(DLL_STORAGES, 'DLL storage');
    variable.comdat = this.takeComdat();
    variable.attributes = this.takeOptional(this.context.attributeLists, 'list of attributes').fn;
    variable.dsoLocal = r.optional() !== 0;
    variable.partition = this.takeName();
    const sanitizers = r.optional();
    if (sanitizers) variable.sanitizers = SANITIZER_MARKERS.filter((_, bit) => (sanitizers >> bit) & 1);
    variable.codeModel = this.takeOptional(CODE_MODELS, 'code model');
    this.add(variable, name);
  }

  readFunction(): void {
    const { r, context } = this;
    const name = this.takeName();
    const typeId = r.lowAt(r.at);
    const type = context.takeFunctionType();
    const addressSpace =
      r.left > FIELDS_AHEAD_OF_ADDRESS_SPACE
        ? r.lowAt(r.at + FIELDS_AHEAD_OF_ADDRESS_SPACE)
        : context.programAddressSpace;
    const fn = new Func(name, this.pointerTo(type, addressSpace), type);
    const { properties } = fn;
    properties.callingConv = callingConventionName(r.take() & 1023);
    fn.isPending = r.take() === 0;
    properties.linkage = r.takeFrom(LINKAGE_CODES, 'linkage');
    properties.attributes = context.attributesFor(r.take(), typeId);
    properties.align = r.decodeAlign(r.take());
    properties.section = r.takeFrom(this.sections, 'section');
    properties.visibility = r.takeFrom(VISIBILITIES, 'visibility');
    properties.gc = this.takeOptional(this.collectors, 'garbage collector');
    properties.unnamedAddr = this.takeOptional(UNNAMED_ADDRS, 'kind of unnamed_addr');
    this.takeOperand(fn, 'prologue');
    properties.dllStorage = this.takeOptional(DLL_STORAGES, 'DLL storage');
    properties.comdat = this.takeComdat();
    this.takeOperand(fn, 'prefix');
    this.takeOperand(fn, 'personality');
    properties.dsoLocal = r.optional() !== 0;
    r.optional();
    properties.partition = this.takeName();
    if (fn.isPending) this.definitions.push(fn);
    this.add(fn, name);
  }

  readAlias(code: ModuleCode): void {
    const { r } = this;
    const name = this.takeName();
    const [type, addressSpace] =
      code === ModuleCode.oldAlias ? this.takePointer() : [this.context.takeType(), r.take()];
    const alias = new GlobalAlias(
      name,
      this.pointerTo(type, addressSpace),
      type,
      code === ModuleCode.ifunc ? 'ifunc' : 'alias',
    );
    this.later(r.take(), alias, 'target');
    alias.linkage = r.takeFrom(LINKAGE_CODES, 'linkage');
    alias.visibility = this.takeOptional(VISIBILITIES, 'visibility');
    if (code !== ModuleCode.ifunc) {
      alias.dllStorage = this.takeOptional(DLL_STORAGES, 'DLL storage');
      alias.threadLocal = this.takeOptional(THREAD_LOCALS, 'thread-local mode');
      alias.unnamedAddr = this.takeOptional(UNNAMED_ADDRS, 'kind of unnamed_addr');
    }
    alias.dsoLocal = r.optional() !== 0;
    alias.partition = this.takeName();
    this.add(alias, name);
  }
}

/** In a function's record, counted from behind its type. */
const FIELDS_AHEAD_OF_ADDRESS_SPACE = 15;
