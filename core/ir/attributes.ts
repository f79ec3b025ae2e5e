/** Attributes of functions, parameters and calls. Sets and lists are immutable: `with` and `without` make new ones. */
import { quote } from './strings.ts';
import type { IntType, Type } from './types.ts';

/** A half-open range of signed values. */
export interface IntRange {
  readonly type: IntType;
  readonly lower: bigint;
  readonly upper: bigint;
}

/**
 * | form | example | value |
 * |---|---|---|
 * | flag | `nounwind` | none |
 * | int | `align 4`, `dereferenceable(8)` | a number |
 * | ints | `allocsize(0,1)` | numbers |
 * | type | `byval(i32)` | a type, or none in old IR |
 * | words | `memory(argmem: read)`, `nofpclass(nan inf)`, `uwtable` | the text in the parentheses, if any |
 * | text | `allockind("free")` | a string |
 * | range | `range(i32 0, 8)` | one range, in a list |
 * | ranges | `initializes((0, 4))` | ranges of i64 |
 * | string | `"key"="value"` | a string |
 */
export type AttributeForm = 'flag' | 'int' | 'ints' | 'type' | 'words' | 'text' | 'range' | 'ranges' | 'string';
export type AttributeValue = number | string | Type | readonly number[] | readonly IntRange[];

export interface Attribute {
  readonly name: string;
  readonly form: AttributeForm;
  readonly value?: AttributeValue;
}

export interface AttributeInfo {
  readonly form: AttributeForm;
  /** The position in LLVM's printing order. */
  readonly rank: number;
  /** The first LLVM version that has it, where that is after 14. */
  readonly since: number;
}

// In LLVM's printing order, as name[:form][@since].
const TABLE = `allocalign@15 allocptr@15 alwaysinline argmemonly builtin cold convergent coro_only_destroy_when_complete@18
  coro_elide_safe@20 dead_on_return@21 dead_on_unwind@18 disable_sanitizer_instrumentation fn_ret_thunk_extern@15 hot
  hybrid_patchable@19 immarg inreg inaccessiblememonly inaccessiblemem_or_argmemonly inlinehint jumptable minsize
  mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison@22
  nodivergencesource@20 noduplicate noext@20 nofree noimplicitfloat noinline nomerge noprofile norecurse noredzone
  noreturn nosanitize_bounds@15 nosanitize_coverage nosync noundef nounwind nonlazybind nonnull null_pointer_is_valid
  optforfuzzing optdebug@18 optsize optnone presplitcoroutine@15 readnone readonly returned returns_twice signext
  safestack sanitize_address sanitize_alloc_token@22 sanitize_hwaddress sanitize_memtag sanitize_memory
  sanitize_numerical_stability@19 sanitize_realtime@20 sanitize_realtime_blocking@20 sanitize_thread sanitize_type@20
  shadowcallstack skipprofile@16 speculatable speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync
  swifterror swiftself willreturn writable@18 writeonly zeroext
  byref:type byval:type elementtype:type inalloca:type preallocated:type sret:type
  align:int allockind:text@15 allocsize:ints captures:words@21 dereferenceable:int dereferenceable_or_null:int
  memory:words@16 nofpclass:words@17 alignstack:int uwtable:words vscale_range:ints range:range@19 initializes:ranges@19`;

function parseTable(): Map<string, AttributeInfo> {
  const infos = new Map<string, AttributeInfo>();
  const row = /(\w+):?(\w*)@?(\d*)/g;
  // Every run pays for this loop, and destructuring would double that.
  for (let parts: RegExpExecArray | null; (parts = row.exec(TABLE));)
    infos.set(parts[1], { form: (parts[2] || 'flag') as AttributeForm, rank: infos.size, since: Number(parts[3]) });
  return infos;
}

export const ATTRIBUTES: ReadonlyMap<string, AttributeInfo> = parseTable();

/** One of LLVM's own attributes: `attribute('nounwind')`, `attribute('align', 16)`. */
export function attribute(name: string, value?: AttributeValue): Attribute {
  const info = ATTRIBUTES.get(name);
  if (!info) throw new Error(`unknown attribute '${name}'; use stringAttribute for "key"="value" attributes`);
  return { name, form: info.form, value };
}

export const stringAttribute = (name: string, value = ''): Attribute => ({ name, form: 'string', value });

