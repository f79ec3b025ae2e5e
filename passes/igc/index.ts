import { definePlugin } from 'passmill';
import { SerializeMetadata } from './services/serialize-metadata.ts';

export default definePlugin({
  name: 'igc',
  apiVersion: 1,
  prefix: 'igc-',
  passes: [SerializeMetadata],
});
