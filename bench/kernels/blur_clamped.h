KERNEL(blur_clamped, GLOBAL const float* in, GLOBAL const float* weights, GLOBAL float* out,
       int width, int height) {
  Index x = GLOBAL_X, y = GLOBAL_Y;
  if (x >= width || y >= height) return;
  float sum = 0.0f;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      Index column = min(max(x + dx, (Index)0), (Index)width - 1);
      Index row = min(max(y + dy, (Index)0), (Index)height - 1);
      sum += weights[(dy + 2) * 5 + dx + 2] * in[row * width + column];
    }
  }
  out[y * width + x] = sum;
}
