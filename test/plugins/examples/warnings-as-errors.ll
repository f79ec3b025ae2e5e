; DEFINE: %{warn} = passmill --load-pass-plugin %S/Inputs/warn.ts -warn -disable-output %s
; DEFINE: %{strict} = %{warn} --load-pass-plugin %S/../../../plugins/examples/warnings-as-errors.ts
; RUN: %{warn} 2>&1 | FileCheck %s --check-prefix=WARNS
; RUN: not %{strict} 2>&1 | FileCheck %s --check-prefix=FAILS
; RUN: %{strict} -allow-warnings-from=dce,warn 2>&1 | FileCheck %s --check-prefix=WARNS

; WARNS: warnings-as-errors.ll:[[@LINE+2]]:{{[0-9]+}}: warning: this looks odd
; FAILS: warnings-as-errors.ll:[[@LINE+1]]:{{[0-9]+}}: error: this looks odd [warning treated as an error]
define void @f() {
  ret void
}
