/** The numbers of LLVM's bitcode format. They never change meaning between versions. */
import type { Comdat, GlobalValue, Linkage } from '../ir/globals.ts';
import { Flag, type Opcode, type OpcodeInfo, OPCODES } from '../ir/opcodes.ts';
import * as types from '../ir/types.ts';

export const MAGIC = 0xdec04342;
export const WRAPPER_MAGIC = 0x0b17c0de;

/** What an entry of the stream starts with. Higher numbers name abbreviations. */
export const enum Entry {
  endBlock,
  subBlock,
  defineAbbreviation,
  unabbreviated,
  firstAbbreviation,
}

/** How an abbreviation stores an operand. */
export const enum Encoding {
  literal,
  fixed,
  vbr,
  array,
  char6,
  blob,
}

export const enum BlockId {
  blockInfo = 0,
  module = 8,
  attributeLists = 9,
  attributeGroups = 10,
  constants = 11,
  function = 12,
  identification = 13,
  symbols = 14,
  metadata = 15,
  attachments = 16,
  types = 17,
  bundleTags = 21,
  metadataKinds = 22,
  stringTable = 23,
  syncScopes = 26,
}

/** The records of blocks that have just one or two. */
export const Code = {
  setBlockId: 1,
  producer: 1,
  epoch: 2,
  attributeList: 2,
  attributeGroup: 3,
  valueName: 1,
  blockName: 2,
  functionName: 3,
  bundleTag: 1,
  syncScope: 1,
  stringTable: 1,
} as const;

export const enum ModuleCode {
  version = 1,
  triple = 2,
  dataLayout = 3,
  asm = 4,
  section = 5,
  variable = 7,
  function = 8,
  oldAlias = 9,
  gc = 11,
  comdat = 12,
  alias = 14,
  sourceFileName = 16,
  ifunc = 18,
}

export const enum TypeCode {
  count = 1,
  opaque = 6,
  int = 7,
  pointer = 8,
  array = 11,
  vector = 12,
  struct = 18,
  name = 19,
  namedStruct = 20,
  function = 21,
  opaquePointer = 25,
  target = 26,
}

export const enum ConstantCode {
  setType = 1,
  zero = 2,
  undef = 3,
  int = 4,
  wideInt = 5,
  float = 6,
  aggregate = 7,
  string = 8,
  cString = 9,
  binary = 10,
  cast = 11,
  plainGep = 12,
  select = 13,
  extractElement = 14,
  insertElement = 15,
  shuffle = 16,
  compare = 17,
  resizingShuffle = 19,
  inboundsGep = 20,
  blockAddress = 21,
  data = 22,
  oldAsm = 23,
  gepWithMarkedIndex = 24,
  unary = 25,
  poison = 26,
  dsoLocalEquivalent = 27,
  oldUnwindingAsm = 28,
  noCfi = 29,
  asm = 30,
  gepWithRange = 31,
  gep = 32,
  ptrauth = 33,
  ptrauthWithSymbol = 34,
}

/** Debug-info nodes have theirs in `debug-layouts.ts`. */
export const enum MetadataCode {
  oldString = 1,
  value = 2,
  tuple = 3,
  name = 4,
  distinctTuple = 5,
  kind = 6,
  namedList = 10,
  attachment = 11,
  expression = 29,
  strings = 35,
  globalAttachment = 36,
  indexOffset = 38,
  index = 39,
  argList = 46,
}

export const enum BodyCode {
  blockCount = 1,
  binary = 2,
  cast = 3,
  extractElement = 6,
  insertElement = 7,
  shuffle = 8,
  ret = 10,
  br = 11,
  switch = 12,
  invoke = 13,
  unreachable = 15,
  phi = 16,
  alloca = 19,
  load = 20,
  vaArg = 23,
  extractValue = 26,
  insertValue = 27,
  compare = 28,
  select = 29,
  indirectBr = 31,
  sameLocation = 33,
  call = 34,
  location = 35,
  fence = 36,
  oldAtomicRmw = 38,
  resume = 39,
  atomicLoad = 41,
  gep = 43,
  store = 44,
  atomicStore = 45,
  cmpxchg = 46,
  landingPad = 47,
  cleanupRet = 48,
  catchRet = 49,
  catchPad = 50,
  cleanupPad = 51,
  catchSwitch = 52,
  bundle = 55,
  unary = 56,
  callBr = 57,
  freeze = 58,
  atomicRmw = 59,
  blockAddressUsers = 60,
  debugValue = 61,
  debugDeclare = 62,
  debugAssign = 63,
  simpleDebugValue = 64,
  debugLabel = 65,
  debugDeclareValue = 66,
}

/** The word of a `call` that also holds its calling convention, shifted by one. */
export const enum CallBit {
  tail = 1,
  musttail = 1 << 14,
  explicitType = 1 << 15,
  notail = 1 << 16,
  fastMath = 1 << 17,
  /** An `invoke` has the convention unshifted, and this for `explicitType`. */
  invokeExplicitType = 1 << 13,
}

