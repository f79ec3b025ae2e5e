; RUN: passmill -passes=sroa,verify,lower-switch,dce -opt-bisect-limit=2 -S %s 2>&1 | FileCheck %s
; RUN: passmill -passes=sroa,dce -opt-bisect-limit=-1 -S %s 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not=NOT
; RUN: passmill llvm-spirv -opt-bisect-limit=0 %s -o %t.bisected.spv
; RUN: passmill llvm-spirv %s -o %t.spv
; RUN: cmp %t.bisected.spv %t.spv

; Inspections and lowerings are neither counted nor skipped.
; CHECK:      BISECT: running pass (1) sroa on first
; CHECK-NEXT: BISECT: running pass (2) sroa on second
; CHECK-NEXT: BISECT: NOT running pass (3) dce on first
; CHECK-NEXT: BISECT: NOT running pass (4) dce on second
; CHECK-NOT:  alloca
; CHECK:      %dead = add
; CHECK-NOT:  switch i32

; ALL:     BISECT: running pass (4) dce on second
; ALL-NOT: %dead

target triple = "spir64-unknown-unknown"

define spir_func i32 @first(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %dead = add i32 %y, 1
  ret i32 %y
}

define spir_func void @second(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %one ]
one:
  ret void
other:
  ret void
}
