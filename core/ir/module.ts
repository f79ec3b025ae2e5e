import { type Attribute, AttributeList, AttributeSet } from './attributes.ts';
import { type Chain, chainToArray, link, unlink } from './chain.ts';
import type { Constant } from './constants.ts';
import { DataLayout } from './data-layout.ts';
import { Dialect } from './dialect.ts';
import { Func } from './function.ts';
import { type Comdat, GlobalAlias, type GlobalValue, GlobalVariable, type Linkage } from './globals.ts';
import type { Writable } from './instruction.ts';
import type { MDNode } from './metadata.ts';
import type { Source } from './source.ts';
import {
  type FunctionType,
  namedStructType,
  pointerType,
  type PointerType,
  setStructBody,
  type StructType,
  type Type,
} from './types.ts';

/** Reads function bodies when they are first touched. A reader marks those functions with `isPending`. */
export interface BodyLoader {
  /** Calls `fn.beginRead()`, then links the blocks. May be asked again for a body that was freed. */
  load(fn: Func): void;
  /** For a function that was marked with `hasUnreadAttachments`: sets them, and clears the mark. */
  loadAttachments?(fn: GlobalValue): void;
  /** The functions whose bodies, as they are in the source, may refer to the global. */
  mentioning(global: GlobalValue): Iterable<Func>;
}

export interface FunctionOptions {
  readonly callingConv?: string;
  readonly linkage?: Linkage;
  /** A list stands for function attributes. */
  readonly attributes?: AttributeList | readonly (Attribute | string)[];
  readonly before?: Func;
}

export interface VariableOptions {
  readonly initializer?: Constant;
  readonly addressSpace?: number;
  readonly linkage?: Linkage;
  readonly isConstant?: boolean;
  readonly align?: number;
  readonly before?: GlobalVariable;
}

class GlobalList implements Chain<GlobalValue> {
  first: GlobalValue | undefined = undefined;
  last: GlobalValue | undefined = undefined;
  snapshot: readonly GlobalValue[] | undefined = undefined;

  get items(): readonly GlobalValue[] {
    return (this.snapshot ??= chainToArray<GlobalValue>(this));
  }
}

export class Module {
  /** Shown in the `; ModuleID` comment. */
  id: string;
  sourceFileName: string | undefined = undefined;
  triple = '';
  /** The `target datalayout` string; empty if there is none. */
  dataLayoutText = '';
  /** The lines of `module asm`. */
  inlineAsm: string[] = [];
  readonly dialect = new Dialect();
  /** Goes up with every change to a global, to named metadata or to a function's body. */
  readonly edits: number = 0;
  /** Goes up with every change but those to a function's body. */
  readonly globalEdits: number = 0;
  /** @internal How often a global has been given another name. */
  renames = 0;
  /** @internal */
  loader: BodyLoader | undefined = undefined;
  /** @internal Called on each body as it comes from the source. */
  onBodyLoaded: ((fn: Func) => void) | undefined = undefined;
  /** @internal The functions that were read, and may not have logged their uses. */
  readonly unindexed: Func[] = [];
  private readonly mentionsLoaded = new Set<GlobalValue>();
  private readonly functionList = new GlobalList();
  private readonly variableList = new GlobalList();
  private readonly aliasList = new GlobalList();
  private readonly symbols = new Map<string, GlobalValue>();
  private readonly structs = new Map<string | number, StructType>();
  private readonly comdats = new Map<string, Comdat>();
  private readonly namedNodes = new Map<string, readonly MDNode[]>();
  private lastSuffix = 0;
  private lastStructSuffix = -1;
  private layout: { key: string; value: DataLayout } | undefined = undefined;

  /** `source` is text that `sourceOffset`s point into. */
  constructor(
    id = '',
    readonly source?: Source,
  ) {
    this.id = id;
  }

