WARP_KERNEL(reduce_shuffle, GLOBAL const float* in, GLOBAL float* sums, int n) {
  Index i = GLOBAL_X;
  float sum = i < n ? in[i] : 0.0f;
  for (int mask = 16; mask > 0; mask /= 2) sum += swap_lanes(sum, mask);
  if (threadIdx.x % 32 == 0) sums[i / 32] = sum;
}
