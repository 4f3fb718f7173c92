KERNEL(matvec_double, GLOBAL const double* matrix, GLOBAL const double* x, GLOBAL double* y,
       int n) {
  Index row = GLOBAL_X;
  if (row >= n) return;
  double sum = 0.0;
  for (Index column = 0; column < n; column++) sum += matrix[row * n + column] * x[column];
  y[row] = sum;
}
