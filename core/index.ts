/** What a pass needs: `import { pass } from 'passmill'`. Nothing here needs Node. */

// Passes, services and plugins
export { analysis, type Analysis, type AnalysisToken, CFG, moduleAnalysis, type Unit } from './pipeline/analysis.ts';
export { type Config, defineConfig } from './pipeline/config.ts';
export { Console, type Diagnostic, Diagnostics, errorAt, Statistics } from './pipeline/diagnostics.ts';
export type { Format, ModuleWriter } from './pipeline/format.ts';
export type { Instrument, PassRun } from './pipeline/instrumentation.ts';
export { CompileError, type Optimized, type OptimizeOptions } from './pipeline/optimize.ts';
export { option, type Option, type OptionGroup, options, type OptionsOf } from './pipeline/options.ts';
export {
  type FunctionPass,
  type ModulePass,
  type Pass,
  pass,
  type PassClass,
  type PassInfo,
  pipeline,
  type Step,
} from './pipeline/pass.ts';
export { definePlugin, type Plugin } from './pipeline/plugin.ts';
export { Session } from './pipeline/session.ts';
export { contribute, extensionPoint, provide, type Provider, service, token, type Token } from './pipeline/tokens.ts';

// The IR
export { type Attribute, attribute, AttributeList, AttributeSet, stringAttribute } from './ir/attributes.ts';
export { Block } from './ir/block.ts';
export { Builder } from './ir/builder.ts';
export { cloneBlocks, cloneFunction, type ValueMap } from './ir/clone.ts';
export {
  aggregate,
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
  float,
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
export { alignTo, DataLayout } from './ir/data-layout.ts';
export { hasSideEffects, isConvergent, isTriviallyDead, mayReadMemory, mayWriteMemory } from './ir/effects.ts';
export { Func } from './ir/function.ts';
export { GlobalAlias, GlobalValue, GlobalVariable, type Linkage } from './ir/globals.ts';
export { Instruction } from './ir/instruction.ts';
export { calledIntrinsic, declareIntrinsic } from './ir/intrinsics.ts';
export { Argument, LocalValue } from './ir/local-value.ts';
export { m, match } from './ir/match.ts';
export {
  type Attachment,
  debugExpression,
  type DebugField,
  debugNode,
  MDNode,
  type Metadata,
  MetadataValue,
  tuple,
  ValueMetadata,
} from './ir/metadata.ts';
export { Module } from './ir/module.ts';
export {
  type Atomic,
  type AtomicOperation,
  type AtomicOrdering,
  type BinaryOpcode,
  type CastOpcode,
  FAST_MATH,
  Flag,
  type FloatPredicate,
  type IntPredicate,
  type Opcode,
  type Predicate,
} from './ir/opcodes.ts';
export { invertedPredicate, swappedPredicate } from './ir/predicates.ts';
export { Source, type SourceLocation, UserError } from './ir/source.ts';
export { bytesToText, textToBytes } from './ir/strings.ts';
export {
  addressSpaceOf,
  type ArrayType,
  arrayType,
  BFLOAT,
  DOUBLE,
  FLOAT,
  type FloatType,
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
  pointerType,
  type PointerType,
  PTR,
  setStructBody,
  type StructType,
  structType,
  type TargetType,
  targetType,
  TOKEN,
  type Type,
  type VectorType,
  vectorType,
  VOID,
  withScalar,
} from './ir/types.ts';
export { type Use, type User, Value } from './ir/value.ts';
export type {
  AllocaInst,
  AnyCall,
  AtomicRmwInst,
  BinaryInst,
  BranchInst,
  CallInst,
  CmpXchgInst,
  DebugInst,
  ExtractElementInst,
  ExtractValueInst,
  FCmpInst,
  FenceInst,
  GepInst,
  ICmpInst,
  InsertElementInst,
  InsertValueInst,
  InstructionOf,
  LoadInst,
  PhiInst,
  ReturnInst,
  SelectInst,
  ShuffleInst,
  StoreInst,
  SwitchInst,
  UnaryInst,
} from './ir/views.ts';

// Text and the verifier
export { parseModule } from './text/format.ts';
export { printModule, valueNamer } from './text/print.ts';
export { verifyModule } from './verify/module.ts';

// The names of builtins
export { builtinName, demangle } from './mangling/demangle.ts';
export { mangle } from './mangling/mangle.ts';
export {
  AddressSpace,
  irTypeOfSource,
  parseSourceType,
  type SourceType,
  sourceTypeOf,
} from './mangling/source-type.ts';

// Questions about single values
export { foldInstruction } from './fold/fold.ts';
export { type CombineRule, combineRule, CombineRules, type RuleContext, type RuleFilter } from './simplify/rule.ts';
export { simplifyInstruction } from './simplify/simplify.ts';
export { type LaneSource, traceLane } from './simplify/vectors.ts';
export { eraseIfDead } from './utils/erase.ts';
export { gepOffset, isPointerCast, splitOffset, stripPointerCasts, underlyingObject } from './utils/pointers.ts';
export { isSafeToSpeculate } from './utils/speculation.ts';

// Analyses
export { AddressSpaces } from './analysis/address-spaces.ts';
export { Aliases, AliasInfo } from './analysis/aliases.ts';
export { CallGraph, Calls } from './analysis/call-graph.ts';
export { DemandedElements, DemandedLanes } from './analysis/demanded-elements.ts';
export { DominanceFrontiers, FrontierInfo } from './analysis/dominance-frontiers.ts';
export { DominatorTree } from './analysis/dominator-tree.ts';
export { Dominators } from './analysis/dominators.ts';
export { Handles, isHandleType } from './analysis/handles.ts';
export { isNonNegative, knownBits, KnownBits } from './analysis/known-bits.ts';
export { Loop, LoopInfo, Loops } from './analysis/loops.ts';
export { locationOf, type MemoryLocation, type MemoryTransfer, memoryTransferOf } from './analysis/memory-location.ts';
export { type Origin, Origins, type TracingRules } from './analysis/origins/origins.ts';
export { type PointeeHint, PointeeHints, PointeeTypeInfo, PointeeTypes } from './analysis/pointee-types.ts';
export { PostDominators, PostDominatorTree } from './analysis/post-dominators.ts';
export {
  Uniformity,
  UniformityInfo,
  type UniformityRule,
  UniformityRules,
  type UniformityVerdict,
} from './analysis/uniformity.ts';

// Transformations
export {
  branchOnlyTo,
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
} from './transform/blocks.ts';
export { expandConstantExpressions } from './transform/constant-expressions.ts';
export { insertDebugValue } from './transform/debug-values.ts';
export { inlineCall, inliningObstacle } from './transform/inline.ts';
export { insertParameter } from './transform/insert-parameter.ts';
export { dedicateExits, ensurePreheader, mergeBackEdges } from './transform/loops.ts';
export { mapTypes, type TypeRule } from './transform/map-types.ts';
export { OriginMapping } from './transform/origin-mapping.ts';
export { isLifetimeMarker, isPromotable, promoteAllocas } from './transform/promote.ts';
export { changeSignature } from './transform/signature.ts';
export { SsaUpdater } from './transform/ssa-updater.ts';
