/** Reads the body of one function. */
import {
  attribute,
  AttributeList,
  AttributeSet,
  type Block,
  bool,
  Builder,
  type ConstantInt,
  eraseIfDead,
  FAST_MATH,
  Flag,
  Func,
  functionType,
  I64,
  type Instruction,
  int,
  type MDNode,
  memberCount,
  type PhiInst,
  poison,
  tuple,
  type Value,
  VOID,
} from 'passmill';
import { type InstructionDetails, verifyFunction } from 'passmill/low-level';
import { SAMPLER_INITIALIZER, samplerBits } from '../../../passes/opencl/builtins/images.ts';
import { callBuiltin, typed } from '../../../passes/opencl/builtins/site.ts';
import { LOOP_HINTS } from '../../../passes/opencl/loop-hints.ts';
import { literalNode, temporary } from '../../../passes/spirv/dialect.ts';
import { Decoration, FPFastMathMode, MemoryAccess, Op } from '../../../passes/spirv/enums.generated.ts';
import { enumerants, enumerantsIn } from '../../../passes/spirv/grammar.ts';
import { FAST_MATH_MODES, WRAP_DECORATIONS } from '../attributes.ts';
import { decodeNumber, type Id, SpirvError, type SpirvInst } from '../module.ts';
import { visitReachedFirst } from './block-order.ts';
import { callInstruction, setNameOf } from './builtin-calls.ts';
import { heldOperation } from './constants.ts';
import type { ModuleReader } from './module-reader.ts';
import { pointeeOf, translateOperation } from './operations.ts';
import type { Scope } from './scope.ts';

/** Extended sets that say nothing of what a program does. */
const IGNORED_SETS = /^(NonSemantic\.|(OpenCL\.|SPIRV\.)?[dD]ebug)/;
/** The decorations of instructions that the IR has other forms for. */
const ABSORBED = [
  Decoration.Alignment,
  Decoration.AlignmentId,
  Decoration.FPFastMathMode,
  Decoration.FPRoundingMode,
  Decoration.SaturatedConversion,
  Decoration.NoSignedWrap,
  Decoration.NoUnsignedWrap,
  Decoration.UserSemantic,
];

interface MemoryDetails extends InstructionDetails {
  readonly isNontemporal: boolean;
  /** Where the next set of memory operands starts. */
  readonly end: number;
}

function memoryDetails(operands: readonly number[], start: number): MemoryDetails {
  const mask = operands[start] ?? 0;
  const end = enumerantsIn(enumerants('MemoryAccess')!, mask)!.reduce(
    (at, { operands: more }) => at + more.length,
    start + 1,
  );
  const details = {
    flags: mask & MemoryAccess.Volatile ? Flag.volatile : 0,
    isNontemporal: Boolean(mask & MemoryAccess.Nontemporal),
    end,
  };
  return mask & MemoryAccess.Aligned ? { ...details, align: operands[start + 1] } : details;
}

function loopHints([, , mask, ...operands]: readonly number[]): MDNode | undefined {
  const hints = enumerantsIn(enumerants('LoopControl')!, mask)!.flatMap(({ value, operands: { length } }) => {
    const numbers = operands.splice(0, length);
    const hint = LOOP_HINTS.find(({ control }) => control === value);
    return hint ? literalNode(hint.name, ...numbers) : [];
  });
  if (!hints.length) return undefined;
  const loop = tuple([null, ...hints], { distinct: true });
  loop.set(0, loop);
  return loop;
}

export class FunctionReader implements Scope {
  b!: Builder;
  private readonly values = new Map<Id, Value>();
  private readonly blocks = new Map<Id, Block>();
  /** The deferred constants that the current block has computed. */
  private readonly computed = new Map<Id, Value>();
  private readonly phis: { phi: PhiInst; at: number }[] = [];
  private readonly loops = new Map<Block, MDNode>();
  /** The operands of the OpLine that is in force. */
  private line: readonly number[] | undefined;
  private readonly located = new Map<Instruction, readonly number[]>();
  /** Loads of results that may have no use. */
  private readonly spare: Value[] = [];

  constructor(
    readonly parent: ModuleReader,
    private readonly fn: Func,
  ) {}

