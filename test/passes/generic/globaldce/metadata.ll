; RUN: passmill -S -passes=globaldce %s | FileCheck %s --implicit-check-not=@dead

@dead = internal global [2 x i32] zeroinitializer

; CHECK: call void @llvm.note(metadata ptr undef, metadata ptr undef)
define void @f() {
  call void @llvm.note(metadata ptr @dead, metadata ptr getelementptr (i32, ptr @dead, i32 1))
  ret void
}
declare void @llvm.note(metadata, metadata)

; CHECK: !0 = !{null, <2 x ptr> undef}
!listed = !{!0}
!0 = !{ptr @dead, <2 x ptr> <ptr @dead, ptr null>}
