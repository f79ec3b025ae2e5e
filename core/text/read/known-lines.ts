/**
 * Code repeats its lines, apart from their local names and debug locations. This keeps what the parser made of such a
 * line, and makes the same again over other names, which is faster than taking it token by token.
 */
import { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Attachment } from '../../ir/metadata.ts';
import { Form, type OpcodeInfo, TAIL_KINDS } from '../../ir/opcodes.ts';
import type { Type } from '../../ir/types.ts';
import { kindOf, typeOf, type Value, ValueKind } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { Token } from './lexer.ts';
import { LineShape, NO_LOCATION } from './line-shape.ts';
import type { Locals } from './locals.ts';
import type { Parser } from './parser.ts';

const MOST_OPERANDS = 30;

/** An instruction as it was read, before any pass could change it. */
class KnownLine {
  readonly info: OpcodeInfo;
  readonly type: Type;
  /** The constant operands, and the types of the local ones. */
  readonly parts: (Value | Type)[];
  readonly flagBits: number;
  readonly alignment: number;
  readonly auxType: Type | undefined;
  readonly detail: unknown;
  readonly attached: readonly Attachment[];

  constructor(
    /** Where its shape is kept. */
    readonly shape: number,
    /** A bit for each operand that is local. */
    readonly localBits: number,
    instruction: AnyInstruction,
  ) {
    this.info = instruction.info;
    this.type = instruction.type;
    this.parts = [...instruction.operands];
    for (let index = 0; index < this.parts.length; index++)
      if ((localBits >> index) & 1) this.parts[index] = typeOf(instruction.operands[index]);
    this.flagBits = instruction.flagBits;
    this.alignment = instruction.alignment;
    this.auxType = instruction.auxType;
    this.detail = instruction.detail;
    this.attached = instruction.attached;
  }
}

export class KnownLines {
  private readonly shape: LineShape;
  /** One line for each slot, so that the table stays small whatever the input. */
  private readonly lines: (KnownLine | undefined)[];
  /** The hash of the last line in each slot that was not known. Only a line that comes twice is worth keeping. */
  private readonly missed: Int32Array;
  private isWorthKeeping = false;

  constructor(private readonly p: Parser) {
    const slots = 2 ** Math.min(Math.max(32 - Math.clz32(p.bytes.length >> 7), 4), 14);
    this.shape = new LineShape(p);
    this.lines = Array<KnownLine>(slots);
    this.missed = new Int32Array(slots);
  }

  /** The instruction whose text, behind its own name, starts at `from`. If the line is not known, the parser stays where it is. */
  recall(from: number, locals: Locals): AnyInstruction | undefined {
    const { p, shape } = this;
    this.isWorthKeeping = false;
    if (!shape.scan(from)) return undefined;
    const slot = shape.hash & (this.lines.length - 1);
    const line = this.lines[slot];
    if (line === undefined || !shape.equals(line.shape)) {
      this.isWorthKeeping = this.missed[slot] === shape.hash;
      this.missed[slot] = shape.hash;
      return undefined;
    }
    const { start } = p;
    const location = shape.location === NO_LOCATION ? undefined : p.numberedNodes[shape.location];
    p.seek(shape.end);
    if (endsInstruction(p) && (location !== undefined || shape.location === NO_LOCATION)) {
      const instruction = this.make(line, locals);
      instruction.location = location;
      return instruction;
    }
    p.seek(start);
    return undefined;
  }

  private make(line: KnownLine, locals: Locals): AnyInstruction {
    const { names, offsets } = this.shape;
    const { parts, localBits } = line;
    const operands = parts.slice() as Value[];
    for (let index = 0, local = 0; localBits >> index !== 0; index++) {
      if ((localBits >> index) & 1)
        operands[index] = locals.resolve(names[local], parts[index] as Type, offsets[local++]);
    }
    const instruction = new AnyInstruction(line.info, line.type, operands);
    instruction.flagBits = line.flagBits;
    instruction.alignment = line.alignment;
    instruction.auxType = line.auxType;
    instruction.detail = line.detail;
    instruction.attached = line.attached;
    return instruction;
  }

  /** Offers what the parser made of the line that `recall` did not know. */
  offer(instruction: AnyInstruction, locals: Locals): void {
    if (this.isWorthKeeping) this.keep(instruction, locals);
  }

  /** Only if the instruction is just this line, and its local operands are just the line's names, in that order. */
  private keep(instruction: AnyInstruction, locals: Locals): void {
    const { p, shape } = this;
    const { operands, info, location } = instruction;
    if (info.form === Form.phi || operands.length > MOST_OPERANDS) return;
    if (p.start <= shape.end || !p.hasJustPassed(shape.end)) return;
    if (location !== (shape.location === NO_LOCATION ? undefined : (p.numberedNodes[shape.location] ?? null))) return;
    let localBits = 0;
    let count = 0;
    for (let index = 0; index < operands.length; index++) {
      const kind = kindOf(operands[index]);
      if (kind === ValueKind.metadata) return;
      if (kind > ValueKind.block) continue;
      if (count === shape.nameCount || locals.find(shape.names[count++]) !== operands[index]) return;
      localBits |= 1 << index;
    }
    const kept = count === shape.nameCount ? shape.keep() : undefined;
    if (kept !== undefined)
      this.lines[shape.hash & (this.lines.length - 1)] = new KnownLine(kept, localBits, instruction);
  }
}

/** Whether the token is one that no instruction can go on with. */
function endsInstruction({ token, word }: Parser): boolean {
  if (token === Token.keyword) return word.opcode !== undefined || (word.flag & TAIL_KINDS) !== 0;
  return (
    token === Token.localId ||
    token === Token.local ||
    token === Token.labelId ||
    token === Token.label ||
    token === Token.record ||
    token === Char.closeBrace
  );
}
