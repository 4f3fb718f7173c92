// The element formats of OCP microscaling, of four and six bits. Every code is a finite number.
#pragma once

#include <hip/hip_fp8.h>

// As on AMD hardware, conversions round to nearest whichever of these they are given.
enum hipRoundMode { hipRoundNearest, hipRoundZero, hipRoundPosInf, hipRoundMinInf };

namespace __rosehip {

template <int ExponentBits, int FractionBits>
struct finite_format {
  static constexpr unsigned stride = 1 + ExponentBits + FractionBits == 4 ? 4 : 8;

  // Infinities and NaNs become the largest magnitude.
  __ROSEHIP_ANYWHERE static unsigned encode(float x) {
    const unsigned code = magnitudes().encode(__builtin_fabsf(x));
    return (bits_of(x) >> 31 ? sign : 0) | (code < sign ? code : sign - 1);
  }
  __ROSEHIP_ANYWHERE static float decode(unsigned bits) {
    const float magnitude = magnitudes().decode(bits & (sign - 1));
    return bits & sign ? -magnitude : magnitude;
  }

 private:
  static constexpr unsigned sign = 1 << (ExponentBits + FractionBits);
  __ROSEHIP_ANYWHERE static narrow_format magnitudes() {
    return {FractionBits, (1 << (ExponentBits - 1)) - 1};
  }
};

}  // namespace __rosehip
