; SPIR-V has no phi or select of a sampler, so the use is repeated for each choice.
; RUN: passmill -S -passes=spirv-resolve-handle-choices %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

declare float @use(target("spirv.Sampler"))

define float @same_on_all_paths(i1 %c, target("spirv.Sampler") %s) {
; CHECK-LABEL: define float @same_on_all_paths(
; CHECK-SAME:  i1 [[C:%.*]], target("spirv.Sampler") [[S:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[OTHER:.*]], label %[[JOIN:.*]]
; CHECK:       [[OTHER]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK:       [[JOIN]]:
; CHECK-NEXT:    [[V:%.*]] = call float @use(target("spirv.Sampler") [[S]])
; CHECK-NEXT:    ret float [[V]]
; CHECK-NEXT:  }
start:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi target("spirv.Sampler") [ %s, %start ], [ %s, %other ]
  %v = call float @use(target("spirv.Sampler") %p)
  ret float %v
}

define float @chosen(i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b) {
; CHECK-LABEL: define float @chosen(
; CHECK-SAME:  i1 [[C:%.*]], target("spirv.Sampler") [[A:%.*]], target("spirv.Sampler") [[B:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = select i1 [[C]], i32 0, i32 1
; CHECK-NEXT:    [[TMP2:%.*]] = icmp eq i32 [[TMP1]], 0
; CHECK-NEXT:    br i1 [[TMP2]], label %[[CHOICE:.*]], label %[[CHOICE1:.*]]
; CHECK:       [[CHOICE]]:
; CHECK-NEXT:    [[TMP3:%.*]] = call float @use(target("spirv.Sampler") [[A]])
; CHECK-NEXT:    br label %[[CHOSEN:.*]]
; CHECK:       [[CHOICE1]]:
; CHECK-NEXT:    [[TMP4:%.*]] = call float @use(target("spirv.Sampler") [[B]])
; CHECK-NEXT:    br label %[[CHOSEN]]
; CHECK:       [[CHOSEN]]:
; CHECK-NEXT:    [[V:%.*]] = phi float [ [[TMP3]], %[[CHOICE]] ], [ [[TMP4]], %[[CHOICE1]] ]
; CHECK-NEXT:    ret float [[V]]
; CHECK-NEXT:  }
  %s = select i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b
  %v = call float @use(target("spirv.Sampler") %s)
  ret float %v
}

define float @left_alone(i1 %c, target("spirv.Sampler") %a, float %x) {
; CHECK-LABEL: define float @left_alone(
; CHECK-SAME:  i1 [[C:%.*]], target("spirv.Sampler") [[A:%.*]], float [[X:%.*]]) {
; CHECK-NEXT:    [[V:%.*]] = call float @use(target("spirv.Sampler") [[A]])
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], float [[V]], float [[X]]
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %v = call float @use(target("spirv.Sampler") %a)
  %r = select i1 %c, float %v, float %x
  ret float %r
}
