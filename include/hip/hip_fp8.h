// 8-bit floating-point numbers, alone and packed in twos and fours. Every format works everywhere.
#pragma once

#include <hip/detail/floats/fp8_format.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

namespace __rosehip {
__ROSEHIP_ANYWHERE float stand_in(__half x) { return x.__float(); }
__ROSEHIP_ANYWHERE float stand_in(__hip_bfloat16 x) { return x.__float(); }
}  // namespace __rosehip

// In a packed value, the first element is the lowest byte.
#define __ROSEHIP_TO_FP8(one, two, Scalar, Pair, AsScalar, AsPair)                                 \
  __ROSEHIP_ANYWHERE __hip_fp8_storage_t __hip_cvt_##one##_to_fp8(                                 \
      Scalar x, __hip_saturation_t saturation, __hip_fp8_interpretation_t kind) {                  \
    return __rosehip::fp8_format{kind}.encode(__rosehip::stand_in(AsScalar(x)), saturation);       \
  }                                                                                                \
  __ROSEHIP_ANYWHERE __hip_fp8x2_storage_t __hip_cvt_##two##_to_fp8x2(                             \
      Pair both, __hip_saturation_t saturation, __hip_fp8_interpretation_t kind) {                 \
    const AsPair pair = both;                                                                      \
    return static_cast<__hip_fp8x2_storage_t>(__hip_cvt_##one##_to_fp8(pair.x, saturation, kind) | \
                                              __hip_cvt_##one##_to_fp8(pair.y, saturation, kind)   \
                                                  << 8);                                           \
  }
__ROSEHIP_TO_FP8(float, float2, float, float2, float, float2)
__ROSEHIP_TO_FP8(double, double2, double, double2, double, double2)
__ROSEHIP_TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw, __half, __half2)
__ROSEHIP_TO_FP8(bfloat16raw, bfloat16raw2, __hip_bfloat16_raw, __hip_bfloat162_raw, __hip_bfloat16,
                 __hip_bfloat162)
#undef __ROSEHIP_TO_FP8

__ROSEHIP_ANYWHERE __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t x,
                                                       __hip_fp8_interpretation_t kind) {
  return __float2half(__rosehip::fp8_format{kind}.decode(x));
}
__ROSEHIP_ANYWHERE __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t x,
                                                           __hip_fp8_interpretation_t kind) {
  const __rosehip::fp8_format format{kind};
  return __floats2half2_rn(format.decode(x), format.decode(x >> 8));
}

namespace __rosehip {

template <__hip_fp8_interpretation_t Kind, class Storage>
struct packed_fp8 {
  Storage __x;

  static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;
  static constexpr __hip_fp8_interpretation_t __default_interpret = Kind;
  static constexpr unsigned __wm = fp8_format{Kind}.fraction_bits();
  static constexpr unsigned __we = 7 - __wm;

 protected:
  template <class T>
  __ROSEHIP_ANYWHERE static unsigned encode(T x) {
    return fp8_format{Kind}.encode(stand_in(x), __HIP_SATFINITE);
  }
  template <class T>
  __ROSEHIP_ANYWHERE static unsigned encode(T low, T high) {
    return encode(low) | encode(high) << 8;
  }
  __ROSEHIP_ANYWHERE float element(int index) const {
    return fp8_format{Kind}.decode(__x >> 8 * index);
  }
};

template <__hip_fp8_interpretation_t Kind>
struct fp8 : packed_fp8<Kind, __hip_fp8_storage_t> {
  fp8() = default;
  template <class T, enable_if<is_plain_number<T>::value> = 0>
  __ROSEHIP_ANYWHERE fp8(T x) {
    this->__x = static_cast<__hip_fp8_storage_t>(this->encode(x));
  }
  __ROSEHIP_ANYWHERE fp8(__half x) : fp8(x.__float()) {}
  __ROSEHIP_ANYWHERE fp8(__hip_bfloat16 x) : fp8(x.__float()) {}

