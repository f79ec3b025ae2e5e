/** Reads a block of constants, of the module or of one function. */
import { Block } from '../../ir/block.ts';
import { isValidCast } from '../../ir/casts.ts';
import {
  aggregate,
  BlockAddress,
  Constant,
  ConstantExpr,
  constantExpr,
  type ExpressionDetails,
  floatFromBits,
  INLINE_ASM_MARKERS,
  InlineAsm,
  int,
  poison,
  splat,
  undef,
  zero,
} from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import { LIMITS } from '../../ir/limits.ts';
import { type CastOpcode, Flag, flagsSince, type Opcode, OPCODES } from '../../ir/opcodes.ts';
import { expressionType } from '../../ir/result-types.ts';
import { type FloatType, I32, I8, memberCount, memberType, type Type } from '../../ir/types.ts';
import { typeOf } from '../../ir/value.ts';
import { ConstantCode, decodeFlags } from '../codes.ts';
import { type BitReader, Step } from './bit-reader.ts';
import type { Context } from './context.ts';
import { takeCast, takeOperator, takePredicate } from './operators.ts';

/** A record that names other constants, which may stand behind it. */
interface Deferred {
  readonly code: number;
  readonly type: Type;
  readonly typeId: number;
  readonly restore: () => void;
}

/** Stands for a constant that is needed but not made yet. */
const MISSING = poison(I32);

export class ConstantReader {
  private readonly r: BitReader;
  private readonly deferred = new Map<number, Deferred>();
  private missing: number[] = [];
  /** Floats of up to 64 bits by a hash of their type and bits, which spares making a bigint for each. */
  private readonly floats = new Map<number, { low: number; high: number; constant: Constant }>();

  constructor(private readonly context: Context) {
    this.r = context.r;
  }

