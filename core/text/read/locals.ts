/** The local names of the body that is being read. */
import { AnyInstruction } from '../../ir/any-instruction.ts';
import { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import { MetadataValue } from '../../ir/metadata.ts';
import { OPCODES } from '../../ir/opcodes.ts';
import { LABEL, METADATA, type Type, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { failOnType, readConstant } from './constants.ts';
import { Token } from './lexer.ts';
import { readMetadata } from './metadata.ts';
import type { Parser } from './parser.ts';
import { readType } from './types.ts';
import type { Word } from './words.ts';

/** A name, a number, or `UNNAMED` for the next number. */
export type LocalName = Word | number;
export const UNNAMED = -1;

const spell = (name: LocalName): string => `%${typeof name === 'number' ? name : name.text}`;

export class Locals {
  private readonly numbered: (LocalValue | undefined)[] = [];
  private nextNumber = 0;
  /** Values that are used ahead of their definition. The object is made at the use, and filled in later. */
  private readonly forward = new Map<LocalValue, { name: LocalName; offset: number }>();
  private readonly named: Word[] = [];
  readonly readLocal = (type: Type): Value => this.readValue(type);

  constructor(
    private readonly p: Parser,
    readonly fn: Func,
  ) {}

  private find(name: LocalName): LocalValue | undefined {
    if (typeof name === 'number') return name < this.numbered.length ? this.numbered[name] : undefined;
    return name.local;
  }

  private bind(name: LocalName, value: LocalValue): void {
    if (typeof name === 'number') {
      const { numbered } = this;
      if (name < this.nextNumber + 2 ** 20) while (numbered.length < name) numbered.push(undefined);
      numbered[name] = value;
    } else {
      name.local = value;
      this.named.push(name);
      value.label = name.text;
    }
  }

  /** The value with this name, which must have the type. */
  resolve(name: LocalName, type: Type, offset: number): LocalValue {
    let value = this.find(name);
    if (value === undefined) {
      if (type === VOID || type.kind === 'function') this.p.fail(`a value cannot have the type ${type}`, offset);
      value = type === LABEL ? this.newBlock(name) : new AnyInstruction(OPCODES.freeze, type, []);
      this.bind(name, value);
      this.forward.set(value, { name, offset });
    } else if (value.type !== type) {
      if (this.forward.has(value)) failOnType(this.p, offset, type, value.type);
      this.p.fail(`${spell(name)} has the type ${value.type}, but is used as ${type}`, offset);
    }
    return value;
  }

  private newBlock(name: LocalName): Block {
    const addressed = this.p.addressedBlocks.get(this.fn);
    const block = addressed?.get(name)?.block ?? new Block();
    addressed?.set(name, { block, offset: addressed.get(name)?.offset ?? this.p.start });
    return block;
  }

  readValue(type: Type): Value {
    const { p } = this;
    const { token } = p;
    if (token !== Token.localId && token !== Token.local) {
      if (type === METADATA) return new MetadataValue(readMetadata(p, this.readLocal));
      return type === VOID ? p.fail('a value cannot have the type void') : readConstant(p, type);
    }
    if (type === METADATA) return new MetadataValue(readMetadata(p, this.readLocal));
    const value = this.resolve(token === Token.local ? p.word : p.number, type, p.start);
    p.next();
    return value;
  }

  readTyped(): Value {
    return this.readValue(readType(this.p));
  }

  /** `label %name` */
  readBlock(): Block {
    this.p.expectKeyword('label');
    return this.readValue(LABEL) as Block;
  }

  private claim(given: LocalName, offset: number): LocalName {
    if (typeof given !== 'number') return given.length ? given : this.nextNumber++;
    if (given === UNNAMED) return this.nextNumber++;
    if (given < this.nextNumber)
      this.p.fail(`the next unnamed value must be numbered %${this.nextNumber} or higher`, offset);
    this.nextNumber = given + 1;
    return given;
  }

  /** The object that earlier uses of the name hold, if there were any. */
  private takeForward(name: LocalName, type: Type, offset: number): LocalValue | undefined {
    const known = this.find(name);
    if (known === undefined) return undefined;
    const use = this.forward.get(known) ?? this.p.fail(`${spell(name)} is already defined`, offset);
    if (known.type !== type)
      this.p.fail(`${spell(name)} has the type ${type}, but is used as ${known.type}`, use.offset);
    this.forward.delete(known);
    return known;
  }

  defineArgument(given: LocalName, argument: LocalValue, offset: number): void {
    const name = this.claim(given, offset);
    this.takeForward(name, argument.type, offset);
    // A pass may have renamed it before the body was read.
    const { label } = argument;
    this.bind(name, argument);
    argument.label = label;
  }

  defineBlock(given: LocalName, offset: number): Block {
    const name = this.claim(given, offset);
    const block = (this.takeForward(name, LABEL, offset) as Block | undefined) ?? this.newBlock(name);
    this.bind(name, block);
    this.fn.linkBlock(block);
    return block;
  }

  /** Returns the object to keep: the one that earlier uses hold, if there were any. */
  defineInstruction(given: LocalName, instruction: AnyInstruction, offset: number): AnyInstruction {
    const name = this.claim(given, offset);
    const early = this.takeForward(name, instruction.type, offset) as AnyInstruction | undefined;
    if (early) return early.become(instruction);
    this.bind(name, instruction);
    return instruction;
  }

  /** Frees the names for the next body. */
  release(): void {
    for (const word of this.named) word.local = undefined;
  }

  checkAllDefined(): void {
    for (const { name, offset } of this.forward.values()) this.p.fail(`${spell(name)} is never defined`, offset);
  }
}
