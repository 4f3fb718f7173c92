// A row makes its input, runs once, checks the result, and leaves a step for the runner to time.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include "../runtimes/runtime.h"

using runtime::Shape;
using std::vector;

// The same values in every runner.
class Random {
 public:
  uint32_t below(uint32_t limit) {
    state_ = state_ * 6364136223846793005u + 1442695040888963407u;
    return (state_ >> 32) * limit >> 32;
  }

  // From `low` up to, and never including, `high`.
  template <class T>
  vector<T> values(size_t count, double low = 0, double high = 1) {
    vector<T> values(count);
    for (T& value : values) value = T(low + (high - low) * below(1 << 23) / (1 << 23));
    return values;
  }

 private:
  uint64_t state_ = 1;
};

// Device memory, and what it held at first.
template <class T>
struct Array {
  vector<T> initial;
  runtime::Buffer buffer;

  explicit Array(vector<T> values)
      : initial(std::move(values)), buffer(runtime::allocate(bytes())) {
    runtime::write(buffer, initial.data(), bytes());
  }
  explicit Array(size_t zeros) : Array(vector<T>(zeros)) {}

  size_t bytes() const { return initial.size() * sizeof(T); }
  T operator[](size_t i) const { return initial[i]; }

  vector<T> read() const {
    vector<T> values(initial.size());
    runtime::read(values.data(), buffer, bytes());
    return values;
  }
};

template <class T>
runtime::Argument argument(const T& value) {
  auto bytes = reinterpret_cast<const char*>(&value);
  return {bytes, bytes + sizeof value};
}

template <class T>
runtime::Argument argument(const Array<T>& array) {
  return argument(array.buffer);
}

inline unsigned blocks(size_t threads, unsigned block) { return (threads + block - 1) / block; }

inline double seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Compares every element with `reference(i)` or, if that is slow, a spread of them. A reference of
// NaN accepts anything.
template <class T, class Reference>
void expect(const vector<T>& found, Reference reference,
            double tolerance = std::is_integral_v<T> ? 0 : 1e-4) {
  constexpr uint64_t kPrime = 2654435761;
  double deadline = seconds() + 0.05;
  for (size_t k = 0; k < found.size() && (k % 256 != 255 || seconds() < deadline); k++) {
    size_t i = found.size() - 1 - k * kPrime % found.size();
    double wanted = reference(i), error = std::abs(found[i] - wanted);
    if (!std::isnan(wanted) && !(error <= tolerance * std::max(1.0, std::abs(wanted)))) {
      fail("element " + std::to_string(i) + " is " + std::to_string(found[i]) + ", not " +
           std::to_string(wanted));
    }
  }
}

template <class Term>
double sum(size_t begin, size_t end, Term term) {
  double total = 0;
  for (size_t i = begin; i < end; i++) total += term(i);
  return total;
}

// Small fits a CPU's caches, large does not or takes milliseconds, and huge fills a GPU.
enum class Size { small, large, huge };

struct Trial {
  std::string name;
  Size size;
  Random random;
  runtime::Step step;
  // How many times `step` does the thing that the row reports on.
  int repeats = 1;
  // The seconds taken, for a row that times itself and leaves no step.
  double measured = 0;

  int pick(int small, int large, int huge) const {
    return size == Size::small ? small : size == Size::large ? large : huge;
  }

  template <class T>
  Array<T> input(size_t count, double low = 0, double high = 1) {
    return Array<T>(random.values<T>(count, low, high));
  }

  void run(runtime::Step timed) {
    step = std::move(timed);
    step();
    runtime::synchronize();
  }

  // Runs the kernel that has the row's name.
  template <class... Arguments>
  void launch(Shape grid, Shape block, const Arguments&... arguments) {
    run(runtime::bind(name, grid, block, {argument(arguments)...}));
  }
};

bool list_row(const char* group, const char* name, void (*body)(Trial&));

// The groups are described in compare.cc.
#define ROW(group, name)                                                        \
  static void name##_row(Trial&);                                               \
  static const bool name##_row_is_listed = list_row(#group, #name, name##_row); \
  static void name##_row(Trial& trial)
