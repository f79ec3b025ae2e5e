; RUN: passmill -S %s -passes=igc-image-func-analysis,igc-callgraphscc-analysis,igc-add-implicit-args,igc-image-func-resolution | FileCheck %s
; RUN: not passmill -S %s -passes=igc-image-func-resolution 2>&1 | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run igc-image-func-analysis

@fixed = addrspace(2) constant i32 17

; CHECK-LABEL: @chosen(i64 %a, i64 %b, i1 %c, i32 %imageWidth, i32 %imageWidth1)
; CHECK: %[[WIDTH:.*]] = select i1 %c, i32 %imageWidth1, i32 %imageWidth{{$}}
; CHECK: @use(i32 %[[WIDTH]])
define spir_kernel void @chosen(i64 %a, i64 %b, i1 %c) {
  %image = select i1 %c, i64 %b, i64 %a
  %width = call i32 @__builtin_IB_get_image_width(i64 %image)
  call void (...) @use(i32 %width)
  ret void
}

; CHECK-LABEL: @inline(
; CHECK: @use(i32 8, i32 -1, i32 0, i32 3)
define spir_kernel void @inline() {
  %bits = load i32, ptr addrspace(2) @fixed
  %normalized = call i32 @__builtin_IB_is_normalized_coords(i32 %bits)
  %clamped = call i32 @__builtin_IB_get_snap_wa_reqd(i32 20)
  %edge = call i32 @__builtin_IB_get_snap_wa_reqd(i32 18)
  %repeated = call i32 @__builtin_IB_get_address_mode(i32 23)
  call void (...) @use(i32 %normalized, i32 %clamped, i32 %edge, i32 %repeated)
  ret void
}

; CHECK-LABEL: @helper(i32 %sampler, i32 %smpAddress)
; CHECK-NEXT: ret i32 %smpAddress
define internal i32 @helper(i32 %sampler) {
  %mode = call i32 @__builtin_IB_get_address_mode(i32 %sampler)
  ret i32 %mode
}

; CHECK-LABEL: @caller(i32 %given, i32 %smpAddress)
; CHECK-NEXT: @helper(i32 %given, i32 %smpAddress)
; CHECK-NEXT: @helper(i32 23, i32 3)
define spir_kernel void @caller(i32 %given) {
  call i32 @helper(i32 %given)
  call i32 @helper(i32 23)
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)
declare i32 @__builtin_IB_is_normalized_coords(i32)
declare i32 @__builtin_IB_get_snap_wa_reqd(i32)
declare i32 @__builtin_IB_get_address_mode(i32)
declare void @use(...)