/** The word of an `alloca` that also holds its alignment. */
export const enum AllocaBit {
  inalloca = 1 << 5,
  explicitType = 1 << 6,
  swifterror = 1 << 7,
}

/** Stands ahead of an input of an operand bundle that is metadata. */
export const BUNDLE_METADATA = 1 << 31;
export const FIRST_INT_PREDICATE = 32;

export const SIMPLE_TYPES: ReadonlyMap<number, types.Type> = new Map<number, types.Type>([
  [2, types.VOID],
  [3, types.FLOAT],
  [4, types.DOUBLE],
  [5, types.LABEL],
  [10, types.HALF],
  [13, types.X86_FP80],
  [14, types.FP128],
  [15, types.PPC_FP128],
  [16, types.METADATA],
  [17, types.X86_MMX],
  [22, types.TOKEN],
  [23, types.BFLOAT],
  [24, types.X86_AMX],
]);

/** A list in the order of its bitcode numbers. A dash is a number that is not in use. */
function numbered<T extends string>(names: string): readonly (T | undefined)[] {
  return names.split(/\s+/).map((name) => (name === '-' ? undefined : (name as T)));
}

export const INT_OPERATORS = numbered<Opcode>('add sub mul udiv sdiv urem srem shl lshr ashr and or xor');
export const FLOAT_OPERATORS = numbered<Opcode>('fadd fsub fmul - fdiv - frem');
export const CASTS = numbered<Opcode>(
  'trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast ptrtoaddr',
);
/** From `BodyCode.debugValue` on. */
export const DEBUG_RECORDS = numbered<Opcode>('dbg_value dbg_declare dbg_assign dbg_value dbg_label dbg_declare_value');

/** Several numbers stand for one linkage, because kinds were merged or renumbered. */
export const LINKAGE_CODES = numbered<Linkage>(`external weak appending internal linkonce external external extern_weak
  common private weak_odr linkonce_odr available_externally private private linkonce_odr weak weak_odr linkonce
  linkonce_odr`);
export const VISIBILITIES: readonly GlobalValue['visibility'][] = ['', 'hidden', 'protected'];
export const DLL_STORAGES: readonly GlobalValue['dllStorage'][] = ['', 'dllimport', 'dllexport'];
export const UNNAMED_ADDRS: readonly GlobalValue['unnamedAddr'][] = ['', 'unnamed_addr', 'local_unnamed_addr'];
export const THREAD_LOCALS: readonly GlobalValue['threadLocal'][] = [
  '',
  'generaldynamic',
  'localdynamic',
  'initialexec',
  'localexec',
];
export const CODE_MODELS: readonly string[] = ['', 'tiny', 'small', 'kernel', 'medium', 'large'];
export const COMDAT_CODES = numbered<Comdat['selection']>('- any exactmatch largest nodeduplicate samesize');
/** The two that every module has. */
export const FIXED_SYNC_SCOPES: readonly string[] = ['singlethread', ''];

/** For each bit of a record's flags word, from the lowest, the `Flag` that it stands for. */
const FAST_MATH_BITS = [0, Flag.nnan, Flag.ninf, Flag.nsz, Flag.arcp, Flag.contract, Flag.afn, Flag.reassoc];
const OTHER_FLAG_BITS = [
  [Flag.inbounds, Flag.nusw, Flag.nuw],
  [Flag.nuw, Flag.nsw],
  [Flag.exact],
  [Flag.disjoint],
  [Flag.nneg],
  [Flag.samesign],
];

function flagBitsOf({ flags }: OpcodeInfo): readonly number[] {
  if (flags & Flag.nnan) return FAST_MATH_BITS;
  for (const bits of OTHER_FLAG_BITS) if (flags & bits[0]) return bits;
  return [];
}

const FLAG_BITS = Object.values(OPCODES).map(flagBitsOf);

export function decodeFlags(info: OpcodeInfo, word: number): number {
  const bits = FLAG_BITS[info.id];
  // Until LLVM 6, the lowest bit stood for `fast`.
  if (bits === FAST_MATH_BITS && word & 1) word = -1;
  let flags = 0;
  for (let bit = 0; bit < bits.length; bit++) if ((word >> bit) & 1) flags |= bits[bit];
  // `inbounds` implies `nusw`, which is then not spelled.
  return flags & Flag.inbounds ? flags & ~Flag.nusw : flags;
}

export function encodeFlags(info: OpcodeInfo, flags: number): number {
  const bits = FLAG_BITS[info.id];
  let word = 0;
  for (let bit = 0; bit < bits.length; bit++) if (flags & bits[bit]) word |= 1 << bit;
  return word;
}

/** Alignments are stored as their logarithm plus one, and 0 for none. */
export const encodeAlign = (bytes: number): number => (bytes > 2 ** 31 ? 33 : 32 - Math.clz32(bytes));