  /** Reads the instructions after the OpFunction at `start`, up to the OpFunctionEnd at `end`. */
  read(start: number, end: number): void {
    const { parent, fn } = this;
    const { instructions } = parent.index.module;
    const labels: number[] = [];
    for (let at = start + 1; at < end; at++) {
      const { op, id } = instructions[at];
      if (op === Op.FunctionParameter) this.values.set(id, fn.args[this.values.size]);
      if (op !== Op.Label) continue;
      this.blocks.set(id, fn.addBlock(parent.index.name(id)));
      labels.push(at);
    }
    this.readRange(start + 1, labels[0] ?? end);
    visitReachedFirst(fn.blocks, (index) => this.readRange(labels[index], labels[index + 1] ?? end));
    for (const { phi, at } of this.phis) this.completePhi(phi, instructions[(parent.position = at)].operands);
    for (const [header, loop] of this.loops) {
      for (const from of header.predecessors) if (from.index >= header.index) from.last!.setMetadata('llvm.loop', loop);
    }
    eraseIfDead(this.spare);
    const first = instructions[start - 1].op === Op.Line ? instructions[start - 1].operands : undefined;
    if (!first && !this.located.size) return;
    // With lines, a fault would be reported in the source, which has none.
    verifyFunction(fn);
    if (first) parent.lines.subprogram(fn, first);
    for (const [inst, line] of this.located) if (!inst.erased) inst.debugLoc = parent.lines.location(fn, line);
    parent.lines.finish(fn);
  }

  private readRange(from: number, to: number): void {
    const { parent } = this;
    const { instructions } = parent.index.module;
    for (let at = from; at < to; at++) {
      parent.position = at;
      const before = this.b?.block.last;
      const skipsNext = this.instruction(instructions[at], instructions[at + 1]);
      for (let made = this.b?.block.last; made && made !== before; made = made.prev) {
        made.sourceOffset = parent.index.offsets[at];
        if (this.line) this.located.set(made, this.line);
      }
      if (skipsNext) at++;
    }
  }

  value(id: Id, isLoose = false): Value {
    const { constants, types, index } = this.parent;
    const value =
      this.values.get(id) ?? constants.find(id) ?? (constants.isDeferred(id) ? this.deferredConstant(id) : undefined);
    if (!value || value.type === VOID) throw new SpirvError(`%${id} is not a value that is defined here`);
    types.checkDeclared(id, value);
    if (value.type.kind !== 'struct' || isLoose) return value;
    const type = types.get(index.definition(id).type);
    const fields = Array.from({ length: type === value.type ? 0 : memberCount(type) }, (_, at) =>
      this.b.extractValue(value, at),
    );
    return type === value.type
      ? value
      : fields.reduce<Value>((whole, field, at) => this.b.insertValue(whole, field, at), poison(type));
  }

  private deferredConstant(id: Id): Value {
    let value = this.computed.get(id);
    if (!value) this.computed.set(id, (value = this.compute(this.parent.index.definition(id))));
    return value;
  }

  private compute(inst: SpirvInst): Value {
    const { b, parent } = this;
    const type = parent.types.get(inst.type);
    if (inst.op === Op.ConstantSampler)
      return callBuiltin(b, SAMPLER_INITIALIZER, type, [samplerBits(inst.operands)], {
        isUnmangled: true,
        callingConv: '',
      });
    if (inst.op === Op.SpecConstantOp)
      return translateOperation(this, heldOperation(inst)) ?? callInstruction(this, heldOperation(inst));
    const [specId] = parent.index.decoration(inst.id, Decoration.SpecId) ?? [];
    if (specId === undefined) return translateOperation(this, { ...inst, op: Op.CompositeConstruct })!;
    return callBuiltin(b, '__spirv_SpecConstant', type, [
      specId,
      typed(parent.constants.translate(inst), parent.types.source(inst.type)),
    ]);
  }

  private block(id: Id): Block {
    const block = this.blocks.get(id);
    if (!block) throw new SpirvError(`%${id} is not a block of this function`);
    return block;
  }

  private enter(block: Block): void {
    this.b = Builder.atEnd(block);
    this.computed.clear();
    this.line = undefined;
  }

