/** Global variables and aliases, and what they share with functions. Assigning to a property edits the module. */
import { AttributeSet } from './attributes.ts';
import { Constant } from './constants.ts';
import { type Attachment, type MDNode, NO_ATTACHMENTS, setAttachment } from './metadata.ts';
import type { Module } from './module.ts';
import type { PointerType, Type } from './types.ts';
import { addUse, dropUse, type Value } from './value.ts';

export const LINKAGES = [
  'external',
  'private',
  'internal',
  'available_externally',
  'linkonce',
  'linkonce_odr',
  'weak',
  'weak_odr',
  'common',
  'appending',
  'extern_weak',
] as const;
export type Linkage = (typeof LINKAGES)[number];

export const COMDAT_SELECTIONS = ['any', 'exactmatch', 'largest', 'nodeduplicate', 'noduplicates', 'samesize'] as const;

export interface Comdat {
  readonly name: string;
  selection: (typeof COMDAT_SELECTIONS)[number];
}

const EDITABLE = `linkage visibility dllStorage threadLocal unnamedAddr dsoLocal section partition comdat align
  isConstant externallyInitialized codeModel sanitizers attributes callingConv gc isUnknownIntrinsic`.split(/\s+/);
const NO_PROPERTIES: unknown[] = EDITABLE.map(() => undefined);

/** Gives a class properties that start from `defaults` and count as an edit when they change. */
export function defineEditable<T extends GlobalValue>(prototype: T, defaults: Partial<T>): void {
  for (const [name, initial] of Object.entries(defaults)) {
    // All these accessors share their code, which is fast with an index and slow with a name.
    const index = EDITABLE.indexOf(name);
    Object.defineProperty(prototype, name, {
      get(this: GlobalValue): unknown {
        return this.properties[index] ?? initial;
      },
      set(this: GlobalValue, value: unknown): void {
        if ((value ?? initial) === (this.properties[index] ?? initial)) return;
        this.noteRevision();
        this.properties[index] = value;
      },
    });
  }
}

export abstract class GlobalValue extends Constant {
  declare type: PointerType;
  declare operands: Constant[];
  declare erased: boolean;
  declare linkage: Linkage;
  declare visibility: '' | 'hidden' | 'protected';
  declare dllStorage: '' | 'dllimport' | 'dllexport';
  declare threadLocal: '' | 'generaldynamic' | 'localdynamic' | 'initialexec' | 'localexec';
  declare unnamedAddr: '' | 'unnamed_addr' | 'local_unnamed_addr';
  declare dsoLocal: boolean;
  declare section: string;
  declare partition: string;
  declare comdat: Comdat | undefined;
  /** In bytes; 0 if there is none. */
  declare align: number;
  /** Where the global stands in the module's source; -1 if a pass made it. */
  sourceOffset = -1;
  /** @internal */
  parent: Module | undefined = undefined;
  /** @internal */
  prev: this | undefined = undefined;
  /** @internal */
  next: this | undefined = undefined;
  /** @internal */
  properties = NO_PROPERTIES.slice();
  /** @internal */
  attached = NO_ATTACHMENTS;
  /** @internal Goes up with every change to the global, apart from a function's body. */
  revision = 0;
  /** @internal */
  wasRenamed = false;
  /** @internal Bitcode keeps the attachments of a function in its body. */
  hasUnreadAttachments = false;

  protected constructor(
    /** @internal */
    public label: string,
    type: PointerType,
    /** The type of what the global holds; its own type is a pointer. */
    readonly valueType: Type,
  ) {
    super(type, []);
    this.useLog = undefined;
  }

  get module(): Module {
    if (!this.parent) throw new Error(`@${this.label} is ${this.erased ? 'erased' : 'not in a module'}`);
    return this.parent;
  }

  override get name(): string {
    return this.label;
  }

  /** A name that is taken gets `.1`, `.2` and so on appended, as in LLVM. */
  override set name(name: string) {
    if (name === this.label) return;
    this.module.rename(this, name);
    this.wasRenamed = true;
  }

  /** @internal */
  noteRevision(): void {
    this.revision++;
    this.parent?.noteEdit();
  }

  /** Moves the name of `other` to this global. */
  takeName(other: GlobalValue): void {
    const { name } = other;
    other.name = '';
    this.name = name;
  }

  get addressSpace(): number {
    return this.type.addressSpace;
  }

  abstract get isDeclaration(): boolean;

  get hasLocalLinkage(): boolean {
    return this.linkage === 'internal' || this.linkage === 'private';
  }

