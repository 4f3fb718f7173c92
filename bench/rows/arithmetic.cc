// Kernels that are bound by arithmetic or by their branches.
#include "row.h"

ROW(kernel, nbody) {
  int n = trial.pick(512, 4096, 131'072);
  auto bodies = trial.input<float>(4 * n);
  Array<float> accelerations(4 * n);
  trial.launch(n / 128, 128, bodies, accelerations, n);
  auto acceleration = [&](size_t i) {
    return i % 4 == 3 ? 0 : sum(0, n, [&](size_t other) {
      auto gap = [&](size_t axis) { return bodies[4 * other + axis] - bodies[i / 4 * 4 + axis]; };
      double squared = sum(0, 3, [&](size_t axis) { return gap(axis) * gap(axis); }) + 0.01;
      return gap(i % 4) * bodies[4 * other + 3] / (squared * std::sqrt(squared));
    });
  };
  expect(accelerations.read(), acceleration, 1e-6 * n);
}

ROW(kernel, black_scholes) {
  int n = trial.pick(50'000, 4'000'000, 64'000'000);
  auto price = trial.input<float>(n, 5, 30), strike = trial.input<float>(n, 1, 100);
  auto years = trial.input<float>(n, 0.25, 10);
  Array<float> call(n);
  trial.launch(blocks(n, 128), 128, price, strike, years, call, 0.02f, 0.3f, n);
  expect(call.read(), [&](size_t i) {
    auto cdf = [](double d) { return std::erfc(-d / std::sqrt(2)) / 2; };
    double spread = 0.3 * std::sqrt(years[i]);
    double d = (std::log(price[i] / strike[i]) + 0.065 * years[i]) / spread;
    return price[i] * cdf(d) - strike[i] * std::exp(-0.02 * years[i]) * cdf(d - spread);
  });
}

ROW(kernel, gelu) {
  int columns = 768, n = columns * trial.pick(128, 8192, 262'144);
  auto in = trial.input<float>(n, -4, 4), bias = trial.input<float>(columns);
  Array<float> out(n);
  trial.launch(blocks(n, 256), 256, in, bias, out, columns, n);
  expect(out.read(), [&](size_t i) {
    double x = in[i] + bias[i % columns];
    return x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
  });
}

ROW(kernel, haversine_double) {
  int n = trial.pick(20'000, 2'000'000, 64'000'000);
  auto latitude = trial.input<double>(n, -0.8, 1.5), longitude = trial.input<double>(n, -3, 3);
  Array<double> distance(n);
  trial.launch(blocks(n, 256), 256, latitude, longitude, distance, n);
  auto by_cosines = [&](size_t i) {
    double across = std::cos(0.9) * std::cos(latitude[i]) * std::cos(longitude[i] - 0.1);
    return 6371 * std::acos(std::sin(0.9) * std::sin(latitude[i]) + across);
  };
  expect(distance.read(), by_cosines, 1e-7);
}

ROW(kernel, mandelbrot) {
  int size = trial.pick(200, 1500, 12'000), limit = 256;
  Array<int> steps(size * size);
  trial.launch({blocks(size, 16), blocks(size, 16)}, {16, 16}, steps, size, limit);
  auto escape = [&](double cx, double cy) {
    int step = 0;
    for (double x = 0, y = 0; step < limit && x * x + y * y <= 4; step++) {
      y = 2 * std::exchange(x, x * x - y * y + cx) * y + cy;
    }
    return step;
  };
  // Rounding decides the points that escape late, and those on the edge of a band.
  expect(steps.read(), [&](size_t i) -> double {
    double cx = 3.0 * (i % size) / size - 2, cy = 3.0 * (i / size) / size - 1.5;
    int step = escape(cx, cy);
    bool is_clear = step < 20 || std::hypot(cx, cy) < 0.2;
    for (double dx : {-1e-5, 1e-5}) {
      for (double dy : {-1e-5, 1e-5}) is_clear = is_clear && escape(cx + dx, cy + dy) == step;
    }
    return is_clear ? step : NAN;
  });
}

ROW(kernel, binary_search) {
  int n = trial.pick(10'000, 500'000, 32'000'000), length = trial.pick(4000, 1'000'000, 4'000'000);
  vector<int> rising = trial.random.values<int>(length, 0, 20);
  std::partial_sum(rising.begin(), rising.end(), rising.begin());
  Array<int> sorted(rising), places(n);
  auto keys = trial.input<int>(n, 0, rising.back());
  trial.launch(blocks(n, 256), 256, sorted, length, keys, places, n);
  expect(places.read(), [&](size_t i) {
    return std::lower_bound(rising.begin(), rising.end(), keys[i]) - rising.begin();
  });
}

ROW(kernel, nearest_centre) {
  int n = trial.pick(5'000, 300'000, 8'000'000), dimensions = 20, clusters = 16;
  // Whole numbers, so that no rounding can break a tie.
  auto whole = [&](size_t count) {
    vector<int> values = trial.random.values<int>(count, 0, 100);
    return Array<float>(vector<float>(values.begin(), values.end()));
  };
  auto features = whole(dimensions * n), centres = whole(clusters * dimensions);
  Array<int> nearest(n);
  trial.launch(blocks(n, 256), 256, features, centres, nearest, dimensions, clusters, n);
  expect(nearest.read(), [&](size_t i) {
    vector<double> distances;
    for (int cluster = 0; cluster < clusters; cluster++) {
      distances.push_back(sum(0, dimensions, [&](size_t d) {
        return std::pow(features[d * n + i] - centres[cluster * dimensions + d], 2);
      }));
    }
    return std::min_element(distances.begin(), distances.end()) - distances.begin();
  });
}

ROW(kernel, random_darts) {
  int n = trial.pick(1 << 12, 1 << 16, 1 << 22), throws = trial.pick(100, 500, 1000);
  Array<int> hits(n);
  trial.launch(n / 128, 128, hits, throws);
  expect(hits.read(), [&](unsigned i) {
    unsigned state = i * 2654435761u + 1;
    return sum(0, throws, [&](size_t) {
      state ^= state << 13;
      state ^= state >> 17;
      state ^= state << 5;
      return std::hypot(state % 32768, state >> 17) < 32768;
    });
  });
}
