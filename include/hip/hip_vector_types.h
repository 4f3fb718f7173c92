// The short vector types, char1 to double4, with their make_ functions.
#pragma once

#include <hip/host_defines.h>

#ifdef __cplusplus

#include <hip/detail/vector_type.h>

#define __ROSEHIP_VECTOR(name, T, rank, ...) using name##rank = HIP_vector_type<T, rank>;
#define __ROSEHIP_MAKER static inline __host__ __device__ constexpr
#define __ROSEHIP_MAKE(type, ...) type(__VA_ARGS__)

#else

#define __ROSEHIP_VECTOR(name, T, rank, ...)                                    \
  typedef struct __attribute__((aligned(sizeof(T) * (rank == 3 ? 1 : rank)))) { \
    T __VA_ARGS__;                                                              \
  } name##rank;
#define __ROSEHIP_MAKER static inline
#define __ROSEHIP_MAKE(type, ...) ((type){__VA_ARGS__})

#endif

#define __ROSEHIP_VECTORS(name, T)                                                           \
  __ROSEHIP_VECTOR(name, T, 1, x)                                                            \
  __ROSEHIP_VECTOR(name, T, 2, x, y)                                                         \
  __ROSEHIP_VECTOR(name, T, 3, x, y, z)                                                      \
  __ROSEHIP_VECTOR(name, T, 4, x, y, z, w)                                                   \
  __ROSEHIP_MAKER name##1 make_##name##1(T x) { return __ROSEHIP_MAKE(name##1, x); }         \
  __ROSEHIP_MAKER name##2 make_##name##2(T x, T y) { return __ROSEHIP_MAKE(name##2, x, y); } \
  __ROSEHIP_MAKER name##3 make_##name##3(T x, T y, T z) {                                    \
    return __ROSEHIP_MAKE(name##3, x, y, z);                                                 \
  }                                                                                          \
  __ROSEHIP_MAKER name##4 make_##name##4(T x, T y, T z, T w) {                               \
    return __ROSEHIP_MAKE(name##4, x, y, z, w);                                              \
  }

__ROSEHIP_VECTORS(char, char)
__ROSEHIP_VECTORS(uchar, unsigned char)
__ROSEHIP_VECTORS(short, short)
__ROSEHIP_VECTORS(ushort, unsigned short)
__ROSEHIP_VECTORS(int, int)
__ROSEHIP_VECTORS(uint, unsigned int)
__ROSEHIP_VECTORS(long, long)
__ROSEHIP_VECTORS(ulong, unsigned long)
__ROSEHIP_VECTORS(longlong, long long)
__ROSEHIP_VECTORS(ulonglong, unsigned long long)
__ROSEHIP_VECTORS(float, float)
__ROSEHIP_VECTORS(double, double)

#undef __ROSEHIP_VECTORS
#undef __ROSEHIP_VECTOR
#undef __ROSEHIP_MAKER
#undef __ROSEHIP_MAKE
