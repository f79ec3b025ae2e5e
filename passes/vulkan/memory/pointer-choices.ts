/**
 * Leaves every pointer a fixed variable plus an offset, so that a shader needs no variable pointers. Phis, selects,
 * comparisons and integer casts of pointers, and pointers in memory, work on the offset and on a number for the
 * variable. An access that may go to several variables is made in a switch on that number.
 *
 *   %p = select %c, gep(@a, %i), gep(@b, %j)   ->   %which = select %c, 1, 2
 *   store %v, %p                                    %step = select %c, %i, %j
 *                                                   switch %which: store %v, gep(@a, %step); store %v, gep(@b, %step)
 */
import {
  Builder,
  Constant,
  eraseIfDead,
  errorAt,
  type Func,
  type FunctionPass,
  GlobalVariable,
  I32,
  type ICmpInst,
  type Instruction,
  int,
  type IntPredicate,
  pass,
  poison,
  removeUnreachableBlocks,
  simplifyInstruction,
  Undef,
  type UnaryInst,
  type Value,
} from 'passmill';
import { gcd } from 'passmill/low-level';
import { replaceNamed } from '../../spirv/dialect.ts';
import { dispatch } from '../../spirv/dispatch.ts';
import { holdsReference } from '../inline.ts';
import { descriptorAt, isDescriptorArray, isDescriptorCall, isElementCount, isReadOnly } from '../interface.ts';
import { Addresses, isDerived, pointerAt, variableOf } from './address.ts';
import { Offset } from './offset.ts';
import { isChoice, isNull, PointerWeb } from './pointer-web.ts';

/** A pointer in integers. */
interface Position {
  /** The number of the variable; 0 for null. */
  readonly which: Value;
  /** The index in an array of descriptors. */
  readonly element: Value;
  readonly offset: Offset;
}

/** The bits that an offset needs in the largest storage buffer that Vulkan guarantees. */
const MIN_OFFSET_BITS = 27;
const ZERO = int(I32, 0);

const isPointer = ({ type }: Value): boolean => type.kind === 'pointer';
const isArrayed = (variable: Value): variable is GlobalVariable =>
  variable instanceof GlobalVariable && isDescriptorArray(variable);

const writesThrough = (user: Instruction, pointer: Value): boolean =>
  user.is('store') || (user.is('call') && user.operands[0] === pointer && !isElementCount(user));

/** Brings each pointer to where it can be followed: a variable to the entry, and a member out of its aggregate. */
function exposePointers(fn: Func): void {
  for (const inst of fn.instructions) {
    if (inst.is('alloca') && inst.block.prev && inst.count instanceof Constant) inst.insertBefore(fn.entry.first!);
    const member =
      inst.is('extractvalue') && holdsReference(inst.aggregate.type) && simplifyInstruction(inst, fn.module.dataLayout);
    if (!member) continue;
    inst.replaceWith(member);
    eraseIfDead(inst.operands);
  }
}

function holdPointersAsIntegers(fn: Func): void {
  for (const inst of fn.instructions) {
    if (!inst.is('load', 'store')) continue;
    const { type } = inst.is('load') ? inst : inst.value;
    if (type.kind !== 'pointer') continue;
    const b = Builder.before(inst).unfolded();
    const bits = fn.module.dataLayout.intPointerType(type);
    if (inst.is('store')) inst.value = b.reinterpret(inst.value, bits);
    else replaceNamed(inst, b.reinterpret(b.load(bits, inst.pointer, { align: inst.align, flags: inst.flags }), type));
  }
}

class Rewriter {
  private readonly addresses: Addresses;
  private readonly web: PointerWeb;
  private readonly numbers = new Map<Value, number>();
  /** The variables whose addresses become integers have the lowest numbers. */
  private readonly exposedCount: number;
  private readonly positions = new Map<Value, Position>();
  /** The phis and selects that stand for a choice, with the way to get each of their inputs. */
  private readonly twins: [Instruction, Instruction, (b: Builder, input: Position) => Value][] = [];

