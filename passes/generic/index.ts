import { Aliases, definePlugin, DemandedElements, KnownBits } from 'passmill';

export default definePlugin({
  name: 'generic',
  apiVersion: 1,
  passes: [],
  analyses: [Aliases, DemandedElements, KnownBits],
});
