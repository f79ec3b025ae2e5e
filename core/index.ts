/** The public API: `import { pass } from 'passmill'`. Nothing here needs Node. */

// Passes, services and plugins
export { analysis, AnalysisCache, CFG, moduleAnalysis } from './pipeline/analysis.ts';
export type { Analysis, AnalysisToken, Unit } from './pipeline/analysis.ts';
export * from './pipeline/compile.ts';
export * from './pipeline/config.ts';
export { BrokenIR, UnderTest } from './pipeline/instruments/verifying.ts';
export { createRegistry } from './pipeline/core-plugin.ts';
export * from './pipeline/optimize.ts';
export { parsePipeline } from './pipeline/parse-pipeline.ts';
export { didYouMean } from './pipeline/suggest.ts';
export { ConversionOptions } from './pipeline/conversion.ts';
export {
  Console,
  type Diagnostic,
  Diagnostics,
  errorAt,
  formatDiagnostic,
  type Severity,
  Statistics,
} from './pipeline/diagnostics.ts';
export type * from './pipeline/format.ts';
export * from './pipeline/instrumentation.ts';
export { Flags, option, options, parseOptions } from './pipeline/options.ts';
export type { Option, OptionGroup, OptionsOf } from './pipeline/options.ts';
export * from './pipeline/pass.ts';
export * from './pipeline/pass-manager.ts';
export * from './pipeline/plugin.ts';
export { Registry } from './pipeline/registry.ts';
export { Session } from './pipeline/session.ts';
export { contribute, extensionPoint, provide, service, token } from './pipeline/tokens.ts';
export type { Dependency, Provider, ServiceClass, Token } from './pipeline/tokens.ts';

// The IR
export { createInstruction, type InstructionDetails } from './ir/any-instruction.ts';
export {
  type Attribute,
  attribute,
  type AttributeForm,
  type AttributeInfo,
  AttributeList,
  ATTRIBUTES,
  AttributeSet,
  type AttributeValue,
  type IntRange,
  stringAttribute,
} from './ir/attributes.ts';
export * from './ir/block.ts';
export * from './ir/builder.ts';
export * from './ir/clone.ts';
export {
  aggregate,
  BlockAddress,
  bool,
  byteArray,
  Constant,
  ConstantAggregate,
  constantExpr,
  ConstantExpr,
  ConstantFloat,
  ConstantInt,
  ConstantZero,
  cString,
  type ExpressionDetails,
  type ExpressionOpcode,
  float,
  floatFromBits,
  InlineAsm,
  int,
  numberOf,
  poison,
  splat,
  stringOf,
  Undef,
  undef,
  vector,
  zero,
} from './ir/constants.ts';
export * from './ir/data-layout.ts';
export * from './ir/dialect.ts';
export * from './ir/effects.ts';
export { bitsToFloat, floatToBits } from './ir/float.ts';
export * from './ir/function.ts';
export { type Comdat, GlobalAlias, GlobalValue, GlobalVariable, type Linkage } from './ir/globals.ts';
export { Instruction } from './ir/instruction.ts';
export * from './ir/intrinsics.ts';
export * from './ir/local-value.ts';
export * from './ir/match.ts';
export * from './ir/memory-effects.ts';
export {
  debugArgList,
  debugExpression,
  debugNode,
  MDNode,
  MetadataValue,
  tuple,
  ValueMetadata,
} from './ir/metadata.ts';
export type { Attachment, DebugField, Metadata } from './ir/metadata.ts';
export * from './ir/module.ts';
export * from './ir/old-debug-info.ts';
export {
  type Atomic,
  type AtomicOperation,
  type AtomicOrdering,
  type BinaryOpcode,
  type CastOpcode,
  FAST_MATH,
  Flag,
  flagsSince,
  FLOAT_PREDICATES,
  type FloatBinaryOpcode,
  type FloatPredicate,
  Form,
  INT_PREDICATES,
  type IntBinaryOpcode,
  type IntPredicate,
  type Opcode,
  type OpcodeInfo,
  OPCODES,
  POISON_FLAGS,
  type Predicate,
} from './ir/opcodes.ts';
export {
  type CompareInst,
  intOutcomes,
  intPredicateFor,
  invertedPredicate,
  isEquality,
  isSignedPredicate,
  Outcome,
  swappedPredicate,
} from './ir/predicates.ts';
export { renameIntrinsic } from './ir/remangle.ts';
export { compareType, gepElementType, gepType } from './ir/result-types.ts';
export { Source, type SourceLocation, UserError } from './ir/source.ts';
export { bytesToText, textToBytes } from './ir/strings.ts';
export {
  addressSpaceOf,
  type ArrayType,
  arrayType,
  BFLOAT,
  DOUBLE,
  FLOAT,
  type FloatFormat,
  type FloatType,
  FP128,
  type FunctionType,
  functionType,
  HALF,
  I1,
  I16,
  I32,
  I64,
  I8,
  intType,
  type IntType,
  isAggregate,
  isSized,
  LABEL,
  memberCount,
  memberType,
  METADATA,
  nestedMemberType,
  pointerType,
  type PointerType,
  PPC_FP128,
  PTR,
  setStructBody,
  type SimpleType,
  type StructType,
  structType,
  type TargetType,
  targetType,
  TOKEN,
  type Type,
  type VectorType,
  vectorType,
  VOID,
  withParts,
  withScalar,
  X86_AMX,
  X86_FP80,
  X86_MMX,
} from './ir/types.ts';
export { type Use, type User, Value } from './ir/value.ts';
export type * from './ir/views.ts';

