// Dense and sparse matrices.
#include "row.h"

static void multiply(Trial& trial) {
  int n = trial.pick(128, 600, 4000);
  auto a = trial.input<float>(n * n), b = trial.input<float>(n * n);
  Array<float> c(n * n);
  trial.launch({blocks(n, 16), blocks(n, 16)}, {16, 16}, a, b, c, n);
  expect(c.read(), [&](size_t i) {
    return sum(0, n, [&](size_t k) { return a[i / n * n + k] * b[k * n + i % n]; });
  });
}

ROW(kernel, matmul_naive) { multiply(trial); }
ROW(kernel, matmul_tiled) { multiply(trial); }

ROW(kernel, matvec_double) {
  int n = trial.pick(400, 3000, 16000);
  auto matrix = trial.input<double>(n * n), x = trial.input<double>(n);
  Array<double> y(n);
  trial.launch(blocks(n, 64), 64, matrix, x, y, n);
  auto product = [&](size_t row) {
    return sum(0, n, [&](size_t k) { return matrix[row * n + k] * x[k]; });
  };
  expect(y.read(), product, 1e-12);
}

static void transpose(Trial& trial, unsigned tile, Shape block) {
  int n = trial.pick(352, 4000, 16000);
  auto in = trial.input<float>(n * n);
  Array<float> out(n * n);
  trial.launch({blocks(n, tile), blocks(n, tile)}, block, in, out, n);
  expect(out.read(), [&](size_t i) { return in[i % n * n + i / n]; }, 0);
}

ROW(kernel, transpose_naive) { transpose(trial, 16, {16, 16}); }
ROW(kernel, transpose_tiled) { transpose(trial, 32, {32, 8}); }

// Rows of 1 to 31 entries, within a band.
ROW(kernel, spmv_csr) {
  int rows = trial.pick(8'000, 500'000, 8'000'000);
  vector<int> ends = {0}, places;
  for (int row = 0; row < rows; row++) {
    for (int left = trial.random.below(31); left >= 0; left--) {
      places.push_back((row + trial.random.below(4096)) % rows);
    }
    std::sort(places.begin() + ends.back(), places.end());
    ends.push_back(places.size());
  }
  Array<int> starts(ends), columns(places);
  auto values = trial.input<float>(places.size()), x = trial.input<float>(rows);
  Array<float> y(rows);
  trial.launch(blocks(rows, 128), 128, starts, columns, values, x, y, rows);
  expect(y.read(), [&](size_t row) {
    return sum(starts[row], starts[row + 1], [&](size_t j) { return values[j] * x[columns[j]]; });
  });
}
