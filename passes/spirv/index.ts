/** The lowering that every SPIR-V target needs. */
import { definePlugin } from 'passmill';
import { LowerAtomics } from './atomics.ts';
import { LowerBooleans } from './booleans.ts';
import { LowerConstantExpressions } from './constant-expressions.ts';
import { LowerFreeze } from './freeze.ts';
import { ResolveHandleChoices } from './handle-choices.ts';
import { LegalizeIntegers } from './integers.ts';
import { LowerIntrinsics } from './intrinsics.ts';
import { OrderBlocks } from './order-blocks.ts';
import { LegalizeVectors } from './vectors.ts';

export default definePlugin({
  name: 'spirv-lowering',
  apiVersion: 1,
  prefix: 'spirv-',
  passes: [
    OrderBlocks,
    LowerConstantExpressions,
    LowerFreeze,
    ResolveHandleChoices,
    LowerAtomics,
    LegalizeVectors,
    LowerIntrinsics,
    LowerBooleans,
    LegalizeIntegers,
  ],
});
