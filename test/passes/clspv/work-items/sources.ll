; RUN: passmill -S -passes=clspv-work-items %s | FileCheck %s --check-prefixes=CHECK,FIXED
; RUN: passmill -S -passes=clspv-work-items -global-offset %s | FileCheck %s --check-prefixes=CHECK,OFFSET
; RUN: passmill -S -passes=clspv-work-items -cl-std=CL3.0 %s | FileCheck %s --check-prefixes=CHECK,REGIONS
target triple = "spir-unknown-unknown"

; CHECK: %[[ID:.*]] = load i32, {{.*}}@__spirv_BuiltInGlobalInvocationId
; OFFSET: %[[AT:.*]] = call i32 @__spirv_SpecConstant{{.*}}(i32 4, i32 0)
; REGIONS: %[[AT:.*]] = call i32 @clspv.push.constant(i32 1, i32 1)
; REGIONS: %size = call i32 @__spirv_SpecConstant{{.*}}(i32 0, i32 1)
; REGIONS: %all = call i32 @clspv.push.constant(i32 0, i32 2)
; FIXED: call void @use(i32 %[[ID]], i32 8, i32 %all, i32 1)
; OFFSET: %id = add i32 %[[AT]], %[[ID]]
; FIXED: !{ptr @k, i32 17, i32 8, i32 4, i32 2}
; OFFSET: !{!"SpecConstantGlobalOffset", i32 3, i32 4, i32 5}
; REGIONS: !{!"PushConstantGlobalSize", i32 0, i32 12}
; REGIONS: !{!"PushConstantRegionOffset", i32 16, i32 12}
; REGIONS: !{!"SpecConstantWorkgroupSize", i32 0, i32 1, i32 2}
define spir_kernel void @k() !reqd_work_group_size !{i32 8, i32 4, i32 2} {
  %id = call i32 @_Z13get_global_idj(i32 1)
  %size = call i32 @_Z14get_local_sizej(i32 0)
  %all = call i32 @_Z15get_global_sizej(i32 2)
  %outside = call i32 @_Z14get_num_groupsj(i32 3)
  call void @use(i32 %id, i32 %size, i32 %all, i32 %outside)
  ret void
}
declare i32 @_Z13get_global_idj(i32)
declare i32 @_Z14get_local_sizej(i32)
declare i32 @_Z15get_global_sizej(i32)
declare i32 @_Z14get_num_groupsj(i32)
declare void @use(i32, i32, i32, i32)
