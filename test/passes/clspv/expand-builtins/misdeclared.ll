; RUN: not passmill -S -passes=clspv-expand-builtins %s 2>&1 | FileCheck %s

define i32 @f() {
  ; CHECK: misdeclared.ll:[[@LINE+1]]:{{.*}} 'rotate' is declared as i32 (), which does not fit the builtin
  %x = call i32 @_Z6rotateii()
  ret i32 %x
}

declare i32 @_Z6rotateii()
