; RUN: passmill -S -passes=globaldce %s | FileCheck %s --implicit-check-not=@dead
$pair = comdat any

; CHECK: @table = internal constant
@table = internal constant [1 x ptr] [ptr @listed]
@dead_table = private constant ptr @dead_a

; CHECK: define internal void @listed(
define internal void @listed() {
  ret void
}
define internal void @dead_a() {
  call void @dead_b()
  ret void
}
define linkonce_odr void @dead_b() {
  call void @dead_a()
  call void @dead_declaration()
  ret void
}
declare void @dead_declaration()

; CHECK: define linkonce_odr void @pair(
; CHECK: define linkonce_odr void @partner(
define linkonce_odr void @pair() comdat {
  ret void
}
define linkonce_odr void @partner() comdat($pair) {
  ret void
}

; CHECK: define ptr @root(
define ptr @root() {
  call void @pair()
  ret ptr getelementptr (i8, ptr @table, i32 4)
}
