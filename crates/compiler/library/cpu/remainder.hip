// Remainders, which are exact.

#include "../common/real.h"

namespace maths {

template <class T>
struct Division {
  T quotient;
  T remainder;
};

// Quotients below this are found in one step.
template <class T>
constexpr T short_quotient = T(Bits<T>(1) << fraction_bits<T>);

// For positive, finite operands with a short quotient, which rounding can make one too large.
template <class T>
INLINE Division<T> divide_short(T a, T b) {
  T quotient = trunc(a / b);
  T remainder = fma(-quotient, b, a);
  bool over = remainder < 0;
  return {select(over, quotient - 1, quotient), select(over, remainder + b, remainder)};
}

template <class T>
COLD T long_remainder(T a, T b) {
  if (!(a < infinity<T> && b > 0)) return not_a_number<T>;
  while (a >= b) {
    int gap = frexp(a).exponent - frexp(b).exponent;
    a = divide_short(a, ldexp(b, at_least(gap - (fraction_bits<T> - 1), 0))).remainder;
  }
  return a;
}

template <class T>
INLINE T fmod(T x, T y) {
  T a = abs(x), b = abs(y);
  T remainder = select(a < b, a, divide_short(a, b).remainder);
  if (unlikely(a / b >= short_quotient<T>)) remainder = long_remainder(a, b);
  return copysign(remainder, x);
}

// As on AMD hardware, the quotient keeps its sign and its low seven bits.
template <class T>
INLINE T remquo(T x, T y, int& low_quotient) {
  T b = abs(y);
  T a = fmod(abs(x), 128 * b);
  auto [quotient, remainder] = divide_short(a, b);
  remainder = select(a < b, a, remainder);
  int bits = int(select(is_nan(remainder), T(0), quotient));
  bool rounds_up = (2 * remainder > b) | ((2 * remainder == b) & bits);
  bits = (bits + rounds_up) & 127;
  low_quotient = select(has_sign(x) != has_sign(y), -bits, bits);
  return flip_sign(select(rounds_up, remainder - b, remainder), to_bits(x));
}

FOR_EACH_REAL(OCML_BINARY, fmod, fmod)

#define DEFINE(T, suffix, ...)                                                \
  REPLACE("frem." #suffix, T, frem_##suffix, T x, T y) { return fmod(x, y); } \
  EXPORT T __ocml_remainder_##suffix(T x, T y) {                              \
    int quotient;                                                             \
    return remquo(x, y, quotient);                                            \
  }                                                                           \
  EXPORT T __ocml_remquo_##suffix(T x, T y, PRIVATE int* low_quotient) {      \
    int quotient;                                                             \
    T remainder = remquo(x, y, quotient);                                     \
    *low_quotient = quotient;                                                 \
    return remainder;                                                         \
  }
FOR_EACH_REAL(DEFINE)

}  // namespace maths
