; RUN: passmill -passes=igc-convert-user-semantic-decorator-on-functions -S %s | FileCheck %s

@threads = private constant [23 x i8] c"num-thread-per-eu auto\00"
@note = private constant [5 x i8] c"note\00"
@llvm.global.annotations = appending global [2 x { i8*, i8* }] [
  { i8*, i8* } { i8* bitcast (void ()* @tuned to i8*), i8* getelementptr ([23 x i8], [23 x i8]* @threads, i32 0, i32 0) },
  { i8*, i8* } { i8* bitcast (void ()* @noted to i8*), i8* getelementptr ([5 x i8], [5 x i8]* @note, i32 0, i32 0) }
]

; CHECK: define void @tuned() #0 {
; CHECK: define void @noted() {
; CHECK: #0 = { "num-thread-per-eu"="0" }
; CHECK: !{!"UserAnnotationsVec[0]", !"note"}
define void @tuned() {
  ret void
}

define void @noted() {
  ret void
}