  readBlock(): void {
    const { r, context, deferred } = this;
    let type: Type = I32;
    let typeId = -1;
    r.enter();
    for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
      if (code === ConstantCode.setType) {
        typeId = r.lowAt(0);
        type = context.takeValueType();
        if (type.kind === 'label' || type.kind === 'metadata') r.fail(`a constant cannot have the type ${type}`);
        continue;
      }
      const constant = this.readPlain(code, type);
      if (!constant) deferred.set(context.valueCount, { code, type, typeId, restore: r.save() });
      context.addValue(constant ?? MISSING);
    }
    if (deferred.size) for (const id of deferred.keys()) this.resolve(id, 0);
  }

  /** A constant that is made of no other. */
  private readPlain(code: number, type: Type): Constant | undefined {
    const { r } = this;
    switch (code) {
      case ConstantCode.zero:
        return zero(type);
      case ConstantCode.undef:
        return undef(type);
      case ConstantCode.poison:
        return poison(type);
      case ConstantCode.int:
      case ConstantCode.wideInt:
        if (type.scalar.kind !== 'int') this.misfit(type);
        return int(type, code === ConstantCode.int ? r.takeSigned() : r.takeWide(r.left));
      case ConstantCode.float:
        return type.scalar.kind === 'float' ? splat(type, this.takeFloat(type.scalar)) : this.misfit(type);
      case ConstantCode.data:
      case ConstantCode.string:
      case ConstantCode.cString:
        return this.readData(type, code === ConstantCode.cString);
      default:
        return undefined;
    }
  }

  private misfit(type: Type): never {
    return this.r.fail(`a constant does not fit its type ${type}`);
  }

  private takeFloat(type: FloatType): Constant {
    const { r } = this;
    if (type.bits > 64) {
      const [first, second] = [r.takeBig(), r.takeBig()];
      return floatFromBits(type, type.bits === 80 ? (first << 16n) | (second & 0xffffn) : (second << 64n) | first);
    }
    const low = r.take();
    const high = r.takenHigh;
    const hash = low ^ Math.imul(high ^ type.id, 0x2c1b3c6d);
    const known = this.floats.get(hash);
    if (known?.low === low && known.high === high && typeOf(known.constant) === type) return known.constant;
    r.at--;
    const constant = floatFromBits(type, BigInt.asUintN(type.bits, r.takeBig()));
    this.floats.set(hash, { low, high, constant });
    return constant;
  }

  private readData(type: Type, addsZero: boolean): Constant {
    const { r } = this;
    if ((type.kind !== 'array' && type.kind !== 'vector') || type.length !== r.count + Number(addsZero))
      this.misfit(type);
    const { element } = type;
    if ((element.kind !== 'int' && element.kind !== 'float') || element.bits > 64) this.misfit(type);
    const takeMember = (): Constant =>
      element.kind === 'float' ? this.takeFloat(element) : int(element, r.takeUnsigned());
    if (type.kind === 'vector' && !type.scalable && !addsZero && r.isUniform) return splat(type, takeMember());
    const members: Constant[] = [];
    while (r.left) members.push(takeMember());
    if (addsZero) members.push(zero(element));
    return aggregate(type, members);
  }

  /** Reads a deferred record. If it names constants that are not made yet, makes those and reads it again. */
  private resolve(id: number, depth: number): void {
    const record = this.deferred.get(id);
    if (!record) return;
    if (depth > LIMITS.nesting)
      this.r.fail(`a constant holds itself, or is nested more than ${LIMITS.nesting} levels deep`);
    for (;;) {
      const missing: number[] = (this.missing = []);
      record.restore();
      const make = this.readCompound(record);
      for (const inner of missing) this.resolve(inner, depth + 1);
      if (missing.length) continue;
      const constant = make();
      if (constant.type !== record.type) this.misfit(record.type);
      this.context.replaceValue(id, constant);
      this.deferred.delete(id);
      return;
    }
  }

  private takeConstant(): Constant {
    const id = this.r.take();
    if (this.deferred.has(id)) this.missing.push(id);
    const value = this.context.valueAt(id);
    return value instanceof Constant ? value : this.r.fail('a constant is made of a value that is not constant');
  }

  private takeTypedConstant(): Constant {
    this.r.take();
    return this.takeConstant();
  }

  private takeConstants(count: number): Constant[] {
    return Array.from({ length: count }, () => this.takeConstant());
  }

  /** Takes the operands. What it returns makes the constant, once none of them is missing. */
  private readCompound({ code, type, typeId }: Deferred): () => Constant {
    const { r } = this;
    const expression =
      (opcode: Opcode, operands: Constant[], details: ExpressionDetails = {}) =>
      () =>
        this.expression(opcode, type, operands, details);
    switch (code) {
      case ConstantCode.aggregate: {
        const members = this.takeConstants(r.left);
        return () =>
          members.length === memberCount(type) && members.every((member, at) => member.type === memberType(type, at))
            ? aggregate(type, members)
            : this.misfit(type);
      }
      case ConstantCode.unary:
        return expression('fneg', [this.takeTypedConstant()]);
      case ConstantCode.binary: {
        const info = takeOperator(r, type);
        return expression(info.name, this.takeConstants(2), { flags: decodeFlags(info, r.optional()) });
      }
      case ConstantCode.cast: {
        const [opcode, source] = [takeCast(r).name as CastOpcode, this.takeTypedConstant()];
        return () =>
          isValidCast(opcode, source.type, type) ? constantExpr(opcode, type, [source]) : this.misfit(type);
      }
      case ConstantCode.plainGep:
      case ConstantCode.inboundsGep:
      case ConstantCode.gepWithMarkedIndex:
      case ConstantCode.gepWithRange:
      case ConstantCode.gep: {
        const details = { sourceType: this.context.takeType(), ...this.takeGepDetails(code) };
        const operands: Constant[] = [];
        do operands.push(this.takeTypedConstant());
        while (r.left);
        return expression('getelementptr', operands, details);
      }
      case ConstantCode.select:
        return expression('select', this.takeConstants(3));
      case ConstantCode.extractElement:
        return expression('extractelement', [this.takeTypedConstant(), this.takeTypedConstant()]);
      case ConstantCode.insertElement:
        return expression('insertelement', [...this.takeConstants(2), this.takeTypedConstant()]);
      case ConstantCode.shuffle:
        return expression('shufflevector', this.takeConstants(3));
      case ConstantCode.resizingShuffle:
        return expression('shufflevector', [this.takeTypedConstant(), ...this.takeConstants(2)]);
      case ConstantCode.compare: {
        const isFloat = this.context.takeType().scalar.kind === 'float';
        return expression(isFloat ? 'fcmp' : 'icmp', this.takeConstants(2), { predicate: takePredicate(r, isFloat) });
      }
      case ConstantCode.dsoLocalEquivalent:
      case ConstantCode.noCfi: {
        const global = this.takeTypedConstant();
        return () => constantExpr(code === ConstantCode.noCfi ? 'no_cfi' : 'dso_local_equivalent', type, [global]);
      }
      case ConstantCode.ptrauth:
      case ConstantCode.ptrauthWithSymbol: {
        const operands = this.takeConstants(Math.max(r.left, 4));
        return () =>
          constantExpr(
            'ptrauth',
            type,
            operands.slice(0, Math.max(2, operands.findLastIndex((operand) => !operand.isZero) + 1)),
          );
      }
      case ConstantCode.blockAddress: {
        const [fn, index] = [this.takeTypedConstant(), r.take()];
        return () => this.blockAddress(fn, index);
      }
      case ConstantCode.oldAsm:
      case ConstantCode.oldUnwindingAsm:
      case ConstantCode.asm:
        return () =>
          this.readAsm(type, code === ConstantCode.asm ? this.context.takeType() : this.context.pointees.get(typeId));
      default:
        return r.fail(`a constant has the unknown code ${code}`);
    }
  }

  private takeGepDetails(code: ConstantCode): ExpressionDetails {
    const { r } = this;
    if (code === ConstantCode.plainGep) return {};
    if (code === ConstantCode.inboundsGep) return { flags: Flag.inbounds };
    const word = r.take();
    if (code === ConstantCode.gepWithMarkedIndex)
      return { flags: word & 1 ? Flag.inbounds : 0, inrange: (word >>> 1) + 1 };
    const flags = decodeFlags(OPCODES.getelementptr, word);
    if (code === ConstantCode.gep) return { flags };
    const bits = r.take();
    if (bits < 1 || bits > LIMITS.integerBits) r.fail('a range is malformed');
    this.context.module.dialect.require(19);
    return { flags, inrange: r.takeRange(bits) };
  }

  private expression(opcode: Opcode, type: Type, operands: Constant[], details: ExpressionDetails): Constant {
    if (expressionType(OPCODES[opcode], operands, details) !== type) this.misfit(type);
    this.context.module.dialect.require(flagsSince(OPCODES[opcode], details.flags ?? 0));
    // Bitcode spells a scalable splat as a shuffle of its first lane.
    const [first, , mask] = operands;
    const isSplat =
      opcode === 'shufflevector' &&
      type.kind === 'vector' &&
      type.scalable &&
      mask.isZero &&
      this.context.module.dialect.version >= 20;
    if (isSplat && first instanceof ConstantExpr && first.opcode === 'insertelement' && first.operands[2].isZero)
      return splat(type, first.operands[1]);
    return constantExpr(opcode, type, operands, details);
  }

  private blockAddress(fn: Constant, index: number): Constant {
    const { r, addressedBlocks, tied, module } = this.context;
    if (!(fn instanceof Func) || fn.isDeclaration) return r.fail('a blockaddress needs a function that has a body');
    const blocks = addressedBlocks.get(fn) ?? new Map<number, Block>();
    addressedBlocks.set(fn, blocks);
    if (!blocks.has(index)) {
      if (fn.cfgEdits)
        r.fail(`the address of a block of @${fn.name} is taken elsewhere, but a pass has changed its blocks`);
      blocks.set(index, fn.isPending ? new Block() : r.pick(fn.blocks, index, 'block'));
    }
    if (fn.isPending) tied.push(fn);
    const block = blocks.get(index)!;
    return (block.takenAddress ??= new BlockAddress(module.pointerTo(I8, fn.addressSpace), fn, block));
  }

  private readAsm(type: Type, signature: Type | undefined): Constant {
    const { r } = this;
    if (signature?.kind !== 'function' || type.kind !== 'pointer') this.misfit(type);
    const word = r.take();
    const markers = INLINE_ASM_MARKERS.filter((_, bit) => (word >> bit) & 1);
    return new InlineAsm(type, signature, r.takeText(r.take()), r.takeText(r.take()), markers);
  }
}
