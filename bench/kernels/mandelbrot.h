KERNEL(mandelbrot, GLOBAL int* steps, int size, int limit) {
  Index column = GLOBAL_X, row = GLOBAL_Y;
  if (column >= size || row >= size) return;
  float cx = 3.0f * column / size - 2.0f, cy = 3.0f * row / size - 1.5f;
  float x = 0.0f, y = 0.0f;
  int step = 0;
  while (step < limit && x * x + y * y <= 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    step++;
  }
  steps[row * size + column] = step;
}
