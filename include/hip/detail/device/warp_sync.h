// Warp functions that name the lanes taking part. Disjoint groups may make one call together.
#pragma once

#include <hip/detail/device/barriers.h>
#include <hip/detail/device/warp.h>

namespace __rosehip {

template <class Mask>
__ROSEHIP_DEVICE lane_mask checked_mask(Mask mask) {
  static_assert(number<Mask>::is_integer && sizeof(Mask) == 8,
                "a lane mask must be a 64-bit integer, since a warp may have 64 lanes");
  return static_cast<lane_mask>(mask);
}

}  // namespace __rosehip

#ifndef HIP_DISABLE_WARP_SYNC_BUILTINS

template <class Mask>
__ROSEHIP_DEVICE void __syncwarp(Mask mask) {
  __rosehip::checked_mask(mask);
  __syncwarp();
}

template <class Mask>
__ROSEHIP_DEVICE unsigned long long __ballot_sync(Mask mask, int predicate) {
  return __ballot(predicate) & __rosehip::checked_mask(mask);
}
template <class Mask>
__ROSEHIP_DEVICE int __any_sync(Mask mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
template <class Mask>
__ROSEHIP_DEVICE int __all_sync(Mask mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}

template <class Mask, class T>
__ROSEHIP_DEVICE unsigned long long __match_any_sync(Mask mask, T value) {
  return __match_any(value) & __rosehip::checked_mask(mask);
}
template <class Mask, class T>
__ROSEHIP_DEVICE unsigned long long __match_all_sync(Mask mask, T value, int* all_match) {
  const unsigned long long members = __ballot_sync(mask, true);
  *all_match = __rosehip::all_lanes_match(members, value);
  return *all_match ? members : 0;
}

#define __ROSEHIP_SYNC_SHUFFLE(name, implementation, Selector)                                \
  template <class Mask, class T>                                                              \
  __ROSEHIP_DEVICE T name(Mask mask, __attribute__((maybe_undef)) T value, Selector selector, \
                          int width = warpSize) {                                             \
    __rosehip::checked_mask(mask);                                                            \
    return __rosehip::implementation(value, static_cast<unsigned>(selector),                  \
                                     static_cast<unsigned>(width));                           \
  }
__ROSEHIP_SYNC_SHUFFLE(__shfl_sync, shuffle, int)
__ROSEHIP_SYNC_SHUFFLE(__shfl_up_sync, shuffle_up, unsigned)
__ROSEHIP_SYNC_SHUFFLE(__shfl_down_sync, shuffle_down, unsigned)
__ROSEHIP_SYNC_SHUFFLE(__shfl_xor_sync, shuffle_xor, int)
#undef __ROSEHIP_SYNC_SHUFFLE

#define __ROSEHIP_SYNC_REDUCE(name, combined)                               \
  template <class Mask, class T>                                            \
  __ROSEHIP_DEVICE T name(Mask mask, T value) {                             \
    return __rosehip::reduce_lanes(__ballot_sync(mask, true), value,        \
                                   [](T a, T b) -> T { return combined; }); \
  }
// A NaN loses to any number, as in fmin and fmax.
__ROSEHIP_SYNC_REDUCE(__reduce_min_sync, b < a || a != a ? b : a)
__ROSEHIP_SYNC_REDUCE(__reduce_max_sync, a < b || a != a ? b : a)
__ROSEHIP_SYNC_REDUCE(__reduce_add_sync, a + b)
__ROSEHIP_SYNC_REDUCE(__reduce_and_sync, (a & b))
__ROSEHIP_SYNC_REDUCE(__reduce_or_sync, a | b)
__ROSEHIP_SYNC_REDUCE(__reduce_xor_sync, a ^ b)
#undef __ROSEHIP_SYNC_REDUCE

#endif
