/**
 * Turns accesses through generic pointers into accesses in the one address space that the pointer can be in. It
 * follows casts, `getelementptr`, selects and phis, also round loops. Volatile accesses are left as they are.
 *
 *     %g = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
 *     %v = load float, ptr addrspace(4) %g    ->    %v = load float, ptr addrspace(3) %local
 */
import {
  addressSpaceOf,
  AddressSpaces,
  type Analysis,
  Builder,
  CFG,
  type Constant,
  ConstantExpr,
  constantExpr,
  Dominators,
  type DominatorTree,
  eraseIfDead,
  type Func,
  type FunctionPass,
  Instruction,
  option,
  options,
  type OptionsOf,
  pass,
  poison,
  undef,
  Undef,
  type Value,
} from 'passmill';
import { createInstruction } from 'passmill/low-level';
import { copyInSpace, inSpace, isPlainAddress, setAddress } from './pointer-spaces.ts';

const InferOptions = options({
  generic: option.int('generic-address-space', undefined, "The generic address space, if it is not the target's"),
});

const isGenericPointer = ({ type }: Value, generic: number): boolean =>
  type.kind === 'pointer' && type.addressSpace === generic;

/** The pointers that an instruction makes its own from. Undefined if it is not just arithmetic on them. */
function inputsOf(instruction: Instruction): readonly Value[] | undefined {
  if (instruction.is('getelementptr', 'bitcast', 'addrspacecast')) return instruction.operands.slice(0, 1);
  return instruction.is('phi') && !instruction.block.isPad
    ? instruction.operands
    : instruction.is('select')
      ? instruction.operands.slice(1)
      : undefined;
}

class Inference {
  /** Undefined while only undef has been seen to reach the pointer. */
  private readonly spaces = new Map<Instruction, number | undefined>();
  private readonly copies = new Map<Instruction, Value>();
  /** Casts into the space that their pointer is in. One may be the twin of a later pointer, so they go last. */
  private readonly castsBack: [cast: Instruction, twin: Value][] = [];

  constructor(
    private readonly instructions: readonly Instruction[],
    private readonly generic: number,
  ) {
    for (const instruction of instructions)
      if (isGenericPointer(instruction, generic) && inputsOf(instruction)) this.spaces.set(instruction, undefined);
    const changed: Instruction[] = [];
    const offer = (pointer: Instruction, space: number | undefined): void => {
      const before = this.spaces.get(pointer);
      if (space === undefined || space === before || before === generic) return;
      this.spaces.set(pointer, before === undefined ? space : generic);
      changed.push(pointer);
    };
    const settle = (): void => {
      for (let pointer = changed.pop(); pointer; pointer = changed.pop())
        for (const { user } of pointer.uses) if (this.spaces.has(user)) offer(user, this.spaces.get(pointer));
    };
    for (const pointer of this.spaces.keys())
      for (const input of inputsOf(pointer)!) offer(pointer, this.spaceOf(input));
    settle();
    for (const [pointer, space] of this.spaces) if (space === undefined) offer(pointer, generic);
    settle();
  }

  private spaceOf(pointer: Value): number | undefined {
    if (!isGenericPointer(pointer, this.generic)) return addressSpaceOf(pointer.type);
    if (pointer instanceof Instruction) return this.spaces.has(pointer) ? this.spaces.get(pointer) : this.generic;
    if (pointer instanceof Undef) return undefined;
    const isArithmetic =
      pointer instanceof ConstantExpr && ['getelementptr', 'bitcast', 'addrspacecast'].includes(pointer.opcode);
    return (isArithmetic ? this.spaceOf(pointer.operands[0]) : undefined) ?? this.generic;
  }

  /** The space that a generic pointer is known to be in. */
  private specificSpace(pointer: Value): number | undefined {
    const space = isGenericPointer(pointer, this.generic) ? this.spaceOf(pointer) : undefined;
    return space === this.generic ? undefined : space;
  }

