// How the two 16-bit types compute: natively in kernels, and through float on the host.
//
// Both give the same results, since float is wide enough that rounding twice does no harm. The
// host's native types would call helpers that only recent versions of libgcc have.
#pragma once

#include <hip/detail/floats/encoding.h>
#include <hip/hip_runtime.h>

namespace __rosehip {

// The types that a 16-bit number converts to and from.
template <class T>
struct is_plain_number {
  static constexpr bool value = number<T>::is_integer || number<T>::is_float
#ifdef __clang__
                                || __is_same(T, _Float16) || __is_same(T, __bf16)
#endif
      ;
};

#ifdef __HIP_DEVICE_COMPILE__

template <class Native>
struct native_arithmetic {
  using scalar = Native;
  typedef Native pair __attribute__((ext_vector_type(2)));

  __ROSEHIP_ANYWHERE static scalar load(unsigned short bits) { return bit_cast<scalar>(bits); }
  __ROSEHIP_ANYWHERE static unsigned short store(scalar x) { return bits_of(x); }
  __ROSEHIP_ANYWHERE static pair load_pair(unsigned bits) { return bit_cast<pair>(bits); }
  __ROSEHIP_ANYWHERE static unsigned store_pair(pair x) { return bits_of(x); }
  template <class T>
  __ROSEHIP_ANYWHERE static T fma(T a, T b, T c) {
    return __builtin_elementwise_fma(a, b, c);
  }
};
using half_arithmetic = native_arithmetic<_Float16>;
using bfloat16_arithmetic = native_arithmetic<__bf16>;

#else

template <class Format>
struct widened_arithmetic {
  using scalar = float;
  using pair = float2;

  __ROSEHIP_ANYWHERE static float load(unsigned short bits) { return Format::decode(bits); }
  __ROSEHIP_ANYWHERE static unsigned short store(float x) { return Format::encode(x); }
  __ROSEHIP_ANYWHERE static float2 load_pair(unsigned bits) {
    return {load(bits & 0xffff), load(static_cast<unsigned short>(bits >> 16))};
  }
  __ROSEHIP_ANYWHERE static unsigned store_pair(float2 x) {
    return store(x.x) | static_cast<unsigned>(store(x.y)) << 16;
  }
  __ROSEHIP_ANYWHERE static float fma(float a, float b, float c) {
    return stand_in(static_cast<double>(a) * b + c);
  }
  __ROSEHIP_ANYWHERE static float2 fma(float2 a, float2 b, float2 c) {
    return {fma(a.x, b.x, c.x), fma(a.y, b.y, c.y)};
  }
};
using half_arithmetic = widened_arithmetic<binary16>;
using bfloat16_arithmetic = widened_arithmetic<bfloat16>;

#endif

#ifdef __clang__
__ROSEHIP_ANYWHERE float stand_in(_Float16 x) { return half_arithmetic::load(bits_of(x)); }
__ROSEHIP_ANYWHERE float stand_in(__bf16 x) { return bfloat16_arithmetic::load(bits_of(x)); }
#endif

// The value of a 16-bit number as any plain number. Integers saturate, as they do on a GPU.
template <class T, enable_if<number<T>::is_integer && sizeof(T) >= sizeof(int)> = 0>
__ROSEHIP_ANYWHERE T from_float(float x) {
  return saturate<T>(x);
}
template <class T, enable_if<number<T>::is_integer && sizeof(T) < sizeof(int)> = 0>
__ROSEHIP_ANYWHERE T from_float(float x) {
  return static_cast<T>(saturate<int>(x));
}
template <class T, enable_if<!number<T>::is_integer> = 0>
__ROSEHIP_ANYWHERE T from_float(float x) {
  return static_cast<T>(x);
}
template <>
__ROSEHIP_ANYWHERE bool from_float<bool>(float x) {
  return x != 0;
}

}  // namespace __rosehip

// The functions on 16-bit numbers are templates in name only, so that a program may go on defining
// its own version of one that AMD's headers lack.
#define __ROSEHIP_OVERRIDABLE \
  template <class = void>     \
  __ROSEHIP_ANYWHERE
#define __ROSEHIP_OVERRIDABLE_DEVICE \
  template <class = void>            \
  __ROSEHIP_DEVICE
