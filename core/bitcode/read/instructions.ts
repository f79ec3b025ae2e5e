/** Makes an instruction of a record. It checks only what it needs to find the result's type; the verifier does the rest. */
import { type AnyInstruction, CallSite, makeRead, operandList } from '../../ir/any-instruction.ts';
import type { Block } from '../../ir/block.ts';
import { callingConventionName } from '../../ir/calling-conventions.ts';
import { Constant, ConstantInt, Undef } from '../../ir/constants.ts';
import {
  type Atomic,
  ATOMIC_OPERATIONS,
  ATOMIC_ORDERINGS,
  type AtomicOrdering,
  Flag,
  flagsSince,
  type OpcodeInfo,
  OPCODES,
} from '../../ir/opcodes.ts';
import { compareType, gepType } from '../../ir/result-types.ts';
import {
  I1,
  LABEL,
  METADATA,
  nestedMemberType,
  structType,
  TOKEN,
  type Type,
  VOID,
  withScalar,
} from '../../ir/types.ts';
import { typeOf, type Value } from '../../ir/value.ts';
import type { OperandBundle } from '../../ir/views.ts';
import { range } from '../../utils/basics.ts';
import { AllocaBit, BodyCode, BUNDLE_METADATA, CallBit, decodeFlags } from '../codes.ts';
import type { BitReader } from './bit-reader.ts';
import type { Context } from './context.ts';
import type { Operands } from './operands.ts';
import { takeCast, takeOperator, takePredicate } from './operators.ts';
import { checkedAddressSpace } from './types.ts';

const NO_BLOCKS: readonly Block[] = [];

type Read = (this: InstructionReader, code: number) => AnyInstruction;

const byCode = (other: Read, listed: Partial<Record<number, Read>>): Read[] =>
  range(BodyCode.freeze + 1).map((code) => listed[code] ?? other);

export class InstructionReader {
  private readonly r: BitReader;
  /** The operand bundles that were read for the next call. */
  private readonly bundles: OperandBundle[] = [];
  /** By list of attributes and calling convention. */
  private readonly sites = new Map<number, CallSite>();
  private readonly masks = new Map<Value, readonly number[]>();

  constructor(
    private readonly context: Context,
    private readonly operands: Operands,
  ) {
    this.r = context.r;
  }

  read(code: number): AnyInstruction {
    const { COMMON } = InstructionReader;
    return (code < COMMON.length ? COMMON[code] : this.readRare).call(this, code);
  }

  /** By code. V8 would compile a switch again each time that another of its cases is first met. */
  private static readonly COMMON = byCode(this.prototype.readRare, {
    [BodyCode.binary]: this.prototype.readBinary,
    [BodyCode.call]: this.prototype.readCall,
    [BodyCode.cast]: this.prototype.readCast,
    [BodyCode.compare]: this.prototype.readCompare,
    [BodyCode.select]: this.prototype.readSelect,
    [BodyCode.br]: this.prototype.readBranch,
    [BodyCode.extractElement]: this.prototype.readExtractElement,
    [BodyCode.insertElement]: this.prototype.readInsertElement,
    [BodyCode.shuffle]: this.prototype.readShuffle,
    [BodyCode.gep]: this.prototype.readGep,
    [BodyCode.load]: this.prototype.readLoad,
    [BodyCode.atomicLoad]: this.prototype.readLoad,
    [BodyCode.store]: this.prototype.readStore,
    [BodyCode.atomicStore]: this.prototype.readStore,
    [BodyCode.phi]: this.prototype.readPhi,
    [BodyCode.ret]: this.prototype.readReturn,
    [BodyCode.unary]: this.prototype.readUnary,
    [BodyCode.freeze]: this.prototype.readUnary,
  });

  readBinary(): AnyInstruction {
    const { operands } = this;
    const left = operands.take();
    const type = typeOf(left);
    const right = operands.takeOf(type);
    return this.withFlags(takeOperator(this.r, type), type, [left, right]);
  }

  readCast(): AnyInstruction {
    const source = this.operands.take();
    const type = this.context.takeValueType();
    return this.withFlags(takeCast(this.r), type, [source]);
  }

  readCompare(): AnyInstruction {
    const { operands } = this;
    const left = operands.take();
    const type = typeOf(left);
    const isFloat = type.scalar.kind === 'float';
    const both = [left, operands.takeOf(type)];
    return this.withFlags(
      isFloat ? OPCODES.fcmp : OPCODES.icmp,
      compareType(type),
      both,
      takePredicate(this.r, isFloat),
    );
  }

  readSelect(): AnyInstruction {
    const { operands } = this;
    const ifTrue = operands.take();
    const type = typeOf(ifTrue);
    const ifFalse = operands.takeOf(type);
    return this.withFlags(OPCODES.select, type, [operands.take(), ifTrue, ifFalse]);
  }

