/**
 * Legalizes integers of odd widths, which optimizers make of bit fields, switches and closed forms of loops.
 * The writer holds such a value zero-extended in the next wider type. This pass rewrites each operation that would
 * read a sign bit, spill into the extra bits, or touch the wrong bytes.
 *
 *   %r = add i24 %a, %b   ->   %r = trunc (and (add (zext %a), (zext %b)), 0xffffff)
 */
import {
  Builder,
  CFG,
  errorAt,
  Flag,
  type Func,
  type FunctionPass,
  I8,
  type Instruction,
  int,
  intType,
  type LoadInst,
  pass,
  type StoreInst,
  type Type,
  type Value,
  withScalar,
} from 'passmill';
import { instructionsOn, replaceNamed } from './dialect.ts';
import { isOddInteger, storedBits } from './legal-types.ts';

const holder = (type: Type): Type =>
  isOddInteger(type) ? withScalar(type, intType(storedBits(type.scalar.bits))) : type;
const hasOddType = (value: Value): boolean => isOddInteger(value.type);

function widen(b: Builder, value: Value, signed: boolean): Value {
  const wide = b.resize(value, holder(value.type));
  const extra = wide.type.scalar.bits - value.type.scalar.bits;
  return signed && extra ? b.binary('ashr', b.shl(wide, extra), int(wide.type, extra)) : wide;
}

function narrow(b: Builder, wide: Value, type: Type): Value {
  if (!isOddInteger(type)) return wide;
  return b.resize(b.and(wide, int(wide.type, (1n << BigInt(type.scalar.bits)) - 1n)), type);
}

/** Calls `access` for each of the fewest legal integers that cover the bytes of an odd one. */
function forEachPiece(
  b: Builder,
  inst: LoadInst | StoreInst,
  type: Type,
  access: (piece: Type, pointer: Value, shift: number, details: { align: number; flags: number }) => void,
): void {
  if (type.kind === 'vector' || inst.atomic)
    throw errorAt(inst, `SPIR-V cannot access memory as ${inst.atomic ? 'an atomic ' : ''}${type}`);
  const size = Math.ceil(type.bits / 8);
  for (let offset = 0, bytes = 8; offset < size; offset += bytes) {
    while (offset + bytes > size) bytes /= 2;
    const piece = intType(8 * bytes);
    const address = offset ? b.inboundsGep(I8, b.pointerTo(I8, inst.pointer), [offset]) : inst.pointer;
    const align = Math.min(inst.align || 1, offset & -offset || Infinity);
    access(piece, b.pointerTo(piece, address), 8 * offset, { align, flags: inst.flags & Flag.volatile });
  }
}

function load(b: Builder, inst: LoadInst): Value {
  let whole: Value | undefined;
  forEachPiece(b, inst, inst.type, (piece, pointer, shift, details) => {
    const part = b.resize(b.load(piece, pointer, details), holder(inst.type));
    whole = whole ? b.or(whole, b.shl(part, shift)) : part;
  });
  return narrow(b, whole!, inst.type);
}

function store(b: Builder, inst: StoreInst): void {
  const whole = widen(b, inst.value, false);
  forEachPiece(b, inst, inst.value.type, (piece, pointer, shift, details) => {
    b.store(b.resize(shift ? b.lshr(whole, shift) : whole, piece), pointer, details);
  });
  inst.erase();
}

/** The replacement of an instruction, or undefined if it stays or was dealt with. */
function legalize(inst: Instruction, b: Builder): Value | undefined {
  const [first, second] = inst.operands;
  const { type } = inst;
  if (inst.is('add', 'sub', 'mul', 'shl'))
    return narrow(b, b.binary(inst.opcode, widen(b, first, false), widen(b, second, false)), type);
  if (inst.is('sdiv', 'srem', 'ashr')) {
    return narrow(b, b.binary(inst.opcode, widen(b, first, true), widen(b, second, inst.opcode !== 'ashr')), type);
  }
  if (inst.is('icmp') && inst.predicate[0] === 's')
    return b.icmp(inst.predicate, widen(b, first, true), widen(b, second, true));
  if (inst.is('trunc', 'sext'))
    return narrow(b, b.resize(widen(b, first, inst.opcode === 'sext'), holder(type), 'sext'), type);
  if (inst.is('fptosi', 'fptoui', 'ptrtoint')) return narrow(b, b.cast(inst.opcode, first, holder(type)), type);
  if (inst.is('load')) return load(b, inst);
  if (inst.is('store')) store(b, inst);
  else if (inst.is('sitofp', 'getelementptr'))
    inst.setOperands(inst.operands.map((operand) => (hasOddType(operand) ? widen(b, operand, true) : operand)));
  else if (inst.is('atomicrmw', 'cmpxchg')) throw errorAt(inst, `SPIR-V has no atomic operations on ${second.type}`);
  return undefined;
}

@pass({
  name: 'spirv-legalize-integers',
  summary: 'Rewrite operations on integers of odd widths',
  preserves: [CFG],
  role: 'lowering',
  after: ['spirv-lower-booleans'],
})
export class LegalizeIntegers implements FunctionPass {
  run(fn: Func): void {
    for (const inst of instructionsOn(fn, isOddInteger)) {
      const replacement = legalize(inst, Builder.before(inst));
      if (replacement) replaceNamed(inst, replacement);
    }
  }
}
