; RUN: passmill -S -passes=clspv-vectors-of-three %s | FileCheck %s --check-prefix=THREE
; RUN: passmill -S -passes=clspv-vectors-of-three -vec3-to-vec4 %s | FileCheck %s --check-prefix=FOUR
target triple = "spir-unknown-unknown"

@points = external addrspace(11) global { [0 x <3 x i32>] }

; THREE: %p = load <3 x i32>
; THREE-NEXT: %sum = add <3 x i32> %p, %p
; THREE-NEXT: store <3 x i32> %sum
; FOUR: %[[SUM:.*]] = add <4 x i32> %wide, %wide
; FOUR-NEXT: store <4 x i32> %[[SUM]]
define void @add() {
  %wide = load <4 x i32>, ptr addrspace(11) @points
  %p = shufflevector <4 x i32> %wide, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %sum = add <3 x i32> %p, %p
  %back = shufflevector <3 x i32> %sum, <3 x i32> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %back, ptr addrspace(11) @points
  ret void
}

; The fourth lane is wanted, and a division by it could trap.
; THREE: load <4 x i32>
; FOUR: udiv <3 x i32>
define <4 x i32> @kept(<3 x i32> %a) {
  %wide = load <4 x i32>, ptr addrspace(11) @points
  %q = udiv <3 x i32> %a, %a
  ret <4 x i32> %wide
}
