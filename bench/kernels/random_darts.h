KERNEL(random_darts, GLOBAL int* hits, int throws) {
  unsigned state = (unsigned)GLOBAL_X * 2654435761u + 1u;
  int inside = 0;
  for (int i = 0; i < throws; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    unsigned x = state & 0x7fff, y = state >> 17;
    if (x * x + y * y < 1u << 30) inside++;
  }
  hits[GLOBAL_X] = inside;
}
