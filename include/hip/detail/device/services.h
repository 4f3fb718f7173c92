// The C library of a kernel: printf, assert, abort, memcpy, memset and the clocks.
#pragma once

#include <hip/detail/intrinsics.h>
#include <hip/detail/traits.h>

extern "C" {
__device__ int printf(const char* format, ...);

__device__ inline __attribute__((noreturn)) void abort() noexcept { __builtin_trap(); }

// What the C library's assert macro calls.
__device__ inline __attribute__((noreturn)) void __assert_fail(const char* condition,
                                                               const char* file, unsigned line,
                                                               const char* function) noexcept {
  __rosehip_assert_failed(condition, file, line, function);
}
}

#ifdef NDEBUG
#define __hip_assert(condition) static_cast<void>(0)
#else
#define __hip_assert(condition) ((condition) ? static_cast<void>(0) : __builtin_trap())
#endif

static __ROSEHIP_DEVICE void* memcpy(void* to, const void* from, __SIZE_TYPE__ bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static __ROSEHIP_DEVICE void* memset(void* to, int value, __SIZE_TYPE__ bytes) {
  return __builtin_memset(to, value, bytes);
}

// These tick at hipDeviceAttributeClockRate.
__ROSEHIP_DEVICE long long __clock64() {
  return static_cast<long long>(__builtin_readcyclecounter());
}
__ROSEHIP_DEVICE long long __clock() { return __clock64(); }
__ROSEHIP_DEVICE long long clock64() { return __clock64(); }
__ROSEHIP_DEVICE long long clock() { return __clock64(); }

// This ticks at hipDeviceAttributeWallClockRate.
__ROSEHIP_DEVICE long long wall_clock64() {
  return static_cast<long long>(__builtin_readsteadycounter());
}

// A load of data that the kernel does not write. Both devices cache such loads unasked.
template <class T>
__ROSEHIP_DEVICE T __ldg(const T* address) {
  return *address;
}

__ROSEHIP_DEVICE void* __get_dynamicgroupbaseptr() {
  extern __shared__ __attribute__((aligned(16))) char __rosehip_dynamic_shared[];
  return __rosehip_dynamic_shared;
}
__ROSEHIP_DEVICE void* __amdgcn_get_dynamicgroupbaseptr() { return __get_dynamicgroupbaseptr(); }