  /** Returns whether it dealt with `next` too. */
  private instruction(inst: SpirvInst, next: SpirvInst): boolean {
    const { op, id, operands } = inst;
    const { index, types } = this.parent;
    if (op === Op.FunctionParameter || op === Op.Nop || op === Op.SelectionMerge) return false;
    if (op === Op.ExtInst && IGNORED_SETS.test(setNameOf(this, operands[0]))) return false;
    if (op === Op.Label) this.enter(this.block(id));
    else if (op === Op.Line || op === Op.NoLine) this.line = op === Op.Line ? operands : undefined;
    else if (!this.b || this.b.block.terminator) throw new SpirvError('the instruction is outside a block');
    else if (op === Op.LoopMerge) {
      const hints = loopHints(operands);
      if (hints) this.loops.set(this.b.block, hints);
    } else {
      const before = this.b.block.last;
      let value = this.controlOrMemory(inst) ?? translateOperation(this, inst);
      if (!value && inst.type && types.get(inst.type).kind === 'struct') return this.callForStruct(inst, next);
      value ??= callInstruction(this, inst);
      if (id) this.values.set(id, value);
      const last =
        op === Op.Variable || op === Op.UntypedVariableKHR || op === Op.Phi
          ? (value as Instruction)
          : this.b.block.last;
      if (id && last === value && last !== before) this.describe(id, last);
      else if (id && index.decorationsOf(id).length) this.annotate(id, value);
    }
    return false;
  }

  /** A struct comes back through a pointer: the one that it is stored to next, or a new variable. */
  private callForStruct(inst: SpirvInst, next: SpirvInst): boolean {
    const type = this.parent.types.sized(inst.type);
    const isStored =
      next.op === Op.Store && next.operands[1] === inst.id && !(next.operands[2] & MemoryAccess.Volatile);
    const slot = isStored ? this.value(next.operands[0]) : temporary(this.b, type);
    callInstruction(this, inst, slot);
    const result = this.b.load(type, slot);
    this.values.set(inst.id, result);
    this.spare.push(result);
    return isStored;
  }

  /** Gives an instruction the name and the decorations of its id. */
  private describe(id: Id, inst: Instruction): void {
    const { index } = this.parent;
    if (index.name(id)) inst.name = index.name(id);
    if (!index.decorationsOf(id).length) return;
    for (const [flag, decoration] of WRAP_DECORATIONS) if (index.decoration(id, decoration)) inst.flags |= flag;
    const [mode = 0] = index.decoration(id, Decoration.FPFastMathMode) ?? [];
    if (mode & FPFastMathMode.Fast) inst.flags |= FAST_MATH;
    for (const [flag, bit] of FAST_MATH_MODES) if (mode & bit) inst.flags |= flag;
    inst.setMetadata('spirv.Decorations', this.parent.decorationList(id, ABSORBED));
    this.annotate(id, inst);
  }

  private annotate(id: Id, value: Value): void {
    const { index, annotations } = this.parent;
    if (value.type.kind !== 'pointer' || value.is('phi')) return;
    for (const text of index.annotations(id))
      this.values.set(id, annotations.addToPointer(this.b, this.values.get(id)!, text));
  }

  private controlOrMemory(inst: SpirvInst): Value | undefined {
    const { b, parent } = this;
    const { op, operands } = inst;
    const [first, second, third] = operands;
    if (op === Op.Load && parent.constants.heldIn.has(first)) return this.value(parent.constants.heldIn.get(first)!);
    switch (op) {
      case Op.Load:
      case Op.Store: {
        const details = memoryDetails(operands, op === Op.Load ? 1 : 2);
        const access =
          op === Op.Load
            ? b.load(parent.types.sized(inst.type), this.value(first), details)
            : b.store(this.value(second, true), this.value(first), details);
        if (details.isNontemporal) access.setMetadata('nontemporal', literalNode(1));
        return access;
      }
      case Op.Variable:
      case Op.UntypedVariableKHR:
        return this.variable(inst);
      case Op.Undef:
        return parent.constants.translate(inst);
      case Op.Phi: {
        const phi = b.phi(parent.types.sized(inst.type));
        this.phis.push({ phi, at: parent.position });
        return phi;
      }
      case Op.FunctionCall:
        return this.call(inst);
      case Op.FunctionPointerCallINTEL: {
        const args = operands.slice(1).map((arg) => this.value(arg));
        const type = functionType(
          parent.types.result(inst.type),
          args.map((arg) => arg.type),
        );
        return b.call(this.value(first), args, { functionType: type, callingConv: 'spir_func' });
      }
      case Op.CopyMemory:
        return this.copyMemory(
          operands,
          int(
            I64,
            b.module.dataLayout.storeSize(
              pointeeOf(this, parent.types.pointeeId(parent.index.definition(first).type) ? first : second),
            ),
          ),
          2,
        );
      case Op.CopyMemorySized:
        return this.copyMemory(operands, this.value(third), 3);
      case Op.LifetimeStart:
      case Op.LifetimeStop:
        return b.intrinsic(op === Op.LifetimeStart ? 'lifetime.start' : 'lifetime.end', VOID, [
          int(I64, second || -1),
          this.value(first),
        ]);
      case Op.Branch:
        return b.br(this.block(first));
      case Op.BranchConditional:
        return b.condBr(this.value(first), this.block(second), this.block(third));
      case Op.Switch:
        return this.switch(operands);
      case Op.Return:
        return b.ret();
      case Op.ReturnValue:
        return b.ret(this.value(first));
      case Op.Unreachable:
        return b.unreachable();
      default:
        return undefined;
    }
  }