// Constant folding, the names of builtins, and questions about single values
export { floatOf, foldBinary, foldCast, foldCompare, foldInstruction, intOf, isPoison } from './fold/fold.ts';
export { compareFloats, isSubnormal } from './fold/floats.ts';
export { foldWithOverflow, isPowerOfTwo, lowBits, signBit, trailingZeros } from './fold/integers.ts';
export * from './fold/memory.ts';
export * from './mangling/demangle.ts';
export { mangle, type ManglingStyle } from './mangling/mangle.ts';
export {
  AddressSpace,
  irTypeOfSource,
  isUnsignedSource,
  parseSourceType,
  type ScalarName,
  SCALARS,
  type SourcePointer,
  type SourceType,
  sourceTypeOf,
} from './mangling/source-type.ts';
export { otherOperand } from './simplify/arithmetic.ts';
export {
  impliedValue,
  type Interval,
  intervalOf,
  logicalOperands,
  negated,
  outcomesLike,
} from './simplify/conditions.ts';
export * from './simplify/rule.ts';
export * from './simplify/simplify.ts';
export { type LaneSource, splatSource, traceLane, traceMember } from './simplify/vectors.ts';
export * from './analysis/handles.ts';
export * from './utils/erase.ts';
export * from './utils/pointers.ts';
export * from './utils/speculation.ts';

// Text
export * from './text/format.ts';
export * from './text/print.ts';
export * from './utils/snapshots.ts';
export { readText, type TextOptions } from './text/read/module.ts';
export { ReadOptions } from './ir/read-options.ts';

// The verifier
export { verifyFunction } from './verify/function.ts';
export { verifyModule } from './verify/module.ts';

// Analyses
export * from './analysis/address-spaces.ts';
export * from './analysis/aliases.ts';
export * from './analysis/demanded-elements.ts';
export * from './analysis/known-bits.ts';
export {
  type Address,
  addressOf,
  lifetimePointer,
  locationOf,
  type MemoryLocation,
  type MemoryTransfer,
  memoryTransferOf,
} from './analysis/memory-location.ts';
export { DominatorTree } from './analysis/dominator-tree.ts';
export * from './analysis/dominators.ts';
export * from './analysis/graph-dominators.ts';
export * from './analysis/call-graph.ts';
export * from './analysis/components.ts';
export * from './analysis/dominance-frontiers.ts';
export * from './analysis/loops.ts';
export * from './analysis/pointee-types.ts';
export * from './analysis/post-dominators.ts';
export * from './analysis/uniformity.ts';

// Transformations
export {
  branchOnlyTo,
  canSplitEdgesInto,
  type Conditional,
  edgesInto,
  insertIfThen,
  insertIfThenElse,
  makeUnreachable,
  mergeIntoPredecessor,
  removeUnreachableBlocks,
  replaceTerminator,
  splitBlock,
  splitEdge,
  splitEdges,
  splitPredecessors,
  suffixed,
} from './transform/blocks.ts';
export * from './transform/constant-expressions.ts';
export * from './transform/debug-values.ts';
export * from './transform/inline.ts';
export * from './transform/loops.ts';
export * from './transform/map-constants.ts';
export * from './transform/map-types.ts';
export * from './transform/metadata-nodes.ts';
export * from './transform/promote.ts';
export * from './transform/signature.ts';
export * from './transform/ssa-updater.ts';
export * from './analysis/origins/origins.ts';
export { insertParameter } from './transform/insert-parameter.ts';
export * from './transform/origin-mapping.ts';
