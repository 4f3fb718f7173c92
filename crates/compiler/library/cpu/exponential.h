// Exponentials: x = n ln 2 + r with |r| <= ln 2 / 2, so that e^x = 2^n e^r.
#pragma once

#include "../common/wide.h"
#include "avx512.h"

namespace maths {

// The high part is short, so that its product with any exponent is exact. Both parts are positive,
// so that their products with an infinity do not cancel.
template <class T>
INLINE constexpr Wide<T> ln_2() {
  if constexpr (is_float<T>) {
    return {0.69314575f, 1.4286068e-06f};
  } else {
    return {0.693147180559663, 2.8235290563031577e-13};
  }
}

template <class T>
INLINE constexpr Wide<T> log10_2() {
  if constexpr (is_float<T>) {
    return {0.3010254f, 4.605039e-06f};
  } else {
    return {0.30102999566383914, 1.42050232272661e-13};
  }
}

// x = n * step + r.
template <class T>
struct Steps {
  T rounded;  // n + rounder.
  T exact;    // x - n * step.high.
  T low;      // -n * step.low.
  T r;
};

template <class T>
INLINE Steps<T> count_steps(T x, Wide<T> step) {
  T rounded = mad(x, T(1 / (double(step.high) + step.low)), rounder<T>);
  T n = rounded - rounder<T>;
  T exact = mad(n, -step.high, x);
  return {rounded, exact, n * -step.low, mad(n, -step.low, exact)};
}

// value * 2^n, where `rounded` is n + rounder. The result may overflow or be subnormal.
template <class T>
INLINE T scale(T value, T rounded) {
  if (has_avx512()) return avx512::scale(value, rounded - rounder<T>);
  T last = select(rounded < rounder<T>, T(0x1p-64), T(0x1p64));
  T first = from_bits<T>(to_bits(power_of_two_rounded(rounded, bias<T>)) - to_bits(last));
  return value * first * last;
}

// e^x is infinite above this, and zero below its negative.
template <class T>
constexpr T exp_limit = is_float<T> ? 105 : 746;

template <class T>
INLINE T exp_reduced(T r) {
  // (e^r - 1 - r) / r^2 on [-ln 2 / 2, ln 2 / 2].
  T series =
      polynomial(r, {0.49999994f, 0.16666521f, 0.041668255f, 0.008368675f, 0.0013821733f},
                 {0.5000000000000011, 0.1666666666666643, 0.04166666666652689, 0.008333333333483628,
                  0.001388888894438022, 0.00019841269529729866, 2.4801492396050117e-05,
                  2.755756586026012e-06, 2.763048032246478e-07, 2.5006524733175312e-08});
  return mad(mad(series, r, T(1)), r, T(1));
}

template <class T>
INLINE T exp2_reduced(T r) {
  // (2^r - 1) / r on [-1/2, 1/2].
  return mad(
      polynomial(
          r, {0.6931472f, 0.24022643f, 0.05550359f, 0.009619001f, 0.0013391305f, 0.00015197098f},
          {0.6931471805599453, 0.2402265069591013, 0.0555041086648223, 0.009618129107594384,
           0.0013333558146371197, 0.0001540353045682113, 1.5252733814487354e-05,
           1.321543541236873e-06, 1.0178083191170434e-07, 7.073762856915507e-09,
           4.450468831562471e-10}),
      r, T(1));
}

// Requires that the result is normal, and below half of the largest value.
template <class T>
INLINE T exp2_moderate(T x) {
  T rounded = x + rounder<T>;
  T value = exp2_reduced(x - (rounded - rounder<T>));
  return has_avx512() ? scale(value, rounded) : value * power_of_two_rounded(rounded);
}

template <class T>
INLINE T exp(T x) {
  Steps<T> steps = count_steps(clamp(x, -exp_limit<T>, exp_limit<T>), ln_2<T>());
  return scale(exp_reduced(steps.r), steps.rounded);
}

// Where the high part is out of range, the low part may be anything.
template <class T>
INLINE T exp(Wide<T> x) {
  Steps<T> steps = count_steps(clamp(x.high, -exp_limit<T>, exp_limit<T>), ln_2<T>());
  T low = select(abs(x.high) < exp_limit<T>, x.low, T(0));
  return scale(exp_reduced(steps.exact + (steps.low + low)), steps.rounded);
}

}  // namespace maths
