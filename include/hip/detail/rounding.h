// Conversions between numbers under each rounding mode, with no change of processor state.
#pragma once

#include <hip/detail/traits.h>

namespace __rosehip {

// Named as the suffixes of HIP's conversion functions: to nearest, toward zero, up and down.
// Rounding to odd first makes a second rounding, to a narrower type, come out as if it were alone.
enum class rounding { rn, rz, ru, rd, odd };

// Defines one function for each of HIP's modes.
#define __ROSEHIP_EACH_ROUNDING(define, ...) \
  define(rn, __VA_ARGS__) define(rz, __VA_ARGS__) define(ru, __VA_ARGS__) define(rd, __VA_ARGS__)

// Turns the bits of a result that was rounded to nearest into those of another mode. The flags say
// where that result lies from the exact value.
template <rounding Mode, class Bits>
__ROSEHIP_ANYWHERE Bits redirect(Bits nearest, bool above, bool below) {
  const bool negative = nearest >> (8 * sizeof(Bits) - 1);
  const bool too_large = negative ? below : above;
  const bool inexact = above || below;
  const Bits truncated = static_cast<Bits>(nearest - too_large);
  switch (Mode) {
    case rounding::rz:
      return truncated;
    case rounding::ru:
      return static_cast<Bits>(truncated + (inexact && !negative));
    case rounding::rd:
      return static_cast<Bits>(truncated + (inexact && negative));
    case rounding::odd:
      return static_cast<Bits>(truncated | inexact);
    default:
      return nearest;
  }
}

template <class Integer>
struct range {
  static constexpr bool is_signed = Integer(-1) < Integer(1);
  static constexpr Integer highest =
      static_cast<Integer>(~0ull >> (64 - 8 * sizeof(Integer) + is_signed));
  static constexpr Integer lowest = static_cast<Integer>(is_signed ? ~highest : 0);
  // One past the highest value: a power of two, so exact in any floating-point type.
  static constexpr float end = 2.0f * static_cast<float>(highest / 2 + 1);
};

// Truncates as a GPU does: out of range gives the nearest end, and NaN gives zero.
template <class Integer, class Float>
__ROSEHIP_ANYWHERE Integer saturate(Float x) {
  using limits = range<Integer>;
  const bool high = x >= limits::end, low = x <= static_cast<Float>(limits::lowest);
  const Integer within = static_cast<Integer>(high || low || x != x ? Float(0) : x);
  return high ? Integer(limits::highest) : low ? Integer(limits::lowest) : within;
}

#define __ROSEHIP_WHOLE(Float, suffix)                         \
  template <rounding Mode>                                     \
  __ROSEHIP_ANYWHERE Float whole(Float x) {                    \
    return Mode == rounding::rn   ? __builtin_rint##suffix(x)  \
           : Mode == rounding::ru ? __builtin_ceil##suffix(x)  \
           : Mode == rounding::rd ? __builtin_floor##suffix(x) \
                                  : x;                         \
  }
__ROSEHIP_WHOLE(float, f)
__ROSEHIP_WHOLE(double, )
#undef __ROSEHIP_WHOLE

template <class To, rounding Mode, class From, if_integer<To> = 0, if_float<From> = 0>
__ROSEHIP_ANYWHERE To convert(From x) {
  return saturate<To>(whole<Mode>(x));
}

template <class To, rounding Mode, class From, if_float<To> = 0, if_float<From> = 0>
__ROSEHIP_ANYWHERE To convert(From x) {
  const To nearest = static_cast<To>(x);
  return bit_cast<To>(redirect<Mode>(bits_of(nearest), nearest > x, nearest < x));
}

template <class To, rounding Mode, class From, if_float<To> = 0, if_integer<From> = 0>
__ROSEHIP_ANYWHERE To convert(From x) {
  const To nearest = static_cast<To>(x);
  const From back = saturate<From>(nearest);
  const bool above = back > x || nearest >= range<From>::end;
  return bit_cast<To>(redirect<Mode>(bits_of(nearest), above, back < x));
}

}  // namespace __rosehip
