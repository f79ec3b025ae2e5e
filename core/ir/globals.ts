/** Global variables and aliases, and what they share with functions. Assigning to a property edits the module. */
import { AttributeList, type AttributeSet } from './attributes.ts';
import { Constant } from './constants.ts';
import { type Attachment, type MDNode, NO_ATTACHMENTS, setAttachment } from './metadata.ts';
import type { Module } from './module.ts';
import type { PointerType, Type } from './types.ts';
import { addUse, dropUse, setValueKind, type Value, ValueKind } from './value.ts';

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

/** What stands in a global's definition. Readers and writers use it directly, past the counting of edits. */
export class GlobalProperties {
  linkage: Linkage = 'external';
  visibility: GlobalValue['visibility'] = '';
  dllStorage: GlobalValue['dllStorage'] = '';
  threadLocal: GlobalValue['threadLocal'] = '';
  unnamedAddr: GlobalValue['unnamedAddr'] = '';
  dsoLocal = false;
  section = '';
  partition = '';
  comdat: Comdat | undefined = undefined;
  align = 0;
  isConstant = false;
  externallyInitialized = false;
  codeModel = '';
  sanitizers: GlobalVariable['sanitizers'] = NO_SANITIZERS;
  attributes = AttributeList.EMPTY;
  callingConv = '';
  gc = '';
  isUnknownIntrinsic = false;
}

const NO_SANITIZERS: readonly never[] = [];
const DEFAULTS = new GlobalProperties();

/** @internal Gives a class these of its properties. A change counts as an edit, and undefined stands for the default. */
export function defineEditable({ prototype }: { prototype: GlobalValue }, ...names: (keyof GlobalProperties)[]): void {
  for (const name of names) {
    Object.defineProperty(prototype, name, {
      get(this: GlobalValue): unknown {
        return this.properties[name];
      },
      set(this: GlobalValue, value: never): void {
        this.setProperty(name, value ?? DEFAULTS[name]);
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
  attached = NO_ATTACHMENTS;
  /** @internal Goes up with every change to the global, apart from a function's body. */
  revision = 0;
  /** @internal Bitcode keeps the attachments of a function in its body. */
  hasUnreadAttachments = false;

  protected constructor(
    /** @internal */
    public label: string,
    type: PointerType,
    /** The type of what the global holds; its own type is a pointer. */
    readonly valueType: Type,
    /** @internal */
    readonly properties = new GlobalProperties(),
  ) {
    super(type);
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
  }

  /** @internal */
  noteRevision(): void {
    this.revision++;
    this.parent?.noteEdit();
  }

  /** @internal */
  setProperty<Name extends keyof GlobalProperties>(name: Name, value: GlobalProperties[Name]): void {
    if (value === this.properties[name]) return;
    this.noteRevision();
    this.properties[name] = value;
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
    const { linkage } = this.properties;
    return linkage === 'internal' || linkage === 'private';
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
    Object.assign(this.properties, other.properties);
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
    // The empty list is shared.
    if (this.operands.length === 0) this.operands = [];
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

setValueKind(GlobalValue, ValueKind.global);
defineEditable(GlobalValue, 'linkage', 'visibility', 'dllStorage', 'threadLocal', 'unnamedAddr', 'dsoLocal');
defineEditable(GlobalValue, 'section', 'partition', 'comdat', 'align');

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

  /** @internal */
  constructor(name: string, type: PointerType, valueType: Type, properties?: GlobalProperties) {
    super(name, type, valueType, properties);
  }

  get attributes(): AttributeSet {
    return this.properties.attributes.fn;
  }

  set attributes(set: AttributeSet) {
    this.setProperty('attributes', this.properties.attributes.withFn(set));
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

defineEditable(GlobalVariable, 'isConstant', 'externallyInitialized', 'codeModel', 'sanitizers');

/** An `alias`, or an `ifunc` whose target is its resolver. */
export class GlobalAlias extends GlobalValue {
  constructor(
    name: string,
    type: PointerType,
    valueType: Type,
    readonly keyword: 'alias' | 'ifunc' = 'alias',
    /** @internal */
    properties?: GlobalProperties,
  ) {
    super(name, type, valueType, properties);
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
