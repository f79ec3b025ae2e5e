/** How each kind of field of `!IGCMetadata` is read and written. Every node starts with its name. */
import {
  ConstantExpr,
  ConstantFloat,
  ConstantInt,
  float,
  FLOAT,
  GlobalValue,
  I1,
  I64,
  int,
  intType,
  MDNode,
  type Metadata,
  type Module,
  tuple,
  type Value,
  zero,
} from 'passmill';

export interface Writing {
  readonly module: Module;
  /** Write as `igc_opt` does, which cuts long vectors short and drops the fields that it does not know. */
  readonly lossy: boolean;
}

export interface Codec<T> {
  /** The default if there is no node, or if it holds something else. */
  read(node?: MDNode): T;
  /** The operands that follow the name. */
  write(name: string, value: T, writing: Writing): (Metadata | Value | null)[];
}

export type ValueOf<C> = C extends Codec<infer T> ? T : never;

const LONGEST_LOSSY_VECTOR = 1001;

export function writeNode<T>(codec: Codec<T>, name: string, value: T, writing: Writing): MDNode {
  return tuple([name, ...codec.write(name, value, writing)]);
}

const childrenOf = (node: MDNode | undefined): MDNode[] => node?.items.filter((item) => item instanceof MDNode) ?? [];

/** A global that was erased, in this run or before the file was written. */
const isGone = (value: unknown): boolean => value === undefined || (value instanceof GlobalValue && value.erased);

function scalar<T>(fallback: T, read: (node: MDNode) => T | undefined, write: (value: T) => Value | string): Codec<T> {
  return { read: (node) => (node && read(node)) ?? fallback, write: (_, value) => [write(value)] };
}

function integerIn(node: MDNode): ConstantInt | undefined {
  const value = node.value(1);
  return value instanceof ConstantInt ? value : undefined;
}

function integer(bits: number, signed: boolean): (fallback?: number) => Codec<number> {
  const read = (node: MDNode): number | undefined => {
    const constant = integerIn(node);
    return constant && Number(signed ? constant.signed : constant.value);
  };
  return (fallback = 0) => scalar(fallback, read, (value) => int(intType(bits), value));
}

export const i32 = integer(32, true);
export const u32 = integer(32, false);
export const u8 = integer(8, false);
/** A size or offset, which a number holds exactly. -1 stands for none. */
export const size = integer(64, true);
export const u64 = scalar(
  0n,
  (node) => integerIn(node)?.value,
  (value) => int(I64, value),
);

export const flag = (fallback = false): Codec<boolean> =>
  scalar(
    fallback,
    (node) => integerIn(node) && !integerIn(node)!.isZero,
    (value) => int(I1, Number(value)),
  );

export const f32 = scalar(
  0,
  (node) => [node.value(1)].find((value) => value instanceof ConstantFloat)?.value,
  (value) => float(FLOAT, value),
);

/** Also an enumeration, which is stored by the enumerator's name. */
export const text = <Choice extends string = string>(fallback = '' as NoInfer<Choice>): Codec<Choice> =>
  scalar(
    fallback,
    (node) => node.string(1) as Choice | undefined,
    (value) => value,
  );

export function global<G extends GlobalValue>(): Codec<G | undefined> {
  return {
    read(node) {
      let value = node?.value(1);
      while (value instanceof ConstantExpr) value = value.operands[0];
      return value instanceof GlobalValue ? (value as G) : undefined;
    },
    write: (_, value) => [isGone(value) ? null : value!],
  };
}

export function optional<T>(element: Codec<T>): Codec<T | undefined> {
  return {
    read: (node) => node?.node(1) && element.read(node.node(1)),
    write: (name, value, writing) => [
      value === undefined ? zero(writing.module.pointerTo(I1)) : writeNode(element, `${name}Option`, value, writing),
    ],
  };
}

