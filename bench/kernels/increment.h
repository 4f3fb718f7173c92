KERNEL(increment, GLOBAL float* values, int n) {
  Index i = GLOBAL_X;
  if (i < n) values[i] += 1.0f;
}