  private copyOf(pointer: Value, space: number): Value {
    const type = inSpace(pointer.type, space);
    if (pointer instanceof Instruction) return this.copies.get(pointer)!;
    if (pointer instanceof Undef) return pointer.isPoison ? poison(type) : undef(type);
    const expression = pointer as ConstantExpr;
    const [source] = expression.operands;
    if (expression.opcode === 'addrspacecast') return constantExpr('bitcast', type, [source]);
    return expression.withOperands(expression.operands.with(0, this.copyOf(source, space) as Constant), type);
  }

  /** Makes a twin of each pointer in its own space. The instructions are in an order in which only phis look ahead. */
  copyPointers(): void {
    const phis: [Instruction, Instruction][] = [];
    for (const pointer of this.spaces.keys()) {
      const space = this.specificSpace(pointer);
      if (space === undefined) continue;
      const type = inSpace(pointer.type, space);
      if (pointer.is('addrspacecast')) {
        this.copies.set(pointer, Builder.before(pointer).cast('bitcast', pointer.source, type));
        continue;
      }
      const moved = (operand: Value): Value =>
        operand.type.kind !== 'pointer' ? operand : pointer.is('phi') ? poison(type) : this.copyOf(operand, space);
      const copy = copyInSpace(pointer, pointer.operands.map(moved), space);
      this.copies.set(pointer, copy);
      if (pointer.is('phi')) phis.push([pointer, copy]);
    }
    for (const [phi, copy] of phis)
      copy.setOperands(phi.operands.map((input) => this.copyOf(input, addressSpaceOf(copy.type))));
  }

  rewriteUsers(): void {
    for (const user of this.instructions) {
      if (this.copies.has(user)) continue;
      const spaces = user.operands.map((operand) => this.specificSpace(operand));
      const [first] = spaces;
      if (user.is('icmp') && first !== undefined && first === spaces[1])
        user.setOperands(user.operands.map((operand) => this.copyOf(operand, first)));
      else if (user.is('addrspacecast') && user.type.kind === 'pointer' && first === user.type.addressSpace)
        this.castsBack.push([user, Builder.before(user).cast('bitcast', this.copyOf(user.source, first), user.type)]);
      else
        spaces.forEach((space, index) => {
          if (space !== undefined && isPlainAddress({ user, index }))
            setAddress({ user, index }, this.copyOf(user.operands[index], space));
        });
    }
  }

  /** The users that are left get a cast of the twin, so that no address is computed twice. */
  eraseOriginals(): void {
    const leftovers: Value[] = [];
    for (const [pointer, copy] of this.copies) {
      if (pointer.is('addrspacecast')) leftovers.push(pointer, copy);
      else {
        const cast = Builder.after(pointer).insert(createInstruction('addrspacecast', pointer.type, [copy]));
        pointer.replaceWith(cast);
        leftovers.push(cast);
      }
    }
    for (const [cast, twin] of this.castsBack.toReversed()) {
      cast.replaceAllUsesWith(twin);
      leftovers.push(cast);
    }
    eraseIfDead(leftovers);
  }
}

@pass({
  name: 'infer-address-spaces',
  summary: 'Replace generic pointers by pointers in a specific address space',
  inject: [AddressSpaces, Dominators, InferOptions],
  preserves: [CFG],
  role: 'optimization',
})
export class InferAddressSpaces implements FunctionPass {
  constructor(
    private readonly spaces: AddressSpaces,
    private readonly dominators: Analysis<DominatorTree>,
    private readonly settings: OptionsOf<typeof InferOptions>,
  ) {}

  run(fn: Func): void {
    const generic = this.settings.generic ?? this.spaces.generic;
    if (generic === undefined) return;
    const usesGeneric = ({ operands }: Instruction): boolean =>
      operands.some((operand) => isGenericPointer(operand, generic));
    if (!fn.instructions.some(usesGeneric)) return;
    const inference = new Inference(
      this.dominators.of(fn).reversePostOrder.flatMap((block) => block.instructions),
      generic,
    );
    inference.copyPointers();
    inference.rewriteUsers();
    inference.eraseOriginals();
  }
}
