/**
 * IGC's own intrinsics, without the `llvm.genx.GenISA.` that starts their names.
 *
 * A line holds names, then the result and the parameters. `*` is an overloaded type, which adds a suffix to the name,
 * `=` is a type that follows from the others, `4i32` is four of them, `!` marks `nocapture`, and `...` stands for parameters that are not
 * checked. Each group gives what its intrinsics may do to memory, and their other attributes.
 */
export type MemoryUse =
  | 'none'
  | 'read'
  | 'write'
  | 'argumentRead'
  | 'argumentWrite'
  | 'argument'
  | 'inaccessible'
  | 'any';

export const GENISA_GROUPS: readonly { memory: MemoryUse; attributes?: readonly string[]; lines: string }[] = [
  {
    memory: 'none',
    lines: `
      getR0 getPayloadHeader getGlobalOffset getWorkDim getNumWorkGroups getGlobalSize getLocalSize: * ()
      getEnqueuedLocalSize getLocalID.X getLocalID.Y getLocalID.Z getPrivateBase getPrintfBuffer: * ()
      getStageInGridOrigin getStageInGridSize getSyncBuffer getRtGlobalBufferPtr getAssertBufferPtr: * ()
      getIndirectDataPtr getScratchPtr getRegionGroupSize getRegionGroupWGCount getRegionGroupBarrierBufferPtr: * ()
      GetImplicitBufferPtr GetLocalIdBufferPtr vectorUniform GlobalBufferPointer LocalBufferPointer: * ()
      simdLaneId AsyncStackID SyncStackID: i16 ()
      simdSize hw.thread.id slice.id subslice.id dual.subslice.id eu.id eu.thread.id hw.engine.id hw.tile.id: i32 ()
      logical.subslice.id getSR0.0: i32 ()
      hw.thread.id.alloca: * ()
      staticConstantPatchValue: * (*)
      CatchAllDebugLine: void ()
      RuntimeValue DCL.SystemValue InlinedData: * (=)
      DCL.input DCL.inputVec GetBufferPtr pair.to.ptr: * (2i32)
      ptr.to.pair is.uniform resinfoptr sampleinfoptr readsurfaceinfoptr readsurfacetypeandformat: = (* ...)
      add.pair sub.pair mul.pair: = (4i32)
      bfi: i32 (4i32)
      ubfe ibfe: i32 (3i32)
      bfn: * (3= i8)
      firstbitHi firstbitLo firstbitShi: i32 (i32)
      bfrev frc fsat isat usat rsq tanh sigm GradientX GradientY GradientXfine GradientYfine: * (=)
      imulH umulH IEEE.Divide add.rtz add.rte add.rtn add.rtp mul.rtz mul.rte mul.rtn mul.rtp: * (2=)
      fma.rtz fma.rtp fma.rtn: * (3=)
      ROUNDNE IEEE.Sqrt: = (=)
      ShflIdx4Lut sub.group.MaxReduce: = (* ...)
      ShflIdx4 ShflIdx4Vec ShflIdx4Packed ShflIdx4VecPacked: * (= *)
      uaddc usubb: * (* =)
      IEEE.Sqrt.rm: * (= i32)
      IEEE.Divide.rm FPBinaryOperator: * (2= i32)
      f32tof16.rtz: f32 (f32)
      ftof.rte ftof.rtn ftof.rtp ftof.rtz ftoi.rte ftoi.rtn ftoi.rtp ftoui.rte ftoui.rtn ftoui.rtp: * (*)
      itof.rtn itof.rtp itof.rtz uitof.rtn uitof.rtp uitof.rtz bftof bf8tohf hf8tohf Int4VectorPack: * (*)
      ftobf ftotf32 hftobf8 hftohf8 Int4VectorUnpack bitcastfromstruct: * (* ...)
      2fto2bf: * (* * ...)
      dp4a.ss dp4a.su dp4a.us dp4a.uu: * (3= i1)
      dpas: * (3* 4i32 i1)
      lodptr: * (* = = * * ...)`,
  },
  {
    memory: 'none',
    attributes: ['convergent'],
    lines: `
      WaveShuffleIndex WaveBroadcast: * (= 2i32)
      WaveClusteredBroadcast: * (= 3i32)
      JointWaveBroadcast: * (* * i32)
      simdShuffleDown: * (2= i32)
      simdShuffleXor: * (= i32)
      sub.group.dpas: * (3* 4i32 i1)`,
  },
  {
    memory: 'inaccessible',
    attributes: ['convergent'],
    lines: `
      WaveAll: * (= i8 i1 i32)
      WaveClustered WaveClusteredPrefix WaveInterleave: * (= i8 2i32)
      WaveClusteredInterleave: * (= i8 3i32)
      WavePrefix: * (= i8 2i1 i32)
      QuadPrefix: * (= ...)
      WaveBallot: i32 (i1 i32)
      WaveClusteredBallot: i32 (i1 ...)
      WaveInverseBallot: i1 (i32 ...)`,
  },
  {
    memory: 'argumentRead',
    lines: `
      sampleptr sampleLptr: * (* 4= 3* 3i32)
      sampleBptr sampleCptr: * (* 5= 3* 3i32)
      sampleBCptr sampleLCptr: * (* 5= 3* 3i32)
      sampleDptr: * (* 10= 3* 3i32)
      sampleKillPix: * (* 2= 2* 3i32)
      ldptr: * (4i32 2* 3i32)
      ldmsptr: * (7i32 * 3i32)
      ldmcsptr: * (* 3= * 3i32)
      typedread: = (* 4i32)
      ldraw.indexed ldrawvector.indexed: * (* 2i32 i1)
      LSC2DBlockCreateAddrPayload: * (i64 8i32)`,
  },
  {
    memory: 'argumentWrite',
    lines: `
      typedwrite: void (* 4i32 4=)
      storeraw.indexed storerawvector.indexed: void (* i32 * i32 i1)`,
  },
  {
    memory: 'argument',
    lines: `
      intatomicraw floatatomicraw: * (* 2= i32)
      icmpxchgatomicraw fcmpxchgatomicraw: * (* 3=)
      intatomicrawA64 floatatomicrawA64: * (2* = i32)
      icmpxchgatomicrawA64 fcmpxchgatomicrawA64: * (2* 2=)
      intatomictyped floatatomictyped: * (* 3i32 = i32)
      icmpxchgatomictyped fcmpxchgatomictyped: * (* 3i32 2=)
      LSC2DBlockSetAddrPayloadField: void (* i32 * i1)`,
  },
  {
    memory: 'read',
    lines: `
      LSCLoad LSCLoadBlock: * (* 4i32)
      PredicatedLoad: * (* i64 i1 *)`,
  },
  {
    memory: 'read',
    attributes: ['convergent'],
    lines: `
      simdBlockRead: * (*)
      simdBlockReadBindless: * (* i32)
      simdMediaBlockRead MediaBlockRead: * (* ...)`,
  },
  {
    memory: 'any',
    lines: `
      HDCuncompressedwrite: void (* =)
      LSCLoadCmask: * (* ...)
      LSCAtomicInts LSCAtomicFP32 LSCAtomicFP64 LSCAtomicBF16: * (* i32 2* ...)
      LSCStoreCmask: void (* i32 * ...)
      LSCStore LSCStoreBlock: void (* i32 * 3i32)
      LSCPrefetch: void (* ...)
      PredicatedStore: void (2* i64 i1)
      LSC2DBlockRead: * (i64 9i32 2i1 i32)
      LSC2DBlockPrefetch: void (i64 9i32 2i1 i32)
      LSC2DBlockWrite: void (i64 9i32 2i1 i32 *)
      LSC2DBlockReadAddrPayload: * (* 6i32 2i1 i32)
      LSC2DBlockWriteAddrPayload: void (* 6i32 2i1 i32 *)
      assume.uniform SetImplicitBufferPtr SetLocalIdBufferPtr: void (*)
      cycleCounter movcr movflag getSR0 setSR0 SetDebugReg eu.thread.pause thread.exit dummyInst source.value: = (...)
      StackAlloca VLAStackAlloca software.exception flushsampler getStackPointer getStackSizePerThread: = (...)
      enable.ieee.exception.trap disable.ieee.exception.trap extractMVAndSAD cmpSADs: = (...)
      vaErode vaDilate vaMinMax vaMinMaxFilter vaConvolve vaConvolveGRF.16x1 vaConvolveGRF.16x4: = (...)
      vaCentroid vaBoolCentroid vaBoolSum: = (...)
      createMessagePhases createMessagePhasesNoInit getMessagePhase setMessagePhase setMessagePhase.legacy: = (...)
      createMessagePhasesV createMessagePhasesNoInitV getMessagePhaseX setMessagePhaseV: * (...)
      simdGetMessagePhase broadcastMessagePhase: * (...)
      getMessagePhaseV: = (* ...)
      getMessagePhaseXV simdGetMessagePhaseV broadcastMessagePhaseV: * (* ...)
      setMessagePhaseX setMessagePhaseX.legacy: = (3= *)
      setMessagePhaseXV: * (3= *)
      simdSetMessagePhase: = (5= *)
      simdSetMessagePhaseV: * (5= *)
      vmeSendIME vmeSendFBR vmeSendSIC vmeSendFBR2 vmeSendSIC2: = (...)
      TraceRayAsyncHL: void (i32 2= 5i32 8f32 *! 3i32 f32)
      vmeSendIME2: * (* 4=)`,
  },
  {
    memory: 'any',
    attributes: ['convergent'],
    lines: `
      simdBlockWrite: void (2*)
      simdBlockWriteBindless: void (2* i32)
      simdMediaBlockWrite: void (* 3i32 *)
      MediaBlockWrite: void (* 5i32 *)
      MediaBlockRectangleRead simdMediaRegionCopy: void (...)
      memoryfence: void (8i1 i32)
      typedmemoryfence systemmemoryfence: void (i1)
      LSCFence: void (3i32)
      threadgroupbarrier threadgroupbarrier.signal threadgroupbarrier.wait wavebarrier: void ()
      threadgroupnamedbarriers.signal threadgroupnamedbarriers.wait: void (...)
      WorkGroupAny: i32 (i32)`,
  },
];
