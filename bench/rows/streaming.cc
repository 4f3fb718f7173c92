// Kernels that touch each element once.
#include "row.h"

ROW(kernel, saxpy) {
  int n = trial.pick(100'000, 16'000'000, 256'000'000);
  auto x = trial.input<float>(n), y = trial.input<float>(n);
  trial.launch(blocks(n, 256), 256, 2.0f, x, y, n);
  expect(y.read(), [&](size_t i) { return 2 * x[i] + y[i]; });
}

ROW(kernel, triad_grid_stride) {
  int n = trial.pick(100'000, 16'000'000, 256'000'000);
  auto b = trial.input<float>(n), c = trial.input<float>(n);
  Array<float> a(n);
  trial.launch(trial.pick(32, 256, 4096), 256, a, b, c, 3.0f, n);
  expect(a.read(), [&](size_t i) { return b[i] + 3 * c[i]; });
}

ROW(kernel, narrow_blocks) {
  int n = trial.pick(100'000, 8'000'000, 16'000'000);
  auto a = trial.input<float>(n), b = trial.input<float>(n);
  Array<float> out(n);
  trial.launch(blocks(n, 8), 8, a, b, out, n);
  expect(out.read(), [&](size_t i) { return a[i] + b[i]; });
}

ROW(kernel, normalize_float4) {
  int n = trial.pick(30'000, 4'000'000, 64'000'000);
  auto in = trial.input<float>(4 * n, -1, 1);
  Array<float> out(4 * n);
  trial.launch(blocks(n, 128), 128, in, out, n);
  expect(out.read(), [&](size_t i) {
    size_t x = i / 4 * 4;
    double squares = sum(x, x + 3, [&](size_t j) { return in[j] * in[j]; });
    return i % 4 == 3 ? in[i] : in[i] / std::sqrt(squares + 1e-6);
  });
}

ROW(kernel, particle_structs) {
  int n = trial.pick(30'000, 4'000'000, 32'000'000);
  auto fields = trial.input<float>(6 * n);
  trial.launch(blocks(n, 256), 256, fields, 0.01f, n);
  auto velocity = [&](size_t i) { return fields[i] - (i % 6 == 5 ? 0.098 : 0); };
  expect(fields.read(),
         [&](size_t i) { return i % 6 < 3 ? fields[i] + 0.01 * velocity(i + 3) : velocity(i); });
}

// From 1 to 2, a half's bits count steps of 1/1024. From 2 to 4 they count steps of 1/512.
ROW(kernel, half_axpy) {
  constexpr int kOne = 0x3c00, kTwo = 0x4000;
  int n = trial.pick(200'000, 16'000'000, 256'000'000);
  auto x = trial.input<uint16_t>(n, kOne, kTwo), y = trial.input<uint16_t>(n, kOne, kTwo);
  Array<uint16_t> out(n);
  trial.launch(blocks(n, 256), 256, 1.0f, x, y, out, n);
  expect(out.read(), [&](size_t i) { return kTwo + std::rint((x[i] + y[i] - 2 * kOne) / 2.0); });
}

ROW(kernel, grey_bytes) {
  int width = trial.pick(640, 5000, 16000), height = trial.pick(360, 3000, 9000);
  auto rgb = trial.input<uint8_t>(3 * width * height, 0, 256);
  Array<uint8_t> grey(width * height);
  trial.launch({blocks(width, 32), blocks(height, 8)}, {32, 8}, rgb, grey, width, height);
  expect(grey.read(), [&](size_t i) {
    return (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
  });
}
