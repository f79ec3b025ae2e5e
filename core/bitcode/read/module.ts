/** Reads a bitcode file. Function bodies are read when they are first touched. */
import { DataLayout } from '../../ir/data-layout.ts';
import { GlobalValue } from '../../ir/globals.ts';
import { MDNode } from '../../ir/metadata.ts';
import { Module } from '../../ir/module.ts';
import { upgradeOldDebugInfo } from '../../ir/old-debug-info.ts';
import { remangleIntrinsics } from '../../ir/remangle.ts';
import { type Source, UserError } from '../../ir/source.ts';
import { BlockId, Code, MAGIC, MetadataCode, ModuleCode, WRAPPER_MAGIC } from '../codes.ts';
import { type AttributeGroup, readAttributeGroups, readAttributeLists } from './attributes.ts';
import { BitReader, Step, stringCutter } from './bit-reader.ts';
import { Bodies } from './bodies.ts';
import { ConstantReader } from './constants.ts';
import { Context } from './context.ts';
import { GlobalReader } from './globals.ts';
import { MetadataReader } from './metadata.ts';
import { readTypes } from './types.ts';
import { upgradeDataLayout, upgradeImports } from './upgrades.ts';

export interface BitcodeOptions {
  /** Read typed pointers as opaque ones. */
  readonly opaquePointers?: boolean;
}

const NEWEST_LLVM = 22;
/** Positions in bits have 32 bits. */
const LARGEST_FILE = 2 ** 29 - 1;
const WRAPPER_SIZE = 20;

const wordAt = (bytes: Uint8Array, offset: number): number =>
  (bytes[offset] | (bytes[offset + 1] << 8) | (bytes[offset + 2] << 16) | (bytes[offset + 3] << 24)) >>> 0;

export const isBitcode = (bytes: Uint8Array): boolean => [MAGIC, WRAPPER_MAGIC].includes(wordAt(bytes, 0));

/** Throws a `UserError` for bad input: now, or when the faulty body is touched. It does not verify. */
export function readBitcode({ name, bytes }: Source, options: BitcodeOptions = {}): Module {
  const fail = (problem: string): never => {
    throw new UserError(problem, { file: name, line: 0, column: 0 });
  };
  if (bytes.length > LARGEST_FILE) fail('bitcode of 512 MiB or more is not supported');
  if (wordAt(bytes, 0) === WRAPPER_MAGIC) {
    const [offset, size] = [wordAt(bytes, 8), wordAt(bytes, 12)];
    if (bytes.length < WRAPPER_SIZE || offset + size > bytes.length) fail('invalid bitcode: the file is truncated');
    bytes = bytes.subarray(offset, offset + size);
  }
  if (wordAt(bytes, 0) !== MAGIC) fail('this is not LLVM bitcode');
  const r = new BitReader(bytes, name);
  const { identification, position, strings } = survey(r);
  const producer = Number(/LLVM ?(\d+)/.exec(identification)?.[1] ?? 0);
  const upgradesAs = identification.startsWith('LLVM') ? producer : 0;
  const module = new Module(name);
  module.dialect.require(Math.min(producer, NEWEST_LLVM));
  try {
    r.enterAt(position, BlockId.module);
    new ModuleReader(new Context(r, module, producer, upgradesAs, options.opaquePointers ?? false), strings).read();
  } catch (error) {
    if (error instanceof UserError && producer > NEWEST_LLVM)
      fail(`${error.reason} (LLVM ${producer} wrote it, and the newest that is supported is ${NEWEST_LLVM})`);
    throw error;
  }
  return module;
}

/** Finds the blocks at the top level. The names of a module's globals stand behind it. */
function survey(r: BitReader): { identification: string; position: number; strings: Uint8Array | undefined } {
  let [identification, position] = ['', -1];
  let strings: Uint8Array | undefined;
  r.position = 32;
  // Archivers pad the file, so what follows the module's blocks need not be a block.
  while (r.bitsLeft >= 64 && r.fixed(2) === 1) {
    r.blockId = r.vbr(8);
    if (r.blockId === BlockId.module) {
      if (position >= 0) r.fail('the file holds several modules; split it with llvm-modextract');
      position = r.position;
    }
    if (r.blockId === BlockId.blockInfo) r.readBlockInfo();
    else if (r.blockId === BlockId.identification) {
      r.enter();
      for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
        if (code === Code.producer) identification = r.takeText();
        else if (code === Code.epoch && r.take() !== 0) r.fail('it is of a later epoch of the format');
      }
    } else if (r.blockId === BlockId.stringTable && !strings) {
      r.enter();
      while (r.nextRecord() !== Step.endBlock) strings = r.blob;
    } else r.skip();
  }
  if (position < 0) r.fail('the file is truncated, or holds no module');
  return { identification, position, strings };
}

class ModuleReader {
  private readonly r: BitReader;
  private readonly attributeGroups = new Map<number, AttributeGroup>();
  private readonly globals: GlobalReader;
  private readonly constants: ConstantReader;
  private readonly metadata: MetadataReader;
  private readonly bodies: Bodies;
  private bodyCount = 0;

