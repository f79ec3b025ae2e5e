/**
 * Code repeats its lines, apart from their local names and debug locations. This keeps what the parser made of such a
 * line, and makes the same again over other names, which is faster than taking it token by token.
 */
import { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Attachment, MDNode } from '../../ir/metadata.ts';
import { Form, type OpcodeInfo, TAIL_KINDS } from '../../ir/opcodes.ts';
import type { Type } from '../../ir/types.ts';
import { kindOf, typeOf, type Value, ValueKind } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { Token } from './lexer.ts';
import { LineShape, NO_LOCATION } from './line-shape.ts';
import type { Locals } from './locals.ts';
import type { Parser } from './parser.ts';

const MOST_OPERANDS = 30;

/** A constant operand, or the type of a local one. */
type Part = Value | Type;

/** An instruction as it was read, before any pass could change it. Most lines are in no cache, so it is one flat object. */
class KnownLine {
  private readonly count: number;
  private readonly first: Part;
  private readonly second: Part;
  private readonly third: Part;
  private readonly parts: readonly Part[];
  private readonly info: OpcodeInfo;
  private readonly type: Type;
  private readonly flagBits: number;
  private readonly alignment: number;
  private readonly auxType: Type | undefined;
  private readonly detail: unknown;
  private readonly attached: readonly Attachment[];

  constructor(
    /** A bit for each operand that is local. */
    readonly localBits: number,
    instruction: AnyInstruction,
  ) {
    const parts: Part[] = instruction.operands.slice();
    for (let index = 0; index < parts.length; index++)
      if ((localBits >> index) & 1) parts[index] = typeOf(instruction.operands[index]);
    this.count = parts.length;
    this.first = parts.at(0)!;
    this.second = parts.at(1)!;
    this.third = parts.at(2)!;
    this.parts = parts;
    this.info = instruction.info;
    this.type = instruction.type;
    this.flagBits = instruction.flagBits;
    this.alignment = instruction.alignment;
    this.auxType = instruction.auxType;
    this.detail = instruction.detail;
    this.attached = instruction.attached;
  }

  copyParts(): Part[] {
    const { count, first, second, third } = this;
    if (count === 2) return [first, second];
    if (count === 1) return [first];
    if (count === 3) return [first, second, third];
    return count === 4 ? [first, second, third, this.parts[3]] : this.parts.slice();
  }

  over(operands: Value[], location: MDNode | undefined): AnyInstruction {
    const instruction = new AnyInstruction(this.info, this.type, operands);
    instruction.flagBits = this.flagBits;
    instruction.alignment = this.alignment;
    instruction.auxType = this.auxType;
    instruction.detail = this.detail;
    instruction.attached = this.attached;
    instruction.location = location;
    return instruction;
  }
}

export class KnownLines {
  private readonly shape: LineShape;
  /** One line for each slot, so that the table stays small whatever the input. */
  private readonly lines: (KnownLine | undefined)[];
  /** Where the shape of each is kept. */
  private readonly shapes: Int32Array;
  /** The hash of the last line in each slot that was not known. Only a line that comes twice is worth keeping. */
  private readonly missed: Int32Array;
  private isWorthKeeping = false;

  constructor(private readonly p: Parser) {
    const slots = 2 ** Math.min(Math.max(32 - Math.clz32(p.bytes.length >> 7), 4), 14);
    this.shape = new LineShape(p);
    this.lines = Array<KnownLine>(slots);
    this.shapes = new Int32Array(slots);
    this.missed = new Int32Array(slots);
  }

  /** The instruction whose text, behind its own name, starts at `from`. If the line is not known, the parser stays where it is. */
  recall(from: number, locals: Locals): AnyInstruction | undefined {
    const { p, shape } = this;
    this.isWorthKeeping = false;
    if (!shape.scan(from)) return undefined;
    const slot = shape.hash & (this.lines.length - 1);
    const line = this.lines[slot];
    if (line === undefined || !shape.equals(this.shapes[slot])) {
      this.isWorthKeeping = this.missed[slot] === shape.hash;
      this.missed[slot] = shape.hash;
      return undefined;
    }
    const { start } = p;
    const location = shape.location === NO_LOCATION ? undefined : p.numberedNodes[shape.location];
    p.seek(shape.end);
    if (endsInstruction(p) && (location !== undefined || shape.location === NO_LOCATION))
      return line.over(this.operandsOf(line, locals), location);
    p.seek(start);
    return undefined;
  }

  private operandsOf(line: KnownLine, locals: Locals): Value[] {
    const { names, offsets } = this.shape;
    const parts = line.copyParts();
    for (let left = line.localBits, local = 0; left !== 0; left &= left - 1, local++) {
      const index = 31 - Math.clz32(left & -left);
      parts[index] = locals.resolve(names[local], parts[index] as Type, offsets[local]);
    }
    return parts as Value[];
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
    if (kept === undefined) return;
    const slot = shape.hash & (this.lines.length - 1);
    this.lines[slot] = new KnownLine(localBits, instruction);
    this.shapes[slot] = kept;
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
