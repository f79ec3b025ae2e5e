/** The tables that records refer to by number, shared by the parts of the reader. */
import { AttributeList } from '../../ir/attributes.ts';
import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import type { Module } from '../../ir/module.ts';
import type { FunctionType, Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { FIXED_SYNC_SCOPES } from '../codes.ts';
import type { BitReader } from './bit-reader.ts';

export class Context {
  readonly types: Type[] = [];
  /** By the number of a pointer type. Old records rely on them even when pointers are read as opaque. */
  readonly pointees = new Map<number, Type>();
  /** By the number of a function type, the numbers of its parameters' types. Only where pointers are typed. */
  readonly parameterIds = new Map<number, readonly number[]>();
  /** The globals, then the module's constants. */
  private readonly shared: Value[] = [];
  /** The values of the body that is being read, numbered behind those. Each body gets a new list, which dies young with it. */
  private own: Value[] = this.shared;
  private firstOwn = 0;
  valueCount = 0;
  readonly attributeLists = [AttributeList.EMPTY];
  /** Until LLVM 13, `byval` and the like could leave their type to the pointer. */
  hasUntypedAttributes = false;
  readonly metadataKinds = new Map<number, string>();
  readonly bundleTags: string[] = [];
  syncScopes = FIXED_SYNC_SCOPES;
  /** From the stated data layout alone: what a record means does not depend on the triple. */
  allocaAddressSpace = 0;
  programAddressSpace = 0;
  /** The blocks that a `blockaddress` names, by position. They outlive the reading of their function. */
  readonly addressedBlocks = new Map<Func, Map<number, Block>>();
  /** The functions that a `blockaddress` ties to the body that is being read, and that must be read right after it. */
  readonly tied: Value[] = [];

  constructor(
    readonly r: BitReader,
    readonly module: Module,
    /** The LLVM that wrote the file; 0 if it does not say. */
    readonly producer: number,
    /** The same, but 0 for a file that passmill wrote, which is read back unchanged. */
    readonly upgradesAs: number,
    readonly makesPointersOpaque: boolean,
  ) {}

  takeType(): Type {
    return this.r.takeFrom(this.types, 'type');
  }

  /** A type that a value can have. */
  takeValueType(): Type {
    const type = this.takeType();
    if (type.kind === 'void' || type.kind === 'function') this.r.fail(`a value cannot have the type ${type}`);
    return type;
  }

  /** A function type, which old records give as a pointer to it. */
  takeFunctionType(): FunctionType {
    const id = this.r.take();
    const type = (this.pointees.size ? this.pointees.get(id) : undefined) ?? this.r.pick(this.types, id, 'type');
    return type.kind === 'function' ? type : this.r.fail(`${type} is not a function type`);
  }

  /** The list of attributes of a function or a call, given the number of its type. */
  attributesFor(listId: number, typeId: number): AttributeList {
    const list = this.r.pick(this.attributeLists, listId, 'list of attributes');
    if (!this.hasUntypedAttributes) return list;
    const params = list.params.map((set, index) => {
      const pointee = this.pointees.get(this.parameterIds.get(typeId)?.[index] ?? -1);
      return set.with(
        ...set.items.flatMap((item) => (item.form === 'type' && !item.value ? { ...item, value: pointee } : [])),
      );
    });
    return new AttributeList(list.fn, list.result, params);
  }

  enterBody(args: readonly Value[]): void {
    this.firstOwn = this.shared.length;
    this.valueCount = this.firstOwn + args.length;
    const own: Value[] = (this.own = []);
    for (let index = 0; index < args.length; index++) own.push(args[index]);
  }

  addValue(value: Value): void {
    this.own.push(value);
    this.valueCount++;
  }

  /** For a value of the current body, or of the module if no body was entered yet. */
  replaceValue(id: number, value: Value): void {
    this.own[id - this.firstOwn] = value;
  }

  /** The number must be below `valueCount`. */
  definedValue(id: number): Value {
    return id >= this.firstOwn ? this.own[id - this.firstOwn] : this.shared[id];
  }

  valueAt(id: number): Value {
    if (id < 0 || id >= this.valueCount) this.r.fail(`there is no value with the number ${id >>> 0}`);
    return this.definedValue(id);
  }
}
