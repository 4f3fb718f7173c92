KERNEL(stencil_3d, GLOBAL const double* __restrict__ in, GLOBAL double* __restrict__ out, int n) {
  Index x = GLOBAL_X, y = GLOBAL_Y, z = GLOBAL_Z;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  Index i = (z * n + y) * n + x;
  out[i] = 0.4 * in[i] +
           0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}