  /** Without a `target datalayout`, that of the triple if it is a GPU's, or else LLVM's default. */
  get dataLayout(): DataLayout {
    const key = this.dataLayoutText || this.triple;
    if (this.layout?.key !== key) {
      this.layout = {
        key,
        value: this.dataLayoutText ? new DataLayout(this.dataLayoutText) : DataLayout.forTriple(this.triple),
      };
    }
    return this.layout.value;
  }

  /** @internal That of functions. No triple implies one, so a module that states no layout need not make its own. */
  get programAddressSpace(): number {
    return this.dataLayoutText === '' ? 0 : this.dataLayout.programAddressSpace;
  }

  /** A pointer in this module's dialect: `pointee` is kept only if its pointers are typed. */
  pointerTo(pointee: Type, addressSpace = 0): PointerType {
    return pointerType(addressSpace, this.dialect.pointers === 'typed' ? pointee : undefined);
  }

  /** A snapshot of the definitions and declarations. */
  get functions(): readonly Func[] {
    return this.functionList.items as readonly Func[];
  }

  /** A snapshot of the functions that have a body. */
  get definitions(): Func[] {
    return this.functions.filter((fn) => !fn.isDeclaration);
  }

  get variables(): readonly GlobalVariable[] {
    return this.variableList.items as readonly GlobalVariable[];
  }

  /** Aliases and ifuncs. */
  get aliases(): readonly GlobalAlias[] {
    return this.aliasList.items as readonly GlobalAlias[];
  }

  get globals(): GlobalValue[] {
    return [...this.variables, ...this.aliases, ...this.functions];
  }

  getGlobal(name: string): GlobalValue | undefined {
    return this.symbols.get(name);
  }

  getFunction(name: string): Func | undefined {
    const global = this.symbols.get(name);
    return global instanceof Func ? global : undefined;
  }

  getVariable(name: string): GlobalVariable | undefined {
    const global = this.symbols.get(name);
    return global instanceof GlobalVariable ? global : undefined;
  }

  /** A new function with no body. A name that is taken gets a suffix. */
  addFunction(name: string, type: FunctionType, options: FunctionOptions = {}): Func {
    const { callingConv = '', linkage = 'external', attributes = AttributeList.EMPTY, before } = options;
    const fn = new Func(name, this.pointerTo(type, this.programAddressSpace), type);
    fn.callingConv = callingConv;
    fn.linkage = linkage;
    fn.attributes =
      attributes instanceof AttributeList ? attributes : new AttributeList(AttributeSet.of(...attributes));
    return this.insert(fn, before);
  }

  /** The function with this name, declared now if there is none. It is an error if it has another type. */
  declare(name: string, type: FunctionType, options: FunctionOptions = {}): Func {
    const known = this.symbols.get(name);
    if (!known) return this.addFunction(name, type, options);
    if (known instanceof Func && known.functionType === type) return known;
    throw new Error(`@${name} is needed with type ${type}, but the module has it with type ${known.valueType}`);
  }

  /** A new variable. A name that is taken gets a suffix. */
  addVariable(
    name: string,
    valueType: Type,
    { addressSpace = 0, before, ...properties }: VariableOptions = {},
  ): GlobalVariable {
    const variable = new GlobalVariable(name, this.pointerTo(valueType, addressSpace), valueType);
    return this.insert(Object.assign(variable, properties), before);
  }

  /** Adds a global ahead of `before` or at the end of its list, or moves it there. */
  insert<G extends GlobalValue>(global: G, before?: G): G {
    if (global === before) return global;
    if (global.parent) global.parent.release(global);
    const list = this.listOf(global);
    link<GlobalValue>(list, global, before);
    list.snapshot = undefined;
    global.parent = this;
    this.claimName(global, global.label);
    return global;
  }

  /** @internal */
  release(global: GlobalValue): void {
    this.noteEdit();
    const list = this.listOf(global);
    unlink<GlobalValue>(list, global);
    list.snapshot = undefined;
    this.symbols.delete(global.label);
    global.parent = undefined;
  }

