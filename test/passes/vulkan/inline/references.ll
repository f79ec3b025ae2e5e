; RUN: passmill -S -passes=vulkan-inline %s | FileCheck %s --implicit-check-not=@by_pointer --implicit-check-not=@unused

; CHECK: define internal i32 @by_value(
; CHECK: define void @main(
; CHECK: call i32 @by_value(i32 1)
; CHECK: store i32 %v, ptr %slot
define i32 @by_value(i32 %x) {
  ret i32 %x
}

define void @by_pointer(ptr %p, i32 %x) noinline {
  store i32 %x, ptr %p
  ret void
}

define void @unused() {
  ret void
}

define void @main() "hlsl.shader"="compute" {
  %slot = alloca i32
  %v = call i32 @by_value(i32 1)
  call void @by_pointer(ptr %slot, i32 %v)
  ret void
}