  __ROSEHIP_ANYWHERE operator __half() const { return __float2half(this->element(0)); }
  __ROSEHIP_ANYWHERE operator __hip_bfloat16() const { return __float2bfloat16(this->element(0)); }
  __ROSEHIP_ANYWHERE operator bool() const { return this->element(0) != 0; }
  __ROSEHIP_ANYWHERE operator float() const { return this->element(0); }
  __ROSEHIP_ANYWHERE operator double() const { return this->element(0); }

#define __ROSEHIP_TO_INTEGER(T) \
  __ROSEHIP_ANYWHERE operator T() const { return saturate<T>(this->element(0)); }
#define __ROSEHIP_TO_INTEGERS(T) __ROSEHIP_TO_INTEGER(signed T) __ROSEHIP_TO_INTEGER(unsigned T)
  __ROSEHIP_TO_INTEGER(char)
  __ROSEHIP_TO_INTEGERS(char)
  __ROSEHIP_TO_INTEGERS(short)
  __ROSEHIP_TO_INTEGERS(int)
  __ROSEHIP_TO_INTEGERS(long)
  __ROSEHIP_TO_INTEGERS(long long)
#undef __ROSEHIP_TO_INTEGERS
#undef __ROSEHIP_TO_INTEGER
};

template <__hip_fp8_interpretation_t Kind>
struct fp8x2 : packed_fp8<Kind, __hip_fp8x2_storage_t> {
  fp8x2() = default;
  template <class T>
  __ROSEHIP_ANYWHERE fp8x2(vector<T, 2> v) {
    this->__x = static_cast<__hip_fp8x2_storage_t>(this->encode(v.x, v.y));
  }
  __ROSEHIP_ANYWHERE fp8x2(__half2 v) : fp8x2(__half22float2(v)) {}
  __ROSEHIP_ANYWHERE fp8x2(__hip_bfloat162 v) : fp8x2(__bfloat1622float2(v)) {}

  __ROSEHIP_ANYWHERE operator float2() const { return {this->element(0), this->element(1)}; }
  __ROSEHIP_ANYWHERE operator __half2() const {
    return __floats2half2_rn(this->element(0), this->element(1));
  }
};

template <__hip_fp8_interpretation_t Kind>
struct fp8x4 : packed_fp8<Kind, __hip_fp8x4_storage_t> {
  fp8x4() = default;
  template <class T>
  __ROSEHIP_ANYWHERE fp8x4(vector<T, 4> v) {
    this->__x = this->encode(v.x, v.y) | this->encode(v.z, v.w) << 16;
  }
  __ROSEHIP_ANYWHERE fp8x4(__half2 low, __half2 high) {
    this->__x = this->encode(low.x, low.y) | this->encode(high.x, high.y) << 16;
  }
  __ROSEHIP_ANYWHERE fp8x4(__hip_bfloat162 low, __hip_bfloat162 high) {
    this->__x = this->encode(low.x, low.y) | this->encode(high.x, high.y) << 16;
  }

  __ROSEHIP_ANYWHERE operator float4() const {
    return {this->element(0), this->element(1), this->element(2), this->element(3)};
  }
};

}  // namespace __rosehip

// Structs and not aliases, since libraries declare them ahead.
#define __ROSEHIP_FP8_TYPE(shape, name, kind)              \
  struct __hip_##shape##_##name : __rosehip::shape<kind> { \
    using shape::shape;                                    \
  };
#define __ROSEHIP_FP8_TYPES(name, kind) \
  __ROSEHIP_FP8_TYPE(fp8, name, kind)   \
  __ROSEHIP_FP8_TYPE(fp8x2, name, kind) \
  __ROSEHIP_FP8_TYPE(fp8x4, name, kind)
__ROSEHIP_FP8_TYPES(e4m3, __HIP_E4M3)
__ROSEHIP_FP8_TYPES(e5m2, __HIP_E5M2)
__ROSEHIP_FP8_TYPES(e4m3_fnuz, __HIP_E4M3_FNUZ)
__ROSEHIP_FP8_TYPES(e5m2_fnuz, __HIP_E5M2_FNUZ)
#undef __ROSEHIP_FP8_TYPES
#undef __ROSEHIP_FP8_TYPE