/** As LLVM spells it; `inGroup` is for `attributes #0 = { ... }`. */
export function attributeText({ name, form, value }: Attribute, inGroup = false): string {
  if (form === 'string') return value ? `${quote(name)}=${quote(value as string)}` : quote(name);
  if (value === undefined) return name;
  if (inGroup && (name === 'align' || name === 'alignstack')) return `${name}=${value}`;
  if (name === 'align') return `align ${value}`;
  if (form === 'text') return `${name}(${quote(value as string)})`;
  if (form !== 'range' && form !== 'ranges') return `${name}(${value})`;
  const bounds = (value as readonly IntRange[]).map(({ type, lower, upper }) =>
    form === 'range' ? `${type} ${lower}, ${upper}` : `(${lower}, ${upper})`,
  );
  return `${name}(${bounds.join(', ')})`;
}

const rankOf = ({ name, form }: Attribute): number =>
  form === 'string' ? ATTRIBUTES.size : ATTRIBUTES.get(name)!.rank;
const inPrintingOrder = (a: Attribute, b: Attribute): number => rankOf(a) - rankOf(b) || (a.name < b.name ? -1 : 1);

/** An empty array of objects; a literal would be one of small integers. */
const NO_ITEMS = [stringAttribute('')].slice(1);

export class AttributeSet implements Iterable<Attribute> {
  static readonly EMPTY = new AttributeSet([]);
  private text: string | undefined = undefined;
  /** @internal The text printer's cache. */
  printed: unknown = undefined;
  /** @internal The verifier's cache: where it last found the set to fit. */
  fittingParameter: Type | undefined = undefined;
  /** @internal */
  fittingResult: Type | undefined = undefined;
  /** @internal */
  fitsFunction = false;
  /** @internal */
  findings: unknown = undefined;

  readonly items: readonly Attribute[];

  private constructor(items: readonly Attribute[]) {
    // V8 has several kinds of array, and code that meets only one is faster.
    this.items = items.length === 0 ? NO_ITEMS : NO_ITEMS.concat(items);
  }

  /** A name stands for the attribute without a value. Of two with one name, the later wins. */
  static of(...attributes: readonly (Attribute | string)[]): AttributeSet {
    return AttributeSet.from(attributes);
  }

  /** @internal For a list that may be too long to spread. */
  static from(attributes: readonly (Attribute | string)[]): AttributeSet {
    if (!attributes.length) return AttributeSet.EMPTY;
    const given = attributes.map((item) => (typeof item === 'string' ? attribute(item) : item));
    const unique = new Map(given.map((item) => [item.form === 'string' ? `"${item.name}` : item.name, item]));
    return new AttributeSet([...unique.values()].sort(inPrintingOrder));
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  get(name: string): Attribute | undefined {
    const { items } = this;
    for (let index = 0; index < items.length; index++) if (items[index].name === name) return items[index];
    return undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  with(...attributes: readonly (Attribute | string)[]): AttributeSet {
    return attributes.length ? AttributeSet.of(...this.items, ...attributes) : this;
  }

  without(...names: readonly string[]): AttributeSet {
    if (!names.some((name) => this.has(name))) return this;
    const kept = this.items.filter((item) => !names.includes(item.name));
    return kept.length ? new AttributeSet(kept) : AttributeSet.EMPTY;
  }

  equals(other: AttributeSet): boolean {
    return this === other || this.toString() === other.toString();
  }

  [Symbol.iterator](): Iterator<Attribute> {
    return this.items[Symbol.iterator]();
  }

  toString(): string {
    return (this.text ??= this.items.map((item) => attributeText(item)).join(' '));
  }
}

/** The attributes of a function or call: its own, its result's and each parameter's. */
export class AttributeList {
  static readonly EMPTY = new AttributeList();
  /** @internal The bitcode writer's cache. */
  numberedBy: unknown = undefined;
  /** @internal */
  number = 0;

  constructor(
    readonly fn = AttributeSet.EMPTY,
    readonly result = AttributeSet.EMPTY,
    /** May be shorter than the parameter list. */
    readonly params: readonly AttributeSet[] = [],
  ) {}

  param(index: number): AttributeSet {
    return index < this.params.length ? this.params[index] : AttributeSet.EMPTY;
  }

  withFn(fn: AttributeSet): AttributeList {
    return fn === this.fn ? this : new AttributeList(fn, this.result, this.params);
  }

  withResult(result: AttributeSet): AttributeList {
    return result === this.result ? this : new AttributeList(this.fn, result, this.params);
  }

  withParam(index: number, set: AttributeSet): AttributeList {
    if (set === this.param(index)) return this;
    const length = Math.max(this.params.length, index + 1);
    return new AttributeList(
      this.fn,
      this.result,
      Array.from({ length }, (_, at) => (at === index ? set : this.param(at))),
    );
  }

  /** Applies `change` to every set. */
  map(change: (set: AttributeSet) => AttributeSet): AttributeList {
    return new AttributeList(change(this.fn), change(this.result), this.params.map(change));
  }
}
