// An exclusive scan of 512 values by a sweep up a tree and a sweep down.
KERNEL(scan_up_down, GLOBAL const int* in, GLOBAL int* out) {
  __shared__ int tree[512];
  Index tid = threadIdx.x, base = blockIdx.x * 512, span = 1;
  tree[2 * tid] = in[base + 2 * tid];
  tree[2 * tid + 1] = in[base + 2 * tid + 1];
  for (Index active = 256; active > 0; active >>= 1, span *= 2) {
    __syncthreads();
    if (tid < active) tree[span * (2 * tid + 2) - 1] += tree[span * (2 * tid + 1) - 1];
  }
  if (tid == 0) tree[511] = 0;
  for (Index active = 1; active < 512; active *= 2) {
    span >>= 1;
    __syncthreads();
    if (tid < active) {
      Index left = span * (2 * tid + 1) - 1, right = span * (2 * tid + 2) - 1;
      int before = tree[left];
      tree[left] = tree[right];
      tree[right] += before;
    }
  }
  __syncthreads();
  out[base + 2 * tid] = tree[2 * tid];
  out[base + 2 * tid + 1] = tree[2 * tid + 1];
}
