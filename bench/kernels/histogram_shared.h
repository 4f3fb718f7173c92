KERNEL(histogram_shared, GLOBAL const unsigned char* bytes, GLOBAL unsigned* counts, int n) {
  __shared__ unsigned block_counts[256];
  block_counts[threadIdx.x] = 0;
  __syncthreads();
  for (Index i = GLOBAL_X; i < n; i += GRID_THREADS) atomicAdd(&block_counts[bytes[i]], 1u);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], block_counts[threadIdx.x]);
}
