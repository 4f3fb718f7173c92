// Compares a device function, in float and in double, with a reference in long double.
//
// Errors count the representable values between the result and the rounded reference, as HIP's
// documentation does. `MATHS_SAMPLES=N` draws N arguments in place of the usual few thousand, and
// prints the largest errors found.
#pragma once

#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "../test.h"

namespace accuracy {

using Exact = long double;
constexpr Exact pi = 3.14159265358979323846264338327950288L;

struct Rule {
  const char* name;
  double float_ulps, double_ulps;
  // Most arguments come from [low, high], and second ones from [-spread, spread].
  double low, high, spread = 0;
  // Whether the rest are edge cases and random bits, or come from the same range.
  bool everywhere = true;
  // Errors no larger than these count as none.
  double float_slack = 0, double_slack = 0;
};

template <class T>
struct Sample {
  T x, y, result;
};

template <class T>
std::vector<T> edge_cases() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {0,
                           0.5,
                           1,
                           1.5,
                           2,
                           2.5,
                           3,
                           8,
                           T(88.7),
                           T(89.4),
                           T(103.5),
                           T(709.7),
                           T(710.4),
                           744,
                           T(1e10),
                           T(pi),
                           T(pi / 2),
                           1 - Limits::epsilon() / 2,
                           1 + Limits::epsilon(),
                           Limits::denorm_min(),
                           Limits::min(),
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN()};
  for (size_t index = values.size(); index-- > 0;) values.push_back(-values[index]);
  return values;
}

template <class T>
T draw(std::mt19937_64& random, double low, double high, bool everywhere) {
  const unsigned kind = everywhere ? random() % 4 : 0;
  const uint64_t bits = random();
  T value = low + (high - low) * (bits / 0x1p64L);
  if (kind == 2) value = std::ldexp(value, -int(random() % 24));
  if (kind == 3) memcpy(&value, &bits, sizeof value);
  return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
}

template <class T>
void fill(Sample<T>* samples, int count, const Rule& rule) {
  std::mt19937_64 random(1);
  int next = 0;
  for (T x : rule.everywhere ? edge_cases<T>() : std::vector<T>()) {
    for (T y : rule.spread ? edge_cases<T>() : std::vector<T>(1)) samples[next++] = {x, y, 0};
  }
  while (next < count) {
    samples[next++] = {draw<T>(random, rule.low, rule.high, rule.everywhere),
                       draw<T>(random, -rule.spread, rule.spread, rule.everywhere), 0};
  }
}

// Infinite if only one is NaN, or if the signs differ.
template <class T>
double ulps_between(T found, T expected) {
  if (std::isnan(found) && std::isnan(expected)) return 0;
  if (std::isnan(found) || std::isnan(expected) || std::signbit(found) != std::signbit(expected))
    return INFINITY;
  int64_t left = 0, right = 0;
  memcpy(&left, &found, sizeof found);
  memcpy(&right, &expected, sizeof expected);
  return std::abs(left - right);
}

using Reference = Exact (*)(Exact x, Exact y);

template <class T>
double largest_error(const Sample<T>* samples, int count, Reference reference, double limit,
                     double slack) {
  double largest = 0;
  for (const Sample<T>* sample = samples; sample < samples + count; ++sample) {
    const Exact exact = reference(sample->x, sample->y);
    if (slack > 0 && std::abs(sample->result - exact) <= slack) continue;
    const double error = ulps_between(sample->result, T(exact));
    if (error > limit && error > largest) {
      fprintf(stderr, "at %a, %a: found %a, expected %La\n", double(sample->x), double(sample->y),
              double(sample->result), exact);
    }
    largest = std::max(largest, error);
  }
  return largest;
}

template <class Function>
__global__ void evaluate(Sample<float>* floats, Sample<double>* doubles, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  floats[index].result = Function::at(floats[index].x, floats[index].y);
  doubles[index].result = Function::at(doubles[index].x, doubles[index].y);
}

using Kernel = void (*)(Sample<float>*, Sample<double>*, int);

// What a kernel gives for a rule's arguments.
struct Results {
  const char* requested = getenv("MATHS_SAMPLES");
  const int count = std::max(requested ? atoi(requested) : 0, 6000);
  Sample<float>* floats = nullptr;
  Sample<double>* doubles = nullptr;

  Results(const Rule& rule, Kernel kernel) {
    CHECK_HIP(hipMallocManaged(&floats, count * sizeof *floats));
    CHECK_HIP(hipMallocManaged(&doubles, count * sizeof *doubles));
    fill(floats, count, rule);
    fill(doubles, count, rule);
    kernel<<<(count + 127) / 128, 128>>>(floats, doubles, count);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
  }
  Results(const Results&) = delete;
  ~Results() {
    (void)hipFree(floats);
    (void)hipFree(doubles);
  }
};

inline void check(const Rule& rule, Kernel kernel, Reference reference) {
  const Results results(rule, kernel);
  const double in_float =
      largest_error(results.floats, results.count, reference, rule.float_ulps, rule.float_slack);
  const double in_double =
      largest_error(results.doubles, results.count, reference, rule.double_ulps, rule.double_slack);
  if (results.requested)
    printf("%s: %g ULP in float, %g in double\n", rule.name, in_float, in_double);
  CHECK(in_float <= rule.float_ulps);
  CHECK(in_double <= rule.double_ulps);
}

}  // namespace accuracy

// The expressions are in x and y. The last arguments are those of a Rule, after its name.
#define ACCURACY_OF(name, in_float, in_double, exact, ...)                                 \
  struct Device_##name {                                                                   \
    static __device__ float at(float x, [[maybe_unused]] float y) { return in_float; }     \
    static __device__ double at(double x, [[maybe_unused]] double y) { return in_double; } \
  };                                                                                       \
  TEST(name##_is_accurate) {                                                               \
    using accuracy::Exact;                                                                 \
    accuracy::check({#name, __VA_ARGS__}, accuracy::evaluate<Device_##name>,               \
                    [](Exact x, [[maybe_unused]] Exact y) -> Exact { return exact; });     \
  }

#define UNARY_AGAINST(name, exact, ...) ACCURACY_OF(name, name##f(x), name(x), exact, __VA_ARGS__)
#define UNARY(name, ...) UNARY_AGAINST(name, name##l(x), __VA_ARGS__)
#define BINARY(name, ...) ACCURACY_OF(name, name##f(x, y), name(x, y), name##l(x, y), __VA_ARGS__)
