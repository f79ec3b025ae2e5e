/**
 * Typed options. A group of them is a token: a pass or service that injects it gets their values, and their flags
 * appear in `--help`.
 *
 *     const InlineOptions = options({ threshold: option.int('inline-threshold', 225, 'The largest cost to inline') });
 *
 * Users write `-inline-threshold=5`, or for one pass alone `-passes='inline<threshold=5>'`.
 */
import { UserError } from '../ir/source.ts';
import { token, type Token } from './tokens.ts';

export interface Option<T> {
  /** Without dashes. */
  readonly flag: string;
  readonly help: string;
  /** Names the value in `--help`. Undefined for a switch, which takes a value only as `-flag=false`. */
  readonly placeholder?: string;
  /** From all the values that were given, in order; none if the flag is absent. */
  parse(given: readonly string[]): T;
}

export type OptionTable = Readonly<Record<string, Option<unknown>>>;
export type OptionValues<Table> = { readonly [K in keyof Table]: Table[K] extends Option<infer T> ? T : never };

export interface OptionGroup<Table extends OptionTable = OptionTable> extends Token<OptionValues<Table>> {
  readonly table: Table;
}

/** The type of what an option group injects: `OptionsOf<typeof InlineOptions>`. */
export type OptionsOf<Group> = Group extends OptionGroup<infer Table> ? OptionValues<Table> : never;

/** The values given for each flag. */
export type GivenFlags = ReadonlyMap<string, readonly string[]>;
export const Flags = token<GivenFlags>('flags');

export function parseOptions<Table extends OptionTable>(table: Table, flags: GivenFlags): OptionValues<Table> {
  const values: Record<string, unknown> = {};
  for (const key in table) values[key] = table[key].parse(flags.get(table[key].flag) ?? []);
  return values as OptionValues<Table>;
}

export function options<Table extends OptionTable>(table: Table): OptionGroup<Table> {
  const label = `options ${Object.values(table)
    .map(({ flag }) => `-${flag}`)
    .join(' ')}`;
  return {
    key: Symbol(label),
    label,
    table,
    inject: [Flags],
    create: (flags: GivenFlags) => parseOptions(table, flags),
  };
}

/** An option whose last value counts. `convert` returns undefined for a value that is not valid. */
function single<T, Fallback>(
  flag: string,
  fallback: Fallback,
  help: string,
  placeholder: string | undefined,
  convert: (text: string) => T | undefined,
): Option<T | Fallback> {
  const parse = (given: readonly string[]): T | Fallback => {
    const text = given.at(-1);
    if (text === undefined) return fallback;
    const value = convert(text);
    if (value === undefined) throw new UserError(`-${flag} takes ${placeholder ?? 'true or false'}, not '${text}'`);
    return value;
  };
  return {
    flag,
    help: fallback === undefined || fallback === false || fallback === '' ? help : `${help} (default: ${fallback})`,
    placeholder,
    parse,
  };
}

const BOOLEANS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

export const option = {
  switch: (flag: string, help: string, fallback = false): Option<boolean> =>
    single(flag, fallback, help, undefined, (text) => BOOLEANS.get(text.toLowerCase())),
  int: <Fallback extends number | undefined>(
    flag: string,
    fallback: Fallback,
    help: string,
  ): Option<number | Fallback> =>
    single(flag, fallback, help, 'N', (text) => (/^(-?\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : undefined)),
  string: <Fallback extends string | undefined>(
    flag: string,
    fallback: Fallback,
    help: string,
    placeholder = 'TEXT',
  ): Option<string | Fallback> => single(flag, fallback, help, placeholder, (text) => text),
  choice: <const Choice extends string, Fallback extends Choice | undefined>(
    flag: string,
    choices: readonly Choice[],
    fallback: Fallback,
    help: string,
  ): Option<Choice | Fallback> =>
    single(flag, fallback, help, choices.join('|'), (text) => choices.find((choice) => choice === text)),
  /** May be repeated. */
  repeated: (flag: string, help: string, placeholder = 'TEXT'): Option<readonly string[]> => ({
    flag,
    help,
    placeholder,
    parse: (given) => given,
  }),
  /** May be repeated, and each value is split at commas. */
  list: (flag: string, help: string, placeholder = 'A,B'): Option<readonly string[]> => ({
    flag,
    help,
    placeholder,
    parse: (given) => given.flatMap((text) => text.split(',')).filter(Boolean),
  }),
};
