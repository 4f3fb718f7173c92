// Arithmetic rounded up, down or toward zero, without touching the processor's rounding mode.
//
// Each operation finds the nearest result and the sign of its error, then steps to a neighbour if
// need be. Errors are worked out on fractions, where nothing can overflow or underflow.

#include "wide.h"

namespace maths {

enum class Direction { nearest, down, up, zero };

// `excess` has the sign of the true result minus `nearest`.
template <class T>
INLINE T settle(T nearest, T excess, Direction direction) {
  bool above = excess > 0;
  bool below = excess < 0;
  bool inward = (above & (nearest < 0)) | (below & (nearest > 0));
  bool steps = (direction == Direction::up && above) || (direction == Direction::down && below) ||
               (direction == Direction::zero && inward);
  return select(steps, nextafter(nearest, copysign(infinity<T>, excess)), nearest);
}

template <class T>
INLINE T multiply_add(T a, T b, T c, Direction direction) {
  // Negating twice gives a sum that cancels the sign that rounding down calls for.
  T nearest = direction == Direction::down ? -fma(-a, b, -c) : fma(a, b, c);
  constexpr int reach = 2 * fraction_bits<T> + 12;
  Fraction<T> left = frexp(a), right = frexp(b), addend = frexp(c);
  int exponent = left.exponent + right.exponent;
  int gap = addend.exponent - exponent;
  Wide<T> product = exact_product(left.fraction, right.fraction);
  Wide<T> tail = exact_sum(ldexp(addend.fraction, at_least(gap, -reach)), product.low);
  Wide<T> sum = exact_sum(product.high, tail.high);
  T excess = ((sum.high - ldexp(nearest, -exponent)) + sum.low) + tail.low;
  excess = select((gap > reach) & (c != 0), product.high, excess);
  excess = select(is_finite(nearest), excess, -nearest);
  bool may_round = is_finite(a) & is_finite(b) & is_finite(c) & (product.high != 0);
  return settle(nearest, select(may_round, excess, T(0)), direction);
}

template <class T>
INLINE T add(T a, T b, Direction direction) {
  return multiply_add(a, T(1), b, direction);
}

template <class T>
INLINE T subtract(T a, T b, Direction direction) {
  return add(a, -b, direction);
}

template <class T>
INLINE T multiply(T a, T b, Direction direction) {
  T neutral = direction == Direction::down ? T(0) : -T(0);
  return multiply_add(a, b, neutral, direction);
}

template <class T>
INLINE T divide(T a, T b, Direction direction) {
  T nearest = a / b;
  Fraction<T> top = frexp(a), bottom = frexp(b);
  T quotient = ldexp(nearest, bottom.exponent - top.exponent);
  T excess = fma(-quotient, bottom.fraction, top.fraction) * bottom.fraction;
  bool may_round = is_finite(a) & is_finite(b) & (b != 0);
  return settle(nearest, select(may_round, excess, T(0)), direction);
}

template <class T>
INLINE T square_root(T x, Direction direction) {
  T nearest = sqrt(x);
  T scale = select(x < 1, power_of_two<T>(fraction_bits<T> + 2), T(1));
  return settle(nearest, fma(-nearest * scale, nearest * scale, x * scale * scale), direction);
}

#define DEFINE(T, suffix, mode, direction)                                              \
  EXPORT T __ocml_add_##mode##_##suffix(T a, T b) { return add(a, b, direction); }      \
  EXPORT T __ocml_sub_##mode##_##suffix(T a, T b) { return subtract(a, b, direction); } \
  EXPORT T __ocml_mul_##mode##_##suffix(T a, T b) { return multiply(a, b, direction); } \
  EXPORT T __ocml_div_##mode##_##suffix(T a, T b) { return divide(a, b, direction); }   \
  EXPORT T __ocml_sqrt_##mode##_##suffix(T x) { return square_root(x, direction); }     \
  EXPORT T __ocml_fma_##mode##_##suffix(T a, T b, T c) { return multiply_add(a, b, c, direction); }
FOR_EACH_REAL(DEFINE, rte, Direction::nearest)
FOR_EACH_REAL(DEFINE, rtn, Direction::down)
FOR_EACH_REAL(DEFINE, rtp, Direction::up)
FOR_EACH_REAL(DEFINE, rtz, Direction::zero)

INLINE _Float16 to_half(float x, Direction direction) {
  _Float16 nearest = _Float16(x);
  bool outward = direction == (has_sign(x) ? Direction::down : Direction::up);
  float size = abs(float(nearest));
  int step = outward ? size < abs(x) : -(size > abs(x));
  return __builtin_bit_cast(_Float16, short(__builtin_bit_cast(short, nearest) + step));
}

EXPORT _Float16 __ocml_cvtrtn_f16_f32(float x) { return to_half(x, Direction::down); }
EXPORT _Float16 __ocml_cvtrtp_f16_f32(float x) { return to_half(x, Direction::up); }
EXPORT _Float16 __ocml_cvtrtz_f16_f32(float x) { return to_half(x, Direction::zero); }

using Half2 = _Float16 __attribute__((ext_vector_type(2)));
REPLACE("llvm.amdgcn.cvt.pkrtz", Half2, amdgcn_cvt_pkrtz, float a, float b) {
  return {to_half(a, Direction::zero), to_half(b, Direction::zero)};
}

}  // namespace maths
