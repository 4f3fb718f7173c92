KERNEL(gelu, GLOBAL const float* in, GLOBAL const float* bias, GLOBAL float* out, int columns,
       int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  float x = in[i] + bias[i % columns];
  out[i] = 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}
