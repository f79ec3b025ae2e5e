/** Numbers types, attributes and names as they are met. The tables only grow, so a number is good at once. */
import {
  type Attribute,
  type AttributeList,
  attributeText,
  type AttributeSet,
  type IntRange,
} from '../../ir/attributes.ts';
import type { Type } from '../../ir/types.ts';
import { ATTRIBUTE_NAMES, packingOf, Stored } from '../attribute-codes.ts';
import { Code, FIXED_SYNC_SCOPES, MetadataCode, SIMPLE_TYPES, TypeCode } from '../codes.ts';
import type { RecordWriter } from './record-writer.ts';
import { STYLES } from './styles.ts';

export class Numbering<T> {
  private readonly ids = new Map<T, number>();
  readonly items: T[] = [];

  constructor(first: readonly T[] = []) {
    for (const item of first) this.idOf(item);
  }

  idOf(item: T): number {
    // The first is mostly the default.
    if (this.items.length !== 0 && item === this.items[0]) return 0;
    let id = this.ids.get(item);
    if (id === undefined) this.ids.set(item, (id = this.items.push(item) - 1));
    return id;
  }
}

const SIMPLE_CODES = new Map([...SIMPLE_TYPES].map(([code, type]) => [type, code]));

const RECENT_TYPES = 512;

export class TypeTable {
  private readonly ids = new Map<Type, number>();
  /** In front of `ids`, by the low bits of `Type.id`. */
  private readonly recent = Array<Type | undefined>(RECENT_TYPES).fill(undefined);
  private readonly recentIds = new Int32Array(RECENT_TYPES);
  /** The named structs that were met, with their fields at the time. Only these may be used ahead of their records. */
  private readonly entered = new Map<Type, readonly Type[]>();

  idOf(type: Type): number {
    const slot = type.id & (RECENT_TYPES - 1);
    if (this.recent[slot] !== type) {
      this.recentIds[slot] = this.ids.get(type) ?? this.add(type);
      this.recent[slot] = type;
    }
    return this.recentIds[slot];
  }

  /** Whether an opaque struct was given a body after it was numbered. */
  get isStale(): boolean {
    return [...this.entered].some(([struct, parts]) => struct.parts !== parts);
  }

  private add(root: Type): number {
    const { ids, entered } = this;
    const path: { type: Type; next: number }[] = [];
    const visit = (type: Type): void => {
      if (ids.has(type) || entered.has(type)) return;
      if (type.kind === 'struct' && type.name !== undefined) entered.set(type, type.parts);
      path.push({ type, next: 0 });
    };
    for (visit(root); path.length;) {
      const top = path.at(-1)!;
      if (top.next < top.type.parts.length) visit(top.type.parts[top.next++]);
      else if (!ids.has(path.pop()!.type)) ids.set(top.type, ids.size);
    }
    return ids.get(root)!;
  }

  write(out: RecordWriter): void {
    out.enter(STYLES.types);
    out.add(this.ids.size);
    out.record(TypeCode.count);
    for (const type of this.ids.keys()) {
      if ((type.kind === 'struct' || type.kind === 'target') && typeof type.name === 'string')
        out.textRecord(TypeCode.name, type.name);
      out.record(this.addOperands(out, type));
    }
    out.leave();
  }

  private addOperands(out: RecordWriter, type: Type): number {
    const addParts = (): void => type.parts.forEach((part) => out.add(this.idOf(part)));
    switch (type.kind) {
      case 'int':
        out.add(type.bits);
        return TypeCode.int;
      case 'pointer':
        addParts();
        out.add(type.addressSpace);
        return type.pointee ? TypeCode.pointer : TypeCode.opaquePointer;
      case 'array':
        out.addLong(Number.isSafeInteger(type.length) ? type.length : BigInt(/\d+/.exec(String(type))![0]));
        addParts();
        return TypeCode.array;
      case 'vector':
        out.add(type.length);
        addParts();
        if (type.scalable) out.add(1);
        return TypeCode.vector;
      case 'struct':
        out.add(Number(type.packed));
        addParts();
        return type.name === undefined ? TypeCode.struct : type.opaque ? TypeCode.opaque : TypeCode.namedStruct;
      case 'function':
        out.add(Number(type.variadic));
        addParts();
        return TypeCode.function;
      case 'target':
        out.add(type.parts.length);
        addParts();
        out.addAll(...type.intParams);
        return TypeCode.target;
      default:
        return SIMPLE_CODES.get(type)!;
    }
  }
}

interface Group {
  readonly id: number;
  /** -1 for the function, 0 for its result, and 1 for the first parameter. */
  readonly place: number;
  readonly set: AttributeSet;
}

/** A sequence of groups, and those that one more leads to. It has a number if it was met as a whole list. */
interface ListPath {
  id: number | undefined;
  longer: Map<Group, ListPath> | undefined;
}