/** With a length, it always has at least that many elements. */
export function list<T>(element: Codec<T>, length = 0): Codec<T[]> {
  return {
    read(node) {
      const children = childrenOf(node);
      return Array.from({ length: Math.max(length, children.length) }, (_, index) => element.read(children[index]));
    },
    write: (name, values, writing) =>
      (writing.lossy ? values.slice(0, LONGEST_LOSSY_VECTOR) : values).map((value, index) =>
        writeNode(element, `${name}Vec[${index}]`, value, writing),
      ),
  };
}

/** Numbers and strings are written in ascending order, and globals in the order in which they were added. */
function ascending(a: unknown, b: unknown): number {
  if (typeof a === 'object' || a === b) return 0;
  return (a as number) < (b as number) ? -1 : 1;
}

export function set<T>(element: Codec<T | undefined>): Codec<Set<T>> {
  return {
    read: (node) => new Set(childrenOf(node).flatMap((child) => element.read(child) ?? [])),
    write: (name, values, writing) =>
      [...values]
        .filter((value) => !isGone(value))
        .sort(ascending)
        .map((value, index) => writeNode(element, `${name}Set[${index}]`, value, writing)),
  };
}

export function map<K, V>(key: Codec<K | undefined>, value: Codec<V>): Codec<Map<K, V>> {
  return {
    read(node) {
      const children = childrenOf(node);
      const entries = new Map<K, V>();
      for (let index = 0; index < children.length; index += 2) {
        const found = key.read(children[index]);
        if (found !== undefined && !entries.has(found)) entries.set(found, value.read(children[index + 1]));
      }
      return entries;
    },
    write: (name, entries, writing) =>
      [...entries]
        .filter(([found]) => !isGone(found))
        .sort(([a], [b]) => ascending(a, b))
        .flatMap(([found, held], index) => [
          writeNode(key, `${name}Map[${index}]`, found, writing),
          writeNode(value, `${name}Value[${index}]`, held, writing),
        ]),
  };
}

/** A field that no pass here looks into. It is written as it was read. */
export const opaque: Codec<MDNode[]> = { read: childrenOf, write: (_, children) => children };

/** Holds, on a struct's value, the nodes of the fields that its schema lacks. A spread copies it. */
const UNKNOWN_FIELDS = Symbol('unknown fields');
type Struct = Record<string, unknown> & { [UNKNOWN_FIELDS]?: MDNode[] };

function splitGroups(fields: Record<string, Codec<unknown>>): Map<string, Codec<unknown>> {
  const split = new Map<string, Codec<unknown>>();
  for (const names in fields) names.split(/\s+/).forEach((name) => split.set(name, fields[names]));
  return split;
}

export function struct<Fields extends Record<string, Codec<unknown>>>(
  fields: Fields,
): Codec<{ -readonly [Name in keyof Fields]: ValueOf<Fields[Name]> }> {
  let split: Map<string, Codec<unknown>> | undefined;
  const all = (): Map<string, Codec<unknown>> => (split ??= splitGroups(fields));
  const codec: Codec<Struct> = {
    read(node) {
      const children = childrenOf(node);
      const byName = node && new Map(children.toReversed().map((child) => [child.string(0), child]));
      const value: Struct = {};
      all().forEach((field, name) => (value[name] = field.read(byName?.get(name))));
      const unknown = children.filter((child) => !all().has(child.string(0) ?? ''));
      if (unknown.length) value[UNKNOWN_FIELDS] = unknown;
      return value;
    },
    write: (_, value, writing) => [
      ...Array.from(all(), ([name, field]) => writeNode(field, name, value[name], writing)),
      ...((!writing.lossy && value[UNKNOWN_FIELDS]) || []),
    ],
  };
  return codec as never;
}

type Words<Text extends string, Found = never> = Text extends `${infer Word} ${infer Rest}`
  ? Words<Rest, Found | (Word extends `${infer Last}\n` ? Last : Word)>
  : Exclude<Found | Text, ''>;

/**
 * Neighbouring fields of one kind, for `struct`: `...each(i32(), 'dim0 dim1 dim2')`. They stay under one key until the
 * struct is used, since every key costs V8 a hidden class.
 */
export function each<T, const Names extends string>(codec: Codec<T>, names: Names): Record<Words<Names>, Codec<T>> {
  return { [names]: codec } as never;
}
