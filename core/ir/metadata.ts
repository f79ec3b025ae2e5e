/**
 * Metadata. Nodes are plain objects that belong to no table: make them with `new`, and share or edit them freely.
 * Writers merge the nodes that are equal and not `distinct`.
 */
import { once } from '../utils/basics.ts';
import { DEBUG_SCHEMAS, type DebugKind, type DebugSchema } from './debug-schema.ts';
import { METADATA, type Type } from './types.ts';
import { setValueKind, Value, ValueKind } from './value.ts';

/** A string stands for `!"text"`. */
export type Metadata = MDNode | ValueMetadata | string;

/** A value inside metadata. It is no use of the value, but it follows when the value is replaced. */
export class ValueMetadata {
  private current!: Value;

  constructor(value: Value) {
    this.track(value);
  }

  /** Undef once a local value is erased. An erased global is written as `null`. */
  get value(): Value {
    return this.current;
  }

  /** @internal */
  track(value: Value): void {
    this.current = value;
    if (value.wrappers) value.wrappers.push(this);
    else if (value.useLog !== null) value.wrappers = [this];
  }
}

/** Metadata as an operand, in a debug record or a call to an intrinsic. */
export class MetadataValue extends Value {
  declare type: Type;
  readonly metadata: Metadata;

  constructor(metadata: Metadata) {
    super();
    this.type = METADATA;
    this.slot = -1;
    this.counted = 0;
    this.useLog = null;
    this.wrappers = undefined;
    this.metadata = metadata;
  }
}

setValueKind(MetadataValue, ValueKind.metadata);

/** What a field of a debug-info node holds. Enumerators and flags are text: `'DW_TAG_member'`, `'DIFlagA | DIFlagB'`. */
export type DebugField = Metadata | number | bigint | boolean | null | undefined;

/** A tuple `!{...}`, or with a `schema` a debug-info node. Use `tuple` and `debugNode` to make one. */
export class MDNode {
  /** @internal The uniquer of the writer at work, which must hear of edits. The next two fields are its own. */
  watcher: { isOutOfDate: boolean } | undefined = undefined;
  /** @internal The first node that it saw among those equal to this one. */
  canonical: MDNode = this;
  /** @internal */
  serial = 0;
  /** @internal Scratch space in which a reader or writer keeps a number. */
  slot = -1;
  /** @internal The same for the bitcode writer, while it encodes bodies. */
  linked = 0;

  /** @internal */
  constructor(
    public schema: DebugSchema | undefined,
    public values: DebugField[],
    public distinct: boolean,
  ) {}

  /** `'DILocation'` and the like; undefined for a tuple. */
  get kind(): DebugKind | undefined {
    return this.schema?.kind;
  }

  /** The members of a tuple, `DIArgList` or `DIExpression`. An expression holds operator names and numbers. */
  get items(): readonly DebugField[] {
    return this.values;
  }

  /** A member by position, or a debug-info field by name. Undefined if it is absent. */
  get(key: number | string): DebugField {
    const index = typeof key === 'number' ? key : this.schema?.indexOf.get(key);
    return index === undefined ? undefined : this.values[index];
  }

  set(key: number | string, value: DebugField | Value): void {
    const index = typeof key === 'number' ? key : this.schema?.indexOf.get(key);
    if (index === undefined) throw new Error(`!${this.kind ?? '{}'} has no field '${key}'`);
    if (this.watcher) this.watcher.isOutOfDate = true;
    this.values[index] = wrap(value);
  }

  /** Replaces all members of a tuple. */
  setItems(items: readonly (DebugField | Value)[]): void {
    if (this.watcher) this.watcher.isOutOfDate = true;
    this.values = items.map(wrap);
  }

  node(key: number | string): MDNode | undefined {
    const field = this.get(key);
    return field instanceof MDNode ? field : undefined;
  }

  string(key: number | string): string | undefined {
    const field = this.get(key);
    return typeof field === 'string' ? field : undefined;
  }

