/** Input past these limits is refused. All are far above what compilers emit. */
export const LIMITS = {
  /** Offsets into the input are 32-bit. */
  inputBytes: 2 ** 31 - 1,
  /** Of types, constants and inline metadata inside each other. */
  nesting: 256,
  /** LLVM's own limit. */
  integerBits: 2 ** 23,
  vectorLanes: 2 ** 20,
} as const;
