// HIP's function and variable attributes. To a plain C or C++ compiler they mean nothing.
#pragma once

// rocThrust takes the attributes away unless it finds this.
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H

#include <hip/hip_common.h>

#if defined(__clang__) && defined(__HIP__)
#define __HIP_CLANG_ONLY__ 1

#ifndef __CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#endif

#define __forceinline__ inline __attribute__((always_inline))

// The second bound guides AMD's register allocator; it is kept so that it is still checked.
#define __ROSEHIP_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __ROSEHIP_BOUNDS_2(threads, warps) \
  __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(warps)))
#define __ROSEHIP_THIRD(first, second, third, ...) third
#define __launch_bounds__(...) \
  __ROSEHIP_THIRD(__VA_ARGS__, __ROSEHIP_BOUNDS_2, __ROSEHIP_BOUNDS_1, )(__VA_ARGS__)

#else

#define __HIP_CLANG_ONLY__ 0

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)

#endif

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

// How these headers declare their own small functions: for kernels alone, and for any code.
#define __ROSEHIP_DEVICE __device__ __forceinline__
#define __ROSEHIP_ANYWHERE __host__ __device__ __forceinline__

// Fixed-width integers that need no standard library.
typedef signed char __hip_int8_t;
typedef short __hip_int16_t;
typedef int __hip_int32_t;
typedef long long __hip_int64_t;
typedef unsigned char __hip_uint8_t;
typedef unsigned short __hip_uint16_t;
typedef unsigned int __hip_uint32_t;
typedef unsigned long long __hip_uint64_t;
