// Arithmetic in about twice the precision of float or double, on unevaluated sums of two values.
#pragma once

#include "real.h"

namespace maths {

template <class T>
struct Wide {
  T high;
  T low;
};

template <class T>
INLINE constexpr Wide<T> wide_constant(double high, double low) {
  return {T(high), T((high - T(high)) + low)};
}

template <class T>
INLINE constexpr Wide<T> pi() {
  return wide_constant<T>(3.141592653589793, 1.2246467991473532e-16);
}

template <class T>
INLINE Wide<T> exact_sum(T a, T b) {
  T sum = a + b;
  T from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// Requires that `larger` is zero or has an exponent no less than that of `smaller`.
template <class T>
INLINE Wide<T> ordered_sum(T larger, T smaller) {
  T sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

template <class T>
INLINE Wide<T> exact_product(T a, T b) {
  T product = a * b;
  return {product, fma(a, b, -product)};
}

template <class T>
INLINE T narrow(Wide<T> a) {
  return a.high + a.low;
}
template <class T>
INLINE Wide<T> normalize(Wide<T> a) {
  return ordered_sum(a.high, a.low);
}
template <class T>
INLINE Wide<T> select(bool condition, Wide<T> if_true, Wide<T> if_false) {
  return {select(condition, if_true.high, if_false.high),
          select(condition, if_true.low, if_false.low)};
}

template <class T>
INLINE Wide<T> operator-(Wide<T> a) {
  return {-a.high, -a.low};
}

template <class T>
INLINE Wide<T> operator+(Wide<T> a, T b) {
  Wide<T> sum = exact_sum(a.high, b);
  return {sum.high, sum.low + a.low};
}

template <class T>
INLINE Wide<T> operator+(Wide<T> a, Wide<T> b) {
  Wide<T> sum = a + b.high;
  return {sum.high, sum.low + b.low};
}

template <class T>
INLINE Wide<T> operator*(Wide<T> a, T b) {
  Wide<T> product = exact_product(a.high, b);
  return {product.high, mad(a.low, b, product.low)};
}

template <class T>
INLINE Wide<T> operator*(Wide<T> a, Wide<T> b) {
  Wide<T> product = a * b.high;
  return {product.high, mad(a.high, b.low, product.low)};
}

template <class T>
INLINE Wide<T> operator/(Wide<T> a, Wide<T> b) {
  T reciprocal = 1 / b.high;
  T quotient = a.high * reciprocal;
  return {quotient, mad(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low) * reciprocal};
}

template <class T>
INLINE Wide<T> sqrt(Wide<T> a) {
  T root = sqrt(a.high);
  return {root, select(root == 0, T(0), (fma(-root, root, a.high) + a.low) / (root + root))};
}

}  // namespace maths
