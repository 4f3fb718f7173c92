KERNEL(transpose_naive, GLOBAL const float* in, GLOBAL float* out, int n) {
  Index x = GLOBAL_X, y = GLOBAL_Y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}
