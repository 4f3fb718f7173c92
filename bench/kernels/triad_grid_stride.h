KERNEL(triad_grid_stride, GLOBAL float* __restrict__ a, GLOBAL const float* __restrict__ b,
       GLOBAL const float* __restrict__ c, float scale, int n) {
  for (Index i = GLOBAL_X; i < n; i += GRID_THREADS) a[i] = b[i] + scale * c[i];
}
