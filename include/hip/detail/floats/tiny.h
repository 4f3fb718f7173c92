// What the formats of eight bits and fewer share: their classes and their conversion functions.
//
// A `Format` has static `encode(float)` and `decode(bits)`, and `stride`, the bits that an element
// takes when packed. The first element is in the lowest bits.
#pragma once

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

namespace __rosehip {

__ROSEHIP_ANYWHERE float stand_in(__half x) { return x.__float(); }
__ROSEHIP_ANYWHERE float stand_in(__hip_bfloat16 x) { return x.__float(); }

template <class Format, unsigned Count>
struct tiny_storage : Format {
  typename unsigned_of_size<(Count * Format::stride + 7) / 8>::type __x;

 protected:
  template <class T>
  __ROSEHIP_ANYWHERE static unsigned pack(T x) {
    return Format::encode(stand_in(x));
  }
  template <class T, class... Rest>
  __ROSEHIP_ANYWHERE static unsigned pack(T first, Rest... rest) {
    return pack(first) | pack(rest...) << Format::stride;
  }
  template <class... Elements>
  __ROSEHIP_ANYWHERE void set(Elements... elements) {
    __x = static_cast<decltype(__x)>(pack(elements...));
  }
  __ROSEHIP_ANYWHERE float get(unsigned index) const {
    return Format::decode(__x >> Format::stride * index);
  }
};

template <class Format>
struct tiny : tiny_storage<Format, 1> {
  tiny() = default;
  template <class T, enable_if<is_plain_number<T>::value> = 0>
  __ROSEHIP_ANYWHERE tiny(T x) {
    this->set(x);
  }
  __ROSEHIP_ANYWHERE tiny(__half x) { this->set(x); }
  __ROSEHIP_ANYWHERE tiny(__hip_bfloat16 x) { this->set(x); }

  __ROSEHIP_ANYWHERE operator __half() const { return __float2half(this->get(0)); }
  __ROSEHIP_ANYWHERE operator __hip_bfloat16() const { return __float2bfloat16(this->get(0)); }
  __ROSEHIP_ANYWHERE operator bool() const { return this->get(0) != 0; }
  __ROSEHIP_ANYWHERE operator float() const { return this->get(0); }
  __ROSEHIP_ANYWHERE operator double() const { return this->get(0); }

#define __ROSEHIP_TO_INTEGER(T) \
  __ROSEHIP_ANYWHERE operator T() const { return saturate<T>(this->get(0)); }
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

template <class Format>
struct tinyx2 : tiny_storage<Format, 2> {
  tinyx2() = default;
  template <class T>
  __ROSEHIP_ANYWHERE tinyx2(vector<T, 2> v) {
    this->set(v.x, v.y);
  }
  __ROSEHIP_ANYWHERE tinyx2(__half2 v) { this->set(v.x, v.y); }
  __ROSEHIP_ANYWHERE tinyx2(__hip_bfloat162 v) { this->set(v.x, v.y); }

  __ROSEHIP_ANYWHERE operator float2() const { return {this->get(0), this->get(1)}; }
  __ROSEHIP_ANYWHERE operator __half2() const {
    return __floats2half2_rn(this->get(0), this->get(1));
  }
};

template <class Format>
struct tinyx4 : tiny_storage<Format, 4> {
  tinyx4() = default;
  template <class T>
  __ROSEHIP_ANYWHERE tinyx4(vector<T, 4> v) {
    this->set(v.x, v.y, v.z, v.w);
  }
  __ROSEHIP_ANYWHERE tinyx4(__half2 low, __half2 high) { this->set(low.x, low.y, high.x, high.y); }
  __ROSEHIP_ANYWHERE tinyx4(__hip_bfloat162 low, __hip_bfloat162 high) {
    this->set(low.x, low.y, high.x, high.y);
  }

  __ROSEHIP_ANYWHERE operator float4() const {
    return {this->get(0), this->get(1), this->get(2), this->get(3)};
  }
};

}  // namespace __rosehip

// One format's three classes. They are structs and not aliases, since libraries declare them ahead.
#define __ROSEHIP_TINY_CLASS(family, count, name, ...)                          \
  struct __hip_##family##count##_##name : __rosehip::tiny##count<__VA_ARGS__> { \
    using tiny##count::tiny##count;                                             \
  };
#define __ROSEHIP_TINY_CLASSES(family, name, ...)     \
  __ROSEHIP_TINY_CLASS(family, , name, __VA_ARGS__)   \
  __ROSEHIP_TINY_CLASS(family, x2, name, __VA_ARGS__) \
  __ROSEHIP_TINY_CLASS(family, x4, name, __VA_ARGS__)

// A family's __hip_cvt_ functions, over __rosehip::encode_FAMILY(x, options...) and
// __rosehip::decode_FAMILY(bits, kind). `First` and `Second` are the types of the options.
#define __ROSEHIP_TINY_FROM(one, two, Scalar, Pair, AsScalar, AsPair, family, stride, First, \
                            Second)                                                          \
  __ROSEHIP_ANYWHERE __hip_##family##_storage_t __hip_cvt_##one##_to_##family(               \
      Scalar x, First first, Second second) {                                                \
    return static_cast<__hip_##family##_storage_t>(                                          \
        __rosehip::encode_##family(__rosehip::stand_in(AsScalar(x)), first, second));        \
  }                                                                                          \
  __ROSEHIP_ANYWHERE __hip_##family##x2_storage_t __hip_cvt_##two##_to_##family##x2(         \
      Pair both, First first, Second second) {                                               \
    const AsPair pair = both;                                                                \
    return static_cast<__hip_##family##x2_storage_t>(                                        \
        __hip_cvt_##one##_to_##family(pair.x, first, second) |                               \
        __hip_cvt_##one##_to_##family(pair.y, first, second) << stride);                     \
  }
#define __ROSEHIP_TINY_CONVERSIONS(family, stride, ...)                                            \
  __ROSEHIP_TINY_FROM(float, float2, float, float2, float, float2, family, stride, __VA_ARGS__)    \
  __ROSEHIP_TINY_FROM(double, double2, double, double2, double, double2, family, stride,           \
                      __VA_ARGS__)                                                                 \
  __ROSEHIP_TINY_FROM(halfraw, halfraw2, __half_raw, __half2_raw, __half, __half2, family, stride, \
                      __VA_ARGS__)                                                                 \
  __ROSEHIP_TINY_FROM(bfloat16raw, bfloat16raw2, __hip_bfloat16_raw, __hip_bfloat162_raw,          \
                      __hip_bfloat16, __hip_bfloat162, family, stride, __VA_ARGS__)                \
  __ROSEHIP_ANYWHERE __half_raw __hip_cvt_##family##_to_halfraw(                                   \
      __hip_##family##_storage_t x, __hip_##family##_interpretation_t kind) {                      \
    return __float2half(__rosehip::decode_##family(x, kind));                                      \
  }                                                                                                \
  __ROSEHIP_ANYWHERE __half2_raw __hip_cvt_##family##x2_to_halfraw2(                               \
      __hip_##family##x2_storage_t x, __hip_##family##_interpretation_t kind) {                    \
    return __floats2half2_rn(__rosehip::decode_##family(x, kind),                                  \
                             __rosehip::decode_##family(x >> stride, kind));                       \
  }
