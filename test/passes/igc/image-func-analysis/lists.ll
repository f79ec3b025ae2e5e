; RUN: passmill -S %s -passes=igc-image-func-analysis,igc-add-implicit-args | FileCheck %s
; RUN: passmill -S %s -passes=igc-image-func-analysis,igc-add-implicit-args -bindless-images | FileCheck %s --check-prefix=BINDLESS

; Each is listed once, in the order of the ids.
; CHECK: @every(i64 %image, i32 %sampler, i32 %imageHeigt, i32 %imageWidth, i32 %imageDepth, i32 %imageNumMipLevels, i32 %imageDataType, i32 %imageOrder, i32 %imageArrSize, i32 %imageNumSamples, i32 %smpAddress, i32 %smpNormalized, i32 %smpSnapWA)
; BINDLESS: @every(i64 %image, i32 %sampler, i32 %imageNumMipLevels, i32 %imageDataType, i32 %imageOrder, i32 %imageNumSamples, i32 %smpAddress,
define spir_kernel void @every(i64 %image, i32 %sampler) {
  call i32 @__builtin_IB_get_snap_wa_reqd(i32 %sampler)
  call i32 @__builtin_IB_is_normalized_coords(i32 %sampler)
  call i32 @__builtin_IB_get_address_mode(i32 %sampler)
  call i32 @__builtin_IB_get_image_width(i64 %image)
  call i32 @__builtin_IB_get_image_width(i64 %image)
  call i32 @__builtin_IB_get_image_height(i64 %image)
  call i32 @__builtin_IB_get_image_depth(i64 %image)
  call i32 @__builtin_IB_get_image1d_array_size(i64 %image)
  call i32 @__builtin_IB_get_image2d_array_size(i64 %image)
  call i32 @__builtin_IB_get_image_num_samples(i64 %image)
  call i32 @__builtin_IB_get_image_num_mip_levels(i64 %image)
  call i32 @__builtin_IB_get_image_channel_order(i64 %image)
  call i32 @__builtin_IB_get_image_channel_data_type(i64 %image)
  ret void
}

; CHECK: @inline(i64 %image)
define spir_kernel void @inline(i64 %image) {
  call i32 @__builtin_IB_get_address_mode(i32 18)
  ret void
}

declare i32 @__builtin_IB_get_snap_wa_reqd(i32)
declare i32 @__builtin_IB_is_normalized_coords(i32)
declare i32 @__builtin_IB_get_address_mode(i32)
declare i32 @__builtin_IB_get_image_width(i64)
declare i32 @__builtin_IB_get_image_height(i64)
declare i32 @__builtin_IB_get_image_depth(i64)
declare i32 @__builtin_IB_get_image1d_array_size(i64)
declare i32 @__builtin_IB_get_image2d_array_size(i64)
declare i32 @__builtin_IB_get_image_num_samples(i64)
declare i32 @__builtin_IB_get_image_num_mip_levels(i64)
declare i32 @__builtin_IB_get_image_channel_order(i64)
declare i32 @__builtin_IB_get_image_channel_data_type(i64)
