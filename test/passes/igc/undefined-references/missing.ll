; RUN: not passmill -S %s -passes=undefined-references 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: error: undefined reference to `missing'
define void @f() {
  call void @missing()
  call i32 @__builtin_IB_get_work_dim()
  call void @linked_later()
  ret void
}

declare void @missing()
declare void @unused()
declare i32 @__builtin_IB_get_work_dim()
declare void @linked_later() "referenced-indirectly"
