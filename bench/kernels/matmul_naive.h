KERNEL(matmul_naive, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
  Index column = GLOBAL_X, row = GLOBAL_Y;
  if (row < n && column < n) {
    float sum = 0.0f;
    for (Index k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
  }
}
