import {
  Aliases,
  Calls,
  definePlugin,
  DemandedElements,
  DominanceFrontiers,
  Dominators,
  KnownBits,
  Loops,
  PostDominators,
} from 'passmill';
import { CheckDebugify } from './check-debugify.ts';
import { Debugify } from './debugify.ts';
import { GlobalDce } from './globaldce.ts';
import { AlwaysInline, Inline } from './inline.ts';
import { Mem2Reg } from './mem2reg.ts';
import { SimplifyCfg } from './simplifycfg/simplifycfg.ts';
import { StripDebug } from './strip-debug.ts';

export default definePlugin({
  name: 'generic',
  apiVersion: 1,
  passes: [AlwaysInline, CheckDebugify, Debugify, GlobalDce, Inline, Mem2Reg, SimplifyCfg, StripDebug],
  analyses: [Aliases, Calls, DemandedElements, DominanceFrontiers, Dominators, KnownBits, Loops, PostDominators],
});
