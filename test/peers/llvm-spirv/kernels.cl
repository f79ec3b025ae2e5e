// Each kernel reads 64 floats and a 4x4 image or a 4x4x4 volume, and writes up to 256 floats.
constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP | CLK_NORMALIZED_COORDS_FALSE;
constant sampler_t smooth = CLK_FILTER_LINEAR | CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE;
constant float weights[5] = {1, 4, 6, 4, 1};

typedef struct { char tag; float3 where; short counts[3]; } Record;

static float weigh(Record record, int which) { return record.where.y * record.counts[which % 3] + record.tag; }

kernel void arithmetic(global float *out, global const float *in) {
  int g = get_global_id(0);
  float4 v = vload4(g, in);
  float4 whole;
  int4 exponent;
  float4 parts = fract(v, &whole) + frexp(v, &exponent) + clamp(v, -2.0f, 3.0f) + mix(v, whole, 0.25f);
  int4 rounded = convert_int4_rtn(v * 40) + convert_int4(convert_uchar4_sat_rte(v * 40)) + (isless(v, whole.wzyx) & 7);
  uint4 bits = as_uint4(rounded);
  uint4 mixed = min(bits, 77u) + as_uint4(min(rounded, 77)) + mul_hi(bits, 12345u) + rotate(bits, 5u) + popcount(bits);
  vstore4(parts + convert_float4(exponent), g, out);
  vstore4(convert_float4(mixed >> 8), 16 + g, out);

  ushort halves[4];
  vstore_half4_rtz(v, 0, (private half *)halves);
  Record record = {g, v.xyz, {1, g, -3}};
  int scratch[9] = {0};
  scratch[g % 9] = any(rounded) + 2 * all(isfinite(v)) + 4 * signbit(v.x);
  float sum = dot(vload_half4(0, (private half *)halves), v) + weigh(record, g) + scratch[g % 3];
  for (int tap = 0; tap < g % 6; tap++) sum += weights[tap] * tap;
  out[128 + g] = sum + get_global_size(0) + get_local_id(1);
}

kernel void cooperation(global float *out, global const float *in) {
  local float tile[16];
  local int total;
  local uint largest;
  int l = get_local_id(0), group = get_group_id(0);
  if (l == 0) total = largest = 0;
#ifdef NO_EVENTS
  vstore2(vload2(get_global_id(0), in), l, tile);
#else
  event_t copied = async_work_group_copy(tile, in + 16 * group, 16, 0);
  wait_group_events(1, &copied);
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, (int)tile[l + 8]);
  atomic_max(&largest, (uint)(int)tile[l]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 1) out[32 + group] = atomic_cmpxchg(&total, total, 5) + (largest >> 20);
  out[get_global_id(0)] = tile[7 - l];
}

// An optimizer makes a phi of the sampler that is used in the loop and after it, and a select of the two samplers.
kernel void sampling(global float *out, global const float *in, read_only image2d_t image, sampler_t given) {
  int g = get_global_id(0);
  float total = 0;
  for (int row = g % 4; row > 0; row--) total += read_imagef(image, nearest, (int2)(g / 4, row)).x;
  out[g] = total + read_imagef(image, nearest, (int2)(g, 0)).y + get_image_width(image) + get_image_channel_order(image);
  float2 at = (float2)(0.3f * g, 1.1f);
  vstore4(in[g] > 0 ? read_imagef(image, smooth, at) : read_imagef(image, given, at), 4 + g, out);
}

kernel void volumes(global float *out, global const float *in, read_only image3d_t volume, sampler_t given) {
  int g = get_global_id(0);
  float4 at = (float4)(g % 4 + 0.5f, 1.5f, 2.5f, 0);
  vstore4(convert_float4(read_imageui(volume, nearest, at) + read_imageui(volume, given, at.yxzw)), g, out);
  vstore4(convert_float4(get_image_dim(volume)), 16 + g, out);
}
