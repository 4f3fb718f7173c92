KERNEL(half_axpy, float a, GLOBAL const half* x, GLOBAL const half* y, GLOBAL half* out, int n) {
  Index i = GLOBAL_X;
  if (i < n) store_half(out, i, a * load_half(x, i) + load_half(y, i));
}
