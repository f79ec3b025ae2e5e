; RUN: passmill -S %s | FileCheck %s

; CHECK: %pair = type { i32, i32 }
%pair = type { i32, i32 }
@offsets = constant [1 x ptr] [ptr getelementptr (%pair, ptr null, i32 0, i32 1)]
