/** Writes the record of one instruction. */
import type { AnyInstruction } from '../../ir/any-instruction.ts';
import { callingConventionNumber } from '../../ir/calling-conventions.ts';
import { DataLayout } from '../../ir/data-layout.ts';
import type { MetadataValue } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import {
  type Atomic,
  ATOMIC_OPERATIONS,
  ATOMIC_ORDERINGS,
  FAST_MATH,
  Flag,
  Form,
  OPCODES,
  type Predicate,
} from '../../ir/opcodes.ts';
import { errorAt } from '../../pipeline/diagnostics.ts';
import { addressSpaceOf, type FunctionType, LABEL, METADATA } from '../../ir/types.ts';
import { AllocaBit, BodyCode, BUNDLE_METADATA, CallBit, DEBUG_RECORDS, encodeAlign, encodeFlags } from '../codes.ts';
import type { RecordWriter } from './record-writer.ts';
import type { Operands } from './operands.ts';
import { OPERATOR_NUMBERS, predicateNumber } from './operators.ts';
import type { Tables } from './tables.ts';

/** A debug record's operands in the order of its record; it has the first one, three or six. */
const RECORD_ORDER = [1, 2, 0, 3, 5, 4];

export class InstructionWriter {
  /** The address space that a reader assumes for an alloca: from the stated data layout, or from the triple. */
  private readonly assumedSpaces: readonly number[];

  constructor(
    private readonly out: RecordWriter,
    private readonly values: Operands,
    private readonly tables: Tables,
    private readonly module: Module,
  ) {
    const layouts = [
      new DataLayout(module.dataLayoutText),
      ...(module.dialect.version > 14 ? [module.dataLayout] : []),
    ];
    this.assumedSpaces = layouts.map(({ allocaAddressSpace }) => allocaAddressSpace);
  }

  write(inst: AnyInstruction): void {
    this.out.record(this.addOperands(inst));
  }

  private addOperands(inst: AnyInstruction): BodyCode {
    const { out, values } = this;
    const { info, operands } = inst;
    switch (info.form) {
      case Form.binary:
        values.addTyped(operands[0]);
        values.add(operands[1]);
        out.add(OPERATOR_NUMBERS[info.id]);
        return this.withFlags(inst, BodyCode.binary);
      case Form.call:
        return this.addCall(inst);
      case Form.cast:
        values.addTyped(operands[0]);
        values.addType(inst.type);
        out.add(OPERATOR_NUMBERS[info.id]);
        return this.withFlags(inst, BodyCode.cast);
      case Form.compare:
        values.addTyped(operands[0]);
        values.add(operands[1]);
        out.add(predicateNumber(info, inst.detail as Predicate));
        return this.withFlags(inst, BodyCode.compare);
      case Form.plain:
        return this.addPlain(inst);
      case Form.phi:
        values.addType(inst.type);
        for (let index = 0; index < operands.length; index++) {
          values.addSigned(operands[index]);
          values.addBlock(inst.incomingBlocks[index]);
        }
        return this.withFlags(inst, BodyCode.phi);
      case Form.load:
        values.addTyped(operands[0]);
        values.addType(inst.type);
        return this.addAccess(inst) ? BodyCode.atomicLoad : BodyCode.load;
      case Form.store:
        values.addTyped(operands[1]);
        values.addTyped(operands[0]);
        return this.addAccess(inst) ? BodyCode.atomicStore : BodyCode.store;
      case Form.gep:
        out.add(encodeFlags(info, inst.flagBits));
        values.addType(inst.auxType!);
        return this.withAllTyped(inst, BodyCode.gep);
      case Form.br:
        if (operands.length === 1) values.addBlock(operands[0]);
        else {
          values.addBlock(operands[1]);
          values.addBlock(operands[2]);
          values.add(operands[0]);
        }
        return BodyCode.br;
      case Form.ret:
        return this.withAllTyped(inst, BodyCode.ret);
      default:
        return this.addRare(inst);
    }
  }