  /** @internal */
  rename(global: GlobalValue, wanted: string): void {
    this.renames++;
    this.symbols.delete(global.label);
    this.claimName(global, wanted);
  }

  private claimName(global: GlobalValue, wanted: string): void {
    this.noteEdit();
    let name = wanted;
    while (this.symbols.has(name)) name = `${wanted}.${++this.lastSuffix}`;
    global.label = name;
    global.printed = undefined;
    if (name) this.symbols.set(name, global);
  }

  private listOf(global: GlobalValue): GlobalList {
    if (global instanceof Func) return this.functionList;
    return global instanceof GlobalAlias ? this.aliasList : this.variableList;
  }

  /** Every named struct that was read or added, used or not. */
  get structTypes(): StructType[] {
    return [...this.structs.values()];
  }

  getStruct(name: string | number): StructType | undefined {
    return this.structs.get(name);
  }

  /** A new named struct, opaque if no fields are given. A name that is taken gets a suffix; an empty one a number. */
  addStruct(wanted: string | number, fields?: readonly Type[], packed = false): StructType {
    let name = wanted === '' ? this.structs.size : wanted;
    while (this.structs.has(name)) name = typeof name === 'number' ? name + 1 : `${wanted}.${++this.lastStructSuffix}`;
    const struct = namedStructType(name);
    if (fields) setStructBody(struct, fields, packed);
    this.structs.set(name, struct);
    return struct;
  }

  /** Frees a struct's name, so that a replacement can take it. The caller replaces every mention of the old struct. */
  forgetStruct(struct: StructType): void {
    this.structs.delete(struct.name!);
  }

  /** The comdat with this name, made now if there is none. */
  comdat(name: string): Comdat {
    if (!this.comdats.has(name)) this.comdats.set(name, { name, selection: 'any' });
    return this.comdats.get(name)!;
  }

  /** `!name = !{!0, !1}`, in the order in which they were added. */
  get namedMetadata(): ReadonlyMap<string, readonly MDNode[]> {
    return this.namedNodes;
  }

  /** Sets a named list, or removes it if `nodes` is undefined. */
  setNamedMetadata(name: string, nodes: readonly MDNode[] | undefined): void {
    if (!nodes && !this.namedNodes.has(name)) return;
    this.noteEdit();
    if (nodes) this.namedNodes.set(name, [...nodes]);
    else this.namedNodes.delete(name);
  }

  addNamedMetadata(name: string, ...nodes: readonly MDNode[]): void {
    this.setNamedMetadata(name, [...(this.namedNodes.get(name) ?? []), ...nodes]);
  }

  /** Reads every body that is still in the source. After this, `dialect.version` is final. */
  loadAll(): void {
    for (const fn of this.functions) fn.load();
  }

  /** Counts a change that the IR cannot see for itself, such as one to `triple` or inside a metadata node. */
  noteEdit(): void {
    const self = this as Writable<Module>;
    self.edits++;
    self.globalEdits++;
  }

  /** @internal */
  noteBodyEdit(): void {
    (this as Writable<Module>).edits++;
  }

  /** @internal */
  loadBody(fn: Func): void {
    this.loader!.load(fn);
    this.onBodyLoaded?.(fn);
  }

  /** @internal */
  noteUnloaded(fn: Func): void {
    if (this.unindexed.length !== 0 && this.unindexed[this.unindexed.length - 1] === fn) this.unindexed.pop();
    if (this.mentionsLoaded.size) this.mentionsLoaded.clear();
  }

  /** @internal */
  indexUsesOf(global: GlobalValue): void {
    if (this.loader && !this.mentionsLoaded.has(global)) {
      for (const fn of this.loader.mentioning(global)) fn.load();
      this.mentionsLoaded.add(global);
    }
    if (this.unindexed.length) for (const fn of this.unindexed.splice(0)) if (!fn.isPending) fn.indexUses();
  }
}
