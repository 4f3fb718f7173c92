KERNEL(bitonic_step, GLOBAL const int* in, GLOBAL int* out, int j, int k) {
  Index i = GLOBAL_X, partner = i ^ j;
  int mine = in[i], theirs = in[partner];
  out[i] = ((i & k) == 0) == (i < partner) ? min(mine, theirs) : max(mine, theirs);
}
