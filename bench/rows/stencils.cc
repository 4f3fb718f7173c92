// Kernels that read each element's neighbours.
#include "row.h"

static bool is_inside(size_t place, size_t length) { return place > 0 && place < length - 1; }

ROW(kernel, stencil_2d) {
  int width = trial.pick(403, 4003, 16003), height = trial.pick(301, 3001, 12001);
  auto in = trial.input<float>(width * height);
  Array<float> out(width * height);
  trial.launch({blocks(width, 16), blocks(height, 16)}, {16, 16}, in, out, width, height);
  expect(out.read(), [&](size_t i) {
    if (!is_inside(i % width, width) || !is_inside(i / width, height)) return 0.0;
    return 0.2 * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  });
}

ROW(kernel, stencil_3d) {
  int n = trial.pick(44, 200, 500);
  auto in = trial.input<double>(n * n * n);
  Array<double> out(n * n * n);
  trial.launch({blocks(n, 8), blocks(n, 8), blocks(n, 4)}, {8, 8, 4}, in, out, n);
  auto smoothed = [&](size_t i) {
    double value = 0.4 * in[i];
    for (size_t stride : {1, n, n * n}) {
      if (!is_inside(i / stride % n, n)) return 0.0;
      value += 0.1 * (in[i - stride] + in[i + stride]);
    }
    return value;
  };
  expect(out.read(), smoothed, 1e-12);
}

ROW(kernel, blur_clamped) {
  int width = trial.pick(320, 1920, 7680), height = trial.pick(180, 1080, 4320);
  auto in = trial.input<float>(width * height), weights = trial.input<float>(25);
  Array<float> out(width * height);
  trial.launch({blocks(width, 32), blocks(height, 8)}, {32, 8}, in, weights, out, width, height);
  expect(out.read(), [&](int i) {
    return sum(0, 25, [&](int k) {
      int column = std::clamp(i % width + k % 5 - 2, 0, width - 1);
      return weights[k] * in[std::clamp(i / width + k / 5 - 2, 0, height - 1) * width + column];
    });
  });
}

ROW(kernel, convolve_halo) {
  size_t n = trial.pick(100'000, 12'000'000, 128'000'000);
  auto in = trial.input<float>(n), taps = trial.input<float>(17);
  Array<float> out(n);
  trial.launch(blocks(n, 256), 256, in, taps, out, int(n));
  expect(out.read(), [&](size_t i) {
    return sum(0, 17, [&](size_t k) { return i + k - 8 < n ? taps[k] * in[i + k - 8] : 0; });
  });
}
