// 4-bit floating-point numbers, alone and packed two to a byte.
#pragma once

#include <hip/detail/floats/microscaling.h>

enum __hip_fp4_interpretation_t { __HIP_E2M1 };

typedef unsigned char __hip_fp4_storage_t;
typedef unsigned char __hip_fp4x2_storage_t;
typedef unsigned short __hip_fp4x4_storage_t;

namespace __rosehip {

using e2m1 = finite_format<2, 1>;

__ROSEHIP_ANYWHERE unsigned encode_fp4(float x, __hip_fp4_interpretation_t, hipRoundMode) {
  return e2m1::encode(x);
}
__ROSEHIP_ANYWHERE float decode_fp4(unsigned bits, __hip_fp4_interpretation_t) {
  return e2m1::decode(bits);
}

}  // namespace __rosehip

__ROSEHIP_TINY_CONVERSIONS(fp4, 4, __hip_fp4_interpretation_t, hipRoundMode)
__ROSEHIP_TINY_CLASSES(fp4, e2m1, __rosehip::e2m1)
