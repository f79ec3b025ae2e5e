/** The one table of opcodes and instruction flags. Readers, writers, the verifier and passes all use it. */

/** Bits of `instruction.flags`, named as they are spelled in the text. */
export const Flag = {
  inbounds: 1 << 0,
  nusw: 1 << 1,
  nuw: 1 << 2,
  nsw: 1 << 3,
  exact: 1 << 4,
  disjoint: 1 << 5,
  nneg: 1 << 6,
  samesign: 1 << 7,
  reassoc: 1 << 8,
  nnan: 1 << 9,
  ninf: 1 << 10,
  nsz: 1 << 11,
  arcp: 1 << 12,
  contract: 1 << 13,
  afn: 1 << 14,
  weak: 1 << 15,
  volatile: 1 << 16,
  inalloca: 1 << 17,
  swifterror: 1 << 18,
  cleanup: 1 << 19,
  tail: 1 << 20,
  musttail: 1 << 21,
  notail: 1 << 22,
} as const;

export const FAST_MATH = Flag.reassoc | Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp | Flag.contract | Flag.afn;
export const TAIL_KINDS = Flag.tail | Flag.musttail | Flag.notail;
const NO_WRAP = Flag.nuw | Flag.nsw;
const GEP_FLAGS = Flag.inbounds | Flag.nusw | Flag.nuw;

/** The flags under which an instruction may yield poison. Clear them when moving or merging changes its inputs. */
export const POISON_FLAGS =
  GEP_FLAGS | NO_WRAP | Flag.exact | Flag.disjoint | Flag.nneg | Flag.samesign | Flag.nnan | Flag.ninf;

/** Opcodes of one form are written, read and checked alike. Numbers, since hot loops switch on them. */
export enum Form {
  binary,
  call,
  cast,
  compare,
  /** Just a list of typed operands. */
  plain,
  phi,
  load,
  store,
  gep,
  alloca,
  br,
  ret,
  shuffle,
  member,
  switch,
  atomic,
  record,
  /** Exception handling and other rarities, each with its own syntax. */
  other,
}

interface Row {
  readonly form: Form;
  /** The flags that the opcode may carry. */
  readonly flags?: number;
  /** The kind of scalar that a binary operator or comparison works on. */
  readonly domain?: 'int' | 'float';
  readonly commutative?: boolean;
  readonly terminator?: boolean;
  /** Has an effect or a structural role, whatever its operands: it is never dead. */
  readonly pinned?: boolean;
  /** The first LLVM version that has it. */
  readonly since?: number;
}

const integer = (flags: number, commutative = false): Row => ({ form: Form.binary, domain: 'int', flags, commutative });
const floating = (commutative = false): Row => ({ form: Form.binary, domain: 'float', flags: FAST_MATH, commutative });
const cast = (flags = 0): Row => ({ form: Form.cast, flags });
const terminator = (form: Form): Row => ({ form, terminator: true, pinned: true });
const pinned = (form: Form, flags = 0): Row => ({ form, flags, pinned: true });
const record: Row = { form: Form.record, since: 19 };

const ROWS = {
  ret: terminator(Form.ret),
  br: terminator(Form.br),
  switch: terminator(Form.switch),
  indirectbr: terminator(Form.other),
  invoke: terminator(Form.call),
  callbr: terminator(Form.call),
  resume: terminator(Form.plain),
  unreachable: terminator(Form.plain),
  cleanupret: terminator(Form.other),
  catchret: terminator(Form.other),
  catchswitch: terminator(Form.other),
  fneg: { form: Form.plain, domain: 'float', flags: FAST_MATH, since: 8 },
  add: integer(NO_WRAP, true),
  sub: integer(NO_WRAP),
  mul: integer(NO_WRAP, true),
  udiv: integer(Flag.exact),
  sdiv: integer(Flag.exact),
  urem: integer(0),
  srem: integer(0),
  shl: integer(NO_WRAP),
  lshr: integer(Flag.exact),
  ashr: integer(Flag.exact),
  and: integer(0, true),
  or: integer(Flag.disjoint, true),
  xor: integer(0, true),
  fadd: floating(true),
  fsub: floating(),
  fmul: floating(true),
  fdiv: floating(),
  frem: floating(),
  alloca: { form: Form.alloca, flags: Flag.inalloca | Flag.swifterror },
  load: { form: Form.load, flags: Flag.volatile },
  store: pinned(Form.store, Flag.volatile),
  getelementptr: { form: Form.gep, flags: GEP_FLAGS },
  fence: pinned(Form.atomic),
  cmpxchg: pinned(Form.atomic, Flag.weak | Flag.volatile),
  atomicrmw: pinned(Form.atomic, Flag.volatile),
  trunc: cast(NO_WRAP),
  zext: cast(Flag.nneg),
  sext: cast(),
  fptoui: cast(),
  fptosi: cast(),
  uitofp: cast(Flag.nneg),
  sitofp: cast(),
  fptrunc: cast(FAST_MATH),
  fpext: cast(FAST_MATH),
  ptrtoint: cast(),
  ptrtoaddr: { form: Form.cast, since: 22 },
  inttoptr: cast(),
  bitcast: cast(),
  addrspacecast: cast(),
  icmp: { form: Form.compare, domain: 'int', flags: Flag.samesign },
  fcmp: { form: Form.compare, domain: 'float', flags: FAST_MATH },
  phi: { form: Form.phi, flags: FAST_MATH },
  call: { form: Form.call, flags: FAST_MATH | TAIL_KINDS },
  select: { form: Form.plain, flags: FAST_MATH },
  va_arg: pinned(Form.other),
  extractelement: { form: Form.plain },
  insertelement: { form: Form.plain },
  shufflevector: { form: Form.shuffle },
  extractvalue: { form: Form.member },
  insertvalue: { form: Form.member },
  freeze: { form: Form.plain, since: 10 },
  landingpad: pinned(Form.other, Flag.cleanup),
  catchpad: pinned(Form.other),
  cleanuppad: pinned(Form.other),
  // Debug records stand in a block like instructions, so that passes treat them as they treat debug intrinsics.
  dbg_value: record,
  dbg_declare: record,
  dbg_assign: record,
  dbg_label: record,
  dbg_declare_value: { form: Form.record, since: 22 },
} satisfies Record<string, Row>;

