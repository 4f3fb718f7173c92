// Reciprocal square roots, cube roots and the lengths of vectors.

#include "logarithm.h"

namespace maths {

template <class T>
INLINE T rsqrt(T x) {
  if (!has_avx512()) return 1 / sqrt(x);
  T rough = avx512::rough_rsqrt(x);
  T shortfall = fma(x * rough, -rough, T(1));
  // ((1 - s)^(-1/2) - 1) / s, by the binomial series.
  T series = polynomial(shortfall, {0.5f}, {0.5, 0.375, 0.3125, 0.2734375});
  return select(is_nan(shortfall), rough, mad(rough * series, shortfall, rough));
}

// |x| = 8^n m, with m^(-1/3) known to half the precision.
template <class T>
struct Cube {
  T n;
  T m;
  T reciprocal_root;
};

template <class T>
INLINE T refine_reciprocal_root(T r, T m) {
  return mad(r * T(1.0 / 3), mad(m * r, -r * r, T(1)), r);
}

template <class T>
INLINE Cube<T> reduce_cube(T x) {
  auto [e, f] = split_octave(abs(x));
  T n = mad(e, T(1.0 / 3), rounder<T>) - rounder<T>;
  T left_over = mad(n, T(-3), e);
  T m = (f + 1) * power_of_two_rounded(left_over + rounder<T>);
  // (1 + f)^(-1/3) on [sqrt(1/2) - 1, sqrt 2 - 1], times 2^(-k/3) for k of -1, 0 and 1.
  T r =
      polynomial(f, {0.9999765f, -0.33290192f, 0.22436738f, -0.18890265f, 0.12832615f},
                 {1.000000755676142, -0.33334317317845047, 0.2220757002176806, -0.1720711973163313,
                  0.14787150831564833, -0.14133312692434616, 0.09324695605001977}) *
      mad(mad(left_over, T(0.02681078793948645), T(-0.23311026195538673)), left_over, T(1));
  return {n, m, is_float<T> ? r : refine_reciprocal_root(r, m)};
}

template <class T>
INLINE T cbrt(T x) {
  auto [n, m, r] = reduce_cube(x);
  T root = m * r * r;
  root = mad(fma(root * root, -root, m), r * r * T(1.0 / 3), root);
  root *= power_of_two_rounded(rounder<T> + n);
  return select(is_finite(x) & (x != 0), copysign(root, x), x);
}

template <class T>
INLINE T rcbrt(T x) {
  auto [n, m, r] = reduce_cube(x);
  T root = refine_reciprocal_root(r, m) * power_of_two_rounded(rounder<T> - n);
  T edge = select(x == 0, infinity<T>, select(is_nan(x), x, T(0)));
  return copysign(select(is_finite(x) & (x != 0), root, edge), x);
}

// A power of two by which the largest of some values can be multiplied and then safely squared.
template <class T>
struct Scaling {
  T factor;
  T inverse;
  bool infinite;
};

template <class T, class... Rest>
INLINE Scaling<T> scaling_for(T first, Rest... rest) {
  T total = (abs(first) + ... + abs(rest));
  constexpr T limit = pick<T>(0x1p40, 0x1p400), step = pick<T>(0x1p100, 0x1p700);
  constexpr T down = pick<T>(0x1p-70, 0x1p-600);
  return {select(total > limit, down, select(total < 1 / limit, step, T(1))),
          select(total > limit, 1 / down, select(total < 1 / limit, 1 / step, T(1))),
          bool(((abs(first) == infinity<T>) | ... | (abs(rest) == infinity<T>)))};
}

template <class T, class... Rest>
INLINE T length(T first, Rest... rest) {
  auto [factor, inverse, infinite] = scaling_for(first, rest...);
  T sum = (first * factor) * (first * factor);
  ((sum = mad(rest * factor, rest * factor, sum)), ...);
  return select(infinite, infinity<T>, sqrt(sum) * inverse);
}

template <class T, class... Rest>
INLINE T reciprocal_length(T first, Rest... rest) {
  auto [factor, inverse, infinite] = scaling_for(first, rest...);
  Wide<T> sum = (exact_product(first * factor, first * factor) + ... +
                 exact_product(rest * factor, rest * factor));
  T r = rsqrt(sum.high);
  Wide<T> one = sum * r * r;
  T refined = mad(T(0.5) * r, (1 - one.high) - one.low, r);
  return select(infinite, T(0), select(sum.high == 0, r, refined * factor));
}

FOR_EACH_REAL(OCML_UNARY, rsqrt, rsqrt)
FOR_EACH_REAL(OCML_UNARY, cbrt, cbrt)
FOR_EACH_REAL(OCML_UNARY, rcbrt, rcbrt)
FOR_EACH_REAL(OCML_BINARY, hypot, length)
FOR_EACH_REAL(OCML_BINARY, rhypot, reciprocal_length)

#define LENGTHS(T, suffix, name, function)                                        \
  EXPORT T __ocml_##name##3_##suffix(T x, T y, T z) { return function(x, y, z); } \
  EXPORT T __ocml_##name##4_##suffix(T x, T y, T z, T w) { return function(x, y, z, w); }
FOR_EACH_REAL(LENGTHS, len, length)
FOR_EACH_REAL(LENGTHS, rlen, reciprocal_length)

}  // namespace maths