  private addPlain(inst: AnyInstruction): BodyCode {
    const { values } = this;
    const { info, operands } = inst;
    if (info === OPCODES.select) {
      values.addTyped(operands[1]);
      values.add(operands[2]);
      values.addTyped(operands[0]);
      return this.withFlags(inst, BodyCode.select);
    }
    if (info === OPCODES.insertelement) {
      values.addTyped(operands[0]);
      values.add(operands[1]);
      values.addTyped(operands[2]);
      return BodyCode.insertElement;
    }
    if (info === OPCODES.fneg) {
      values.addTyped(operands[0]);
      this.out.add(0);
      return this.withFlags(inst, BodyCode.unary);
    }
    if (info === OPCODES.extractelement) return this.withAllTyped(inst, BodyCode.extractElement);
    if (info === OPCODES.freeze) return this.withAllTyped(inst, BodyCode.freeze);
    return this.withAllTyped(inst, info === OPCODES.resume ? BodyCode.resume : BodyCode.unreachable);
  }

  private addRare(inst: AnyInstruction): BodyCode {
    const { out, values } = this;
    const { info, operands } = inst;
    switch (info.form) {
      case Form.alloca:
        return this.addAlloca(inst);
      case Form.shuffle:
        values.addTyped(operands[0]);
        values.add(operands[1]);
        values.add(values.maskOf(inst));
        return BodyCode.shuffle;
      case Form.member:
        for (const operand of operands) values.addTyped(operand);
        for (const index of inst.detail as number[]) out.add(index);
        return operands.length === 1 ? BodyCode.extractValue : BodyCode.insertValue;
      case Form.switch:
        values.addType(operands[0].type);
        values.add(operands[0]);
        for (let index = 1; index < operands.length; index++) {
          if (index % 2) values.addBlock(operands[index]);
          else values.addAbsolute(operands[index]);
        }
        return BodyCode.switch;
      case Form.atomic:
        return this.addAtomicOperation(inst);
      case Form.record:
        values.addMetadata(inst.location!);
        for (let index = 0; index < operands.length; index++)
          values.addMetadata((operands[operands.length === 1 ? 0 : RECORD_ORDER[index]] as MetadataValue).metadata);
        return BodyCode.debugValue + DEBUG_RECORDS.indexOf(info.name);
      default:
        return this.addOther(inst);
    }
  }

  private addOther(inst: AnyInstruction): BodyCode {
    const { out, values } = this;
    const { opcode, operands } = inst;
    if (opcode === 'landingpad') {
      values.addType(inst.type);
      out.addAll(inst.hasFlag(Flag.cleanup), operands.length);
      for (const clause of operands) {
        out.add(Number(clause.type.kind === 'array'));
        values.addTyped(clause);
      }
      return BodyCode.landingPad;
    }
    const [first, ...rest] = operands;
    if (opcode === 'va_arg' || opcode === 'indirectbr') values.addType(first.type);
    values.add(first);
    if (opcode === 'va_arg') values.addType(inst.type);
    if (opcode.endsWith('pad') || opcode === 'catchswitch') out.add(rest.length - Number(inst.detail === true));
    for (const operand of rest) {
      if (operand.type === LABEL) values.addBlock(operand);
      else values.addTyped(operand);
    }
    return OTHER_CODES[opcode];
  }

  private withFlags(inst: AnyInstruction, code: BodyCode): BodyCode {
    if (inst.flagBits !== 0) this.out.add(encodeFlags(inst.info, inst.flagBits));
    return code;
  }

  private withAllTyped({ operands }: AnyInstruction, code: BodyCode): BodyCode {
    for (let index = 0; index < operands.length; index++) this.values.addTyped(operands[index]);
    return code;
  }

  /** Returns whether it is atomic. */
  private addAccess(inst: AnyInstruction): boolean {
    this.out.add(encodeAlign(inst.alignment));
    this.out.add(inst.flagBits & Flag.volatile ? 1 : 0);
    if (inst.detail !== undefined) this.addAtomic(inst.detail as Atomic);
    return inst.detail !== undefined;
  }

  private addAtomic({ ordering, scope }: Atomic): void {
    this.out.add(ATOMIC_ORDERINGS.indexOf(ordering) + 1);
    this.out.add(this.tables.syncScopes.idOf(scope));
  }