  constructor(
    fn: Func,
    private readonly choices: readonly Instruction[],
  ) {
    this.addresses = new Addresses(fn.module.dataLayout);
    const exposed = fn.all('ptrtoint').map(({ source }) => source);
    this.web = new PointerWeb(choices, exposed, this.addresses);
    for (const pointer of exposed) for (const variable of this.web.variablesOf(pointer)) this.numberOf(variable);
    this.exposedCount = this.numbers.size;
  }

  run(instructions: readonly Instruction[]): void {
    for (const choice of this.choices) this.positions.set(choice, this.positionFor(choice));
    for (const [choice, twin, inputOf] of this.twins) this.fill(choice, twin, inputOf);
    const isChosen = (operand: Value): boolean => isPointer(operand) && isChoice(this.addresses.of(operand).base);
    const stale: Instruction[] = [];
    const rewrites: (() => void)[] = [];
    // All addresses are read first, since an instruction that is replaced may be an index in another's address.
    for (const inst of instructions) {
      if (inst.is('icmp') && isPointer(inst.left)) replaceLater(inst, this.compare(inst));
      else if (inst.is('ptrtoint')) replaceLater(inst, this.encode(inst));
      else if (isChoice(inst) || (isDerived(inst) && isChosen(inst))) stale.push(inst);
      else if (inst.operands.some(isChosen)) rewrites.push(this.prepareAccess(inst, inst.operands.filter(isChosen)));
    }
    function replaceLater(inst: Instruction, value: Value): void {
      rewrites.push(() => inst.replaceWith(value));
    }
    for (const rewrite of rewrites.reverse()) rewrite();
    const inputs = stale.flatMap(({ operands }) => operands);
    for (const inst of stale) inst.replaceWith(poison(inst.type));
    eraseIfDead(inputs);
  }

  private numberOf(variable: Value): Value {
    if (isNull(variable) || variable instanceof Undef) return ZERO;
    if (!this.numbers.has(variable)) this.numbers.set(variable, this.numbers.size + 1);
    return int(I32, this.numbers.get(variable)!);
  }

  private positionOf(pointer: Value): Position {
    const { base, offset } = this.addresses.of(pointer);
    const chosen = this.positions.get(base);
    if (chosen) return { ...chosen, offset: chosen.offset.plus(offset) };
    return {
      which: this.numberOf(variableOf(base)),
      element: isDescriptorCall(base) ? base.operands[1] : ZERO,
      offset,
    };
  }

  private positionFor(choice: Instruction): Position {
    if (choice.is('inttoptr')) return this.decode(choice);
    const { variables, unit, remainder } = this.web.reaches.get(choice)!;
    const twin = (name: string, inputOf: (b: Builder, input: Position) => Value): Value => {
      const copy = choice.clone(choice.operands.map((operand) => (isPointer(operand) ? poison(I32) : operand)));
      copy.mutateType(I32);
      copy.name = choice.name && `${choice.name}.${name}`;
      this.twins.push([choice, copy.insertBefore(choice), inputOf]);
      return copy;
    };
    const [only = poison(choice.type)] = variables;
    const step = unit && twin('step', (b, { offset }) => offset.plus(-remainder).emit(b, unit));
    return {
      which: variables.size > 1 ? twin('which', (_, { which }) => which) : this.numberOf(only),
      element: [...variables].some(isArrayed) ? twin('element', (_, { element }) => element) : ZERO,
      offset: (step ? Offset.of(step, unit) : new Offset()).plus(remainder),
    };
  }

  private fill(choice: Instruction, twin: Instruction, inputOf: (b: Builder, input: Position) => Value): void {
    const onEdge = new Map<Value, Value>();
    choice.operands.forEach((pointer, index) => {
      if (!isPointer(pointer) || !this.web.variablesOf(pointer).size) return;
      const from = choice.is('phi') ? choice.incomingBlocks[index] : undefined;
      const b = from ? Builder.atEnd(from) : Builder.before(twin);
      const input = onEdge.get(from ?? pointer) ?? inputOf(b, this.positionOf(pointer));
      onEdge.set(from ?? pointer, input);
      twin.setOperand(index, input);
    });
  }

  /** An address holds the variable's number above the offset. */
  private offsetBits(cast: Instruction, pointer: Value): number {
    const width = cast.module.dataLayout.intPointerType(pointer.type).bits;
    const bits = Math.min(32, width - (32 - Math.clz32(this.exposedCount)));
    if (bits < MIN_OFFSET_BITS) throw errorAt(cast, `too many variables have their addresses held in ${width} bits`);
    return bits;
  }

