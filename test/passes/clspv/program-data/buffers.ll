; RUN: passmill -S -passes=clspv-program-data -module-constants-in-storage-buffer %s | FileCheck %s
; RUN: passmill -S -passes=clspv-program-data %s | FileCheck %s --check-prefix=PRIVATE
target triple = "spir-unknown-unknown"

; CHECK: !{!"ConstantDataStorageBuffer", i32 0, i32 0, !"070000000000803f000000c0"}
; CHECK: !{!"ProgramScopeVariablesStorageBuffer", i32 1, i32 0, !"0201"}
; PRIVATE: @table = addrspace(2) constant
; PRIVATE-NOT: ConstantData
@flag = addrspace(2) constant i8 7
@table = addrspace(2) constant [2 x float] [float 1.0, float -2.0]
@count = addrspace(1) global i16 258

define void @k() {
  load i8, ptr addrspace(2) @flag
  load float, ptr addrspace(2) @table
  store i16 0, ptr addrspace(1) @count
  ret void
}
