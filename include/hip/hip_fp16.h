// IEEE half precision: __half, and pairs of it as __half2.
#pragma once

#ifdef __clang__
typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));
#endif

typedef struct __half_raw {
  union {
#ifdef __clang__
    _Float16 data;
#endif
    unsigned short x;
  };
} __half_raw;

typedef struct __attribute__((aligned(4))) __half2_raw {
  union {
    __extension__ struct {
      __half_raw x;
      __half_raw y;
    };
#ifdef __clang__
    _Float16_2 data;
#endif
  };
} __half2_raw;

#ifdef __cplusplus

#include <hip/detail/floats/arithmetic.h>

#define __HALF __half
#define __PAIR __half2
#define __HALF_RAW __half_raw
#define __PAIR_RAW __half2_raw
#define __HALF_MATH __rosehip::half_arithmetic
#define __HALF_NAME(before, after) before##half##after
#define __PAIR_AT_MOST(a, b) !(b < a)  // As in AMD's header: either element will do.

#ifdef __HIP_NO_HALF_CONVERSIONS__
#define __HALF_CONVERTS 0
#else
#define __HALF_CONVERTS 1
#endif
#ifdef __HIP_NO_HALF_OPERATORS__
#define __HALF_OPERATORS 0
#else
#define __HALF_OPERATORS 1
#endif

// Pairs pass to and from the amdgcn builtins as native vectors, and `data` names that view.
#if __HIP_CLANG_ONLY__
#define __PAIR_MEMBERS                                        \
  union {                                                     \
    __extension__ struct {                                    \
      __half x, y;                                            \
    };                                                        \
    _Float16_2 data;                                          \
  };                                                          \
  __ROSEHIP_ANYWHERE __half2(_Float16_2 both) : data(both) {} \
  __ROSEHIP_ANYWHERE operator _Float16_2() const { return data; }
#else
#define __PAIR_MEMBERS __half x, y;
#endif

#include <hip/detail/floats/classes.h>
#include <hip/detail/floats/functions.h>

__ROSEHIP_OVERRIDABLE __half2 __half2half2(__half a) { return {a, a}; }

// As on AMD hardware, the mode in these names has no effect: conversions to an integer truncate,
// and conversions from one round to nearest.
#define __ROSEHIP_INTEGER(mode, name, Integer)                     \
  __ROSEHIP_OVERRIDABLE Integer __half2##name##_##mode(__half a) { \
    return __rosehip::from_float<Integer>(a.__float());            \
  }                                                                \
  __ROSEHIP_OVERRIDABLE __half __##name##2half_##mode(Integer a) { \
    return __half::__from_float(static_cast<float>(a));            \
  }
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER, short, short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER, ushort, unsigned short)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER, int, int)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER, uint, unsigned)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER, ll, long long)
__ROSEHIP_EACH_ROUNDING(__ROSEHIP_INTEGER, ull, unsigned long long)
#undef __ROSEHIP_INTEGER

#if __HIP_CLANG_ONLY__
// Cache hints, which neither device needs.
#define __ROSEHIP_HINTED_LOAD(name)                                                    \
  __ROSEHIP_OVERRIDABLE_DEVICE __half name(const __half* address) { return *address; } \
  __ROSEHIP_OVERRIDABLE_DEVICE __half2 name(const __half2* address) { return *address; }
__ROSEHIP_HINTED_LOAD(__ldca)
__ROSEHIP_HINTED_LOAD(__ldcg)
__ROSEHIP_HINTED_LOAD(__ldcs)
#undef __ROSEHIP_HINTED_LOAD

__ROSEHIP_DEVICE float amd_mixed_dot(__half2 a, __half2 b, float sum, bool saturate) {
  return __ockl_fdot2(a, b, sum, saturate);
}
#endif

#define HIPRT_ZERO_FP16 __ushort_as_half(0x0000)
#define HIPRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define HIPRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define HIPRT_ONE_FP16 __ushort_as_half(0x3c00)
#define HIPRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define HIPRT_INF_FP16 __ushort_as_half(0x7c00)
#define HIPRT_NAN_FP16 __ushort_as_half(0x7fff)

#ifndef HIP_NO_HALF
using half = __half;
using half2 = __half2;
#endif

#endif
