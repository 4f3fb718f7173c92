// Lets one text be HIP, CUDA and OpenCL C. Kernels use HIP's spelling wherever a macro can map it.
#pragma once

#ifdef __OPENCL_VERSION__
// The host defines Index as int or long, and takes the better time.
#define KERNEL(name, ...) __kernel void name(__VA_ARGS__)
#define WARP_KERNEL(...) __attribute__((intel_reqd_sub_group_size(32))) KERNEL(__VA_ARGS__)
#define GLOBAL __global
#define GLOBAL_X ((Index)get_global_id(0))
#define GLOBAL_Y ((Index)get_global_id(1))
#define GLOBAL_Z ((Index)get_global_id(2))
#define GRID_THREADS ((Index)get_global_size(0))

typedef struct {
  Index x, y, z;
} Triple;
#define TRIPLE(query) ((Triple){query(0), query(1), query(2)})
#define threadIdx TRIPLE(get_local_id)
#define blockIdx TRIPLE(get_group_id)
#define blockDim TRIPLE(get_local_size)

#define __device__ static
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define atomicAdd atomic_add
#define swap_lanes sub_group_shuffle_xor
#define make_float4(...) ((float4)(__VA_ARGS__))
#define load_half(array, index) vload_half(index, array)
#define store_half(array, index, value) vstore_half(value, index, array)
#define expf exp
#define fabsf fabs
#define fmaxf fmax
#define logf log
#define rsqrtf rsqrt
#define sqrtf sqrt
#define tanhf tanh

#else
#include "../runtimes/gpu.h"

using Index = int;
#define KERNEL(name, ...)                                                       \
  __global__ void name(__VA_ARGS__);                                            \
  static const bool name##_is_listed = list_kernel(#name, (const void*)(name)); \
  __global__ void name(__VA_ARGS__)
#define WARP_KERNEL KERNEL
#define GLOBAL
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#define GLOBAL_Z (blockIdx.z * blockDim.z + threadIdx.z)
#define GRID_THREADS (gridDim.x * blockDim.x)

#define swap_lanes(value, mask) __shfl_xor_sync(kWholeWarp, value, mask)
#define load_half(array, index) __half2float((array)[index])
#define store_half(array, index, value) ((array)[index] = __float2half(value))
#endif
