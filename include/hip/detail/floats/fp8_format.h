// The four 8-bit floating-point formats, and their conversion to and from float.
#pragma once

#include <hip/detail/floats/encoding.h>

// The FNUZ formats have no infinity and no negative zero, whose code is their one NaN.
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };

typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned int __hip_fp8x4_storage_t;

namespace __rosehip {

struct fp8_format {
  __hip_fp8_interpretation_t kind;

  __ROSEHIP_ANYWHERE constexpr bool is_fnuz() const {
    return kind == __HIP_E4M3_FNUZ || kind == __HIP_E5M2_FNUZ;
  }
  __ROSEHIP_ANYWHERE constexpr int fraction_bits() const {
    return kind == __HIP_E4M3 || kind == __HIP_E4M3_FNUZ ? 3 : 2;
  }
  __ROSEHIP_ANYWHERE constexpr narrow_format magnitudes() const {
    return {fraction_bits(), (fraction_bits() == 3 ? 7 : 15) + is_fnuz()};
  }
  __ROSEHIP_ANYWHERE constexpr unsigned largest_code() const {
    return is_fnuz() ? 0x7f : kind == __HIP_E4M3 ? 0x7e : 0x7b;
  }

  __ROSEHIP_ANYWHERE float decode(unsigned bits) const {
    const unsigned code = bits & 0x7f;
    const bool infinite = kind == __HIP_E5M2 && code == 0x7c;
    const bool finite = is_fnuz() ? (bits & 0xff) != 0x80 : code <= largest_code();
    const unsigned magnitude = finite     ? bits_of(magnitudes().decode(code))
                               : infinite ? 0x7f800000
                                          : 0x7fc00000;
    return bit_cast<float>((bits & 0x80) << 24 | magnitude);
  }

  // Saturation applies to finite values only. What is past the largest code is infinity or NaN.
  __ROSEHIP_ANYWHERE __hip_fp8_storage_t encode(float x, __hip_saturation_t saturation) const {
    const unsigned magnitude = bits_of(x) & 0x7fffffff;
    const bool in_range = magnitude <= bits_of(magnitudes().decode(largest_code()));
    const bool clamps = saturation == __HIP_SATFINITE && magnitude < 0x7f800000;
    const unsigned code = in_range ? magnitudes().encode(bit_cast<float>(magnitude))
                          : clamps ? largest_code()
                          : is_nan(x) && !is_fnuz() ? 0x7f
                                                    : largest_code() + 1;
    const unsigned sign = is_fnuz() && code == 0 ? 0 : bits_of(x) >> 24 & 0x80;
    return static_cast<__hip_fp8_storage_t>(sign | code);
  }
};

}  // namespace __rosehip
