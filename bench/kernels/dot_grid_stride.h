KERNEL(dot_grid_stride, GLOBAL const double* a, GLOBAL const double* b, GLOBAL double* sums,
       int n) {
  __shared__ double partial[256];
  Index tid = threadIdx.x;
  double sum = 0.0;
  for (Index i = GLOBAL_X; i < n; i += GRID_THREADS) sum += a[i] * b[i];
  partial[tid] = sum;
  for (Index stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (tid < stride) partial[tid] += partial[tid + stride];
  }
  if (tid == 0) sums[blockIdx.x] = partial[0];
}
