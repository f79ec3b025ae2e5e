; RUN: passmill -S -passes=clspv-printf -enable-printf -printf-buffer-size=400 %s | FileCheck %s
; RUN: not passmill -S -passes=clspv-printf %s 2>&1 | FileCheck %s --check-prefix=OFF
target triple = "spir-unknown-unknown"

@format = addrspace(2) constant [7 x i8] c"%s %ld\00"
@word = addrspace(2) constant [3 x i8] c"hi\00"

; CHECK: %[[AT:.*]] = call i32 @__spirv_AtomicIAdd{{.*}}, i32 1, i32 0, i32 4)
; CHECK: icmp ult i32 %[[AT]], 96
; CHECK: store i32 1,
; CHECK: store i32 0,
; CHECK: !{!"PrintfBufferStorageBuffer", i32 0, i32 0, i32 400}
; CHECK: !{!"PrintfInfo", i32 0, !"%s %ld", i32 4, i32 8}
; CHECK: !{!"PrintfInfo", i32 1, !"hi"}
define void @k(i64 %n) {
; OFF: records.ll:[[@LINE+1]]:3: error: printf needs -enable-printf
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, ptr addrspace(2) @word, i64 %n)
  ret void
}
declare i32 @printf(ptr addrspace(2), ...)
