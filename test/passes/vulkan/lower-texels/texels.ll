; RUN: passmill -S -passes=vulkan-lower-texels %s | FileCheck %s

@rgba = external addrspace(2) global target("spirv.Image", float, 5, 2, 0, 0, 2, 1)
@red = external addrspace(2) global target("spirv.Image", float, 5, 2, 0, 0, 2, 3)

define void @one_of_four_channels(i32 %i, float %v) {
; CHECK-LABEL: define void @one_of_four_channels(
; CHECK-SAME:  i32 [[I:%.*]], float [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = load target("spirv.Image", float, 5, 2, 0, 0, 2, 1), ptr addrspace(2) @rgba, align 8
; CHECK-NEXT:    [[TMP2:%.*]] = call <4 x float> @__spirv_ImageRead.v4f32.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) [[TMP1]], i32 [[I]])
; CHECK-NEXT:    [[TMP3:%.*]] = insertelement <4 x float> [[TMP2]], float [[V]], i32 1
; CHECK-NEXT:    call void @__spirv_ImageWrite.isVoid.tspirv.Image_f32_5_2_0_0_2_1t.i32.v4f32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) [[TMP1]], i32 [[I]], <4 x float> [[TMP3]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %p = getelementptr <4 x float>, ptr addrspace(2) @rgba, i32 %i, i32 1
  store float %v, ptr addrspace(2) %p
  ret void
}

define void @the_only_channel(i32 %i, float %v) {
; CHECK-LABEL: define void @the_only_channel(
; CHECK-SAME:  i32 [[I:%.*]], float [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = load target("spirv.Image", float, 5, 2, 0, 0, 2, 3), ptr addrspace(2) @red, align 8
; CHECK-NEXT:    [[TMP2:%.*]] = insertelement <4 x float> zeroinitializer, float [[V]], i32 0
; CHECK-NEXT:    call void @__spirv_ImageWrite.isVoid.tspirv.Image_f32_5_2_0_0_2_3t.i32.v4f32(target("spirv.Image", float, 5, 2, 0, 0, 2, 3) [[TMP1]], i32 [[I]], <4 x float> [[TMP2]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %p = getelementptr <4 x float>, ptr addrspace(2) @red, i32 %i
  store float %v, ptr addrspace(2) %p
  ret void
}

define void @the_handle_stays() {
; CHECK-LABEL: define void @the_handle_stays(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[IMAGE:%.*]] = load target("spirv.Image", float, 5, 2, 0, 0, 2, 3), ptr addrspace(2) @red, align 8
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %image = load target("spirv.Image", float, 5, 2, 0, 0, 2, 3), ptr addrspace(2) @red
  ret void
}
; CHECK:       declare <4 x float> @__spirv_ImageRead.v4f32.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32)
; CHECK:       declare void @__spirv_ImageWrite.isVoid.tspirv.Image_f32_5_2_0_0_2_1t.i32.v4f32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32, <4 x float>)
; CHECK:       declare void @__spirv_ImageWrite.isVoid.tspirv.Image_f32_5_2_0_0_2_3t.i32.v4f32(target("spirv.Image", float, 5, 2, 0, 0, 2, 3), i32, <4 x float>)
