KERNEL(saxpy, float a, GLOBAL const float* x, GLOBAL float* y, int n) {
  Index i = GLOBAL_X;
  if (i < n) y[i] = a * x[i] + y[i];
}
