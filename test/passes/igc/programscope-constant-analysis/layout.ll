; RUN: passmill -passes=igc-programscope-constant-analysis -S %s -o %t
; RUN: FileCheck %s < %t
; RUN: passmill -passes=igc-add-implicit-args -S %t | FileCheck %s --check-prefix=REREAD

@zeros = addrspace(1) global [2 x i32] zeroinitializer
@pair = addrspace(1) global { i8, i16 } { i8 1, i16 515 }
@pointer = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zeros, i64 4)
@imported = external addrspace(1) global i32
@unused = internal addrspace(2) constant i32 9
@tile = addrspace(3) global i32 undef

; CHECK: @llvm.used = appending global [4 x ptr]
; REREAD: @k(ptr addrspace(1) %globalBase)
define spir_kernel void @k() {
  call void (...) @use(ptr addrspace(1) @pair, ptr addrspace(1) @pointer, ptr addrspace(1) @imported, ptr addrspace(3) @tile)
  ret void
}

declare void @use(...)

; CHECK: !{!"allocSize", i64 24}
; CHECK: !{!"BufferVec[0]", i8 1}
; CHECK-NEXT: !{!"BufferVec[1]", i8 0}
; CHECK-NEXT: !{!"BufferVec[2]", i8 3}
; CHECK-NEXT: !{!"BufferVec[3]", i8 2}
; CHECK: !{!"BufferVec[8]", i8 4}
; CHECK-NOT: BufferVec[16]
; CHECK: !{!"BufferOffset", i32 8}
; CHECK: !{!"Symbol", !"zeros"}
; CHECK: OffsetsMap[2]", ptr addrspace(1) @imported}
; CHECK-NEXT: OffsetsValue[2]", i64 -1}
; CHECK-NEXT: OffsetsMap[3]", ptr addrspace(1) @zeros}
; CHECK-NEXT: OffsetsValue[3]", i64 16}
; REREAD: OffsetsValue[2]", i64 -1}
