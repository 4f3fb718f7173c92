// Logarithms, powers and the inverse hyperbolic functions.

#include "logarithm.h"

namespace maths {

// ln(1 + f) * factor + small.
template <class T>
INLINE T scaled_log(T f, Wide<T> factor, T small) {
  return fma(f, factor.high, mad(log_tail(f), factor.high, mad(f, factor.low, small)));
}

template <class T>
INLINE T log2(T x) {
  auto [e, f] = split_octave(x);
  return finish_log(
      e + scaled_log(f, wide_constant<T>(1.4426950408889634, 2.0355273740931033e-17), -T(0)), x);
}

template <class T>
INLINE T log10(T x) {
  auto [e, f] = split_octave(x);
  T rest = scaled_log(f, wide_constant<T>(0.4342944819032518, 1.098319650216765e-17),
                      e * log10_2<T>().low);
  return finish_log(mad(e, log10_2<T>().high, rest), x);
}

// ln(x * 2^doublings).
template <class T>
INLINE T log(Wide<T> x, T doublings = -T(0)) {
  auto [e, f] = split_octave(x.high);
  return with_log_edges(log_corrected<T>({e + doublings, f}, x.low / x.high), x.high);
}

template <class T>
INLINE T log1p(T x) {
  return select(x == 0, x, log(exact_sum(x, T(1))));
}

// Beyond this, 1 vanishes beside x^2. Below its reciprocal, x^3 vanishes beside x.
template <class T>
constexpr T dominant = is_float<T> ? 0x1p13 : 0x1p27;

// ln(x + sqrt(x^2 + offset)).
template <class T>
INLINE T log_with_root(T x, T offset) {
  Wide<T> sum = normalize(sqrt(normalize(exact_product(x, x) + offset)) + x);
  bool large = x > dominant<T>;
  return log(select(large, Wide<T>{x, 0}, sum), select(large, T(1), T(0)));
}

template <class T>
INLINE T asinh(T x) {
  return select(abs(x) < 1 / dominant<T>, x, copysign(log_with_root(abs(x), T(1)), x));
}

template <class T>
INLINE T acosh(T x) {
  return select(x < 1, not_a_number<T>, log_with_root(x, T(-1)));
}

template <class T>
INLINE T atanh(T x) {
  T size = abs(x);
  T result = T(0.5) * log(normalize(ordered_sum(T(1), size) / ordered_sum(T(1), -size)));
  result = select(size < 1, result, select(size == 1, infinity<T>, not_a_number<T>));
  return select(size < 1 / dominant<T>, x, copysign(result, x));
}

// x^y, given e^(y ln |x|), which is wrong where x is zero or either is not finite.
template <class T>
INLINE T pow_edges(T ordinary, T x, T y, bool whole, bool odd) {
  T size = abs(x);
  T limit = select((size > 1) == (y > 0), infinity<T>, T(0));
  T result = select((size > 0) & is_finite(size) & is_finite(y), ordinary, limit);
  result = select(is_nan(x) | is_nan(y), x + y, result);
  result = select((y == 0) | (x == 1) | ((x == -1) & whole), T(1), result);
  result = select(odd, copysign(result, x), result);
  // Programs often write squares and cubes as powers. A constant exponent leaves only the product.
  result = select(y == 2, x * x, select(y == 3, x * x * x, result));
  return select(!whole & (x < 0) & is_finite(x), not_a_number<T>, result);
}

template <class T>
INLINE bool needs_pow_edges(T x, T y) {
  return !(x > 0) | !is_finite(x * y) | (y == 2) | (y == 3);
}

template <class T>
INLINE T pow(T x, T y) {
  T result = exp(log_wide(abs(x)) * y);
  if (unlikely(needs_pow_edges(x, y))) {
    bool whole = trunc(y) == y;
    result = pow_edges(result, x, y, whole, whole & (trunc(y * T(0.5)) != y * T(0.5)));
  }
  return result;
}

template <class T>
INLINE T pown(T x, int n) {
  // A float cannot hold every int.
  Wide<T> y = ordered_sum(T(n & ~255), T(n & 255));
  T result = exp(log_wide(abs(x)) * y);
  if (unlikely(needs_pow_edges(x, y.high))) result = pow_edges(result, x, y.high, true, n & 1);
  return result;
}

FOR_EACH_REAL(STANDARD_UNARY, log, log)
FOR_EACH_REAL(STANDARD_UNARY, log2, log2)
FOR_EACH_REAL(STANDARD_UNARY, log10, log10)
FOR_EACH_REAL(OCML_UNARY, log1p, log1p)
FOR_EACH_REAL(OCML_UNARY, asinh, asinh)
FOR_EACH_REAL(OCML_UNARY, acosh, acosh)
FOR_EACH_REAL(OCML_UNARY, atanh, atanh)
FOR_EACH_REAL(STANDARD_BINARY, pow, pow)

#define DEFINE(T, suffix, ...)                                     \
  EXPORT T __ocml_pown_##suffix(T x, int n) { return pown(x, n); } \
  REPLACE("llvm.powi." #suffix ".i32", T, llvm_powi_##suffix, T x, int n) { return pown(x, n); }
FOR_EACH_REAL(DEFINE)

}  // namespace maths
