// Reductions over a tile or a coalesced group, and the usual operations to reduce with.
#pragma once

#include <hip/hip_cooperative_groups.h>

namespace cooperative_groups {

#define __ROSEHIP_GROUP_OPERATION(name, combined)                         \
  template <class T>                                                      \
  struct name {                                                           \
    __ROSEHIP_DEVICE T operator()(T a, T b) const { return T(combined); } \
  };
__ROSEHIP_GROUP_OPERATION(plus, a + b)
__ROSEHIP_GROUP_OPERATION(less, b < a ? b : a)
__ROSEHIP_GROUP_OPERATION(greater, a < b ? b : a)
__ROSEHIP_GROUP_OPERATION(bit_and, (a & b))
__ROSEHIP_GROUP_OPERATION(bit_or, a | b)
__ROSEHIP_GROUP_OPERATION(bit_xor, a ^ b)
#undef __ROSEHIP_GROUP_OPERATION

template <class T, class Combine>
__ROSEHIP_DEVICE T reduce(const coalesced_group& group, T value, Combine combine) {
  return __rosehip::reduce_lanes(group.__members(), value, combine);
}

template <unsigned Size, class T, class Combine>
__ROSEHIP_DEVICE T reduce(const thread_block_tile<Size>& tile, T value, Combine combine) {
  if (thread_block::size() % Size == 0) return __rosehip::reduce_segment(Size, value, combine);
  return __rosehip::reduce_lanes(tile.__members(), value, combine);
}

}  // namespace cooperative_groups
