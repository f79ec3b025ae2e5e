/** Checks an instruction's result and operands against its signature. */
import { type Entry, instructions } from '../../../passes/spirv/grammar.ts';
import type { Definitions, SpirvInst } from '../module.ts';
import { isIdKind } from '../operands.ts';
import { IMAGE_TRAITS } from './images.ts';
import { roleOf, Shape, type Subject, type Trait } from './shape.ts';
import { CORE, EXTENDED, EXTENDED_DEMANDS, UNTYPED_VENDORS } from './tables.ts';
import { LITERAL_TRAITS, TRAITS } from './traits.ts';

interface Demand {
  readonly at: number;
  readonly repeats: boolean;
  readonly isLiteral: boolean;
  /** Whether it looks at this result or operand alone. Those come first, so that the others may rely on them. */
  readonly isLocal: boolean;
  readonly fault: (subject: Subject, at: number) => ReturnType<Trait>;
}

export type Signature = readonly Demand[];

const LOCAL_WORDS = /^([A-Z\d]|x\d|(value|void|bool|int|float|number|pointer|i32)s?\b|\w+Matrix)/;

function traitNamed(name: string): Trait {
  if (!/^[A-Z]/.test(name)) return TRAITS[name] ?? LITERAL_TRAITS[name] ?? IMAGE_TRAITS[name];
  const { value } = instructions.get(`Type${name}`)!;
  return (shape) => !shape.is(value) && `be an OpType${name}`;
}

function parseWord(word: string): Demand['fault'] {
  const [, star, name, other = 0] = /^(\*)?(\w+)(?:@(\d+))?$/.exec(word)!;
  const trait = traitNamed(name);
  if (!star) return (subject, at) => trait(subject.shapes[at], subject, at, Number(other));
  return (subject, at) => {
    const { pointee } = subject.shapes[at];
    const fault = pointee && trait(pointee, subject, at, Number(other));
    return fault && `point to something that must ${fault}`;
  };
}

function parseDemand(text: string): Demand['fault'] {
  const choices = text.split('|').map(parseWord);
  return (subject, at) =>
    choices.every((fault) => fault(subject, at)) && choices.map((fault) => fault(subject, at)).join(', or ');
}

/** `common` is demanded of the result and of every operand that is no literal. */
function parseSignature(text: string, common: string): Signature {
  const parts = text.split(', ');
  const demands = parts.flatMap((part, at) =>
    (part === '-' || part === '...' ? [] : `${part} ${part in LITERAL_TRAITS ? '' : common}`.trim().split(' ')).map(
      (word) => ({
        at,
        repeats: parts[at + 1] === '...',
        isLiteral: word.split('@')[0] in LITERAL_TRAITS,
        isLocal: LOCAL_WORDS.test(word),
        fault: parseDemand(word),
      }),
    ),
  );
  return demands.sort((a, b) => Number(b.isLocal) - Number(a.isLocal));
}

/** Of Intel's instructions for video and for FPGAs, only the grammar is known. */
const vendorSignature = ({ name, hasResult, operands }: Entry): string | undefined =>
  UNTYPED_VENDORS.test(name)
    ? [hasResult ? 'value' : '-', ...operands.map(({ kind }) => (isIdKind(kind) ? 'value' : '-'))].join(', ')
    : undefined;

function textOf(entry: Entry, set: string | undefined): string | undefined {
  const table = (set ? EXTENDED[set] : CORE) ?? {};
  const name = new RegExp(`(^|\\s)${entry.name}(\\s|$)`);
  const key = Object.keys(table).find((names) => names.includes(entry.name) && name.test(names));
  return key === undefined ? vendorSignature(entry) : table[key];
}

const KINDS: readonly (readonly [RegExp, string])[] = [
  [/^((bool|int|float|number)s?|(int|float)Matrix|block|label|void|-|\.\.\.)$/, '$&'],
  [/^(i32|size|scope|group|clock|semantics|loading|storing)$/, 'int'],
  [/^(pointer|writable|private|global|local|generic|named|output|input|atomic)$/, 'pointer'],
  [/^same/, 'kind'],
];

/** Only whether each operand is an integer, a float, a pointer or some other value. */
function kindsOf(text: string): string {
  const loosen = (word: string): string | undefined => {
    const [pattern, kind] = KINDS.find(([known]) => known.test(word)) ?? [];
    return pattern && word.replace(pattern, kind!);
  };
  const loosenAll = (part: string): string[] =>
    part
      .split(' ')
      .flatMap((demand) => (demand.split('|').every(loosen) ? demand.split('|').map(loosen).join('|') : []));
  return text
    .split(', ')
    .map((part) => (part in LITERAL_TRAITS ? '-' : loosenAll(part).join(' ') || 'value'))
    .join(', ');
}

function remembered(
  parse: (text: string, set: string | undefined) => Signature,
): (entry: Entry, set?: string) => Signature | undefined {
  const known = new Map<Entry, Signature | undefined>();
  return (entry, set) => {
    if (!known.has(entry)) {
      const text = textOf(entry, set);
      known.set(entry, text === undefined ? undefined : parse(text, set));
    }
    return known.get(entry);
  };
}

/** Undefined for an instruction that the tables lack. */
export const signatureOf = remembered((text, set) => parseSignature(text, set ? EXTENDED_DEMANDS : ''));

/** What an instruction needs to make sense at all. Other writers break the finer rules, and drivers let them. */
export const looseSignatureOf = remembered((text) => parseSignature(kindsOf(text), ''));

/** What is wrong with an instruction that fits the grammar, if anything. An OpExtInst comes without its first two operands. */
export function signatureFault(
  signature: Signature,
  { op, type, operands }: SpirvInst,
  definitions: Definitions,
  { isKernel, pointerBits }: Pick<Subject, 'isKernel' | 'pointerBits'>,
): string | undefined {
  const words = [type, ...operands];
  const shapes = words.map((word, at) => (at ? Shape.ofValue(definitions, word) : new Shape(definitions, word)));
  const subject = { op, shapes, words, isKernel, pointerBits };
  for (const demand of signature) {
    for (let { at } = demand; at < words.length && (at === demand.at || demand.repeats); at++) {
      const fault = demand.fault(subject, at);
      if (!fault) continue;
      const given = demand.isLiteral ? words[at] : (shapes[at].number ?? '');
      return `${roleOf(at)} (${`${demand.isLiteral ? '' : shapes[at]} ${given}`.trim()}) must ${fault}`;
    }
  }
  return undefined;
}
