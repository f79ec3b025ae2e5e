/** What the bundled optimizer, converters and formats need beyond 'passmill'. Any release may change it. */

// Passes, services and plugins
export { ConversionOptions } from './pipeline/conversion.ts';
export { Instrumentation } from './pipeline/instrumentation.ts';
export { PassManager, type PlannedPass } from './pipeline/pass-manager.ts';

// The IR
export { createInstruction, type InstructionDetails } from './ir/any-instruction.ts';
export { ATTRIBUTES } from './ir/attributes.ts';
export type { Details } from './ir/builder.ts';
export { mapValue } from './ir/clone.ts';
export { BlockAddress, floatFromBits } from './ir/constants.ts';
export { isPadding } from './ir/data-layout.ts';
export { callAccess, callReturns, memoryAccess } from './ir/effects.ts';
export { floatToBits } from './ir/float.ts';
export type { Comdat } from './ir/globals.ts';
export { intrinsicName, intrinsicNamed, typeSuffix } from './ir/intrinsics.ts';
export { Access, memoryEffects } from './ir/memory-effects.ts';
export { upgradeOldDebugInfo } from './ir/old-debug-info.ts';
export {
  flagsSince,
  FLOAT_PREDICATES,
  Form,
  INT_PREDICATES,
  type OpcodeInfo,
  OPCODES,
  POISON_FLAGS,
} from './ir/opcodes.ts';
export {
  type CompareInst,
  intOutcomes,
  intPredicateFor,
  isEquality,
  isSignedPredicate,
  Outcome,
} from './ir/predicates.ts';
export { ReadOptions } from './ir/read-options.ts';
export { renameIntrinsic } from './ir/remangle.ts';
export { gepElementType } from './ir/result-types.ts';
export { nestedMemberType, withParts } from './ir/types.ts';

// The names of builtins
export { isUnsignedSource, type ScalarName } from './mangling/source-type.ts';

// Questions about single values
export { isSubnormal } from './fold/floats.ts';
export { floatOf, foldBinary, foldCast, foldCompare, intOf, isPoison } from './fold/fold.ts';
export { foldWithOverflow, lowBits } from './fold/integers.ts';
export { foldBitcast, foldLoad, memberAt, readConstant, repeatByte } from './fold/memory.ts';
export { otherOperand } from './simplify/arithmetic.ts';
export {
  impliedValue,
  type Interval,
  intervalOf,
  logicalOperands,
  negated,
  outcomesLike,
} from './simplify/conditions.ts';
export { isWellDefined } from './simplify/simplify.ts';
export { splatSource, traceMember } from './simplify/vectors.ts';
export { alignmentAt, isOperation, isScalable, type Operation } from './utils/pointers.ts';
export { dropGuardedFacts, isDereferenceable, keepSharedFacts, objectExtent } from './utils/speculation.ts';

// Numbers and lists
export { gcd, range, sameItems } from './utils/basics.ts';

// Analyses
export { stronglyConnectedComponents } from './analysis/components.ts';
export { isLanewise, laneCount } from './analysis/demanded-elements.ts';
export { exactLog2, shiftAmount } from './analysis/known-bits.ts';
export { lifetimePointer } from './analysis/memory-location.ts';
export { inferPointeeTypes } from './analysis/pointee-types.ts';

// Transformations
export { canSplitEdgesInto, edgesInto, suffixed } from './transform/blocks.ts';
export { expressionInstruction } from './transform/constant-expressions.ts';
export { isStaticAlloca } from './transform/inline.ts';
export { mapConstants } from './transform/map-constants.ts';
export { castPointerConstant } from './transform/map-types.ts';
export { metadataNodesOf } from './transform/metadata-nodes.ts';
export { blockOfUse, onlyIncoming, removeTrivialPhis } from './transform/ssa-updater.ts';
export { instructionProblem } from './verify/instructions.ts';
export { verifyFunction } from './verify/function.ts';
