/** What the parts of the text reader share: the lexer, the module so far, and what its names stand for. */
import type { AttributeSet } from '../../ir/attributes.ts';
import type { Block } from '../../ir/block.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import type { MDNode } from '../../ir/metadata.ts';
import { Module } from '../../ir/module.ts';
import type { Source } from '../../ir/source.ts';
import type { Type } from '../../ir/types.ts';
import { AttributePath } from './attribute-path.ts';
import { TokenReader } from './token-reader.ts';
import type { Word } from './words.ts';

/** `guess` takes pointers for opaque until a `*` comes ahead of any `ptr`. `convert` reads both kinds as opaque. */
export type PointerMode = 'guess' | 'typed' | 'convert';

/** Thrown to read the file again, when its pointers turn out not to be what was assumed. */
export class Restart {
  constructor(readonly mode: PointerMode) {}
}

/** By name, with the offset of the first mention. */
export type AddressedBlocks = Map<Word | number, { block: Block; offset: number }>;

export class Parser extends TokenReader {
  readonly module: Module;
  /** While the top level is read, a name may be defined further down. */
  isAtTopLevel = true;
  /** Set when a global was named that may be defined further down, so that it must be read again. */
  metForwardName = false;
  /** What to do once the top level has been read. */
  readonly deferred: (() => void)[] = [];
  /** Globals with their own attributes, which may name groups that are defined further down. */
  readonly attributed: { global: GlobalValue; path: AttributePath }[] = [];
  /** Types that are used but not yet defined, with their first uses. */
  readonly undefinedTypes = new Map<Type, number>();
  readonly masks = new Map<Constant, readonly number[]>();
  readonly numberedTypes = new Map<number, Type>();
  readonly numberedGlobals = new Map<number, GlobalValue>();
  readonly numberedNodes: (MDNode | undefined)[] = [];
  undefinedNodes = 0;
  readonly attributeGroups = new Map<number, AttributeSet>();
  readonly noAttributes = new AttributePath(this.attributeGroups);
  /** The blocks that a `blockaddress` names, made ahead of their function's body. */
  readonly addressedBlocks = new Map<Func, AddressedBlocks>();
  /** False where the target's data layout is unknown, since a guessed alignment would change the module. */
  fillsAlignments = true;
  /** True where typed pointers were asked for, so that the file must be right as LLVM 14 sees it. */
  checksPointees = false;
  sawBlockAddress = false;
  sawOpaquePointer = false;
  sawTypedPointer = false;

  constructor(
    source: Source,
    readonly pointers: PointerMode,
  ) {
    super(source);
    this.module = new Module(source.name, source);
    this.module.dialect.pointers = pointers === 'typed' ? 'typed' : 'opaque';
  }

  noteOpaquePointer(): void {
    if (this.pointers === 'typed') throw new Restart('convert');
    this.sawOpaquePointer = true;
  }

  noteTypedPointer(): void {
    if (this.pointers === 'guess' && !this.sawOpaquePointer) throw new Restart('typed');
    this.sawTypedPointer = true;
  }

  /** Reads something that may name what is defined further down. If it does, it is read again at the end. */
  readWithForwardNames<T>(read: () => T, assign: (result: T) => void): void {
    const { start } = this;
    this.metForwardName = false;
    const result = read();
    if (!this.metForwardName) return assign(result);
    this.deferred.push(() => {
      this.seek(start);
      assign(read());
    });
  }
}
