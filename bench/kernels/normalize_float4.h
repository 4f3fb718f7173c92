KERNEL(normalize_float4, GLOBAL const float4* in, GLOBAL float4* out, int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  float4 v = in[i];
  float scale = rsqrtf(v.x * v.x + v.y * v.y + v.z * v.z + 1e-6f);
  out[i] = make_float4(v.x * scale, v.y * scale, v.z * scale, v.w);
}
