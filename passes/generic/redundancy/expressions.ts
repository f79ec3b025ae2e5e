/** When two instructions compute the same value. */
import { type CallInst, Constant, type Instruction, swappedPredicate, type Value } from 'passmill';
import { sameItems } from 'passmill/low-level';

const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x9e3779b1) >> 2;

/** Equal for instructions that `computeSame`. */
export class ExpressionHasher {
  private readonly numbers = new Map<Value, number>();

  hash(instruction: Instruction): number {
    const { operands, info, type } = instruction;
    let hash = mix(info.id, type.id << 8);
    if (info.commutative || instruction.is('icmp', 'fcmp')) {
      const left = this.numberOf(operands[0]);
      const right = this.numberOf(operands[1]);
      return mix(mix(hash, Math.min(left, right)), Math.max(left, right));
    }
    for (let index = 0; index < operands.length; index++) hash = mix(hash, this.numberOf(operands[index]));
    if (instruction.is('shufflevector')) return instruction.mask.reduce(mix, hash);
    if (instruction.is('phi')) return mix(hash, this.numberOf(instruction.block));
    return instruction.is('extractvalue', 'insertvalue') ? instruction.path.reduce(mix, hash) : hash;
  }

  /** Spread over all bits, since the hash mixes only upwards. */
  numberOf(value: Value): number {
    if (value instanceof Constant) return Math.imul(~value.id, 0x85ebca6b) >> 2;
    let number = this.numbers.get(value);
    if (number === undefined) this.numbers.set(value, (number = Math.imul(this.numbers.size, 0x85ebca6b) >> 2));
    return number;
  }
}

function haveSameAttributes(a: CallInst, b: CallInst): boolean {
  const first = a.attributes;
  const second = b.attributes;
  return (
    first === second ||
    (first.result.equals(second.result) &&
      a.operands.every((_, index) => first.param(index).equals(second.param(index))))
  );
}

/** Flags and metadata may differ, except decorations such as a rounding mode. */
export function computeSame(a: Instruction, b: Instruction): boolean {
  if (a.info !== b.info || a.type !== b.type) return false;
  if (a.getMetadata('spirv.Decorations') !== b.getMetadata('spirv.Decorations')) return false;
  const inOrder = sameItems(a.operands, b.operands);
  const isSwapped = a.operands.length === 2 && a.operands[0] === b.operands[1] && a.operands[1] === b.operands[0];
  const twin = <I extends Instruction>(like: I): I => b as typeof like;
  if (a.is('icmp', 'fcmp'))
    return (inOrder && a.predicate === twin(a).predicate) || (isSwapped && swappedPredicate(a) === twin(a).predicate);
  if (!inOrder) return a.info.commutative && isSwapped;
  if (a.is('getelementptr')) return a.sourceType === twin(a).sourceType;
  if (a.is('shufflevector')) return sameItems(a.mask, twin(a).mask);
  if (a.is('extractvalue', 'insertvalue')) return sameItems(a.path, twin(a).path);
  if (a.is('phi')) return a.parent === b.parent && sameItems(a.incomingBlocks, twin(a).incomingBlocks);
  return !a.is('call') || (a.argCount === twin(a).argCount && haveSameAttributes(a, twin(a)));
}
