KERNEL(grey_bytes, GLOBAL const unsigned char* rgb, GLOBAL unsigned char* grey, int width,
       int height) {
  Index x = GLOBAL_X, y = GLOBAL_Y;
  if (x < width && y < height) {
    Index i = y * width + x;
    grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
  }
}
