import { definePlugin } from 'passmill';
import { OPENCL_PASSES } from './opencl/index.ts';
import { SerializeMetadata } from './services/serialize-metadata.ts';

export default definePlugin({
  name: 'igc',
  apiVersion: 1,
  prefix: 'igc-',
  passes: [SerializeMetadata, ...OPENCL_PASSES],
});