  private variable({ op, id, type, operands }: SpirvInst): Value {
    const align = this.parent.alignmentOf(id);
    const slot = this.b.alloca(pointeeOf(this, id), align ? { align } : {});
    const initializer = operands[op === Op.Variable ? 1 : 2];
    if (initializer) this.b.store(this.value(initializer), slot, { align: slot.align });
    const struct = op === Op.Variable ? this.parent.types.pointeeId(type)! : operands[1];
    for (const [member, text] of this.parent.index.memberAnnotations.get(struct) ?? []) {
      if (slot.allocatedType.kind !== 'struct' || member >= memberCount(slot.allocatedType))
        throw new SpirvError(`%${struct} has no member ${member} to annotate`);
      this.parent.annotations.addToPointer(this.b, this.b.inboundsGep(slot.allocatedType, slot, [0, member]), text);
    }
    return slot;
  }

  private call({ operands: [calleeId, ...args] }: SpirvInst): Value {
    const callee = this.value(calleeId);
    if (!(callee instanceof Func)) throw new SpirvError(`%${calleeId} is not a function`);
    return this.b.call(
      callee,
      args.map((arg) => this.value(arg)),
      // PoCL must inline what reads work-item ids. It takes `noinline` off the function, but not off its calls.
      { attributes: callee.attributes.withFn(callee.attributes.fn.without('noinline', 'optnone')) },
    );
  }

  /** One set of memory operands is for both pointers; of two, the second is for the source. */
  private copyMemory(operands: readonly number[], size: Value, start: number): Value {
    const target = memoryDetails(operands, start);
    const source = target.end < operands.length ? memoryDetails(operands, target.end) : target;
    const aligned = [target, source].map(({ align }) =>
      align ? AttributeSet.of(attribute('align', align)) : AttributeSet.EMPTY,
    );
    const args = [this.value(operands[0]), this.value(operands[1]), size, bool(Boolean(target.flags || source.flags))];
    return this.b.intrinsic('memcpy', VOID, args, { attributes: new AttributeList(undefined, undefined, aligned) });
  }

  private switch([selectorId, fallback, ...targets]: readonly number[]): Value {
    const selector = this.value(selectorId);
    if (selector.type.kind !== 'int') throw new SpirvError(`the selector is a ${selector.type}, not an integer`);
    const words = Math.ceil(selector.type.bits / 32);
    const cases = Array.from({ length: targets.length / (words + 1) }, (_, index) => {
      const at = index * (words + 1);
      return {
        value: int(selector.type, decodeNumber(targets.slice(at, at + words))) as ConstantInt,
        block: this.block(targets[at + words]),
      };
    });
    return this.b.switch(selector, this.block(fallback), cases);
  }

  /** SPIR-V has an entry for each predecessor, LLVM one for each edge. */
  private completePhi(phi: PhiInst, operands: readonly number[]): void {
    const edges = new Map<Block, number>();
    for (const from of phi.block.predecessors) edges.set(from, (edges.get(from) ?? 0) + 1);
    for (let at = 0; at < operands.length; at += 2) {
      const from = this.block(operands[at + 1]);
      this.enter(from);
      const value = this.value(operands[at]);
      for (let count = edges.get(from) ?? 0; count > 0; count--) phi.addIncoming(value, from);
      edges.delete(from);
    }
  }
}
