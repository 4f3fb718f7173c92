KERNEL(bitonic_block, GLOBAL const int* in, GLOBAL int* out) {
  __shared__ int keys[256];
  Index tid = threadIdx.x;
  keys[tid] = in[GLOBAL_X];
  __syncthreads();
  for (Index k = 2; k <= 256; k *= 2) {
    for (Index j = k / 2; j > 0; j /= 2) {
      Index partner = tid ^ j;
      if (partner > tid) {
        int mine = keys[tid], theirs = keys[partner];
        if (((tid & k) == 0) == (mine > theirs)) {
          keys[tid] = theirs;
          keys[partner] = mine;
        }
      }
      __syncthreads();
    }
  }
  out[GLOBAL_X] = keys[tid];
}
