// A filter of 17 taps, through a tile with 8 more values on each side.
KERNEL(convolve_halo, GLOBAL const float* in, GLOBAL const float* taps, GLOBAL float* out, int n) {
  __shared__ float tile[256 + 16];
  Index tid = threadIdx.x, i = GLOBAL_X;
  tile[tid + 8] = i < n ? in[i] : 0.0f;
  if (tid < 8) {
    tile[tid] = i >= 8 ? in[i - 8] : 0.0f;
    tile[tid + 264] = i + 256 < n ? in[i + 256] : 0.0f;
  }
  __syncthreads();
  float sum = 0.0f;
  for (int k = 0; k < 17; k++) sum += taps[k] * tile[tid + k];
  if (i < n) out[i] = sum;
}