export type Opcode = keyof typeof ROWS;
export type IntBinaryOpcode =
  | 'add'
  | 'sub'
  | 'mul'
  | 'udiv'
  | 'sdiv'
  | 'urem'
  | 'srem'
  | 'shl'
  | 'lshr'
  | 'ashr'
  | 'and'
  | 'or'
  | 'xor';
export type FloatBinaryOpcode = 'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'frem';
export type BinaryOpcode = IntBinaryOpcode | FloatBinaryOpcode;
export type CastOpcode =
  | 'trunc'
  | 'zext'
  | 'sext'
  | 'fptoui'
  | 'fptosi'
  | 'uitofp'
  | 'sitofp'
  | 'fptrunc'
  | 'fpext'
  | 'ptrtoint'
  | 'ptrtoaddr'
  | 'inttoptr'
  | 'bitcast'
  | 'addrspacecast';

export interface OpcodeInfo extends Required<Omit<Row, 'domain'>> {
  readonly name: Opcode;
  /** The row's position, for tables indexed by opcode. */
  readonly id: number;
  readonly domain: Row['domain'];
}

function infoOf(name: Opcode, id: number): OpcodeInfo {
  const {
    form,
    flags = 0,
    domain,
    commutative = false,
    terminator = false,
    pinned = false,
    since = 0,
  }: Row = ROWS[name];
  return { name, id, form, flags, domain, commutative, terminator, pinned, since };
}

// A copy of the rows has their hidden class, which V8 would otherwise build again key by key.
const infos: Record<string, unknown> = { ...ROWS };
Object.keys(ROWS).forEach((name, id) => (infos[name] = infoOf(name as Opcode, id)));

export const OPCODES = infos as Readonly<Record<Opcode, OpcodeInfo>>;

/** The first LLVM version that accepts all of `flags` on the opcode; 0 if every version from 14 on does. */
export function flagsSince({ name, form }: OpcodeInfo, flags: number): number {
  if (flags & Flag.samesign || (form === Form.cast && flags & FAST_MATH)) return 20;
  if (form === Form.gep) return flags & (Flag.nusw | Flag.nuw) ? 19 : 0;
  if (form === Form.cast && flags) return name === 'zext' ? 18 : 19;
  return flags & Flag.disjoint ? 18 : 0;
}

/** In the order of LLVM's numbering, which starts at 0 for floats and at 32 for integers. */
export const FLOAT_PREDICATES = [
  'false',
  'oeq',
  'ogt',
  'oge',
  'olt',
  'ole',
  'one',
  'ord',
  'uno',
  'ueq',
  'ugt',
  'uge',
  'ult',
  'ule',
  'une',
  'true',
] as const;
export const INT_PREDICATES = ['eq', 'ne', 'ugt', 'uge', 'ult', 'ule', 'sgt', 'sge', 'slt', 'sle'] as const;
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];
export type IntPredicate = (typeof INT_PREDICATES)[number];
export type Predicate = IntPredicate | FloatPredicate;

export const ATOMIC_ORDERINGS = ['unordered', 'monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'] as const;
export type AtomicOrdering = (typeof ATOMIC_ORDERINGS)[number];

/** In the order of their bitcode numbers. */
export const ATOMIC_OPERATIONS = [
  'xchg',
  'add',
  'sub',
  'and',
  'nand',
  'or',
  'xor',
  'max',
  'min',
  'umax',
  'umin',
  'fadd',
  'fsub',
  'fmax',
  'fmin',
  'uinc_wrap',
  'udec_wrap',
  'usub_cond',
  'usub_sat',
  'fmaximum',
  'fminimum',
] as const;
export type AtomicOperation = (typeof ATOMIC_OPERATIONS)[number];

export interface Atomic {
  readonly ordering: AtomicOrdering;
  /** The `syncscope`; empty for the whole system. */
  readonly scope: string;
  /** `cmpxchg` only. */
  readonly failureOrdering?: AtomicOrdering;
  /** `atomicrmw` only. */
  readonly operation?: AtomicOperation;
}
