import { definePlugin } from 'passmill';

export default definePlugin({
  name: 'generic',
  apiVersion: 1,
  passes: [],
});