  private encode(cast: UnaryInst<'ptrtoint'>): Value {
    const { source } = cast;
    if ([...this.web.variablesOf(source)].some(isArrayed))
      throw errorAt(cast, 'a pointer into an array of descriptors cannot be stored or made an integer');
    const b = Builder.before(cast);
    const { which, offset } = this.positionOf(source);
    const type = cast.module.dataLayout.intPointerType(source.type);
    const start = b.shl(b.resize(which, type), Math.min(type.bits - 1, this.offsetBits(cast, source)));
    return b.resize(b.add(start, b.resize(offset.emit(b), type)), cast.type);
  }

  private decode(cast: UnaryInst<'inttoptr'>): Position {
    if ([...this.web.variablesOf(cast)].every(isNull))
      throw errorAt(
        cast,
        'this pointer comes from an integer or from memory, but no variable is known to be behind it',
      );
    const b = Builder.before(cast);
    const bits = this.offsetBits(cast, cast);
    const address = b.resize(cast.source, cast.module.dataLayout.intPointerType(cast.type));
    const offset = Offset.of(b.resize(b.and(address, 2 ** bits - 1), I32), 1);
    return { which: b.resize(b.lshr(address, bits), I32), element: ZERO, offset };
  }

  private compare(inst: ICmpInst): Value {
    const b = Builder.before(inst);
    const [left, right] = inst.operands.map((pointer) => this.positionOf(pointer));
    const predicate = inst.predicate.replace(/^u/, 's') as IntPredicate;
    const unit = gcd(left.offset.granule, right.offset.granule) || 1;
    let result = b.icmp(predicate, left.offset.emit(b, unit), right.offset.emit(b, unit));
    for (const part of ['element', 'which'] as const) {
      if (left[part] === right[part]) continue;
      result = b.select(b.icmp('eq', left[part], right[part]), result, b.icmp(predicate, left[part], right[part]));
    }
    return result;
  }

  /** Computes the user's pointers for each of their variables. Returns what then moves it into a switch. */
  private prepareAccess(user: Instruction, pointers: readonly Value[]): () => void {
    if (user.isTerminator) throw errorAt(user, 'a shader cannot return a pointer');
    const b = Builder.before(user).unfolded();
    const choices = [...new Set(pointers)].map((pointer) => {
      const { which, element, offset } = this.positionOf(pointer);
      const variables = [...this.web.variablesOf(pointer)].filter((variable) => !isNull(variable));
      const allowed = variables.filter((variable) => !writesThrough(user, pointer) || !isReadOnly(variable));
      const cases = (allowed.length ? allowed : variables).map((variable) => {
        const base = isArrayed(variable) ? descriptorAt(b, variable, element, true) : variable;
        const computed = pointerAt(b, { base, offset }, pointer.type);
        return { number: this.numberOf(variable), operand: () => computed };
      });
      if (!cases.length) cases.push({ number: ZERO, operand: () => poison(pointer.type) });
      // Holds the number as an operand, so that it follows replacements.
      return { pointer, cases, selector: b.freeze(which) as Instruction };
    });
    return () => {
      let copies = [user];
      for (const { pointer, cases, selector } of choices) {
        copies = copies.flatMap((copy) => dispatch(copy, pointer, selector.operands[0], cases));
        selector.erase();
      }
    };
  }
}

@pass({
  name: 'vulkan-resolve-pointer-choices',
  summary: 'Leave every pointer a fixed variable plus an offset',
  role: 'lowering',
})
export class ResolvePointerChoices implements FunctionPass {
  run(fn: Func): void {
    removeUnreachableBlocks(fn);
    exposePointers(fn);
    holdPointersAsIntegers(fn);
    const { instructions } = fn;
    const choices = instructions.filter(isChoice);
    const readsAddress = (inst: Instruction): boolean => inst.is('icmp', 'ptrtoint') && isPointer(inst.operands[0]);
    if (choices.length || instructions.some(readsAddress)) new Rewriter(fn, choices).run(instructions);
  }
}
