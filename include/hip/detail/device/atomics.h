// Atomic read-modify-write functions. All are relaxed, and give the value that they replaced.
#pragma once

#include <hip/host_defines.h>

#define __ROSEHIP_ATOMIC(name, builtin, T, scope)            \
  __ROSEHIP_DEVICE T name(T* address, T value) {             \
    return builtin(address, value, __ATOMIC_RELAXED, scope); \
  }

#define __ROSEHIP_COMPARE_AND_SWAP(name, builtin, T, scope)                        \
  __ROSEHIP_DEVICE T name(T* address, T expected, T value) {                       \
    builtin(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope); \
    return expected;                                                               \
  }

#define __ROSEHIP_SCOPES(define, name, builtin, T)   \
  define(name, builtin, T, __HIP_MEMORY_SCOPE_AGENT) \
      define(name##_system, builtin, T, __HIP_MEMORY_SCOPE_SYSTEM)

#define __ROSEHIP_ORDERING_ATOMICS(T)                                      \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicMin, __hip_atomic_fetch_min, T) \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicMax, __hip_atomic_fetch_max, T)

#define __ROSEHIP_SWAP_ATOMICS(T) \
  __ROSEHIP_SCOPES(__ROSEHIP_COMPARE_AND_SWAP, atomicCAS, __hip_atomic_compare_exchange_strong, T)

#define __ROSEHIP_NUMBER_ATOMICS(T)                                        \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicAdd, __hip_atomic_fetch_add, T) \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicSub, __hip_atomic_fetch_sub, T) \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicExch, __hip_atomic_exchange, T) \
  __ROSEHIP_ORDERING_ATOMICS(T)                                            \
  __ROSEHIP_SWAP_ATOMICS(T)

#define __ROSEHIP_INTEGER_ATOMICS(T)                                       \
  __ROSEHIP_NUMBER_ATOMICS(T)                                              \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicAnd, __hip_atomic_fetch_and, T) \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicOr, __hip_atomic_fetch_or, T)   \
  __ROSEHIP_SCOPES(__ROSEHIP_ATOMIC, atomicXor, __hip_atomic_fetch_xor, T)

// AMD's safe and unsafe forms differ in the memory that they work on. Here all work on any.
#define __ROSEHIP_SAFETY_ATOMICS(prefix, T)                                                \
  __ROSEHIP_ATOMIC(prefix##AtomicAdd, __hip_atomic_fetch_add, T, __HIP_MEMORY_SCOPE_AGENT) \
  __ROSEHIP_ATOMIC(prefix##AtomicMin, __hip_atomic_fetch_min, T, __HIP_MEMORY_SCOPE_AGENT) \
  __ROSEHIP_ATOMIC(prefix##AtomicMax, __hip_atomic_fetch_max, T, __HIP_MEMORY_SCOPE_AGENT)

#define __ROSEHIP_FLOAT_ATOMICS(T)  \
  __ROSEHIP_NUMBER_ATOMICS(T)       \
  __ROSEHIP_SAFETY_ATOMICS(safe, T) \
  __ROSEHIP_SAFETY_ATOMICS(unsafe, T)

// Exactly AMD's overloads: programs define for themselves the ones that it lacks.
__ROSEHIP_INTEGER_ATOMICS(int)
__ROSEHIP_INTEGER_ATOMICS(unsigned)
__ROSEHIP_INTEGER_ATOMICS(unsigned long)
__ROSEHIP_INTEGER_ATOMICS(unsigned long long)
__ROSEHIP_FLOAT_ATOMICS(float)
__ROSEHIP_FLOAT_ATOMICS(double)
__ROSEHIP_ORDERING_ATOMICS(long long)
__ROSEHIP_SWAP_ATOMICS(unsigned short)

#undef __ROSEHIP_FLOAT_ATOMICS
#undef __ROSEHIP_SAFETY_ATOMICS
#undef __ROSEHIP_INTEGER_ATOMICS
#undef __ROSEHIP_NUMBER_ATOMICS
#undef __ROSEHIP_SWAP_ATOMICS
#undef __ROSEHIP_ORDERING_ATOMICS
#undef __ROSEHIP_SCOPES
#undef __ROSEHIP_COMPARE_AND_SWAP
#undef __ROSEHIP_ATOMIC

__ROSEHIP_DEVICE void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }

// Counts up to `limit`, then from zero again.
__ROSEHIP_DEVICE unsigned atomicInc(unsigned* address, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}

// Counts down to zero, then from `limit` again.
__ROSEHIP_DEVICE unsigned atomicDec(unsigned* address, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}