  constructor(
    private readonly context: Context,
    private readonly strings: Uint8Array | undefined,
  ) {
    this.r = context.r;
    this.globals = new GlobalReader(context, stringCutter(strings ?? new Uint8Array(), this.r));
    this.constants = new ConstantReader(context);
    this.metadata = new MetadataReader(context);
    this.bodies = new Bodies(context, this.constants, this.metadata);
  }

  read(): void {
    const { r, context, globals, metadata } = this;
    const { module } = context;
    for (let code: number; (code = r.next()) !== Step.endBlock;) {
      if (code === Step.subBlock) this.readBlock();
      else this.readRecord(code);
    }
    if (this.bodyCount < globals.definitions.length)
      r.fail(`the body of @${globals.definitions[this.bodyCount].name} is missing`);
    globals.finish();
    module.dataLayoutText = upgradeDataLayout(module.dataLayoutText, module.triple, context.upgradesAs);
    this.bodies.settle();
    if (metadata.sawOldDebugInfo) upgradeOldDebugInfo(metadata.shared.filter((entry) => entry instanceof MDNode));
    upgradeImports(module.namedMetadata.get('llvm.dbg.cu') ?? [], context.upgradesAs);
    if (context.makesPointersOpaque && context.pointees.size) remangleIntrinsics(module);
  }

  private readRecord(code: number): void {
    const { r, globals } = this;
    const { module } = this.context;
    switch (code) {
      case ModuleCode.function:
        return globals.readFunction();
      case ModuleCode.variable:
        return globals.readVariable();
      case ModuleCode.alias:
      case ModuleCode.oldAlias:
      case ModuleCode.ifunc:
        return globals.readAlias(code);
      case ModuleCode.comdat:
        return globals.readComdat();
      case ModuleCode.version:
        return this.readVersion();
      case ModuleCode.dataLayout:
        return this.readDataLayout();
      case ModuleCode.triple:
        module.triple = r.takeText();
        break;
      case ModuleCode.sourceFileName:
        module.sourceFileName = r.takeText();
        break;
      case ModuleCode.asm:
        module.inlineAsm = r.takeText().replace(/\n$/, '').split('\n');
        break;
      case ModuleCode.section:
        globals.sections.push(r.takeText());
        break;
      case ModuleCode.gc:
        globals.collectors.push(r.takeText());
    }
  }

  private readVersion(): void {
    const { r } = this;
    const version = r.take();
    if (version < 1 || version > 2)
      r.fail(version ? `its format has the unknown version ${version}` : 'it is from an LLVM before 3.3');
    this.globals.usesStringTable = version === 2;
    if (version === 2 && !this.strings) r.fail('the file is truncated: the names of its globals are missing');
  }

  private readDataLayout(): void {
    const { r, context } = this;
    context.module.dataLayoutText = r.takeText();
    try {
      const { allocaAddressSpace, programAddressSpace } = new DataLayout(context.module.dataLayoutText);
      Object.assign(context, { allocaAddressSpace, programAddressSpace });
    } catch (error) {
      throw error instanceof UserError ? r.fail(error.reason) : error;
    }
  }

  private readBlock(): void {
    const { r, context, metadata } = this;
    switch (r.blockId) {
      case BlockId.function:
        return this.bodies.skip(r.pick(this.globals.definitions, this.bodyCount++, 'function definition'));
      case BlockId.blockInfo:
        return r.readBlockInfo();
      case BlockId.types:
        return readTypes(context);
      case BlockId.attributeGroups:
        return readAttributeGroups(context, this.attributeGroups);
      case BlockId.attributeLists:
        return readAttributeLists(context, this.attributeGroups);
      case BlockId.constants:
        return this.constants.readBlock();
      case BlockId.metadata:
        return metadata.readBlock(metadata.shared);
      case BlockId.metadataKinds:
        return this.eachRecord((code) => code === MetadataCode.kind && metadata.readKind());
      case BlockId.bundleTags:
        return this.eachRecord(() => context.bundleTags.push(r.takeText()));
      case BlockId.syncScopes: {
        const scopes: string[] = (context.syncScopes = []);
        return this.eachRecord(() => scopes.push(r.takeText()));
      }
      case BlockId.symbols:
        return this.globals.usesStringTable ? r.skip() : this.eachRecord((code) => this.readOldName(code));
      default:
        return r.skip();
    }
  }

  private eachRecord(read: (code: number) => unknown): void {
    this.r.enter();
    for (let code: number; (code = this.r.nextRecord()) !== Step.endBlock;) read(code);
  }

  private readOldName(code: number): void {
    const { r, context } = this;
    const global = context.valueAt(r.take());
    if (code === Code.functionName) r.take();
    if (!(global instanceof GlobalValue)) return r.fail('the module gives a name to a constant');
    context.module.rename(global, r.takeText());
  }
}
