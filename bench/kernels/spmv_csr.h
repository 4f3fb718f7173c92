KERNEL(spmv_csr, GLOBAL const int* starts, GLOBAL const int* columns, GLOBAL const float* values,
       GLOBAL const float* x, GLOBAL float* y, int rows) {
  Index row = GLOBAL_X;
  if (row >= rows) return;
  float sum = 0.0f;
  for (Index j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}
