// The general group, and the groups made of whole blocks: block, grid and multi-grid.
#pragma once

#include <hip/detail/device/lanes.h>
#include <hip/detail/groups/grid_barrier.h>

namespace cooperative_groups {

namespace internal {
enum group_type {
  cg_invalid,
  cg_multi_grid,
  cg_grid,
  cg_workgroup,
  cg_tiled_group,
  cg_coalesced_group
};
}

// Any group, with no loss: the derived classes add no state that these functions need.
class thread_group {
 public:
  __ROSEHIP_DEVICE unsigned size() const { return size_; }
  __ROSEHIP_DEVICE unsigned num_threads() const { return size_; }
  __ROSEHIP_DEVICE unsigned thread_rank() const { return rank_; }
  __ROSEHIP_DEVICE unsigned cg_type() const { return type_; }

  __ROSEHIP_DEVICE bool is_valid() const {
    const bool spans_blocks = type_ == internal::cg_grid || type_ == internal::cg_multi_grid;
    return !spans_blocks || __rosehip_cooperative_state() != nullptr;
  }

  __ROSEHIP_DEVICE void sync() const {
    switch (type_) {
      case internal::cg_multi_grid:
        return __rosehip::sync_all_grids();
      case internal::cg_grid:
        return __rosehip::sync_grid();
      case internal::cg_workgroup:
        return __syncthreads();
      default:
        return __syncwarp();
    }
  }

  // The lanes of this warp that belong to the group.
  __ROSEHIP_DEVICE __rosehip::lane_mask __members() const { return members_; }

 protected:
  __ROSEHIP_DEVICE thread_group(internal::group_type type, unsigned size, unsigned rank,
                                __rosehip::lane_mask members = ~0ull)
      : type_(type), size_(size), rank_(rank), members_(members) {}

 private:
  internal::group_type type_;
  unsigned size_;
  unsigned rank_;
  __rosehip::lane_mask members_;
};

class thread_block : public thread_group {
 public:
  __ROSEHIP_DEVICE static unsigned size() { return __rosehip::threads_in_block(); }
  __ROSEHIP_DEVICE static unsigned num_threads() { return size(); }
  __ROSEHIP_DEVICE static unsigned thread_rank() { return __rosehip::rank_in_block(); }
  __ROSEHIP_DEVICE static unsigned block_rank() { return __rosehip::block_rank(); }
  __ROSEHIP_DEVICE static bool is_valid() { return true; }
  __ROSEHIP_DEVICE static void sync() { __syncthreads(); }
  __ROSEHIP_DEVICE static dim3 group_index() { return blockIdx; }
  __ROSEHIP_DEVICE static dim3 thread_index() { return threadIdx; }
  __ROSEHIP_DEVICE static dim3 group_dim() { return blockDim; }
  __ROSEHIP_DEVICE static dim3 dim_threads() { return blockDim; }

 private:
  friend __device__ thread_block this_thread_block();
  __ROSEHIP_DEVICE thread_block() : thread_group(internal::cg_workgroup, size(), thread_rank()) {}
};

class grid_group : public thread_group {
 public:
  __ROSEHIP_DEVICE void sync() const { __rosehip::sync_grid(); }
  __ROSEHIP_DEVICE static unsigned block_rank() { return __rosehip::block_rank(); }
  __ROSEHIP_DEVICE static unsigned num_blocks() { return __rosehip::blocks_in_grid(); }
  __ROSEHIP_DEVICE static dim3 block_index() { return blockIdx; }
  __ROSEHIP_DEVICE static dim3 group_dim() { return gridDim; }
  __ROSEHIP_DEVICE static dim3 dim_blocks() { return gridDim; }

 private:
  friend __device__ grid_group this_grid();
  __ROSEHIP_DEVICE grid_group()
      : thread_group(internal::cg_grid, num_blocks() * thread_block::size(),
                     __rosehip::rank_in_grid()) {}
};

class multi_grid_group : public thread_group {
 public:
  __ROSEHIP_DEVICE void sync() const { __rosehip::sync_all_grids(); }
  __ROSEHIP_DEVICE static unsigned num_grids() {
    return __rosehip::cooperative_launch().grid_count;
  }
  __ROSEHIP_DEVICE static unsigned grid_rank() { return __rosehip::cooperative_launch().grid_rank; }

 private:
  friend __device__ multi_grid_group this_multi_grid();
  // Outside a cooperative launch the group is empty, so that a kernel can still ask is_valid.
  __ROSEHIP_DEVICE explicit multi_grid_group(const __rosehip_cooperative* launch)
      : thread_group(internal::cg_multi_grid,
                     launch ? static_cast<unsigned>(launch->threads_in_all_grids) : 0,
                     (launch ? static_cast<unsigned>(launch->threads_in_earlier_grids) : 0) +
                         __rosehip::rank_in_grid()) {}
};

__ROSEHIP_DEVICE thread_block this_thread_block() { return thread_block(); }
__ROSEHIP_DEVICE grid_group this_grid() { return grid_group(); }
__ROSEHIP_DEVICE multi_grid_group this_multi_grid() {
  return multi_grid_group(__rosehip_cooperative_state());
}

template <class Group>
__ROSEHIP_DEVICE unsigned group_size(const Group& group) {
  return group.size();
}
template <class Group>
__ROSEHIP_DEVICE unsigned thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__ROSEHIP_DEVICE bool is_valid(const Group& group) {
  return group.is_valid();
}
template <class Group>
__ROSEHIP_DEVICE void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
