/** The SPIR-V grammar: what each instruction and enumerant is called, takes and requires. Parsed on first use. */
import { BIT_ENUMS, EXTENDED_SETS, INSTRUCTIONS, VALUE_ENUMS } from './tables.generated.ts';

/** A SPIR-V version as the header holds it: `0x10300` is 1.3. */
export type Version = number;

export const spirvVersion = (major: number, minor: number): Version => (major << 16) | (minor << 8);
export const versionName = (version: Version): string => `${version >> 16}.${(version >> 8) & 0xff}`;
export const FIRST_VERSION: Version = 0x10000;
export const LATEST_VERSION: Version = 0x10600;

/** Reads `1.3`. Returns nothing for a version that does not exist. */
export function parseVersion(text: string): Version | undefined {
  const version = /^1\.\d$/.test(text) ? spirvVersion(1, Number(text[2])) : Infinity;
  return version <= LATEST_VERSION ? version : undefined;
}

export interface OperandSpec {
  /** The grammar's name for it: `IdRef`, `LiteralString`, `StorageClass`... */
  readonly kind: string;
  readonly optional: boolean;
  readonly repeated: boolean;
}

/** An instruction, an extended instruction or an enumerant. */
export interface Entry {
  /** Without the `Op` prefix. */
  readonly name: string;
  readonly value: number;
  readonly hasType: boolean;
  readonly hasResult: boolean;
  /** Those after the result type and id. */
  readonly operands: readonly OperandSpec[];
  /** An instruction's class: `Type-Declaration`, `Constant-Creation`, `Atomic`... */
  readonly category: string;
  /** Any one of these enables it. For a capability, those that it implies. */
  readonly capabilities: readonly string[];
  /** The first core version that has it; `Infinity` when only an extension does. */
  readonly version: Version;
  readonly lastVersion: Version;
  readonly extensions: readonly string[];
}

const list = (column: string | undefined): string[] => (column ? column.split(',') : []);

function parseEntry(line: string): Entry {
  const [names, value, operandList, category = '', capabilities, version, extensions, lastVersion] = line.split('|');
  const kinds = list(operandList);
  return {
    name: list(names)[0],
    value: Number(value),
    hasType: kinds.includes('IdResultType'),
    hasResult: kinds.includes('IdResult'),
    operands: kinds
      .filter((kind) => !kind.startsWith('IdResult'))
      .map((kind) => ({ kind: kind.replace(/[?*]$/, ''), optional: /[?*]$/.test(kind), repeated: kind.endsWith('*') })),
    category,
    capabilities: list(capabilities),
    version: version ? (parseVersion(version) ?? Infinity) : FIRST_VERSION,
    lastVersion: lastVersion ? parseVersion(lastVersion)! : Infinity,
    extensions: list(extensions),
  };
}

/** Entries by name or value. A module uses few, so each is found in the generated text when first asked for. */
export class Table {
  private readonly found = new Map<string | number, Entry | undefined>();

  constructor(
    private readonly text: string,
    /** Whether values are flags that combine. */
    readonly isMask = false,
  ) {}

  /** Finds an entry by its value, name or alias. */
  get(key: string | number): Entry | undefined {
    const known = this.found.get(key);
    if (known || this.found.has(key)) return known;
    const entry = typeof key === 'number' ? this.withValue(key) : this.withName(key);
    this.found.set(key, entry);
    return entry;
  }

  all(): Entry[] {
    return this.text.split('\n').map(parseEntry);
  }

  private withValue(value: number): Entry | undefined {
    for (let at = 0; (at = this.text.indexOf(`|${value}`, at) + 1);) {
      const line = this.lineAround(at);
      if (line.split('|', 2)[1] === String(value)) return parseEntry(line);
    }
    return undefined;
  }

  private withName(name: string): Entry | undefined {
    for (let at = 0; name && (at = this.text.indexOf(name, at) + 1);) {
      const [names, value] = this.lineAround(at - 1).split('|', 2);
      if (list(names).includes(name)) return this.get(Number(value));
    }
    return undefined;
  }

  private lineAround(at: number): string {
    const end = this.text.indexOf('\n', at);
    return this.text.slice(this.text.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
  }
}

export const instructions = new Table(INSTRUCTIONS);

const enumerations = new Map([
  ...Object.entries(VALUE_ENUMS).map(([kind, text]) => [kind, new Table(text)] as const),
  ...Object.entries(BIT_ENUMS).map(([kind, text]) => [kind, new Table(text, true)] as const),
]);
const extendedSets = Object.entries(EXTENDED_SETS).map(([name, text]) => [name, new Table(text)] as const);

/** The enumerants of an operand kind, or nothing when the kind is an id or a literal. */
export const enumerants = (kind: string): Table | undefined => enumerations.get(kind);

/** The instructions of an extended set, by the name it is imported with. A version suffix is ignored. */
export const extendedSet = (importName: string): Table | undefined =>
  extendedSets.find(([name]) => importName === name || importName.startsWith(`${name}.`))?.[1];

/** The enumerants that a value stands for: one, or for a mask one per set bit. Nothing if one is unknown. */
export function enumerantsIn(table: Table, value: number): Entry[] | undefined {
  const entries: Entry[] = [];
  for (let rest = value >>> 0; ;) {
    const part = table.isMask ? (rest & -rest) >>> 0 : rest;
    const entry = table.get(part);
    if (!entry) return undefined;
    entries.push(entry);
    rest -= part;
    if (!rest) return entries;
  }
}

/** Whether the grammar mentions the extension. */
export const mentionsExtension = (name: string): boolean =>
  /^SPV_\w+$/.test(name) &&
  [INSTRUCTIONS, ...Object.values(VALUE_ENUMS), ...Object.values(BIT_ENUMS)].some((text) =>
    new RegExp(`${name}\\b`).test(text),
  );