  readBranch(): AnyInstruction {
    const { operands } = this;
    const ifTrue = operands.takeBlock();
    if (!this.r.left) return makeRead(OPCODES.br, VOID, [ifTrue]);
    const ifFalse = operands.takeBlock();
    return makeRead(OPCODES.br, VOID, [operands.takeOf(I1), ifTrue, ifFalse]);
  }

  readExtractElement(): AnyInstruction {
    const vector = this.operands.take();
    return makeRead(OPCODES.extractelement, typeOf(vector).scalar, [vector, this.operands.take()]);
  }

  readInsertElement(): AnyInstruction {
    const { operands } = this;
    const vector = operands.take();
    const type = typeOf(vector);
    return makeRead(OPCODES.insertelement, type, [vector, operands.takeOf(type.scalar), operands.take()]);
  }

  readLoad(code: number): AnyInstruction {
    const pointer = this.operands.take();
    return this.withAccess(
      makeRead(OPCODES.load, this.context.takeValueType(), [pointer]),
      code === BodyCode.atomicLoad,
    );
  }

  readStore(code: number): AnyInstruction {
    const pointer = this.operands.take();
    return this.withAccess(
      makeRead(OPCODES.store, VOID, [this.operands.take(), pointer]),
      code === BodyCode.atomicStore,
    );
  }

  readReturn(): AnyInstruction {
    return makeRead(OPCODES.ret, VOID, this.r.left ? [this.operands.take()] : []);
  }

  readUnary(code: number): AnyInstruction {
    const source = this.operands.take();
    if (code === BodyCode.unary && this.r.take() !== 0) this.r.fail('a unary operator is unknown');
    return this.withFlags(code === BodyCode.unary ? OPCODES.fneg : OPCODES.freeze, typeOf(source), [source]);
  }

  private readRare(code: number): AnyInstruction {
    const { r, operands, context } = this;
    switch (code) {
      case BodyCode.alloca:
        return this.readAlloca();
      case BodyCode.switch:
        return this.readSwitch();
      case BodyCode.extractValue:
      case BodyCode.insertValue:
        return this.readMemberAccess(code === BodyCode.insertValue);
      case BodyCode.unreachable:
        return makeRead(OPCODES.unreachable, VOID, []);
      case BodyCode.fence:
        return makeRead(OPCODES.fence, VOID, [], 0, this.takeAtomic());
      case BodyCode.cmpxchg:
        return this.readCmpXchg();
      case BodyCode.atomicRmw:
      case BodyCode.oldAtomicRmw:
        return this.readAtomicRmw(code === BodyCode.oldAtomicRmw);
      case BodyCode.vaArg: {
        const list = operands.takeOf(context.takeValueType());
        return makeRead(OPCODES.va_arg, context.takeValueType(), [list]);
      }
      case BodyCode.indirectBr: {
        const address = operands.takeOf(context.takeValueType());
        return makeRead(OPCODES.indirectbr, VOID, [address, ...this.takeBlocks(r.left)]);
      }
      case BodyCode.invoke: {
        const [list, word] = [r.take(), r.take()];
        return this.readCallee(OPCODES.invoke, list, word & 1023, this.takeBlocks(2));
      }
      case BodyCode.callBr: {
        const [list, word, next] = [r.take(), r.take(), operands.takeBlock()];
        return this.readCallee(OPCODES.callbr, list, (word >> 1) & 1023, [next, ...this.takeBlocks(r.take())]);
      }
      default:
        return this.readExceptionHandling(code);
    }
  }

  private readExceptionHandling(code: number): AnyInstruction {
    const { r, operands, context } = this;
    switch (code) {
      case BodyCode.resume:
        return makeRead(OPCODES.resume, VOID, [operands.take()]);
      case BodyCode.landingPad: {
        const made = makeRead(OPCODES.landingpad, context.takeValueType(), []);
        made.flagBits = r.take() ? Flag.cleanup : 0;
        // Whether a clause is a filter follows from its type.
        for (let left = r.take(); left > 0; left--) made.operands.push((r.take(), operands.take()));
        return made;
      }
      case BodyCode.cleanupRet:
        return makeRead(OPCODES.cleanupret, VOID, [operands.takeOf(TOKEN), ...this.takeBlocks(Math.min(r.left, 1))]);
      case BodyCode.catchRet:
        return makeRead(OPCODES.catchret, VOID, [operands.takeOf(TOKEN), operands.takeBlock()]);
      case BodyCode.catchPad:
      case BodyCode.cleanupPad: {
        const info = code === BodyCode.catchPad ? OPCODES.catchpad : OPCODES.cleanuppad;
        const made = makeRead(info, TOKEN, [operands.takeOf(TOKEN)]);
        for (let left = r.take(); left > 0; left--) made.operands.push(operands.take());
        return made;
      }
      case BodyCode.catchSwitch: {
        const made = makeRead(OPCODES.catchswitch, TOKEN, [operands.takeOf(TOKEN), ...this.takeBlocks(r.take())]);
        made.detail = r.left > 0;
        if (r.left) made.operands.push(operands.takeBlock());
        return made;
      }
      default:
        return r.fail(`an instruction has the code ${code}, which is unknown or from an LLVM before 3.7`);
    }
  }

