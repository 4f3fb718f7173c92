KERNEL(narrow_blocks, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* sum, int n) {
  Index i = GLOBAL_X;
  if (i < n) sum[i] = a[i] + b[i];
}