  /** Whether the linker may put another definition, which behaves differently, in this one's place. */
  get isInterposable(): boolean {
    return ['weak', 'linkonce', 'common', 'extern_weak'].includes(this.linkage);
  }

  get attachments(): readonly Attachment[] {
    if (this.hasUnreadAttachments) this.module.loader!.loadAttachments!(this);
    return this.attached;
  }

  set attachments(attachments: readonly Attachment[]) {
    if (attachments === this.attachments) return;
    this.noteRevision();
    this.attached = attachments;
  }

  getMetadata(kind: string): MDNode | undefined {
    return this.attachments.find((attachment) => attachment.kind === kind)?.node;
  }

  /** Sets an attachment, or removes it if `node` is undefined. */
  setMetadata(kind: string, node: MDNode | undefined): void {
    this.attachments = setAttachment(this.attachments, kind, node);
  }

  /** Copies linkage, visibility, section, attributes, attachments and the like from a global of the same kind. */
  copyPropertiesFrom(other: this): void {
    this.noteRevision();
    this.properties = other.properties.slice();
    this.attached = other.attachments;
    this.hasUnreadAttachments = false;
  }

  /** Changes the pointer type and the value type in place. The caller mends the users. */
  mutateType(type: PointerType, valueType: Type): void {
    this.noteRevision();
    Object.assign(this, { type, valueType });
  }

  /** Deletes a global that has no uses. */
  erase(): void {
    if (this.erased) return;
    if (this.isUsed) throw new Error(`cannot erase @${this.name}, which is still used; replace its uses first`);
    this.dropReferences();
    this.module.release(this);
    this.erased = true;
    this.orphanMetadata();
  }

  /** Drops the initializer or the body, so that globals that refer only to each other can be erased. */
  dropReferences(): void {
    this.operands.forEach((_, index) => this.setOperand(index, undefined));
  }

  protected setOperand(index: number, operand: Constant | undefined): void {
    const old = this.operands[index] as Constant | undefined;
    if (old === operand) return;
    this.noteRevision();
    if (old) dropUse(old);
    if (operand) addUse((this.operands[index] = operand), this, index);
    // A hole, which array methods pass over.
    // oxlint-disable-next-line typescript/no-array-delete
    else delete this.operands[index];
  }

  /** @internal */
  override replaceOperand(index: number, replacement: Value): void {
    if (!(replacement instanceof Constant)) throw new Error(`only a constant can be an operand of @${this.name}`);
    this.setOperand(index, replacement);
  }

  protected override get isLive(): boolean {
    return true;
  }

  protected override logUses(): void {
    this.parent?.indexUsesOf(this);
  }
}

defineEditable(GlobalValue.prototype, {
  linkage: 'external',
  visibility: '',
  dllStorage: '',
  threadLocal: '',
  unnamedAddr: '',
  dsoLocal: false,
  section: '',
  partition: '',
  comdat: undefined,
  align: 0,
});

export const SANITIZER_MARKERS = [
  'no_sanitize_address',
  'no_sanitize_hwaddress',
  'sanitize_memtag',
  'sanitize_address_dyninit',
] as const;

/** Make one with `module.addVariable`. */
export class GlobalVariable extends GlobalValue {
  declare isConstant: boolean;
  declare externallyInitialized: boolean;
  declare codeModel: string;
  declare sanitizers: readonly (typeof SANITIZER_MARKERS)[number][];
  declare attributes: AttributeSet;

  /** @internal */
  constructor(name: string, type: PointerType, valueType: Type) {
    super(name, type, valueType);
  }

  get initializer(): Constant | undefined {
    return this.operands[0];
  }

  set initializer(initializer: Constant | undefined) {
    this.setOperand(0, initializer);
  }

  get isDeclaration(): boolean {
    return !this.initializer;
  }

  /** The initializer, if the variable is sure to hold it for the whole run. */
  get constantValue(): Constant | undefined {
    return this.isConstant && !this.isInterposable && !this.externallyInitialized ? this.initializer : undefined;
  }
}

defineEditable(GlobalVariable.prototype, {
  isConstant: false,
  externallyInitialized: false,
  codeModel: '',
  sanitizers: [],
  attributes: AttributeSet.EMPTY,
});

/** An `alias`, or an `ifunc` whose target is its resolver. */
export class GlobalAlias extends GlobalValue {
  constructor(
    name: string,
    type: PointerType,
    valueType: Type,
    readonly keyword: 'alias' | 'ifunc' = 'alias',
  ) {
    super(name, type, valueType);
  }

  get target(): Constant {
    return this.operands[0];
  }

  set target(target: Constant) {
    this.setOperand(0, target);
  }

  get isDeclaration(): boolean {
    return false;
  }
}