  /** For a record that may end in flags. */
  private withFlags(info: OpcodeInfo, type: Type, operands: Value[], detail?: unknown): AnyInstruction {
    const word = this.r.optional();
    return makeRead(info, type, operands, word === 0 ? 0 : this.flagsOf(info, word), detail);
  }

  private flagsOf(info: OpcodeInfo, word: number): number {
    const flags = decodeFlags(info, word);
    this.context.module.dialect.require(flagsSince(info, flags));
    return flags;
  }

  private takeBlocks(count: number): Block[] {
    const blocks: Block[] = [];
    while (blocks.length < count) blocks.push(this.operands.takeBlock());
    return blocks;
  }

  readCall(): AnyInstruction {
    const { r } = this;
    const list = r.take();
    const word = r.take();
    const fastMath = word & CallBit.fastMath ? r.take() : 0;
    if (!(word & CallBit.explicitType)) r.fail('a call has no type, as in an LLVM before 3.7');
    const made = this.readCallee(OPCODES.call, list, (word >> 1) & 1023, NO_BLOCKS);
    if (word & CallBit.musttail) made.flagBits = Flag.musttail;
    else if (word & CallBit.notail) made.flagBits = Flag.notail;
    else if (word & CallBit.tail) made.flagBits = Flag.tail;
    if (fastMath !== 0) made.flagBits |= this.flagsOf(OPCODES.call, fastMath);
    return made;
  }

  private readCallee(info: OpcodeInfo, list: number, convention: number, targets: readonly Block[]): AnyInstruction {
    const { r, operands, context, bundles } = this;
    const typeId = r.lowAt(r.at);
    const type = context.takeFunctionType();
    const callee = operands.take();
    const { params } = type;
    const all = operandList(params.length + 1, callee);
    for (let index = 0; index < params.length; index++)
      all[index] = params[index] === LABEL ? operands.takeBlock() : operands.takeOf(params[index]);
    let site = this.siteOf(list, convention, typeId);
    if (r.left || bundles.length || targets.length) {
      all.pop();
      while (r.left) all.push(operands.take());
      for (const operand of [...bundles.flatMap(({ inputs }) => inputs), ...targets, callee]) all.push(operand);
      const sizes = bundles.splice(0).map(({ tag, inputs }) => ({ tag, size: inputs.length }));
      site = new CallSite(site.callingConv, site.attributes, sizes, targets.length);
    }
    return makeRead(info, type.result, all, 0, site, type);
  }

  private siteOf(list: number, convention: number, typeId: number): CallSite {
    const { context } = this;
    const key = list * 1024 + convention;
    let site = this.sites.get(key);
    if (!site) {
      site = new CallSite(callingConventionName(convention), context.attributesFor(list, typeId));
      if (!context.hasUntypedAttributes) this.sites.set(key, site);
    }
    return site;
  }

  readBundle(): void {
    const { r, operands } = this;
    const tag = r.takeFrom(this.context.bundleTags, 'operand bundle');
    const inputs: Value[] = [];
    while (r.left)
      inputs.push(r.lowAt(r.at) === BUNDLE_METADATA ? (r.take(), operands.takeOf(METADATA)) : operands.take());
    this.bundles.push({ tag, inputs });
  }

  readGep(): AnyInstruction {
    const { r, operands } = this;
    const word = r.take();
    const sourceType = this.context.takeType();
    const base = operands.take();
    const all = r.left ? [base, operands.take()] : [base];
    while (r.left) all.push(operands.take());
    const type = gepType(sourceType, all) ?? r.fail(`the operands of a getelementptr do not fit ${sourceType}`);
    return makeRead(OPCODES.getelementptr, type, all, this.flagsOf(OPCODES.getelementptr, word), undefined, sourceType);
  }

  readPhi(): AnyInstruction {
    const { r, operands } = this;
    const type = this.context.takeValueType();
    const values = operandList<Value>(r.left >> 1, operands.blocks[0]);
    const blocks = operandList(values.length, operands.blocks[0]);
    for (let index = 0; index < values.length; index++) {
      values[index] = operands.takeOf(type, Number(r.takeSigned()));
      blocks[index] = operands.takeBlock();
    }
    return this.withFlags(OPCODES.phi, type, values, blocks);
  }

