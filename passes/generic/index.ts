import {
  Aliases,
  Calls,
  contribute,
  definePlugin,
  DemandedElements,
  DominanceFrontiers,
  Dominators,
  KnownBits,
  Loops,
  PostDominators,
  Uniformity,
  UniformityRules,
} from 'passmill';
import { Adce } from './adce.ts';
import { FixIrreducible } from './fix-irreducible.ts';
import { AlwaysInline, Inline } from './inline.ts';
import { JumpThreading } from './jump-threading.ts';
import { Lcssa } from './lcssa.ts';
import { Licm } from './licm.ts';
import { LoopSimplify } from './loop-simplify.ts';
import { LoopUnroll } from './loop-unroll.ts';
import { LowerSwitch } from './lower-switch.ts';
import { Mem2Reg } from './mem2reg.ts';
import { BottomUp, O0, O1, O2 } from './pipelines.ts';
import { SimplifyCfg } from './simplifycfg/simplifycfg.ts';
import { Dse } from './dse.ts';
import { EarlyCse } from './early-cse.ts';
import { Gvn } from './gvn.ts';
import { InferAddressSpaces } from './infer-address-spaces.ts';
import { InstCombine } from './instcombine/instcombine.ts';
import { InstSimplify } from './instsimplify.ts';
import { MemcpyOpt } from './memcpyopt.ts';
import { Scalarizer } from './scalarizer.ts';
import { Sccp } from './sccp.ts';
import { Sroa } from './sroa/sroa.ts';
import { builtinUniformity } from './uniformity-rules.ts';

export default definePlugin({
  name: 'generic',
  apiVersion: 1,
  passes: [
    Adce,
    AlwaysInline,
    BottomUp,
    FixIrreducible,
    Inline,
    JumpThreading,
    Lcssa,
    Licm,
    LoopSimplify,
    LoopUnroll,
    LowerSwitch,
    Mem2Reg,
    SimplifyCfg,
    Dse,
    EarlyCse,
    Gvn,
    InferAddressSpaces,
    InstCombine,
    InstSimplify,
    MemcpyOpt,
    Scalarizer,
    Sccp,
    Sroa,
  ],
  pipelines: [O0, O1, O2],
  analyses: [
    Aliases,
    Calls,
    DemandedElements,
    DominanceFrontiers,
    Dominators,
    KnownBits,
    Loops,
    PostDominators,
    Uniformity,
  ],
  provides: [contribute(UniformityRules, builtinUniformity)],
});
