// All of HIP: the host API and, for a HIP compiler, the kernel language.
#pragma once

#include <hip/detail/prelude.h>
#include <hip/host_defines.h>

#ifdef __HIPCC_RTC__
#include <hip/detail/freestanding.h>
#else
// Programs have come to rely on getting these from this header.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <array>
#include <cstdint>
#include <limits>
#include <thread>
#include <tuple>
#include <type_traits>
#endif

#include <hip/hip_runtime_api.h>
#endif

#include <hip/hip_vector_types.h>

#if __HIP_CLANG_ONLY__
#include <hip/detail/device/atomics.h>
#include <hip/detail/device/barriers.h>
#include <hip/detail/device/conversions.h>
#include <hip/detail/device/coordinates.h>
#include <hip/detail/device/integers.h>
#include <hip/detail/device/services.h>
#include <hip/detail/device/warp.h>
#include <hip/detail/device/warp_sync.h>
#include <hip/detail/images/surfaces.h>
#include <hip/detail/images/textures.h>

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#ifndef HIP_SYMBOL
#define HIP_SYMBOL(variable) variable
#endif

typedef int hipLaunchParm;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// Two steps, so that the commas which HIP_KERNEL_NAME lets through stay inside the kernel's name.
#define hipLaunchKernelGGL(kernel, ...) hipLaunchKernelGGLInternal((kernel), __VA_ARGS__)
#define hipLaunchKernelGGLInternal(kernel, grid, block, shared_bytes, stream, ...) \
  do {                                                                             \
    kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__);            \
  } while (0)
#endif
