; The ordering and the scope become operands. Plain accesses stay.
; RUN: passmill -S -passes=spirv-lower-atomics %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @update(ptr addrspace(1) %p, i32 %x) {
; CHECK-LABEL: define i32 @update(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = call i32 @__spirv_AtomicUMax.i32.p1.i32.i32.i32(ptr addrspace(1) [[P]], i32 2, i32 2, i32 [[X]])
; CHECK-NEXT:    [[B:%.*]] = call i32 @__spirv_AtomicLoad.i32.p1.i32.i32(ptr addrspace(1) [[P]], i32 0, i32 0)
; CHECK-NEXT:    call void @__spirv_AtomicStore.isVoid.p1.i32.i32.i32(ptr addrspace(1) [[P]], i32 0, i32 4, i32 [[A]])
; CHECK-NEXT:    call void @__spirv_MemoryBarrier.isVoid.i32.i32(i32 0, i32 784)
; CHECK-NEXT:    ret i32 [[B]]
; CHECK-NEXT:  }
  %a = atomicrmw umax ptr addrspace(1) %p, i32 %x syncscope("workgroup") acquire
  %b = load atomic i32, ptr addrspace(1) %p monotonic, align 4
  store atomic i32 %a, ptr addrspace(1) %p release, align 4
  fence seq_cst
  ret i32 %b
}

define i1 @exchange(ptr addrspace(1) %p, i32 %old, i32 %new) {
; CHECK-LABEL: define i1 @exchange(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]], i32 [[OLD:%.*]], i32 [[NEW:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call i32 @__spirv_AtomicCompareExchange.i32.p1.i32.i32.i32.i32.i32(ptr addrspace(1) [[P]], i32 0, i32 8, i32 0, i32 [[NEW]], i32 [[OLD]])
; CHECK-NEXT:    [[TMP2:%.*]] = icmp eq i32 [[TMP1]], [[OLD]]
; CHECK-NEXT:    [[TMP3:%.*]] = insertvalue { i32, i1 } undef, i32 [[TMP1]], 0
; CHECK-NEXT:    [[PAIR:%.*]] = insertvalue { i32, i1 } [[TMP3]], i1 [[TMP2]], 1
; CHECK-NEXT:    [[DONE:%.*]] = extractvalue { i32, i1 } [[PAIR]], 1
; CHECK-NEXT:    ret i1 [[DONE]]
; CHECK-NEXT:  }
  %pair = cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new acq_rel monotonic
  %done = extractvalue { i32, i1 } %pair, 1
  ret i1 %done
}

define i32 @without_instruction(ptr addrspace(1) %p, i32 %x) {
; CHECK-LABEL: define i32 @without_instruction(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call i32 @__spirv_AtomicLoad.i32.p1.i32.i32(ptr addrspace(1) [[P]], i32 0, i32 0)
; CHECK-NEXT:    br label %[[ATOMIC_RETRY:.*]]
; CHECK:       [[ATOMIC_RETRY]]:
; CHECK-NEXT:    [[A:%.*]] = phi i32 [ [[TMP1]], [[TMP0:%.*]] ], [ [[TMP4:%.*]], %[[ATOMIC_RETRY]] ]
; CHECK-NEXT:    [[TMP2:%.*]] = and i32 [[A]], [[X]]
; CHECK-NEXT:    [[TMP3:%.*]] = xor i32 [[TMP2]], -1
; CHECK-NEXT:    [[TMP4]] = call i32 @__spirv_AtomicCompareExchange.i32.p1.i32.i32.i32.i32.i32(ptr addrspace(1) [[P]], i32 0, i32 0, i32 0, i32 [[TMP3]], i32 [[A]])
; CHECK-NEXT:    [[TMP5:%.*]] = icmp eq i32 [[TMP4]], [[A]]
; CHECK-NEXT:    br i1 [[TMP5]], label %[[ATOMIC_DONE:.*]], label %[[ATOMIC_RETRY]]
; CHECK:       [[ATOMIC_DONE]]:
; CHECK-NEXT:    ret i32 [[A]]
; CHECK-NEXT:  }
  %a = atomicrmw nand ptr addrspace(1) %p, i32 %x monotonic
  ret i32 %a
}

define i32 @left_alone(ptr addrspace(1) %p) {
; CHECK-LABEL: define i32 @left_alone(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]]) {
; CHECK-NEXT:    [[V:%.*]] = load volatile i32, ptr addrspace(1) [[P]], align 4
; CHECK-NEXT:    ret i32 [[V]]
; CHECK-NEXT:  }
  %v = load volatile i32, ptr addrspace(1) %p, align 4
  ret i32 %v
}
; CHECK:       declare i32 @__spirv_AtomicUMax.i32.p1.i32.i32.i32(ptr addrspace(1), i32, i32, i32)
; CHECK:       declare i32 @__spirv_AtomicLoad.i32.p1.i32.i32(ptr addrspace(1), i32, i32)
; CHECK:       declare void @__spirv_AtomicStore.isVoid.p1.i32.i32.i32(ptr addrspace(1), i32, i32, i32)
; CHECK:       declare void @__spirv_MemoryBarrier.isVoid.i32.i32(i32, i32)
; CHECK:       declare i32 @__spirv_AtomicCompareExchange.i32.p1.i32.i32.i32.i32.i32(ptr addrspace(1), i32, i32, i32, i32, i32)
