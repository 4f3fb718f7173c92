KERNEL(stencil_2d, GLOBAL const float* in, GLOBAL float* out, int width, int height) {
  Index x = GLOBAL_X, y = GLOBAL_Y;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    Index i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  }
}
