// Kernels whose threads work together: reductions, scans, sorts and atomics.
#include "row.h"

static void reduce(Trial& trial, size_t group) {
  size_t n = trial.pick(200'000, 16'000'000, 256'000'000);
  auto in = trial.input<float>(n);
  Array<float> sums(blocks(n, 256) * 256 / group);
  trial.launch(blocks(n, 256), 256, in, sums, int(n));
  expect(sums.read(), [&](size_t i) {
    return sum(i * group, std::min(n, (i + 1) * group), [&](size_t j) { return in[j]; });
  });
}

ROW(kernel, reduce_tree) { reduce(trial, 256); }
ROW(shuffle, reduce_shuffle) { reduce(trial, 32); }

ROW(kernel, dot_grid_stride) {
  int n = trial.pick(80'000, 8'000'000, 128'000'000), grid = trial.pick(16, 256, 2048);
  auto a = trial.input<double>(n), b = trial.input<double>(n);
  Array<double> sums(grid);
  trial.launch(grid, 256, a, b, sums, n);
  vector<double> wanted(grid);
  for (int i = 0; i < n; i++) wanted[i / 256 % grid] += a[i] * b[i];
  expect(sums.read(), [&](size_t i) { return wanted[i]; }, 1e-10);
}

static void scan(Trial& trial, size_t group, bool is_inclusive) {
  int n = trial.pick(1 << 17, 1 << 23, 1 << 27);
  auto in = trial.input<int>(n, 0, 1000);
  Array<int> out(n);
  trial.launch(n / group, 256, in, out);
  expect(out.read(), [&](size_t i) {
    return sum(i / group * group, i + is_inclusive, [&](size_t j) { return in[j]; });
  });
}

ROW(kernel, scan_block) { scan(trial, 256, true); }
ROW(kernel, scan_up_down) { scan(trial, 512, false); }

ROW(kernel, bitonic_block) {
  int n = trial.pick(1 << 14, 1 << 20, 1 << 25);
  auto in = trial.input<int>(n, 0, 1 << 20);
  Array<int> out(n);
  trial.launch(n / 256, 256, in, out);
  vector<int> sorted = in.initial;
  for (int i = 0; i < n; i += 256) std::sort(&sorted[i], &sorted[i] + 256);
  expect(out.read(), [&](size_t i) { return sorted[i]; });
}

ROW(kernel, bitonic_step) {
  int n = trial.pick(1 << 17, 1 << 24, 1 << 28), j = 64, k = 1024;
  auto in = trial.input<int>(n, 0, 1 << 20);
  Array<int> out(n);
  trial.launch(n / 256, 256, in, out, j, k);
  expect(out.read(), [&](size_t i) {
    bool takes_least = !(i & k) == !(i & j);
    return takes_least ? std::min(in[i], in[i ^ j]) : std::max(in[i], in[i ^ j]);
  });
}

ROW(kernel, softmax_rows) {
  int rows = trial.pick(128, 12'000, 128'000), columns = 1000;
  auto in = trial.input<float>(rows * columns, -4, 4);
  Array<float> out(rows * columns);
  trial.launch(rows, 128, in, out, columns);
  auto softmax = [&](size_t i) {
    size_t start = i / columns * columns;
    return 1 / sum(start, start + columns, [&](size_t j) { return std::exp(in[j] - in[i]); });
  };
  expect(out.read(), softmax, 1e-7);
}

ROW(kernel, histogram_shared) {
  int n = trial.pick(200'000, 16'000'000, 512'000'000);
  auto bytes = trial.input<uint8_t>(n, 0, 256);
  Array<unsigned> counts(256);
  trial.launch(trial.pick(16, 256, 2048), 256, bytes, counts, n);
  vector<unsigned> wanted(256);
  for (uint8_t byte : bytes.initial) wanted[byte]++;
  expect(counts.read(), [&](size_t bin) { return wanted[bin]; });
}

ROW(kernel, histogram_global) {
  int n = trial.pick(30'000, 2'000'000, 64'000'000), bins = 1 << 16;
  auto samples = trial.input<float>(n);
  Array<unsigned> counts(bins);
  trial.launch(blocks(n, 256), 256, samples, counts, bins, n);
  vector<unsigned> wanted(bins);
  for (float sample : samples.initial) wanted[sample * bins]++;
  expect(counts.read(), [&](size_t bin) { return wanted[bin]; });
}

ROW(kernel, count_matches) {
  int n = trial.pick(100'000, 8'000'000, 128'000'000);
  auto values = trial.input<float>(n);
  Array<unsigned> count(1);
  trial.launch(blocks(n, 256), 256, values, count, 0.125f, n);
  expect(count.read(),
         [&](size_t) { return sum(0, n, [&](size_t i) { return values[i] < 0.125; }); });
}
