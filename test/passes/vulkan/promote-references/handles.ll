; RUN: passmill -S -passes=vulkan-promote-references %s | FileCheck %s --implicit-check-not=@object

; CHECK-LABEL: @main(
; CHECK-NEXT: %made = call target("spirv.Sampler") @make()
; CHECK-NEXT: call void @use(target("spirv.Sampler") %made)
@object = internal global { target("spirv.Sampler") } poison
define void @main() noinline optnone "hlsl.shader"="compute" {
  %made = call target("spirv.Sampler") @make()
  store target("spirv.Sampler") %made, ptr @object
  %kept = load target("spirv.Sampler"), ptr @object
  call void @use(target("spirv.Sampler") %kept)
  ret void
}

; CHECK-LABEL: @plain_data(
; CHECK-NEXT: alloca i32
define void @plain_data() {
  %slot = alloca i32
  store i32 0, ptr %slot
  ret void
}

declare target("spirv.Sampler") @make()
declare void @use(target("spirv.Sampler"))
