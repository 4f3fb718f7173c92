KERNEL(histogram_global, GLOBAL const float* samples, GLOBAL unsigned* counts, int bins, int n) {
  Index i = GLOBAL_X;
  if (i < n) atomicAdd(&counts[(Index)(samples[i] * bins)], 1u);
}
