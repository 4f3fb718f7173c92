KERNEL(count_matches, GLOBAL const float* values, GLOBAL unsigned* count, float limit, int n) {
  Index i = GLOBAL_X;
  if (i < n && values[i] < limit) atomicAdd(count, 1u);
}
