/** Numeric substitution blocks: `[[#%FORMAT, NAME: == EXPRESSION]]`, where every part is optional. */
import { CheckError } from './errors.ts';
import {
  type NumberFormat,
  type NumericVariable,
  undefinedVariable,
  VARIABLE_NAME,
  type Variables,
} from './variables.ts';

interface Expression {
  evaluate(): bigint;
  /** The formats of the variables in it. */
  formats: NumberFormat[];
}

export interface NumericBlock {
  format: NumberFormat;
  defines?: NumericVariable;
  evaluate?: () => bigint;
}

type Operation = (left: bigint, right: bigint) => bigint;

const UNSIGNED: NumberFormat = { conversion: 'u', precision: 0, prefixed: false };
const MAX_TERMS = 1000;
const add: Operation = (left, right) => left + right;
const sub: Operation = (left, right) => left - right;

const FUNCTIONS = new Map<string, Operation>([
  ['add', add],
  ['sub', sub],
  ['mul', (left, right) => left * right],
  ['div', (left, right) => (right === 0n ? fail('division by zero') : left / right)],
  ['max', (left, right) => (left > right ? left : right)],
  ['min', (left, right) => (left < right ? left : right)],
]);

function fail(message: string): never {
  throw new CheckError(message);
}

const isHex = (format: NumberFormat): boolean => format.conversion === 'x' || format.conversion === 'X';
const spell = (format: NumberFormat): string =>
  `%${format.prefixed ? '#' : ''}${format.precision ? `.${format.precision}` : ''}${format.conversion}`;

/** The regular expression that matches any number in this format. */
export function wildcardOf(format: NumberFormat): string {
  const letters = { u: '', d: '', x: 'a-f', X: 'A-F' }[format.conversion];
  const lead = format.prefixed ? '0x' : format.conversion === 'd' ? '-?' : '';
  const digit = `[0-9${letters}]`;
  return lead + (format.precision ? `([1-9${letters}]${digit}*)?${digit}{${format.precision}}` : `${digit}+`);
}

export function formatNumber(value: bigint, format: NumberFormat): string {
  if (value < 0n && format.conversion !== 'd') fail(`${value} is negative, and does not fit format ${spell(format)}`);
  const digits = (value < 0n ? -value : value).toString(isHex(format) ? 16 : 10).padStart(format.precision, '0');
  return (
    (value < 0n ? '-' : '') +
    (format.prefixed ? '0x' : '') +
    (format.conversion === 'X' ? digits.toUpperCase() : digits)
  );
}

export const readNumber = (text: string, format: NumberFormat): bigint =>
  BigInt(isHex(format) && !format.prefixed ? `0x${text}` : text);

