/** Passes for AMD GPUs. */
import { definePlugin } from 'passmill';
import { ShrinkDmask } from './shrink-dmask.ts';
import { UpgradeIntrinsics } from './upgrade-intrinsics.ts';

export default definePlugin({
  name: 'amdgpu',
  apiVersion: 1,
  prefix: 'amdgpu-',
  passes: [ShrinkDmask, UpgradeIntrinsics],
});
