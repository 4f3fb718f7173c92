// Barriers across the blocks of a grid, and across the grids of a launch.
#pragma once

#include <hip/detail/device/barriers.h>
#include <hip/detail/device/coordinates.h>

namespace __rosehip {

// Misuse of a group would hang or give wrong values, so it ends the kernel even under NDEBUG.
#define __ROSEHIP_REQUIRE(condition, rule) \
  ((condition) ? static_cast<void>(0) : __rosehip_assert_failed(rule, __FILE__, __LINE__, __func__))

__ROSEHIP_DEVICE unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__ROSEHIP_DEVICE unsigned blocks_in_grid() { return gridDim.x * gridDim.y * gridDim.z; }
__ROSEHIP_DEVICE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__ROSEHIP_DEVICE unsigned block_rank() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__ROSEHIP_DEVICE unsigned rank_in_grid() {
  return block_rank() * threads_in_block() + rank_in_block();
}

__ROSEHIP_DEVICE __rosehip_cooperative& cooperative_launch() {
  __rosehip_cooperative* launch = __rosehip_cooperative_state();
  __ROSEHIP_REQUIRE(launch, "the kernel was launched cooperatively");
  return *launch;
}

// Called by one thread for each of the parties. The last to arrive starts the next generation.
template <int Scope>
__ROSEHIP_DEVICE void arrive_and_wait(__rosehip_barrier& barrier, unsigned parties) {
  const unsigned generation = __hip_atomic_load(&barrier.generation, __ATOMIC_RELAXED, Scope);
  if (__hip_atomic_fetch_add(&barrier.arrived, 1u, __ATOMIC_ACQ_REL, Scope) == parties - 1) {
    __hip_atomic_store(&barrier.arrived, 0u, __ATOMIC_RELAXED, Scope);
    __hip_atomic_store(&barrier.generation, generation + 1, __ATOMIC_RELEASE, Scope);
    return;
  }
  while (__hip_atomic_load(&barrier.generation, __ATOMIC_ACQUIRE, Scope) == generation) {
    __builtin_amdgcn_s_sleep(1);
  }
}

__ROSEHIP_DEVICE void sync_grid() {
  __rosehip_barrier& barrier = cooperative_launch().grid_barrier;
  __syncthreads();
  if (rank_in_block() == 0) arrive_and_wait<__HIP_MEMORY_SCOPE_AGENT>(barrier, blocks_in_grid());
  __syncthreads();
}

__ROSEHIP_DEVICE void sync_all_grids() {
  const __rosehip_cooperative& launch = cooperative_launch();
  sync_grid();
  if (launch.multi_grid_barrier && rank_in_grid() == 0) {
    arrive_and_wait<__HIP_MEMORY_SCOPE_SYSTEM>(*launch.multi_grid_barrier, launch.grid_count);
  }
  sync_grid();
}

}  // namespace __rosehip
