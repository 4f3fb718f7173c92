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

// |x|^y, but for NaN in place of 1 where y ln |x| is zero times infinity.
template <class T, class Exponent>
INLINE T pow_magnitude(T x, Exponent y) {
  T size = abs(x);
  Wide<T> logarithm = log_wide(size);
  logarithm.high =
      select(size == 0, -infinity<T>, select(size < infinity<T>, logarithm.high, size));
  return exp(logarithm * y);
}

// Programs often write squares and cubes as powers. A constant exponent leaves only the product.
template <class T>
INLINE T pow(T x, T y) {
  if (y == 2) return x * x;
  if (y == 3) return x * x * x;
  bool whole = trunc(y) == y;
  bool odd = whole & (trunc(y * T(0.5)) != y * T(0.5));
  T result = pow_magnitude(x, y);
  result = select((y == 0) | (x == 1) | ((x == -1) & whole), T(1), result);
  result = select(odd, copysign(result, x), result);
  return select(!whole & (x < 0) & (x > -infinity<T>), not_a_number<T>, result);
}

template <class T>
INLINE T pown(T x, int n) {
  if (n == 2 || n == 3) return pow(x, T(n));
  // A float cannot hold every int.
  T result = pow_magnitude(x, ordered_sum(T(n & ~255), T(n & 255)));
  return select(n == 0, T(1), select(bool(n & 1), copysign(result, x), result));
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