  private readSwitch(): AnyInstruction {
    const { r, operands, context } = this;
    const all = [operands.takeOf(context.takeValueType()), operands.takeBlock()];
    while (r.left) {
      const value = context.valueAt(r.take());
      if (!(value instanceof ConstantInt)) r.fail('a case of a switch is not a constant integer');
      all.push(value, operands.takeBlock());
    }
    return makeRead(OPCODES.switch, VOID, all);
  }

  private readAlloca(): AnyInstruction {
    const { r, context } = this;
    const [allocated, countType] = [context.takeValueType(), context.takeValueType()];
    const count = this.operands.takeOf(countType, context.valueCount - r.take());
    const word = r.take();
    if (!(word & AllocaBit.explicitType)) r.fail('an alloca has no type, as in an LLVM before 3.7');
    const space = r.left ? checkedAddressSpace(context, r.take()) : context.allocaAddressSpace;
    const made = makeRead(OPCODES.alloca, context.module.pointerTo(allocated, space), [count], 0, undefined, allocated);
    made.alignment = r.decodeAlign((word & 31) | (((word >> 8) & 7) << 5));
    made.flagBits =
      (word & AllocaBit.inalloca ? Flag.inalloca : 0) | (word & AllocaBit.swifterror ? Flag.swifterror : 0);
    return made;
  }

  readShuffle(): AnyInstruction {
    const { r, operands, masks } = this;
    const left = operands.take();
    const right = operands.takeOf(left.type);
    const mask = operands.take();
    if (!(mask instanceof Constant) || mask.type.kind !== 'vector' || left.type.kind !== 'vector')
      return r.fail('the operands of a shufflevector are not vectors');
    if (!masks.has(mask))
      masks.set(
        mask,
        Array.from({ length: mask.type.length }, (_, index) => this.laneOf(mask.member(index))),
      );
    return makeRead(OPCODES.shufflevector, withScalar(mask.type, left.type.scalar), [left, right], 0, masks.get(mask));
  }

  private laneOf(lane: Constant | undefined): number {
    if (lane instanceof ConstantInt) return lane.number;
    if (!(lane instanceof Undef)) this.r.fail('the mask of a shufflevector is not made of integers');
    if (lane.isPoison && !this.context.producer) this.context.module.dialect.require(17);
    return -1;
  }

  private readMemberAccess(inserts: boolean): AnyInstruction {
    const { r, operands } = this;
    const all = inserts ? [operands.take(), operands.take()] : [operands.take()];
    const path = Array.from({ length: Math.max(r.left, 1) }, () => r.take() >>> 0);
    const { type } = all[0];
    const member = nestedMemberType(type, path) ?? r.fail(`${type} has no member ${path.join(', ')}`);
    return makeRead(inserts ? OPCODES.insertvalue : OPCODES.extractvalue, inserts ? type : member, all, 0, path);
  }

  private takeOrdering(): AtomicOrdering {
    return this.r.pick(ATOMIC_ORDERINGS, this.r.take() - 1, 'atomic ordering');
  }

  private takeAtomic(): Atomic {
    return { ordering: this.takeOrdering(), scope: this.r.takeFrom(this.context.syncScopes, 'syncscope') };
  }

  private withAccess(made: AnyInstruction, isAtomic: boolean): AnyInstruction {
    const { r } = this;
    made.alignment = r.decodeAlign(r.take());
    if (r.take() !== 0) made.flagBits = Flag.volatile;
    if (isAtomic) made.detail = this.takeAtomic();
    return made;
  }

  private readCmpXchg(): AnyInstruction {
    const { r, operands } = this;
    const [pointer, expected] = [operands.take(), operands.take()];
    const made = makeRead(OPCODES.cmpxchg, structType([expected.type, I1]), [
      pointer,
      expected,
      operands.takeOf(expected.type),
    ]);
    const isVolatile = r.take() !== 0;
    const { ordering, scope } = this.takeAtomic();
    made.detail = { ordering, scope, failureOrdering: this.takeOrdering() };
    made.flagBits = (isVolatile ? Flag.volatile : 0) | (r.take() ? Flag.weak : 0);
    made.alignment = r.decodeAlign(r.optional());
    return made;
  }

  private readAtomicRmw(isOld: boolean): AnyInstruction {
    const { r, operands } = this;
    const pointer = operands.take();
    const pointee: Type | undefined = isOld && pointer.type.kind === 'pointer' ? pointer.type.pointee : undefined;
    const value = pointee ? operands.takeOf(pointee) : operands.take();
    const made = makeRead(OPCODES.atomicrmw, value.type, [pointer, value]);
    const operation = r.takeFrom(ATOMIC_OPERATIONS, 'atomic operation');
    made.flagBits = r.take() ? Flag.volatile : 0;
    const { ordering, scope } = this.takeAtomic();
    made.detail = { ordering, scope, operation };
    made.alignment = r.decodeAlign(r.optional());
    return made;
  }
}
