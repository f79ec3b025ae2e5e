/** Reads each function body when it is first needed. */
import { AnyInstruction } from '../../ir/any-instruction.ts';
import { Block } from '../../ir/block.ts';
import { type Chain, link } from '../../ir/chain.ts';
import { Constant } from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import { GlobalValue } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { LocalValue } from '../../ir/local-value.ts';
import { MetadataValue, NO_ATTACHMENTS, ValueMetadata } from '../../ir/metadata.ts';
import type { BodyLoader } from '../../ir/module.ts';
import { Form, OPCODES } from '../../ir/opcodes.ts';
import { VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { DebugInst } from '../../ir/views.ts';
import { BlockId, BodyCode, Code, DEBUG_RECORDS, MetadataCode } from '../codes.ts';
import { type BitReader, Step } from './bit-reader.ts';
import type { ConstantReader } from './constants.ts';
import type { Context } from './context.ts';
import { InstructionReader } from './instructions.ts';
import type { MetadataEntry, MetadataReader } from './metadata.ts';
import { Operands } from './operands.ts';

interface Body {
  readonly position: number;
  /** Kept from the first reading, so that a distinct node stays the same node when the body is read again. */
  metadata: MetadataEntry[] | undefined;
}

/** The fewest bits of a block: its terminator's abbreviation. */
const SMALLEST_BLOCK = 2;

export class Bodies implements BodyLoader {
  private readonly r: BitReader;
  private readonly functions: Func[] = [];
  private readonly operands: Operands;
  private readonly reader: InstructionReader;
  private isLoadingTied = false;
  private mentions: Map<GlobalValue, Func[]> | undefined = undefined;

  constructor(
    private readonly context: Context,
    private readonly constants: ConstantReader,
    private readonly metadata: MetadataReader,
  ) {
    this.r = context.r;
    this.operands = new Operands(context, metadata);
    this.reader = new InstructionReader(context, this.operands);
  }

  /** Notes that the block at hand is the body of `fn`, and passes over it. */
  skip(fn: Func): void {
    fn.bodySource = { position: this.r.position, metadata: undefined } satisfies Body;
    this.functions.push(fn);
    this.r.skip();
  }

  /** Call once the rest of the module is read. */
  settle(): void {
    this.context.module.loader = this;
    for (const fn of this.functions) fn.hasUnreadAttachments = true;
    this.loadTied();
  }

  /** Bitcode has no index of uses, so the first question reads every body once, without keeping it. */
  mentioning(global: GlobalValue): Iterable<Func> {
    if (!this.mentions) {
      const mentions = (this.mentions = new Map<GlobalValue, Func[]>());
      for (const fn of this.functions) {
        if (fn.edits === 0) fn.borrow(() => noteMentions(fn, mentions));
      }
    }
    return this.mentions.get(global) ?? [];
  }

  /** Passes over the instructions, which is several times faster than making them. */
  loadAttachments(fn: Func): void {
    const { r } = this;
    const body = this.enter(fn);
    for (let code: number; (code = r.next()) !== Step.endBlock;) {
      if (code !== Step.subBlock) continue;
      if (r.blockId === BlockId.symbols) r.skip();
      else this.readInnerBlock(fn, body, false);
    }
    this.leave(fn, body);
  }

  load(fn: Func): void {
    const { operands } = this;
    fn.beginRead();
    const body = this.enter(fn);
    operands.blocks = [];
    this.readRecords(fn, body);
    if (operands.promised) this.r.fail(`there is no value with the number ${operands.promised.keys().next().value}`);
    if (operands.unfinished.length) for (const finish of operands.unfinished.splice(0)) finish();
    this.leave(fn, body);
    if (this.context.addressedBlocks.size || this.context.tied.length) this.settleBlockAddresses(fn);
  }

  private settleBlockAddresses(fn: Func): void {
    for (const block of this.context.addressedBlocks.get(fn)?.values() ?? [])
      if (block.parent !== fn) this.r.fail(`a blockaddress names a block that @${fn.name} does not have`);
    this.loadTied();
  }

  /** In a loop, since each may tie more. */
  private loadTied(): void {
    if (this.isLoadingTied) return;
    this.isLoadingTied = true;
    try {
      for (let value: Value | undefined; (value = this.context.tied.pop());) if (value instanceof Func) value.load();
    } finally {
      this.isLoadingTied = false;
    }
  }

  private enter(fn: Func): Body {
    const { context } = this;
    const body = fn.bodySource as Body;
    this.r.enterAt(body.position, BlockId.function);
    this.metadata.own = body.metadata ?? [];
    context.enterBody(fn.args);
    return body;
  }

  private leave(fn: Func, body: Body): void {
    if (this.metadata.own.length) body.metadata = this.metadata.own;
    fn.hasUnreadAttachments = false;
  }

  private readRecords(fn: Func, body: Body): void {
    const { r, operands, context, reader } = this;
    let blockIndex = 0;
    let last: AnyInstruction | undefined;
    let location: AnyInstruction['location'];
    for (let code: number; (code = r.next()) !== Step.endBlock;) {
      if (code === Step.subBlock) this.readInnerBlock(fn, body, true);
      else if (code === BodyCode.location) this.owner(last).location = location = this.metadata.takeLocation();
      else if (code === BodyCode.sameLocation) this.owner(last).location = location;
      else if (code === BodyCode.blockCount) this.declareBlocks(fn);
      else if (code === BodyCode.bundle) reader.readBundle();
      else if (code >= BodyCode.blockAddressUsers) this.readNewerRecord(code, last);
      else {
        let instruction = reader.read(code);
        if (instruction.type !== VOID) {
          if (operands.promised !== undefined) instruction = this.keepPromise(instruction, operands.promised);
          context.addValue(instruction);
        }
        if (blockIndex >= operands.blocks.length) r.fail('an instruction stands behind the last block');
        operands.blocks[blockIndex].appendRead(instruction);
        last = instruction;
        if (instruction.info.terminator) blockIndex++;
      }
    }
    if (blockIndex === 0 || blockIndex < operands.blocks.length) r.fail(`a block of @${fn.name} has no terminator`);
  }

  private owner(last: AnyInstruction | undefined): AnyInstruction {
    return last ?? this.r.fail('debug info belongs to no instruction');
  }

  private keepPromise(instruction: AnyInstruction, promised: Map<number, AnyInstruction>): AnyInstruction {
    const id = this.context.valueCount;
    const early = promised.get(id);
    if (!early) return instruction;
    if (early.type !== instruction.type) this.r.fail(`a value of type ${instruction.type} is used as ${early.type}`);
    promised.delete(id);
    if (promised.size === 0) this.operands.promised = undefined;
    return early.become(instruction);
  }

  private declareBlocks(fn: Func): void {
    const { r } = this;
    const { blocks } = this.operands;
    const count = r.take() >>> 0;
    if (blocks.length || count * SMALLEST_BLOCK > r.bitsLeft) r.fail(`@${fn.name} cannot have ${count} blocks`);
    const addressed = this.context.addressedBlocks.get(fn);
    for (let index = 0; index < count; index++) {
      const known = addressed?.get(index);
      const block = known ? Object.assign(known, new Block(), { takenAddress: known.takenAddress }) : new Block();
      fn.linkBlock(block);
      blocks.push(block);
    }
  }

  /** Debug records follow the instruction that they stand ahead of. */
  private readNewerRecord(code: number, last: AnyInstruction | undefined): void {
    const { r, operands, context, metadata } = this;
    if (code === BodyCode.blockAddressUsers) {
      // They must take their addresses while the blocks still stand in the order of the file.
      while (r.left) context.tied.push(context.valueAt(r.take()));
      return;
    }
    const info = OPCODES[r.pick(DEBUG_RECORDS, code - BodyCode.debugValue, 'debug record')];
    const record = new AnyInstruction(info, VOID, []);
    record.location = metadata.nodeAt(r.take());
    const variable = operands.takeMetadata();
    if (code === BodyCode.debugLabel) record.operands = [variable];
    else {
      const expression = operands.takeMetadata();
      const isSimple = code === BodyCode.simpleDebugValue;
      record.operands = [
        isSimple ? new MetadataValue(new ValueMetadata(operands.take())) : operands.takeMetadata(),
        variable,
        expression,
      ];
    }
    if (code === BodyCode.debugAssign) {
      const [id, addressExpression, address] = [
        operands.takeMetadata(),
        operands.takeMetadata(),
        operands.takeMetadata(),
      ];
      record.operands.push(id, address, addressExpression);
    }
    context.module.dialect.require(info.since);
    record.parent = this.owner(last).parent;
    link<AnyInstruction>(record.parent as Chain<AnyInstruction>, record, last);
  }

  private readInnerBlock(fn: Func, body: Body, hasInstructions: boolean): void {
    const { r, metadata } = this;
    if (r.blockId === BlockId.constants && hasInstructions) this.constants.readBlock();
    else if (r.blockId === BlockId.metadata && !body.metadata) metadata.readBlock(metadata.own);
    else if (r.blockId === BlockId.symbols) this.readNames();
    else if (r.blockId === BlockId.attachments) this.readAttachments(fn, hasInstructions);
    else r.skip();
  }

  private readNames(): void {
    const { r, context } = this;
    r.enter();
    for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
      const value = code === Code.blockName ? this.operands.takeBlock() : context.valueAt(r.take());
      if (!(value instanceof LocalValue)) return r.fail('a function gives a name to a constant');
      value.label = r.takeText();
    }
  }

  /** A record of even length belongs to the function itself. */
  private readAttachments(fn: Func, hasInstructions: boolean): void {
    const { r, metadata } = this;
    let numbered: readonly Instruction[] | undefined;
    r.enter();
    for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
      if (code !== MetadataCode.attachment) continue;
      if (r.count % 2 === 0) {
        if (fn.hasUnreadAttachments) fn.attached = metadata.takeAttachments(NO_ATTACHMENTS);
      } else if (hasInstructions) {
        const instruction = r.takeFrom((numbered ??= numberedInstructions(fn)), 'instruction');
        instruction.attached = metadata.takeAttachments(instruction.attached);
      }
    }
  }
}

/** Debug records have no numbers. */
function numberedInstructions(fn: Func): Instruction[] {
  const numbered: Instruction[] = [];
  for (let block: Block | undefined = fn.blocks[0]; block; block = block.next) {
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
      if (instruction.info.form !== Form.record) numbered.push(instruction);
  }
  return numbered;
}

function noteMentions(fn: Func, mentions: Map<GlobalValue, Func[]>): void {
  const seen = new Set<Constant>();
  for (const instruction of fn.instructions) {
    // A debug record can name a global directly, and must follow when that is replaced.
    const described = instruction.is('dbg_value') ? (instruction as DebugInst).described : undefined;
    for (const operand of described ? [described] : instruction.operands)
      if (operand instanceof Constant && operand.refersToGlobal) seen.add(operand);
  }
  for (const constant of seen) {
    if (!(constant instanceof GlobalValue)) {
      for (const operand of constant.operands) if (operand.refersToGlobal) seen.add(operand);
    } else if (mentions.has(constant)) mentions.get(constant)!.push(fn);
    else mentions.set(constant, [fn]);
  }
}
