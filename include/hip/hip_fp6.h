// 6-bit floating-point numbers, alone and packed one to a byte.
#pragma once

#include <hip/detail/floats/microscaling.h>

enum __hip_fp6_interpretation_t { __HIP_E3M2, __HIP_E2M3 };

typedef unsigned char __hip_fp6_storage_t;
typedef unsigned short __hip_fp6x2_storage_t;
typedef unsigned int __hip_fp6x4_storage_t;

namespace __rosehip {

using e3m2 = finite_format<3, 2>;
using e2m3 = finite_format<2, 3>;

__ROSEHIP_ANYWHERE unsigned encode_fp6(float x, __hip_fp6_interpretation_t kind, hipRoundMode) {
  return kind == __HIP_E3M2 ? e3m2::encode(x) : e2m3::encode(x);
}
__ROSEHIP_ANYWHERE float decode_fp6(unsigned bits, __hip_fp6_interpretation_t kind) {
  return kind == __HIP_E3M2 ? e3m2::decode(bits) : e2m3::decode(bits);
}

}  // namespace __rosehip

__ROSEHIP_TINY_CONVERSIONS(fp6, 8, __hip_fp6_interpretation_t, hipRoundMode)
__ROSEHIP_TINY_CLASSES(fp6, e3m2, __rosehip::e3m2)
__ROSEHIP_TINY_CLASSES(fp6, e2m3, __rosehip::e2m3)
