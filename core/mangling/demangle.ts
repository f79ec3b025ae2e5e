/** Reads the Itanium names of OpenCL builtins. Namespaces are not among them. */
import { type ManglingStyle, usualStyle } from './mangle.ts';
import { AddressSpace, type ScalarName, SCALARS, type SourcePointer, type SourceType } from './source-type.ts';

export interface Demangled {
  readonly name: string;
  readonly params: readonly SourceType[];
  /** Only the name of a template's instance has it. */
  readonly result?: SourceType;
}

/** What a substitution can stand for, beside a type. */
type Part =
  | SourceType
  | { readonly kind: 'qualified'; readonly pointer: SourcePointer }
  | { readonly kind: 'function'; readonly block: SourceType };

const MAX_DEPTH = 64;
const SCALAR_CODE = /DF16[_b]|Dh|[a-z]/y;
const VECTOR = /Dv([1-9]\d*)_/y;
const SUBSTITUTION = /S([\dA-Z]*)_/y;
const TEMPLATE_PARAMETER = /T(\d*)_/y;
const QUALIFIER = /[rVK]|U\dAS\d|U\d+(?:CL(?:private|global|constant|local|generic))/y;
const LENGTH = /[1-9]\d*/y;
const QUALIFIER_NAMES = { r: 'isRestrict', V: 'isVolatile', K: 'isConst' } as const;

const pointerTo = (pointee: SourceType): SourcePointer => ({
  kind: 'pointer',
  pointee,
  addressSpace: 0,
  isConst: false,
  isVolatile: false,
});

class Demangler {
  private position = 0;
  private depth = 0;
  private readonly candidates: Part[] = [];
  private templateArguments: readonly SourceType[] = [];

  constructor(
    private readonly text: string,
    private readonly style: ManglingStyle,
  ) {}

  signature(name: string): Demangled | undefined {
    if (!this.skip('I')) {
      const params = this.list();
      return params && { name, params };
    }
    this.candidates.push({ kind: 'named', name });
    this.templateArguments = this.list('E') ?? [];
    const [result, params] = [this.type(), this.list()];
    return result && params && { name, params, result };
  }

  /** The types up to `end`, or to the end of the text. */
  private list(end = ''): SourceType[] | undefined {
    const types: SourceType[] = [];
    while (end ? !this.skip(end) : this.position < this.text.length) {
      const type = this.type();
      if (!type) return undefined;
      types.push(type);
    }
    if (!types.length) return undefined;
    return types.filter((type) => type.kind !== 'scalar' || type.name !== 'void');
  }

  private skip(word: string): boolean {
    const found = this.text.startsWith(word, this.position);
    if (found) this.position += word.length;
    return found;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const found = pattern.exec(this.text);
    if (found) this.position = pattern.lastIndex;
    return found;
  }

  private identifier(): string | undefined {
    const length = Number(this.take(LENGTH)?.[0]);
    if (!(this.position + length <= this.text.length)) return undefined;
    return this.text.slice(this.position, (this.position += length));
  }

  private type(): SourceType | undefined {
    const part = this.part();
    return part?.kind === 'qualified' || part?.kind === 'function' ? undefined : part;
  }

  private part(): Part | undefined {
    const substitution = this.take(SUBSTITUTION);
    if (substitution) return this.candidates[substitution[1] ? parseInt(substitution[1], 36) + 1 : 0];
    if (++this.depth > MAX_DEPTH) return undefined;
    const isParameter = this.text[this.position] === 'T';
    const part = this.spelledPart();
    this.depth--;
    if (part && (part.kind !== 'scalar' || isParameter)) this.candidates.push(part);
    return part;
  }

  private spelledPart(): Part | undefined {
    const parameter = this.take(TEMPLATE_PARAMETER);
    if (parameter) return this.templateArguments[parameter[1] ? Number(parameter[1]) + 1 : 0];
    if (this.skip('P')) return this.pointer();
    if (this.skip('R')) {
      const pointer = this.pointer();
      return pointer && { ...pointer, isReference: true };
    }
    if (this.skip('U7_Atomic')) {
      const element = this.type();
      return element && { kind: 'atomic', element };
    }
    if (this.skip('U13block_pointer')) {
      const part = this.part();
      return part?.kind === 'function' ? part.block : undefined;
    }
    if (this.skip('F')) {
      const [result, params] = [this.type(), this.list('E')];
      return result && params && { kind: 'function', block: { kind: 'block', result, params } };
    }
    const vector = this.take(VECTOR);
    if (vector) {
      const element = this.type();
      return element && { kind: 'vector', element, length: Number(vector[1]) };
    }
    QUALIFIER.lastIndex = this.position;
    if (QUALIFIER.test(this.text)) return this.qualified();
    const code = this.take(SCALAR_CODE)?.[0];
    if (code) {
      const name = (Object.keys(SCALARS) as ScalarName[]).find((known) => SCALARS[known][0] === code);
      return name && { kind: 'scalar', name };
    }
    const name = this.identifier();
    return name ? { kind: 'named', name } : undefined;
  }

  private pointer(): SourcePointer | undefined {
    const part = this.part();
    if (!part || part.kind === 'function') return undefined;
    if (part.kind === 'qualified') return part.pointer;
    const pointer = pointerTo(part);
    if (this.style === 'opencl') this.candidates.push({ kind: 'qualified', pointer });
    return pointer;
  }

  /** SPIR 1.2 puts the address space after `K` and `V`, and clang puts it before them. */
  private qualified(): Part | undefined {
    const qualifiers: { -readonly [K in keyof SourcePointer]?: SourcePointer[K] } = {};
    for (QUALIFIER.lastIndex = this.position; QUALIFIER.test(this.text); QUALIFIER.lastIndex = this.position) {
      const letter = this.text[this.position++];
      if (letter === 'U') {
        const space = this.identifier() ?? '';
        const tail = space.slice(2);
        qualifiers.addressSpace = space.startsWith('AS') ? Number(tail) : AddressSpace[tail as 'global'];
        if (!Number.isInteger(qualifiers.addressSpace)) return undefined;
      } else qualifiers[QUALIFIER_NAMES[letter as 'K']] = true;
    }
    const pointee = this.type();
    return pointee && { kind: 'qualified', pointer: { ...pointerTo(pointee), ...qualifiers } };
  }
}

function split(symbol: string): [name: string, params: string] | undefined {
  const head = /^_ZL?([1-9]\d*)/.exec(symbol);
  if (!head) return undefined;
  const end = head[0].length + Number(head[1]);
  return end <= symbol.length ? [symbol.slice(head[0].length, end), symbol.slice(end)] : undefined;
}

/** `_Z13get_global_idj` is `get_global_id`. A name that is not mangled is returned as it is. */
export const builtinName = (symbol: string): string => split(symbol)?.[0] ?? symbol;

/** Undefined if the symbol is no mangled builtin. A suffix such as `.1` is passed over. */
export function demangle(symbol: string): Demangled | undefined {
  const [name, rest] = split(symbol) ?? [];
  if (!name || !rest) return undefined;
  const read = (style: ManglingStyle): Demangled | undefined =>
    new Demangler(rest.split('.')[0], style).signature(name);
  const usual = usualStyle(name);
  return read(usual) ?? read(usual === 'opencl' ? 'itanium' : 'opencl');
}
