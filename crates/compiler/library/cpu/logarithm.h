// Logarithms: x = 2^e (1 + f) with 1 + f in [sqrt(1/2), sqrt 2), so that ln x = e ln 2 + ln(1 + f).
#pragma once

#include "exponential.h"

namespace maths {

template <class T>
struct Octave {
  T e;
  T f;
};

// Unless x is positive and finite, AVX-512 gives what leads to the right logarithm, and other
// processors give finite nonsense.
template <class T>
INLINE Octave<T> split_octave(T x) {
  constexpr T root_half = 0.7071067811865476;
  if (has_avx512()) {
    T e = avx512::exponent(x), significand = avx512::significand(x);
    bool is_high = significand >= 2 * root_half;
    return {select(is_high, e + 1, e), mad(significand, select(is_high, T(0.5), T(1)), T(-1))};
  }
  bool subnormal = x < smallest_normal<T>();
  Bits<T> start = to_bits(root_half);
  Bits<T> bits = to_bits(select(subnormal, x * T(0x1p64), x)) + (to_bits(T(1)) - start);
  T biased = from_bits<T>(to_bits(rounder<T>) | bits >> fraction_bits<T>);
  return {biased - select(subnormal, rounder<T> + bias<T> + 64, rounder<T> + bias<T>),
          from_bits<T>((bits & fraction_mask<T>)+start) - 1};
}

// `result` if x is positive and finite, and otherwise what any logarithm of x is.
template <class T>
INLINE T with_log_edges(T result, T x) {
  T not_positive = select(x == 0, -infinity<T>, not_a_number<T>);
  return select(x > 0, select(x == infinity<T>, x, result), not_positive);
}

// As with_log_edges, for a result that rests on split_octave(x) alone.
template <class T>
INLINE T finish_log(T result, T x) {
  return has_avx512() ? result : with_log_edges(result, x);
}

// ln(1 + f) - f.
INLINE float log_tail(float f) {
  // (ln(1 + f) - f) / f^2 on [sqrt(1/2) - 1, sqrt 2 - 1].
  return f * f *
         polynomial(f, {-0.4999999f, 0.3333395f, -0.25001785f, 0.19962052f, -0.16570008f,
                        0.14917822f, -0.14310211f, 0.08737817f});
}

INLINE double log_tail(double f) {
  // ln(1 + f) = 2 atanh s, and 2 s = f - s f.
  double s = f / (2 + f);
  double z = s * s;
  // (2 atanh s - 2 s) / s^3, in z = s^2, for |s| <= 0.1716.
  return s * mad(z,
                 polynomial(z, {0.6666666666666734, 0.39999999999416647, 0.2857142874203321,
                                0.22222198603708207, 0.18183562965867964, 0.1531408079617065,
                                0.14795684500918344}),
                 -f);
}

// ln(2^e (1 + f)) + correction, for a tiny correction.
template <class T>
INLINE T log_corrected(Octave<T> x, T correction) {
  return mad(x.e, ln_2<T>().high, x.f) + (mad(x.e, ln_2<T>().low, correction) + log_tail(x.f));
}

template <class T>
INLINE T log(T x) {
  auto [e, f] = split_octave(x);
  if constexpr (is_float<T>) {
    // ln 2 happens to be very near a float.
    return finish_log(mad(e, T(0.6931471805599453), f + log_tail(f)), x);
  } else {
    return finish_log(mad(e, ln_2<T>().high, f) + mad(e, ln_2<T>().low, log_tail(f)), x);
  }
}

// ln x with ten or more extra bits, for positive, finite x.
template <class T>
INLINE Wide<T> log_wide(T x) {
  auto [e, f] = split_octave(x);
  // ln(1 + f) = 2 atanh(u / 2) = u + u^3 / 12 + u^5 / 80 + ..., where u = f / (1 + f / 2).
  T reciprocal = 1 / mad(f, T(0.5), T(1));
  T u = f * reciprocal;
  T u_low = fma(T(-0.5) * f, u, f - u) * reciprocal;
  Wide<T> z = exact_product(u, u);
  // The terms from u^5 on, over u^5, in z = u^2, for |u| <= 0.3432.
  T series = polynomial(
      z.high, {0.012500048f, 0.0022302417f, 0.00045741245f},
      {0.012500000000000707, 0.0022321428570388113, 0.00043402778360245633, 8.877824374708645e-05,
       1.8782665542666155e-05, 4.045642953728575e-06, 1.0068400523820227e-06});
  constexpr Wide<T> twelfth = wide_constant<T>(0.08333333333333333, 4.625929269271485e-18);
  Wide<T> cube = z * u;
  Wide<T> cubic = cube * twelfth;
  T slope = mad(mad(z.high, T(0.0625), T(0.25)), z.high, T(1));
  T low = mad(cube.high * z.high, series, mad(u_low, slope, mad(e, ln_2<T>().low, cubic.low)));
  Wide<T> head = ordered_sum(e * ln_2<T>().high, u);
  Wide<T> sum = ordered_sum(head.high, cubic.high);
  return ordered_sum(sum.high, (sum.low + head.low) + low);
}

}  // namespace maths
