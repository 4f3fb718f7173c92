KERNEL(binary_search, GLOBAL const int* sorted, int length, GLOBAL const int* keys,
       GLOBAL int* places, int n) {
  Index i = GLOBAL_X;
  if (i >= n) return;
  Index low = 0, high = length;
  while (low < high) {
    Index middle = (low + high) / 2;
    if (sorted[middle] < keys[i]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[i] = low;
}
