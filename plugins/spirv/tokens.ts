/** The tokens that both text forms of SPIR-V are made of: words and quoted strings, with `;` comments. */
import { type Place, SpirvError, type SpirvInst } from './module.ts';

export const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

export class Tokens {
  private readonly tokens: RegExpExecArray[];
  private at = 0;
  /** The first token of each instruction. */
  private readonly starts = new Map<SpirvInst | undefined, number>();

  constructor(private readonly text: string) {
    this.tokens = [...text.matchAll(/;.*|"[^"\\]*(?:\\[^][^"\\]*)*"|[^\s;]+/g)].filter(([token]) => token[0] !== ';');
  }

  atEnd(): boolean {
    return this.at >= this.tokens.length;
  }

  /** Whether the line of the last token has no more. */
  atLineStart(): boolean {
    if (this.atEnd()) return true;
    const last = this.tokens[this.at - 1];
    return this.text.slice(last.index + last[0].length, this.tokens[this.at].index).includes('\n');
  }

  peek(ahead = 0): string | undefined {
    return this.tokens[this.at + ahead]?.[0];
  }

  take(): string {
    if (this.atEnd()) throw new SpirvError('the text ends too soon');
    return this.tokens[this.at++][0];
  }

  takeString(): string {
    const token = this.take();
    if (!/^"[^]*"$/.test(token)) throw new SpirvError(`expected a quoted string, not '${token}'`);
    return token.slice(1, -1).replace(/\\([^])/g, '$1');
  }

  /** Runs the parser of one instruction, and notes that it starts `back` tokens ago. */
  instruction(parse: () => SpirvInst, back = 0): SpirvInst {
    const start = this.at - back;
    const inst = parse();
    this.starts.set(inst, start);
    return inst;
  }

  readonly placeOf = (inst: SpirvInst | undefined): Place => this.place(this.starts.get(inst) ?? 0);

  private place(token: number): Place {
    const lines = this.text.slice(0, this.tokens[token]?.index ?? 0).split('\n');
    return { line: lines.length, column: lines.at(-1)!.length + 1 };
  }

  /** Runs a parser, and gives its errors the position of the last token taken. */
  locatingErrors<T>(parse: () => T): T {
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof SpirvError)) throw error;
      const { line, column } = this.place(this.at - 1);
      throw new SpirvError(error.message, line, column);
    }
  }
}
