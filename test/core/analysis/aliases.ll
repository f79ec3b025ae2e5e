; RUN: passmill -disable-output -passes='print<aliases>' %s 2>&1 | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: spaces
; CHECK-NEXT: %global, %local: no
; CHECK-NEXT: %global, %generic: may
; CHECK-NEXT: %local, %generic: may
define void @spaces(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(4) %generic) {
  store i32 0, ptr addrspace(1) %global
  store i32 0, ptr addrspace(3) %local
  store i32 0, ptr addrspace(4) %generic
  ret void
}

; CHECK-LABEL: distances
; CHECK-NEXT: %here, %next: no
; CHECK-NEXT: %here, %same: no
; CHECK-NEXT: %next, %same: must
define void @distances(ptr %p, i32 %i) {
  %j = add nsw i32 %i, 1
  %here = getelementptr float, ptr %p, i32 %i
  %next = getelementptr float, ptr %p, i32 %j
  %same = getelementptr i8, ptr %here, i32 4
  store float 0.0, ptr %here
  store float 0.0, ptr %next
  store float 0.0, ptr %same
  ret void
}

; CHECK-LABEL: objects
; CHECK-NEXT: %hidden, %shown: no
; CHECK-NEXT: %hidden, %unknown: no
; CHECK-NEXT: %shown, %unknown: may
define void @objects() {
  %hidden = alloca i32
  %shown = alloca i32
  %unknown = call ptr @pass(ptr %shown)
  store i32 0, ptr %hidden
  store i32 0, ptr %shown
  store i32 0, ptr %unknown
  ret void
}

; CHECK-LABEL: types
; CHECK-NEXT: %int, %float: no
; CHECK-NEXT: %int, %char: may
; CHECK-NEXT: %float, %char: may
define void @types(ptr %int, ptr %float, ptr %char) {
  store i32 0, ptr %int, !tbaa !{!2, !2, i64 0}
  store float 0.0, ptr %float, !tbaa !{!3, !3, i64 0}
  store i8 0, ptr %char, !tbaa !{!1, !1, i64 0}
  ret void
}

declare ptr @pass(ptr)

!0 = !{!"root"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