const setAt = (list: AttributeList, place: number): AttributeSet =>
  place < 0 ? list.fn : place === 0 ? list.result : list.params[place - 1];

class AttributeTable {
  private readonly setNumbers = new Map<AttributeSet, number>();
  private readonly setTexts = new Numbering<string>();
  /** By the number of the set, and then by the place plus one. */
  private readonly groupsOfSets: Group[][] = [];
  private readonly groups: Group[] = [];
  /** Stands for this table in the lists that it has numbered, which may outlive it. */
  private readonly stamp = {};
  private readonly root: ListPath = { id: 0, longer: undefined };
  /** Each as the numbers of its groups. The empty list has the number 0, and is not written. */
  private readonly lists: number[][] = [];

  constructor(private readonly types: TypeTable) {}

  idOf(list: AttributeList): number {
    if (list.numberedBy === this.stamp) return list.number;
    let path = this.root;
    for (let place = -1; place <= list.params.length; place++) {
      const set = setAt(list, place);
      if (set.items.length === 0) continue;
      const group = this.groupOf(set, place);
      const longer = (path.longer ??= new Map());
      path = longer.get(group) ?? longer.set(group, { id: undefined, longer: undefined }).get(group)!;
    }
    list.numberedBy = this.stamp;
    return (list.number = path.id ??= this.addList(list));
  }

  private addList({ fn, result, params }: AttributeList): number {
    return this.lists.push(
      [fn, result, ...params].flatMap((set, at) => (set.isEmpty ? [] : this.groupOf(set, at - 1).id)),
    );
  }

  private groupOf(set: AttributeSet, place: number): Group {
    const groups = (this.groupsOfSets[this.setNumbers.get(set) ?? this.numberSet(set)] ??= []);
    if (groups[place + 1] === undefined)
      this.groups.push((groups[place + 1] = { id: this.groups.length + 1, place, set }));
    return groups[place + 1];
  }

  private numberSet(set: AttributeSet): number {
    const spell = (item: Attribute): string =>
      item.form === 'type' && item.value ? `${item.name}(${this.types.idOf(item.value as Type)})` : attributeText(item);
    const number = this.setTexts.idOf(set.items.map(spell).join(' '));
    this.setNumbers.set(set, number);
    return number;
  }

  write(out: RecordWriter): void {
    if (!this.groups.length) return;
    out.enter(STYLES.attributeGroups);
    for (const { id, place, set } of this.groups) {
      out.addAll(id, place);
      for (const attribute of set) this.addAttribute(out, attribute);
      out.record(Code.attributeGroup);
    }
    out.leave();
    out.enter(STYLES.attributeLists);
    for (const list of this.lists) {
      for (const group of list) out.add(group);
      out.record(Code.attributeList);
    }
    out.leave();
  }

  private addAttribute(out: RecordWriter, { name, form, value }: Attribute): void {
    const number = ATTRIBUTE_NAMES.indexOf(name);
    if (form === 'string') {
      out.add(value ? Stored.keyAndValue : Stored.key);
      out.addText(value ? `${name}\0${value}\0` : `${name}\0`);
    } else if (value === undefined) out.addAll(form === 'type' ? Stored.absentType : Stored.flag, number);
    else if (form === 'type') out.addAll(Stored.type, number, this.types.idOf(value as Type));
    else if (form === 'range' || form === 'ranges') {
      const ranges = value as readonly IntRange[];
      if (form === 'range') out.addAll(Stored.range, number);
      else out.addAll(Stored.ranges, number, ranges.length);
      out.add(ranges[0].type.bits);
      for (const { type, lower, upper } of ranges) out.addRange(lower, upper, type.bits);
    } else {
      out.addAll(Stored.int, number);
      out.addLong(packingOf(name).pack(value as never));
    }
  }
}

export class Tables {
  readonly types = new TypeTable();
  readonly attributes = new AttributeTable(this.types);
  readonly metadataKinds = new Numbering<string>();
  readonly bundleTags = new Numbering<string>();
  readonly syncScopes = new Numbering(FIXED_SYNC_SCOPES);

  writeMetadataKinds(out: RecordWriter): void {
    out.enter(STYLES.metadataKinds);
    this.metadataKinds.items.forEach((kind, id) => {
      out.add(id);
      out.textRecord(MetadataCode.kind, kind);
    });
    out.leave();
  }

  writeTagsAndScopes(out: RecordWriter): void {
    out.enter(STYLES.bundleTags);
    for (const tag of this.bundleTags.items) out.textRecord(Code.bundleTag, tag);
    out.leave();
    out.enter(STYLES.syncScopes);
    for (const scope of this.syncScopes.items) out.textRecord(Code.syncScope, scope);
    out.leave();
  }
}
