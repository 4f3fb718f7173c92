// Sine, cosine and tangent: |x| = n pi / 2 + r with |r| <= pi / 4.

#include "../common/wide.h"

namespace maths {

template <class T>
struct Quadrant {
  Bits<T> n;  // Only the low two bits count.
  Wide<T> r;
};

template <class T>
struct SineCosine {
  T sine;
  T cosine;
};

// Three parts of pi / 2 are too few beyond this.
template <class T>
constexpr T huge_angle = is_float<T> ? 0x1p18 : 0x1p40;

// x - n pi / 2.
template <class T>
INLINE Wide<T> subtract_quadrants(T x, T n) {
  constexpr float for_float[] = {1.5707964f, -4.371139e-08f, -1.7151245e-15f};
  constexpr double for_double[] = {1.5707963267948966, 6.123233995736766e-17,
                                   -1.4973849048591698e-33};
  constexpr T first = pick<T>(for_float[0], for_double[0]);
  constexpr T second = pick<T>(for_float[1], for_double[1]);
  constexpr T third = pick<T>(for_float[2], for_double[2]);
  T exact = fma(n, -first, x);
  T r = mad(n, -third, fma(n, -second, exact));
  Wide<T> removed = exact_sum(exact, -r);
  return {r, mad(n, -third, fma(n, -second, removed.high) + removed.low)};
}

template <class T>
INLINE Quadrant<T> reduce(T size) {
  T rounded = mad(size, T(0.6366197723675814), rounder<T>);
  return {to_bits(rounded), subtract_quadrants(size, rounded - rounder<T>)};
}

// Payne and Hanek's reduction: of the bits of 2 / pi, the earlier ones add only whole turns and the
// later ones are too small to matter, which leaves a window of 192.
INLINE Quadrant<double> reduce_huge(double size) {
  using Word = unsigned long long;
  using DoubleWord = unsigned __int128;
  static constexpr Word two_over_pi[] = {0,
                                         0xa2f9836e4e441529,
                                         0xfc2757d1f534ddc0,
                                         0xdb6295993c439041,
                                         0xfe5163abdebbc561,
                                         0xb7246e3a424dd2e0,
                                         0x06492eea09d1921c,
                                         0xfe1deb1cb129a73e,
                                         0xe88235f52ebb4484,
                                         0xe99c7026b45f7e41,
                                         0x3991d639835339f4,
                                         0x9c845f8bbdf9283b,
                                         0x1ff897ffde05980f,
                                         0xef2f118b5a0a6d1f,
                                         0x6d367ecf27cb09b7,
                                         0x4f463f669e5fea2d,
                                         0x7527bac7ebe5f17b,
                                         0x3d0739f78a5292ea,
                                         0x6bfb5fb11f8d5d08,
                                         0x56033046fc7b6bab};
  Word significand = (to_bits(size) & fraction_mask<double>) | Word(1) << 52;
  unsigned first_bit = unsigned(to_bits(size) >> 52) - 1075 + 62;
  auto window = [&](unsigned index) {
    const Word* words = two_over_pi + first_bit / 64 + index;
    return words[0] << first_bit % 64 | words[1] >> 1 >> (63 - first_bit % 64);
  };
  DoubleWord turns = (DoubleWord(significand * window(0)) << 64) +
                     DoubleWord(significand) * window(1) +
                     (DoubleWord(significand) * window(2) >> 64);
  Word n = Word((turns + (DoubleWord(1) << 125)) >> 126);
  __int128 rest = __int128(turns << 2);
  constexpr Word piece = (Word(1) << 42) - 1;
  Wide<double> fraction = exact_sum(double((long long)(rest >> 84)) * 0x1p-45,
                                    double((long long)(Word(rest >> 42) & piece)) * 0x1p-87);
  fraction = fraction + double((long long)(Word(rest) & piece)) * 0x1p-129;
  return {n, normalize(fraction * pi<double>())};
}

// (sin r - r) / r^3, in z = r^2, for |r| up to a little over pi / 4.
template <class T>
INLINE T sine_series(T z) {
  return polynomial(z, {-0.16666652f, 0.008332021f, -0.00019496867f},
                    {-0.16666666666666632, 0.008333333333322484, -0.00019841269829850146,
                     2.7557313703343504e-06, -2.5050759535120393e-08, 1.5896861568073912e-10});
}

// (cos r - 1) / r^2, likewise.
template <class T>
INLINE T cosine_series(T z) {
  return polynomial(z, {-0.5f, 0.04166664f, -0.0013887135f, 2.4412886e-05f},
                    {-0.5, 0.041666666666666595, -0.0013888888888873453, 2.480158728911045e-05,
                     -2.755731425508241e-07, 2.0875711117945988e-09, -1.1359062393268973e-11});
}

// sin(n pi / 2 + r).
template <class T>
INLINE T sine_in_quadrant(Bits<T> n, T r) {
  T z = r * r;
  T value = select(bool(n & 1), mad(z, cosine_series(z), T(1)), mad(r * z, sine_series(z), r));
  return flip_sign(value, n << (8 * sizeof(T) - 2));
}

template <class T>
INLINE T tangent_in_quadrant(Quadrant<T> angle) {
  auto [r, low] = angle.r;
  T z = r * r;
  bool odd = angle.n & 1;
  if constexpr (is_float<T>) {
    // (tan r - r) / r^3, in z = r^2, for |r| up to a little over pi / 4.
    T series = polynomial(
        z, {0.33333078f, 0.13340841f, 0.05324281f, 0.025028054f, 0.0021675278f, 0.009944584f});
    T tangent = mad(r * z, series, r);
    return select(odd, -1 / tangent, tangent);
  } else {
    Wide<T> sine = ordered_sum(r, mad(r * z, sine_series(z), low));
    Wide<T> cosine = ordered_sum(T(1), mad(z, cosine_series(z), -r * low));
    return narrow(select(odd, -cosine, sine) / select(odd, sine, cosine));
  }
}

// sin(size + quadrants * pi / 2).
COLD double sine_of_huge(double size, unsigned quadrants) {
  if (size == infinity<double>) return not_a_number<double>;
  Quadrant<double> angle = reduce_huge(size);
  return sine_in_quadrant(angle.n + quadrants, angle.r.high);
}

COLD double tangent_of_huge(double size) {
  if (size == infinity<double>) return not_a_number<double>;
  return tangent_in_quadrant(reduce_huge(size));
}

template <class T>
INLINE SineCosine<T> sincos(T x) {
  T size = abs(x);
  Quadrant<T> angle = reduce(size);
  T sine = sine_in_quadrant(angle.n, angle.r.high);
  T cosine = sine_in_quadrant(angle.n + 1, angle.r.high);
  if (unlikely(size > huge_angle<T>)) {
    sine = sine_of_huge(size, 0);
    cosine = sine_of_huge(size, 1);
  }
  return {flip_sign(sine, to_bits(x)), cosine};
}

template <class T>
INLINE T tan(T x) {
  T size = abs(x);
  T result = tangent_in_quadrant(reduce(size));
  if (unlikely(size > huge_angle<T>)) result = tangent_of_huge(size);
  return flip_sign(result, to_bits(x));
}

template <class T>
INLINE SineCosine<T> sincospi(T x) {
  T within_turn = mad(rint(abs(x) * T(0.5)), T(-2), abs(x));
  T rounded = mad(within_turn, T(2), rounder<T>);
  T rest = mad(rounded - rounder<T>, T(-0.5), within_turn);
  T r = fma(rest, pi<T>().high, rest * pi<T>().low);
  // Adding zero makes an exact zero positive.
  return {flip_sign(sine_in_quadrant(to_bits(rounded), r) + 0, to_bits(x)),
          sine_in_quadrant(to_bits(rounded) + 1, r) + 0};
}

template <class T>
INLINE T sin(T x) {
  return sincos(x).sine;
}

template <class T>
INLINE T cos(T x) {
  return sincos(x).cosine;
}

FOR_EACH_REAL(STANDARD_UNARY, sin, sin)
FOR_EACH_REAL(STANDARD_UNARY, cos, cos)
FOR_EACH_REAL(STANDARD_UNARY, tan, tan)

#define BOTH(T, suffix, name)                                 \
  EXPORT T __ocml_##name##_##suffix(T x, PRIVATE T* cosine) { \
    SineCosine<T> both = name(x);                             \
    *cosine = both.cosine;                                    \
    return both.sine;                                         \
  }
FOR_EACH_REAL(BOTH, sincos)
FOR_EACH_REAL(BOTH, sincospi)

#define DEFINE(T, suffix, ...)                                                                    \
  REPLACE("llvm.sincos." #suffix, SineCosine<T>, llvm_sincos_##suffix, T x) { return sincos(x); } \
  EXPORT T __ocml_sinpi_##suffix(T x) { return sincospi(x).sine; }                                \
  EXPORT T __ocml_cospi_##suffix(T x) { return sincospi(x).cosine; }
FOR_EACH_REAL(DEFINE)

}  // namespace maths