/** `line` is the check's line; options such as `-D#N=1` have none. */
export function parseNumericBlock(block: string, variables: Variables, line: number | undefined): NumericBlock {
  const [, formatText, name, constraint, body] = /^(?:([^,(]*),)?(?:([^:]*):)?[ \t]*(==)?(.*)$/s.exec(block) ?? [];
  const written = formatText === undefined ? {} : parseFormat(formatText.trim());
  if (constraint && body.trim() === '') fail('empty numeric expression should not have a constraint');
  const expression = body.trim() === '' ? undefined : new ExpressionParser(body, variables, line).whole();
  const format = written.conversion
    ? { ...UNSIGNED, ...written }
    : (implicitFormat(expression?.formats ?? []) ?? { ...UNSIGNED, ...written });
  const defines = name === undefined ? undefined : define(name.trim(), format, variables, line);
  return { format, defines, evaluate: expression?.evaluate };
}

function parseFormat(text: string): Partial<NumberFormat> {
  const found = /^%(#?)(?:\.(\d+))?([udxX]?)$/.exec(text) ?? fail(`invalid matching format specification '${text}'`);
  const conversion = found[3] as NumberFormat['conversion'] | '';
  if (found[1] && conversion.toLowerCase() !== 'x') fail('alternate form only supported for hex values');
  return { prefixed: found[1] === '#', precision: Number(found[2] ?? 0), ...(conversion && { conversion }) };
}

function implicitFormat(formats: readonly NumberFormat[]): NumberFormat | undefined {
  const other = formats.find((format) => spell(format) !== spell(formats[0]));
  if (other)
    fail(
      `implicit format conflict between ${spell(formats[0])} and ${spell(other)}, need an explicit format specifier`,
    );
  return formats[0];
}

function define(name: string, format: NumberFormat, variables: Variables, line: number | undefined): NumericVariable {
  if (VARIABLE_NAME.exec(name)?.[0] !== name || name.startsWith('@')) fail(`invalid numeric variable name '${name}'`);
  if (variables.stringNames.has(name)) fail(`string variable with name '${name}' already exists`);
  const variable = variables.numbers.get(name) ?? { name, format, line };
  if (spell(variable.format) !== spell(format)) fail('format different from previous variable definition');
  variables.numbers.set(name, variable);
  return variable;
}

class ExpressionParser {
  private terms = 0;

  constructor(
    private rest: string,
    private readonly variables: Variables,
    private readonly line: number | undefined,
  ) {}

  whole(): Expression {
    const expression = this.sum();
    if (this.rest.trim() !== '') fail(`unsupported operation '${this.rest.trim()[0]}'`);
    return expression;
  }

  private sum(): Expression {
    let left = this.operand();
    for (let sign = this.take(/^[+-]/); sign; sign = this.take(/^[+-]/)) {
      left = combine(sign === '+' ? add : sub, left, this.operand());
    }
    return left;
  }

  private operand(): Expression {
    if (++this.terms > MAX_TERMS) fail(`an expression may have at most ${MAX_TERMS} terms`);
    if (this.take(/^\(/)) {
      const inner = this.sum();
      return this.take(/^\)/) ? inner : fail("missing ')' at end of nested expression");
    }
    const name = this.take(VARIABLE_NAME);
    if (name) return this.take(/^\(/) ? this.call(name) : this.variable(name);
    const literal =
      this.take(/^-?(0x[\da-f]+|0b[01]+|0o?[0-7]+|0(?!\d)|[1-9]\d*)/i) ?? fail(`invalid operand format '${this.rest}'`);
    const magnitude = BigInt(literal.replace(/^-/, '').replace(/^0(?=\d)/, '0o'));
    return { evaluate: () => (literal.startsWith('-') ? -magnitude : magnitude), formats: [] };
  }

  private call(name: string): Expression {
    const operation = FUNCTIONS.get(name) ?? fail(`call to undefined function '${name}'`);
    const left = this.sum();
    const right = this.take(/^,/) && this.sum();
    return right && this.take(/^\)/) ? combine(operation, left, right) : fail(`function '${name}' takes 2 arguments`);
  }

  private variable(name: string): Expression {
    const { line } = this;
    if (name === '@LINE') return { evaluate: () => BigInt(line ?? undefinedVariable(name)), formats: [UNSIGNED] };
    if (name.startsWith('@')) fail(`invalid pseudo numeric variable '${name}'`);
    const variable = this.variables.numbers.get(name) ?? { name, format: UNSIGNED };
    this.variables.numbers.set(name, variable);
    if (line !== undefined && variable.line === line) {
      fail(`numeric variable '${name}' defined earlier in the same CHECK directive`);
    }
    return { evaluate: () => variable.value ?? undefinedVariable(name), formats: [variable.format] };
  }

  private take(token: RegExp): string | undefined {
    this.rest = this.rest.trimStart();
    const found = token.exec(this.rest)?.[0];
    if (found) this.rest = this.rest.slice(found.length);
    return found;
  }
}

function combine(operation: Operation, left: Expression, right: Expression): Expression {
  return { evaluate: () => operation(left.evaluate(), right.evaluate()), formats: [...left.formats, ...right.formats] };
}
