; RUN: passmill -S -passes=clspv-workarounds -hack-phis -hack-inserts -hack-undef %s | FileCheck %s --implicit-check-not=insertvalue
; RUN: passmill -S -passes=clspv-workarounds %s | FileCheck %s --check-prefix=OFF

; CHECK: %[[N:.*]] = phi i32 [ 0, %entry ], [ %n, %set ]
; CHECK: %[[X:.*]] = phi float [ 1.000000e+00, %entry ], [ 0.000000e+00, %set ]
; CHECK: @__spirv_CompositeConstruct{{.*}}(i32 %[[N]], float %[[X]])
; OFF: insertvalue { i32, float } undef
; OFF: phi { i32, float }
define { i32, float } @choose(i1 %c, i32 %n) {
entry:
  br i1 %c, label %set, label %done
set:
  %s = insertvalue { i32, float } undef, i32 %n, 0
  br label %done
done:
  %r = phi { i32, float } [ { i32 undef, float 1.0 }, %entry ], [ %s, %set ]
  ret { i32, float } %r
}
