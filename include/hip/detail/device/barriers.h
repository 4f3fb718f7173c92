// Block and warp barriers, and memory fences.
#pragma once

#include <hip/detail/intrinsics.h>
#include <hip/host_defines.h>

__ROSEHIP_DEVICE void __threadfence_block() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
__ROSEHIP_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__ROSEHIP_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

__ROSEHIP_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__ROSEHIP_DEVICE int __syncthreads_count(int predicate) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  const unsigned count = __rosehip_barrier_count(predicate != 0);
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  return static_cast<int>(count);
}

// Counts the dissenters, since threads that have exited cast no vote.
__ROSEHIP_DEVICE int __syncthreads_and(int predicate) {
  return __syncthreads_count(!predicate) == 0;
}
__ROSEHIP_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

__ROSEHIP_DEVICE void __syncwarp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
