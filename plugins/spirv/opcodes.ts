/** The LLVM operations that are one SPIR-V instruction. The writer reads these tables forwards, the reader backwards. */
import type { FloatPredicate, IntPredicate, Opcode } from 'passmill';
import { Op } from '../../passes/spirv/enums.generated.ts';

type Ops<Key extends string> = Readonly<Partial<Record<Key, Op>>>;

export const DIRECT_OPS: Ops<Opcode> = {
  add: Op.IAdd,
  sub: Op.ISub,
  mul: Op.IMul,
  udiv: Op.UDiv,
  sdiv: Op.SDiv,
  urem: Op.UMod,
  srem: Op.SRem,
  shl: Op.ShiftLeftLogical,
  lshr: Op.ShiftRightLogical,
  ashr: Op.ShiftRightArithmetic,
  and: Op.BitwiseAnd,
  or: Op.BitwiseOr,
  xor: Op.BitwiseXor,
  fadd: Op.FAdd,
  fsub: Op.FSub,
  fmul: Op.FMul,
  fdiv: Op.FDiv,
  frem: Op.FRem,
  trunc: Op.UConvert,
  zext: Op.UConvert,
  sext: Op.SConvert,
  fptoui: Op.ConvertFToU,
  fptosi: Op.ConvertFToS,
  uitofp: Op.ConvertUToF,
  sitofp: Op.ConvertSToF,
  fptrunc: Op.FConvert,
  fpext: Op.FConvert,
  bitcast: Op.Bitcast,
};

/** Operations and comparisons of `i1`. */
export const BOOLEAN_OPS: Ops<Opcode | IntPredicate> = {
  and: Op.LogicalAnd,
  or: Op.LogicalOr,
  xor: Op.LogicalNotEqual,
  eq: Op.LogicalEqual,
  ne: Op.LogicalNotEqual,
};

export const COMPARISON_OPS: { readonly icmp: Ops<IntPredicate>; readonly fcmp: Ops<FloatPredicate> } = {
  icmp: {
    eq: Op.IEqual,
    ne: Op.INotEqual,
    ugt: Op.UGreaterThan,
    uge: Op.UGreaterThanEqual,
    ult: Op.ULessThan,
    ule: Op.ULessThanEqual,
    sgt: Op.SGreaterThan,
    sge: Op.SGreaterThanEqual,
    slt: Op.SLessThan,
    sle: Op.SLessThanEqual,
  },
  fcmp: {
    oeq: Op.FOrdEqual,
    ogt: Op.FOrdGreaterThan,
    oge: Op.FOrdGreaterThanEqual,
    olt: Op.FOrdLessThan,
    ole: Op.FOrdLessThanEqual,
    one: Op.FOrdNotEqual,
    ord: Op.Ordered,
    uno: Op.Unordered,
    ueq: Op.FUnordEqual,
    ugt: Op.FUnordGreaterThan,
    uge: Op.FUnordGreaterThanEqual,
    ult: Op.FUnordLessThan,
    ule: Op.FUnordLessThanEqual,
    une: Op.FUnordNotEqual,
  },
};
