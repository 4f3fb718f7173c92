// What rosehip's kernel compiler provides on every device, beside clang's __builtin_amdgcn_*.
#pragma once

// Shared by all the threads of a cooperative launch, in memory that every grid can reach.
// The runtime fills it in before the launch, with the barriers at zero.
struct __rosehip_barrier {
  unsigned arrived;
  unsigned generation;
};
struct __rosehip_cooperative {
  __rosehip_barrier grid_barrier;
  __rosehip_barrier* multi_grid_barrier;  // Null unless the launch spans devices.
  unsigned grid_rank;
  unsigned grid_count;
  unsigned long long threads_in_earlier_grids;
  unsigned long long threads_in_all_grids;
};

extern "C" {
// Each axis must be the constant 0, 1 or 2.
__attribute__((device, const)) unsigned __rosehip_block_dim(unsigned axis) noexcept;
__attribute__((device, const)) unsigned __rosehip_grid_dim(unsigned axis) noexcept;
__attribute__((device, const)) unsigned __rosehip_lane_id() noexcept;
__attribute__((device, const)) unsigned __rosehip_dynamic_shared_bytes() noexcept;

// Null unless the launch is cooperative.
__attribute__((device, const)) __rosehip_cooperative* __rosehip_cooperative_state() noexcept;

// A block barrier that gives the number of threads that voted true.
__attribute__((device, convergent)) unsigned __rosehip_barrier_count(bool vote) noexcept;

__attribute__((device, noreturn)) void __rosehip_assert_failed(const char* condition,
                                                               const char* file, unsigned line,
                                                               const char* function) noexcept;
}
