KERNEL(matmul_tiled, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
  __shared__ float a_tile[16][16];
  __shared__ float b_tile[16][16];
  Index tx = threadIdx.x, ty = threadIdx.y;
  Index column = GLOBAL_X, row = GLOBAL_Y;
  float sum = 0.0f;
  for (Index start = 0; start < n; start += 16) {
    a_tile[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0.0f;
    b_tile[ty][tx] = column < n && start + ty < n ? b[(start + ty) * n + column] : 0.0f;
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
