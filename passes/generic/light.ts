/** The passes that only erase or annotate. They load by themselves, since they need none of the optimizer. */
import { definePlugin } from 'passmill';
import { CheckDebugify } from './check-debugify.ts';
import { Dce } from './dce.ts';
import { Debugify } from './debugify.ts';
import { GlobalDce } from './globaldce.ts';
import { StripDebug } from './strip-debug.ts';

export default definePlugin({
  name: 'generic',
  apiVersion: 1,
  passes: [CheckDebugify, Dce, Debugify, GlobalDce, StripDebug],
});
