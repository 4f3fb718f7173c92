// Exponentials and the hyperbolic functions.

#include "exponential.h"

namespace maths {

template <class T>
INLINE T exp2(T x) {
  constexpr T limit = pick<T>(152, 1077);
  x = clamp(x, -limit, limit);
  T rounded = x + rounder<T>;
  return scale(exp2_reduced(x - (rounded - rounder<T>)), rounded);
}

template <class T>
INLINE T exp10(T x) {
  constexpr T limit = pick<T>(46, 325);
  Steps<T> steps = count_steps(clamp(x, -limit, limit), log10_2<T>());
  constexpr Wide<T> ln_10 = wide_constant<T>(2.302585092994046, -2.1707562233822494e-16);
  T r = fma(steps.exact, ln_10.high, mad(steps.low, ln_10.high, steps.r * ln_10.low));
  return scale(exp_reduced(r), steps.rounded);
}

// Below this, x^2 vanishes beside x.
template <class T>
constexpr T negligible = is_float<T> ? 0x1p-25 : 0x1p-54;

template <class T>
INLINE T expm1(T x) {
  Steps<T> steps = count_steps(clamp(x, T(-40), pick<T>(88.8, 709.9)), ln_2<T>());
  T r = steps.r;
  // (e^r - 1 - r) / r^2 on [-ln 2 / 2, ln 2 / 2].
  T series = polynomial(
      r, {0.5f, 0.16666666f, 0.041666478f, 0.008333565f, 0.0013933695f, 0.0001974504f},
      {0.5, 0.16666666666666677, 0.04166666666666661, 0.008333333333321459, 0.0013888888888923822,
       0.00019841269886500192, 2.480158723743384e-05, 2.7557243873037145e-06, 2.755735304604792e-07,
       2.5109144346465274e-08, 2.088942683604935e-09});
  // Working on halves keeps the power of two finite.
  T power = power_of_two_rounded(steps.rounded, -1);
  Wide<T> whole = exact_sum(power, T(-0.5));
  T tail = mad(mad(r * r, series, steps.low), power, whole.low);
  T half = mad(steps.exact, power, whole.high) + tail;
  return select(abs(x) < negligible<T>, x, half + half);
}

// With |x| = n ln 2 + r, the terms from which half of sinh |x| and of cosh x are summed.
template <class T>
struct Hyperbolic {
  T rising;     // 2^n / 4.
  T falling;    // 2^-n / 4.
  T sinh_head;  // sinh r = sinh_head + sinh_tail.
  T sinh_tail;
  T cosh_tail;  // cosh r - 1.
};

template <class T>
INLINE Hyperbolic<T> hyperbolic_terms(T x) {
  Steps<T> steps = count_steps(at_most(abs(x), pick<T>(89.5, 710.6)), ln_2<T>());
  T negated = at_least(2 * rounder<T> - steps.rounded, rounder<T> - 64);
  T z = steps.r * steps.r;
  // (sinh r - r) / r^3 and (cosh r - 1) / r^2, in z = r^2, for |r| <= ln 2 / 2.
  T odd = polynomial(z, {0.16666667f, 0.008333191f, 0.00019959317f},
                     {0.16666666666666677, 0.008333333333321445, 0.00019841269886554174,
                      2.7557243807645134e-06, 2.510916946794931e-08});
  T even = polynomial(z, {0.5f, 0.041666456f, 0.0013935765f},
                      {0.5000000000000013, 0.04166666666651148, 0.0013888888947906192,
                       2.4801489117509317e-05, 2.76315497871307e-07});
  return {power_of_two_rounded(steps.rounded, -2), power_of_two_rounded(negated, -2), steps.exact,
          mad(steps.r * z, odd, steps.low), z * even};
}

template <class T>
INLINE T sinh(T x) {
  auto [rising, falling, sinh_head, sinh_tail, cosh_tail] = hyperbolic_terms(x);
  T sum = rising + falling, difference = rising - falling;
  T half = mad(sum, sinh_head, difference) + mad(sum, sinh_tail, difference * cosh_tail);
  return select(abs(x) < negligible<T>, x, copysign(half + half, x));
}

template <class T>
INLINE T cosh(T x) {
  auto [rising, falling, sinh_head, sinh_tail, cosh_tail] = hyperbolic_terms(x);
  T sum = rising + falling, difference = rising - falling;
  T half =
      mad(difference, sinh_head, rising) + mad(difference, sinh_tail, mad(sum, cosh_tail, falling));
  return half + half;
}

template <class T>
INLINE T tanh(T x) {
  T size = abs(x);
  T z = x * x;
  // (tanh x - x) / x^3, in z = x^2, for |x| <= 0.6 in float and 0.9 in double.
  T series = polynomial(
      z, {-0.333333f, 0.13331942f, -0.053785488f, 0.020801736f, -0.005901949f},
      {-0.33333333333333026, 0.13333333333298317, -0.053968253954235115, 0.021869488251807494,
       -0.008863232100348504, 0.0035921011594183118, -0.0014556899188155488, 0.0005894764320962685,
       -0.00023760680044349088, 9.383570581501526e-05, -3.470209439495227e-05,
       1.0936467140050697e-05, -2.4902253762115376e-06, 2.9303784378207547e-07});
  T growth = exp2_moderate(at_most(size, T(20)) * T(2.8853900817779268));
  T far = 1 - 2 / (growth + 1);
  return copysign(select(size < pick<T>(0.6, 0.9), mad(size * z, series, size), far), x);
}

FOR_EACH_REAL(STANDARD_UNARY, exp, exp)
FOR_EACH_REAL(STANDARD_UNARY, exp2, exp2)
FOR_EACH_REAL(STANDARD_UNARY, exp10, exp10)
FOR_EACH_REAL(OCML_UNARY, expm1, expm1)
FOR_EACH_REAL(STANDARD_UNARY, sinh, sinh)
FOR_EACH_REAL(STANDARD_UNARY, cosh, cosh)
FOR_EACH_REAL(STANDARD_UNARY, tanh, tanh)

}  // namespace maths
