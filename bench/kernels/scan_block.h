KERNEL(scan_block, GLOBAL const int* in, GLOBAL int* out) {
  __shared__ int sums[256];
  Index tid = threadIdx.x;
  sums[tid] = in[GLOBAL_X];
  __syncthreads();
  for (Index offset = 1; offset < blockDim.x; offset *= 2) {
    int earlier = tid >= offset ? sums[tid - offset] : 0;
    __syncthreads();
    sums[tid] += earlier;
    __syncthreads();
  }
  out[GLOBAL_X] = sums[tid];
}