  private addAtomicOperation(inst: AnyInstruction): BodyCode {
    const { out, values } = this;
    const { operands } = inst;
    const atomic = inst.detail as Atomic;
    if (inst.info === OPCODES.fence) {
      this.addAtomic(atomic);
      return BodyCode.fence;
    }
    values.addTyped(operands[0]);
    values.addTyped(operands[1]);
    if (atomic.operation) out.add(ATOMIC_OPERATIONS.indexOf(atomic.operation));
    else values.add(operands[2]);
    out.add(Number(inst.hasFlag(Flag.volatile)));
    this.addAtomic(atomic);
    if (!atomic.operation) out.addAll(ATOMIC_ORDERINGS.indexOf(atomic.failureOrdering!) + 1, inst.hasFlag(Flag.weak));
    out.add(encodeAlign(inst.alignment));
    return atomic.operation ? BodyCode.atomicRmw : BodyCode.cmpxchg;
  }

  private addAlloca(inst: AnyInstruction): BodyCode {
    const { out, values } = this;
    const [count] = inst.operands;
    const [align, space] = [encodeAlign(inst.alignment), addressSpaceOf(inst.type)];
    values.addType(inst.auxType!);
    values.addType(count.type);
    values.addAbsolute(count);
    const marks =
      (inst.hasFlag(Flag.inalloca) ? AllocaBit.inalloca : 0) |
      (inst.hasFlag(Flag.swifterror) ? AllocaBit.swifterror : 0);
    out.add((align & 31) | ((align >> 5) << 8) | AllocaBit.explicitType | marks);
    if (this.assumedSpaces.every((assumed) => assumed === space)) return BodyCode.alloca;
    this.module.dialect.require(15);
    if (this.module.dialect.version < 15)
      throw errorAt(
        inst,
        "the bitcode of LLVM 14 cannot hold an alloca outside the data layout's address space; use -S",
      );
    out.add(space);
    return BodyCode.alloca;
  }

  private addCall(inst: AnyInstruction): BodyCode {
    const { out, values } = this;
    const { info, operands, site, flagBits } = inst;
    if (site.bundles.length) this.writeBundles(inst);
    const convention = callingConventionNumber(site.callingConv);
    out.add(this.tables.attributes.idOf(site.attributes));
    if (info === OPCODES.invoke) out.add(convention | CallBit.invokeExplicitType);
    else {
      let word = (convention << 1) | CallBit.explicitType;
      if (flagBits & (Flag.tail | Flag.musttail)) word |= CallBit.tail;
      if (flagBits & Flag.musttail) word |= CallBit.musttail;
      if (flagBits & Flag.notail) word |= CallBit.notail;
      out.add(flagBits & FAST_MATH ? word | CallBit.fastMath : word);
      if (flagBits & FAST_MATH) out.add(encodeFlags(info, flagBits));
    }
    for (let index = 0; index < site.targets; index++) {
      values.addBlock(operands[operands.length - 1 - site.targets + index]);
      if (index === 0 && info === OPCODES.callbr) out.add(site.targets - 1);
    }
    const type = inst.auxType as FunctionType;
    values.addType(type);
    values.addTyped(operands[operands.length - 1]);
    for (let index = 0, count = inst.argCount; index < count; index++) {
      if (index >= type.params.length) values.addTyped(operands[index]);
      else if (type.params[index] === METADATA) values.addMetadataValue(operands[index] as MetadataValue);
      else if (type.params[index] === LABEL) values.addBlock(operands[index]);
      else values.add(operands[index]);
    }
    return info === OPCODES.call ? BodyCode.call : info === OPCODES.invoke ? BodyCode.invoke : BodyCode.callBr;
  }

  private writeBundles({ bundles }: AnyInstruction): void {
    const { out, values } = this;
    for (const { tag, inputs } of bundles) {
      out.add(this.tables.bundleTags.idOf(tag));
      for (const input of inputs) {
        if (input.type === METADATA) {
          out.add(BUNDLE_METADATA);
          values.addMetadataValue(input as MetadataValue);
        } else values.addTyped(input);
      }
      out.record(BodyCode.bundle);
    }
  }
}

const OTHER_CODES: Readonly<Record<string, BodyCode>> = {
  va_arg: BodyCode.vaArg,
  indirectbr: BodyCode.indirectBr,
  cleanupret: BodyCode.cleanupRet,
  catchret: BodyCode.catchRet,
  catchpad: BodyCode.catchPad,
  cleanuppad: BodyCode.cleanupPad,
  catchswitch: BodyCode.catchSwitch,
};
