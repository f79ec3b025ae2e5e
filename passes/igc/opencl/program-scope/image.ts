/** The bytes with which the runtime fills a buffer of program-scope variables. */
import {
  AddressSpace,
  alignTo,
  type Constant,
  ConstantAggregate,
  ConstantExpr,
  ConstantFloat,
  ConstantInt,
  type DataLayout,
  errorAt,
  GlobalValue,
  type GlobalVariable,
  splitOffset,
  Undef,
} from 'passmill';
import { variableAlign } from '../support/uses.ts';

/** The runtime adds the symbol's address to the number that is stored at the offset. */
export interface Relocation {
  BufferOffset: number;
  PointerSize: number;
  Symbol: string;
}

const CASTS = new Set(['bitcast', 'addrspacecast', 'inttoptr', 'ptrtoint']);

export class BufferImage {
  readonly bytes: number[] = [];
  readonly relocations: Relocation[] = [];
  /** Counts the zeros that follow the bytes too. */
  size = 0;

  constructor(private readonly layout: DataLayout) {}

  /** Makes room for a variable that starts as zeros, and returns its offset. */
  reserve(variable: GlobalVariable): number {
    const offset = alignTo(this.size, variableAlign(variable, this.layout));
    this.size = offset + this.layout.allocSize(variable.valueType);
    return offset;
  }

  /** Appends a variable with its initializer, and returns its offset. */
  append(variable: GlobalVariable): number {
    const offset = this.reserve(variable);
    while (this.bytes.length < this.size) this.bytes.push(0);
    this.write(variable.initializer!, offset, variable);
    return offset;
  }

  private write(constant: Constant, offset: number, owner: GlobalVariable): void {
    const { layout } = this;
    const size = layout.storeSize(constant.type);
    if (constant.isZero || constant instanceof Undef) return;
    if (constant instanceof ConstantInt) return this.writeNumber(constant.value, offset, size);
    if (constant instanceof ConstantFloat) return this.writeNumber(constant.bits, offset, size);
    if (!(constant instanceof ConstantAggregate)) return this.writeAddress(constant, offset, size, owner);
    constant.operands.forEach((member, index) =>
      this.write(member, offset + layout.memberOffset(constant.type, index), owner),
    );
  }

  private writeNumber(value: bigint, offset: number, size: number): void {
    for (let byte = 0; byte < size; byte++) this.bytes[offset + byte] = Number((value >> BigInt(8 * byte)) & 0xffn);
  }

  private writeAddress(address: Constant, offset: number, size: number, owner: GlobalVariable): void {
    let [base, addend] = [address, 0n];
    while (base instanceof ConstantExpr) {
      const split = splitOffset(base, this.layout);
      if (split.base !== base) [base, addend] = [split.base as Constant, addend + BigInt(split.offset)];
      else if (CASTS.has(base.opcode)) [base] = base.operands;
      else
        throw errorAt(
          owner,
          `the initializer of @${owner.name} holds a '${base.opcode}' that no relocation can compute`,
        );
    }
    if (base instanceof ConstantInt) addend += base.value;
    // Local memory has no address before a kernel runs.
    if (base instanceof GlobalValue && base.addressSpace === AddressSpace.local) return;
    if (base instanceof GlobalValue)
      this.relocations.push({ BufferOffset: offset, PointerSize: size, Symbol: base.name });
    this.writeNumber(addend, offset, size);
  }
}