  /** The value that a member wraps, such as `i32 1` or `ptr @kernel`. */
  value(key: number | string): Value | undefined {
    const field = this.get(key);
    return field instanceof ValueMetadata ? field.value : undefined;
  }

  /** A numeric field, or the unsigned value of a member that wraps an integer constant. */
  number(key: number | string): number | undefined {
    const field = this.get(key);
    if (typeof field === 'number' || typeof field === 'bigint') return Number(field);
    return (this.value(key) as { number?: number } | undefined)?.number;
  }

  /** A copy with some debug-info fields changed. */
  with(changes: Readonly<Record<string, DebugField | Value>> = {}): MDNode {
    const copy = new MDNode(this.schema, [...this.values], this.distinct);
    for (const [field, value] of Object.entries(changes)) copy.set(field, value);
    return copy;
  }
}

const wrap = (item: DebugField | Value): DebugField => (item instanceof Value ? new ValueMetadata(item) : item);

/** `tuple(['name', int(I32, 1), otherNode, null])` is `!{!"name", i32 1, !0, null}`. */
export function tuple(items: readonly (Metadata | Value | null)[], { distinct = false } = {}): MDNode {
  return new MDNode(undefined, items.map(wrap), distinct);
}

/** `debugNode('DILocation', { line: 3, column: 1, scope })`. Exactly the fields that are given are written. */
export function debugNode(
  kind: DebugKind,
  fields: Readonly<Record<string, DebugField | Value>>,
  { distinct = false } = {},
): MDNode {
  const schema = DEBUG_SCHEMAS.get(kind)!;
  return new MDNode(schema, Array<DebugField>(schema.fields.length).fill(undefined), distinct).with(fields);
}

/** `debugExpression(['DW_OP_plus_uconst', 8])` */
export function debugExpression(operations: readonly (string | number | bigint)[] = []): MDNode {
  return new MDNode(DEBUG_SCHEMAS.get('DIExpression'), [...operations], false);
}

export function debugArgList(values: readonly Value[]): MDNode {
  return new MDNode(DEBUG_SCHEMAS.get('DIArgList'), values.map(wrap), false);
}

/** `!kind !node` on an instruction or a global. */
export interface Attachment {
  readonly kind: string;
  readonly node: MDNode;
}

export const NO_ATTACHMENTS: readonly Attachment[] = [];

/** The kinds that LLVM numbers in advance, in that order. Attachments are listed in it, and other kinds follow. */
const FIXED_METADATA_KINDS = `dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope
  noalias nontemporal llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null make.implicit
  unpredictable invariant.group align llvm.loop type section_prefix absolute_symbol associated callees irr_loop
  llvm.access.group callback llvm.preserve.access.index vcall_visibility noundef annotation nosanitize func_sanitize
  exclude memprof callsite kcfi_type pcsections DIAssignID coro.outside.frame mmra noalias.addrspace callee_type nofree
  captures alloc_token implicit.ref`;

const kindRanks = once(() => new Map(FIXED_METADATA_KINDS.split(/\s+/).map((kind, rank) => [kind, rank])));
const rankOf = (kind: string): number => kindRanks().get(kind) ?? kindRanks().size;

/** The list with one more attachment, in printing order. */
export function addAttachment(attachments: readonly Attachment[], kind: string, node: MDNode): readonly Attachment[] {
  if (!attachments.length) return [{ kind, node }];
  const rank = rankOf(kind);
  return attachments.toSpliced(attachments.findLastIndex((other) => rankOf(other.kind) <= rank) + 1, 0, { kind, node });
}

/** The list with `kind` set to `node`, or without it. */
export function setAttachment(
  attachments: readonly Attachment[],
  kind: string,
  node: MDNode | undefined,
): readonly Attachment[] {
  const index = attachments.findIndex((other) => other.kind === kind);
  if (!node) return index < 0 ? attachments : attachments.filter((other) => other.kind !== kind);
  return index < 0 ? addAttachment(attachments, kind, node) : attachments.with(index, { kind, node });
}
