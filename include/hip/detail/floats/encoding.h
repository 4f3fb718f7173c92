// Converts between float and the narrower binary formats in plain, branch-free arithmetic.
#pragma once

#include <hip/detail/rounding.h>

namespace __rosehip {

__ROSEHIP_ANYWHERE float power_of_two(int exponent) {
  return bit_cast<float>((exponent + 127) << 23);
}

// The finite magnitudes of a format with a narrower exponent than float's. Signs, infinities and
// NaNs differ among the formats, and are left to the caller.
struct narrow_format {
  int fraction_bits;
  int bias;

  __ROSEHIP_ANYWHERE float decode(unsigned code) const {
    const float subnormal =
        static_cast<float>(static_cast<int>(code)) * power_of_two(1 - bias - fraction_bits);
    const float normal = bit_cast<float>((code << (23 - fraction_bits)) + rebias());
    return code >> fraction_bits == 0 ? subnormal : normal;
  }

  // Rounds to nearest even. Too large a magnitude gives a code past the format's largest.
  __ROSEHIP_ANYWHERE unsigned encode(float magnitude) const {
    // Adding this leaves a sum whose last place is the format's smallest step.
    const float aligner = power_of_two(24 - bias - fraction_bits);
    const unsigned subnormal = bits_of(magnitude + aligner) - bits_of(aligner);
    const unsigned normal = drop_bits(bits_of(magnitude) - rebias(), 23 - fraction_bits);
    return magnitude < power_of_two(1 - bias) ? subnormal : normal;
  }

  // Shifts right, rounding to nearest even.
  __ROSEHIP_ANYWHERE static unsigned drop_bits(unsigned bits, int count) {
    return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
  }

  __ROSEHIP_ANYWHERE unsigned rebias() const { return static_cast<unsigned>(127 - bias) << 23; }
};

__ROSEHIP_ANYWHERE bool is_nan(float x) { return (bits_of(x) & 0x7fffffff) > 0x7f800000; }

// IEEE half precision.
struct binary16 {
  __ROSEHIP_ANYWHERE static float decode(unsigned short bits) {
    const unsigned code = bits & 0x7fffu;
    const unsigned magnitude =
        code >= 0x7c00 ? 0x7f800000 | code << 13 : bits_of(narrow_format{10, 15}.decode(code));
    return bit_cast<float>((bits & 0x8000u) << 16 | magnitude);
  }
  __ROSEHIP_ANYWHERE static unsigned short encode(float x) {
    const unsigned code = narrow_format{10, 15}.encode(__builtin_fabsf(x));
    const unsigned magnitude = is_nan(x) ? 0x7e00 : code > 0x7c00 ? 0x7c00 : code;
    return static_cast<unsigned short>((bits_of(x) >> 16 & 0x8000) | magnitude);
  }
};

// The high half of a float.
struct bfloat16 {
  __ROSEHIP_ANYWHERE static float decode(unsigned short bits) {
    return bit_cast<float>(static_cast<unsigned>(bits) << 16);
  }
  __ROSEHIP_ANYWHERE static unsigned short truncate(float x) {
    return static_cast<unsigned short>(bits_of(x) >> 16 | (is_nan(x) ? 0x40 : 0));
  }
  __ROSEHIP_ANYWHERE static unsigned short encode(float x) {
    return is_nan(x) ? truncate(x)
                     : static_cast<unsigned short>(narrow_format::drop_bits(bits_of(x), 16));
  }
};

// A float that rounds to any narrower format just as `x` itself would.
template <class T, enable_if<(number<T>::is_integer || number<T>::is_float)> = 0>
__ROSEHIP_ANYWHERE float stand_in(T x) {
  return convert<float, rounding::odd>(x);
}
__ROSEHIP_ANYWHERE float stand_in(float x) { return x; }

}  // namespace __rosehip
