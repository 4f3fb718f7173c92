KERNEL(reduce_tree, GLOBAL const float* in, GLOBAL float* sums, int n) {
  __shared__ float partial[256];
  Index tid = threadIdx.x, i = GLOBAL_X;
  partial[tid] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (Index stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (tid < stride) partial[tid] += partial[tid + stride];
    __syncthreads();
  }
  if (tid == 0) sums[blockIdx.x] = partial[0];
}
