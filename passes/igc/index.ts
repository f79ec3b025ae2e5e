import { definePlugin } from 'passmill';

export default definePlugin({
  name: 'igc',
  apiVersion: 1,
  prefix: 'igc-',
  passes: [],
});
