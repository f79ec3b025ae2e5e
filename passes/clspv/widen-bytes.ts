/**
 * For devices without 8-bit integers: holds each byte zero-extended in a word. It runs on a legal shader, where only
 * the memory that the host sees has a size, and that has been declared as words.
 *
 *   %r = add i8 %a, %b   ->   %sum = add i32 %a, %b
 *                             %r = and i32 %sum, 255
 */
import {
  Builder,
  CFG,
  errorAt,
  I32,
  I8,
  type Instruction,
  int,
  intType,
  mapTypes,
  type Module,
  type ModulePass,
  memberCount,
  pass,
  type Type,
  type Value,
  vectorType,
  withScalar,
} from 'passmill';
import { baseName, spirvCall, spirvFunction } from '../spirv/dialect.ts';
import { hasExplicitLayout } from '../vulkan/interface.ts';
import { contains } from './plain-data.ts';

const SIGNED = ['sdiv', 'srem', 'ashr', 'sext', 'sitofp'];

const isByte = ({ type }: Value): boolean => type.scalar === I8;

/** Once the types are mapped, the casts that these make change nothing. */
function extended(b: Builder, value: Value, isSigned: boolean): Value {
  if (!isByte(value)) return value;
  const word = b.resize(value, withScalar(value.type, I32));
  return isSigned ? b.binary('ashr', b.shl(word, 24), int(word.type, 24)) : word;
}
const cut = (b: Builder, word: Value, type: Type): Value =>
  type.scalar === I8 ? b.resize(b.and(word, 255), type) : word;

function recast(b: Builder, value: Value, type: Type): Value {
  const whole = intType(type.bits);
  if (isByte(value)) {
    const lanes = Array.from({ length: memberCount(value.type) }, (_, lane) =>
      b.shl(b.resize(b.extractElement(value, lane), whole), 8 * lane),
    );
    return b.reinterpret(
      lanes.reduce((all, lane) => b.or(all, lane)),
      type,
    );
  }
  const bits = b.resize(b.reinterpret(value, whole), I32);
  const lanes = Array.from({ length: memberCount(type) }, (_, lane) => b.lshr(bits, 8 * lane));
  return cut(b, b.vector(lanes), vectorType(I8, lanes.length));
}

function rewrite(inst: Instruction, b: Builder): Value | undefined {
  const { type } = inst;
  const wide = type.scalar === I8 ? withScalar(type, I32) : type;
  if (inst.is('bitcast')) return recast(b, inst.source, type);
  if (inst.is('call')) {
    const name = spirvFunction(inst.callee)?.entry.name;
    if (!name || !(inst.type.scalar.bits || inst.type.kind === 'void')) return undefined;
    const args = inst.args.map((arg, at) =>
      extended(b, arg, name === 'SUDot' || name === 'SUDotAccSat' ? at === 0 : /(^|m)S[A-Z]/.test(name)),
    );
    return cut(b, spirvCall(b, baseName(inst.callee.name).replace('__spirv_', ''), wide, args), type);
  }
  if (!inst.is('icmp') && !inst.isBinary() && !inst.isCast()) return undefined;
  const isSigned = inst.is('icmp') ? inst.predicate[0] === 's' : SIGNED.includes(inst.opcode);
  const [source, other] = inst.operands.map((value) => extended(b, value, isSigned));
  if (inst.is('icmp')) return b.icmp(inst.predicate, source, other);
  if (inst.isBinary()) return cut(b, b.binary(inst.opcode, source, other), type);
  return cut(
    b,
    inst.is('trunc', 'zext', 'sext')
      ? b.resize(source, wide, isSigned ? 'sext' : 'zext')
      : b.cast(inst.opcode, source, wide),
    type,
  );
}

@pass({
  name: 'clspv-widen-bytes',
  summary: 'Hold 8-bit integers in 32-bit ones',
  preserves: [CFG],
  role: 'lowering',
  after: ['vulkan-form-access-chains'],
})
export class WidenBytes implements ModulePass {
  runOnModule(module: Module): void {
    for (const variable of module.variables) {
      if (hasExplicitLayout(variable.addressSpace) && contains(variable.valueType, (part) => part === I8))
        throw errorAt(variable, `'${variable.name}' is written a byte at a time, which needs 8-bit integers`);
    }
    const casts: Instruction[] = [];
    for (const fn of module.definitions) {
      for (const inst of fn.instructions) {
        const replacement = (isByte(inst) || inst.operands.some(isByte)) && rewrite(inst, Builder.before(inst));
        if (replacement) inst.replaceWith(replacement);
      }
      casts.push(...fn.instructions.filter((inst) => inst.isCast()));
    }
    mapTypes(module, (type) => (type === I8 ? I32 : undefined));
    for (const cast of casts) {
      const [source] = cast.operands;
      if (source.type === cast.type) cast.replaceWith(source);
      else if (cast.is('zext') && source.type.bits > cast.type.bits)
        cast.replaceWith(Builder.before(cast).resize(source, cast.type));
    }
  }
}
