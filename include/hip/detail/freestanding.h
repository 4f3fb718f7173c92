// What kernels compiled at run time get in place of the standard library and the host API.
#pragma once

#include <hip/host_defines.h>

typedef __INT8_TYPE__ __hip_int8_t;
typedef __INT16_TYPE__ __hip_int16_t;
typedef __INT32_TYPE__ __hip_int32_t;
typedef long long __hip_int64_t;
typedef __UINT8_TYPE__ __hip_uint8_t;
typedef __UINT16_TYPE__ __hip_uint16_t;
typedef __UINT32_TYPE__ __hip_uint32_t;
typedef unsigned long long __hip_uint64_t;

typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
};

#ifndef assert
#ifdef NDEBUG
#define assert(condition) static_cast<void>(0)
#else
#define assert(condition)             \
  ((condition) ? static_cast<void>(0) \
               : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
#endif
