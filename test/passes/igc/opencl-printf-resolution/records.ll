; RUN: passmill -passes=igc-opencl-printf-resolution -S %s | FileCheck %s --check-prefixes=CHECK,FLOAT
; RUN: passmill -passes=igc-opencl-printf-resolution -platformpvc -S %s | FileCheck %s --check-prefixes=CHECK,DOUBLE

@format = addrspace(2) constant [11 x i8] c"%f%% %s %p\00"
@word = addrspace(2) constant [3 x i8] c"hi\00"
@scratch = addrspace(1) global [4 x i8] zeroinitializer

; The last argument has no conversion, so it is left out.
; CHECK-LABEL: @literal(
; FLOAT: @__builtin_IB_atomic_add_global_i32(ptr addrspace(1) %printfBufferPtr, i32 40)
; DOUBLE: @__builtin_IB_atomic_add_global_i32(ptr addrspace(1) %printfBufferPtr, i32 44)
; CHECK: ptrtoint ptr addrspace(2) @format to i64
; FLOAT: store i32 4,
; FLOAT: store float %x,
; DOUBLE: store i32 8,
; DOUBLE: store double %wide,
; CHECK: store i32 5,
; CHECK: ptrtoint ptr addrspace(2) @word to i64
; CHECK: store i32 7,
; CHECK-NOT: 12345
; CHECK: %printf_ret_val = select i1 %{{.*}}, i32 0, i32 -1
; CHECK-NEXT: ret i32 %printf_ret_val
define i32 @literal(float %x, ptr addrspace(1) %p) {
  %wide = fpext float %x to double
  %r = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, double %wide, ptr addrspace(2) @word, ptr addrspace(1) %p, i32 12345)
  ret i32 %r
}

; The program writes this format, so the host's copy would be stale.
; CHECK-LABEL: @written(
; CHECK: strlen.loop:
; CHECK: %data_size = add i32 8, %fmt_aligned_len
; CHECK: call i32 @__builtin_IB_atomic_add_global_i32(ptr addrspace(1) %level, i32 %data_size)
; CHECK: icmp ule i32 %end_offset, %size
; CHECK: store i64 %fmt_inline_slot, {{.*}} !nontemporal
; CHECK: call void @llvm.memcpy.p1.p1.i32({{.*}} @scratch, i32 %strlen_idx_next, i1 false)
define void @written(ptr addrspace(1) %buffer, ptr addrspace(1) %level, i32 %size) {
  store i8 65, ptr addrspace(1) @scratch
  %r = call i32 (ptr addrspace(1), ptr addrspace(1), i32, ...) @__builtin_IB_printf_to_buffer(ptr addrspace(1) %buffer, ptr addrspace(1) %level, i32 %size, ptr addrspace(1) @scratch)
  ret void
}

; CHECK: !"stringConstantsSet[0]", ptr addrspace(2) @format}
; CHECK-NEXT: !"stringConstantsSet[1]", ptr addrspace(2) @word}
; CHECK-NOT: stringConstantsSet

declare i32 @printf(ptr addrspace(2), ...)
declare i32 @__builtin_IB_printf_to_buffer(ptr addrspace(1), ptr addrspace(1), i32, ...)
