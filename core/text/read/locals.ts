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
import type { AddressedBlocks, Parser } from './parser.ts';
import { readType } from './types.ts';
import type { Word } from './words.ts';

/** A name, a number, or `UNNAMED` for the next number. */
export type LocalName = Word | number;
export const UNNAMED = -1;

const spell = (name: LocalName): string => `%${typeof name === 'number' ? name : name.text}`;

const isDefined = (value: LocalValue): boolean => (value as Block).parent !== undefined;

/** A value that is used ahead of its definition is made at the use. It has no parent yet, and its slot is that offset. */
export class Locals {
  /** The values whose numbers are no higher than the size of the body suggests, and the others. */
  private readonly numbered: (LocalValue | undefined)[];
  private highNumbered: Map<number, LocalValue> | undefined = undefined;
  private nextNumber = 0;
  private undefinedCount = 0;
  private readonly named: Word[] = [];
  private readonly addressed: AddressedBlocks | undefined;

  /** `size` is that of the body's text. */
  constructor(
    private readonly p: Parser,
    readonly fn: Func,
    size: number,
  ) {
    this.numbered = Array<LocalValue>(fn.args.length + Math.min(size >> 4, 2 ** 24) + 2);
    this.addressed = p.addressedBlocks.size ? p.addressedBlocks.get(fn) : undefined;
  }

  find(name: LocalName): LocalValue | undefined {
    if (typeof name === 'number')
      return name < this.numbered.length ? this.numbered[name] : this.highNumbered?.get(name);
    return name.local;
  }

  private bind(name: LocalName, value: LocalValue): void {
    if (typeof name !== 'number') {
      name.local = value;
      this.named.push(name);
      value.label = name.text;
    } else if (name < this.numbered.length) this.numbered[name] = value;
    else (this.highNumbered ??= new Map()).set(name, value);
  }

  /** The value with this name, which must have the type. */
  resolve(name: LocalName, type: Type, offset: number): LocalValue {
    const value = this.find(name);
    if (value === undefined) return this.promise(name, type, offset);
    return value.type === type ? value : this.failOnUse(name, value, type, offset);
  }

  private failOnUse(name: LocalName, value: LocalValue, type: Type, offset: number): never {
    if (!isDefined(value)) failOnType(this.p, offset, type, value.type);
    return this.p.fail(`${spell(name)} has the type ${value.type}, but is used as ${type}`, offset);
  }

  private promise(name: LocalName, type: Type, offset: number): LocalValue {
    if (type === VOID || type.kind === 'function') this.p.fail(`a value cannot have the type ${type}`, offset);
    const value = type === LABEL ? this.newBlock(name) : new AnyInstruction(OPCODES.freeze, type, []);
    this.bind(name, value);
    value.slot = offset;
    this.undefinedCount++;
    return value;
  }

  private newBlock(name: LocalName): Block {
    const { addressed } = this;
    if (addressed === undefined) return new Block();
    if (!addressed.has(name)) addressed.set(name, { block: new Block(), offset: this.p.start });
    return addressed.get(name)!.block;
  }

  readValue(type: Type): Value {
    const { p } = this;
    const { token } = p;
    if (type === METADATA) return new MetadataValue(readMetadata(p, this));
    if (token !== Token.localId && token !== Token.local)
      return type === VOID ? p.fail('a value cannot have the type void') : readConstant(p, type);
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
    if (given < this.nextNumber) this.failOnNumber(offset);
    this.nextNumber = given + 1;
    return given;
  }

  private failOnNumber(offset: number): never {
    return this.p.fail(`the next unnamed value must be numbered %${this.nextNumber} or higher`, offset);
  }

  /** Checks that what the name already stands for is only promised, and fits the definition. */
  private keepPromise(name: LocalName, known: LocalValue, type: Type, offset: number): LocalValue {
    if (isDefined(known)) this.p.fail(`${spell(name)} is already defined`, offset);
    if (known.type !== type)
      this.p.fail(`${spell(name)} has the type ${type}, but is used as ${known.type}`, known.slot);
    known.slot = -1;
    this.undefinedCount--;
    return known;
  }

  defineArgument(given: LocalName, argument: LocalValue, offset: number): void {
    const name = this.claim(given, offset);
    if (this.find(name)) this.p.fail(`${spell(name)} is already defined`, offset);
    // A pass may have renamed it before the body was read.
    const { label } = argument;
    this.bind(name, argument);
    argument.label = label;
  }

  defineBlock(given: LocalName, offset: number): Block {
    const name = this.claim(given, offset);
    const known = this.find(name);
    const block = known ? (this.keepPromise(name, known, LABEL, offset) as Block) : this.newBlock(name);
    if (!known) this.bind(name, block);
    this.fn.linkBlock(block);
    return block;
  }

  /** Returns the object to keep: the one that earlier uses hold, if there were any. */
  defineInstruction(given: LocalName, instruction: AnyInstruction, offset: number): AnyInstruction {
    const name = this.claim(given, offset);
    const known = this.find(name);
    if (known !== undefined)
      return (this.keepPromise(name, known, instruction.type, offset) as AnyInstruction).become(instruction);
    this.bind(name, instruction);
    return instruction;
  }

  /** Checks that all names were defined, and frees them for the next body. */
  finish(): void {
    const { named } = this;
    if (this.undefinedCount !== 0) this.failOnUndefined();
    for (let index = 0; index < named.length; index++) named[index].local = undefined;
  }

  private failOnUndefined(): never {
    const [name] = [...Object.keys(this.numbered).map(Number), ...(this.highNumbered?.keys() ?? []), ...this.named]
      .filter((each) => !isDefined(this.find(each)!))
      .sort((a, b) => this.find(a)!.slot - this.find(b)!.slot);
    return this.p.fail(`${spell(name)} is never defined`, this.find(name)!.slot);
  }
}
