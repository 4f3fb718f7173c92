// 8-bit floating-point numbers, alone and packed in twos and fours. Every format works everywhere.
#pragma once

#include <hip/detail/floats/tiny.h>

#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

// The FNUZ formats have no infinity and no negative zero, whose code is their one NaN.
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };

typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned int __hip_fp8x4_storage_t;

namespace __rosehip {

__ROSEHIP_ANYWHERE constexpr bool is_fnuz(__hip_fp8_interpretation_t kind) {
  return kind == __HIP_E4M3_FNUZ || kind == __HIP_E5M2_FNUZ;
}
__ROSEHIP_ANYWHERE constexpr narrow_format magnitudes(__hip_fp8_interpretation_t kind) {
  return kind == __HIP_E4M3 || kind == __HIP_E4M3_FNUZ ? narrow_format{3, 7 + is_fnuz(kind)}
                                                       : narrow_format{2, 15 + is_fnuz(kind)};
}
__ROSEHIP_ANYWHERE constexpr unsigned largest_code(__hip_fp8_interpretation_t kind) {
  return is_fnuz(kind) ? 0x7f : kind == __HIP_E4M3 ? 0x7e : 0x7b;
}

__ROSEHIP_ANYWHERE float decode_fp8(unsigned bits, __hip_fp8_interpretation_t kind) {
  const unsigned code = bits & 0x7f;
  const bool infinite = kind == __HIP_E5M2 && code == 0x7c;
  const bool finite = is_fnuz(kind) ? (bits & 0xff) != 0x80 : code <= largest_code(kind);
  const unsigned magnitude = finite     ? bits_of(magnitudes(kind).decode(code))
                             : infinite ? 0x7f800000
                                        : 0x7fc00000;
  return bit_cast<float>((bits & 0x80) << 24 | magnitude);
}

// Saturation applies to finite values only. What is past the largest code is infinity or NaN.
__ROSEHIP_ANYWHERE unsigned encode_fp8(float x, __hip_saturation_t saturation,
                                       __hip_fp8_interpretation_t kind) {
  const unsigned magnitude = bits_of(x) & 0x7fffffff, largest = largest_code(kind);
  const bool in_range = magnitude <= bits_of(magnitudes(kind).decode(largest));
  const bool clamps = saturation == __HIP_SATFINITE && magnitude < 0x7f800000;
  const unsigned not_finite = is_nan(x) && !is_fnuz(kind) ? 0x7f : largest + 1;
  const unsigned code = in_range ? magnitudes(kind).encode(bit_cast<float>(magnitude))
                        : clamps ? largest
                                 : not_finite;
  return is_fnuz(kind) && code == 0 ? 0 : (bits_of(x) >> 24 & 0x80) | code;
}

template <__hip_fp8_interpretation_t Kind>
struct fp8_format {
  static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;
  static constexpr __hip_fp8_interpretation_t __default_interpret = Kind;
  static constexpr unsigned __wm = magnitudes(Kind).fraction_bits;
  static constexpr unsigned __we = 7 - __wm;

  static constexpr unsigned stride = 8;
  __ROSEHIP_ANYWHERE static unsigned encode(float x) {
    return encode_fp8(x, __HIP_SATFINITE, Kind);
  }
  __ROSEHIP_ANYWHERE static float decode(unsigned bits) { return decode_fp8(bits, Kind); }
};

}  // namespace __rosehip

__ROSEHIP_TINY_CONVERSIONS(fp8, 8, __hip_saturation_t, __hip_fp8_interpretation_t)
__ROSEHIP_TINY_CLASSES(fp8, e4m3, __rosehip::fp8_format<__HIP_E4M3>)
__ROSEHIP_TINY_CLASSES(fp8, e5m2, __rosehip::fp8_format<__HIP_E5M2>)
__ROSEHIP_TINY_CLASSES(fp8, e4m3_fnuz, __rosehip::fp8_format<__HIP_E4M3_FNUZ>)
__ROSEHIP_TINY_CLASSES(fp8, e5m2_fnuz, __rosehip::fp8_format<__HIP_E5M2_FNUZ>)
