// The bfloat16 type that mirrors CUDA's: __hip_bfloat16, and pairs of it as __hip_bfloat162.
#pragma once

typedef struct {
  unsigned short x;
} __hip_bfloat16_raw;

typedef struct __attribute__((aligned(4))) {
  unsigned short x;
  unsigned short y;
} __hip_bfloat162_raw;

#ifdef __cplusplus

#include <hip/detail/floats/arithmetic.h>

#define __HALF __hip_bfloat16
#define __PAIR __hip_bfloat162
#define __HALF_RAW __hip_bfloat16_raw
#define __PAIR_RAW __hip_bfloat162_raw
#define __HALF_MATH __rosehip::bfloat16_arithmetic
#define __HALF_NAME(before, after) before##bfloat16##after
#define __PAIR_AT_MOST(a, b) (a.x <= b.x && a.y <= b.y)
#define __HALF_CONVERTS 1
#define __HALF_OPERATORS 1
#define __PAIR_MEMBERS \
  __hip_bfloat16 x, y; \
  __ROSEHIP_ANYWHERE operator float2() const { return {x.__float(), y.__float()}; }

#include <hip/detail/floats/classes.h>
#include <hip/detail/floats/functions.h>

__ROSEHIP_OVERRIDABLE __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 a) { return {a, a}; }

#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
