// Prefix scans over a tile or a coalesced group.
#pragma once

#include <hip/cooperative_groups/hip_reduce.h>

namespace cooperative_groups {

template <class T, class Combine = plus<T>>
__ROSEHIP_DEVICE T inclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  return __rosehip::scan_lanes(group.__members(), value, combine);
}

// The first thread gets a value-initialised T.
template <class Group, class T, class Combine = plus<T>>
__ROSEHIP_DEVICE T exclusive_scan(const Group& group, T value, Combine combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

}  // namespace cooperative_groups
