// Warp functions that involve whichever lanes are active: votes, shuffles and matches.
#pragma once

#include <hip/detail/device/coordinates.h>
#include <hip/detail/device/lanes.h>

__ROSEHIP_DEVICE unsigned long long __ballot(int predicate) { return __rosehip::ballot(predicate); }
__ROSEHIP_DEVICE unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
__ROSEHIP_DEVICE unsigned long long __activemask() { return __rosehip::active_lanes(); }
__ROSEHIP_DEVICE int __any(int predicate) { return __ballot(predicate) != 0; }
__ROSEHIP_DEVICE int __all(int predicate) { return __ballot(!predicate) == 0; }

// As on AMD hardware, the masks of other lanes hold only the active ones.
__ROSEHIP_DEVICE __UINT64_TYPE__ __lanemask_eq() { return 1ull << __lane_id(); }
__ROSEHIP_DEVICE __UINT64_TYPE__ __lanemask_lt() { return __activemask() & (__lanemask_eq() - 1); }
__ROSEHIP_DEVICE __UINT64_TYPE__ __lanemask_gt() { return __activemask() & (~1ull << __lane_id()); }

// A lane may pass a variable that it never set, if no lane reads it: hence maybe_undef.
#define __ROSEHIP_SHUFFLE(name, implementation, T, Selector)                       \
  __ROSEHIP_DEVICE T name(__attribute__((maybe_undef)) T value, Selector selector, \
                          int width = warpSize) {                                  \
    return __rosehip::implementation(value, static_cast<unsigned>(selector),       \
                                     static_cast<unsigned>(width));                \
  }

// The 16-bit floating-point headers add their types with this too.
#define __ROSEHIP_SHUFFLES(T)                               \
  __ROSEHIP_SHUFFLE(__shfl, shuffle, T, int)                \
  __ROSEHIP_SHUFFLE(__shfl_up, shuffle_up, T, unsigned)     \
  __ROSEHIP_SHUFFLE(__shfl_down, shuffle_down, T, unsigned) \
  __ROSEHIP_SHUFFLE(__shfl_xor, shuffle_xor, T, int)

__ROSEHIP_SHUFFLES(int)
__ROSEHIP_SHUFFLES(unsigned)
__ROSEHIP_SHUFFLES(long)
__ROSEHIP_SHUFFLES(unsigned long)
__ROSEHIP_SHUFFLES(long long)
__ROSEHIP_SHUFFLES(unsigned long long)
__ROSEHIP_SHUFFLES(float)
__ROSEHIP_SHUFFLES(double)

template <class T>
__ROSEHIP_DEVICE unsigned long long __match_any(T value) {
  return __rosehip::matching_lanes(value);
}

template <class T>
__ROSEHIP_DEVICE unsigned long long __match_all(T value, int* all_match) {
  const unsigned long long active = __activemask();
  *all_match = __rosehip::all_lanes_match(active, value);
  return *all_match ? active : 0;
}

// Thin names for AMD's cross-lane instructions. An address is four times a lane.
__ROSEHIP_DEVICE unsigned __mbcnt_lo(unsigned lanes, unsigned base) {
  return __builtin_amdgcn_mbcnt_lo(lanes, base);
}
__ROSEHIP_DEVICE unsigned __mbcnt_hi(unsigned lanes, unsigned base) {
  return __builtin_amdgcn_mbcnt_hi(lanes, base);
}

#define __ROSEHIP_PERMUTES(suffix, T)                                            \
  __ROSEHIP_DEVICE T __hip_ds_bpermute##suffix(int address, T value) {           \
    return __rosehip::bit_cast<T>(                                               \
        __builtin_amdgcn_ds_bpermute(address, __rosehip::bit_cast<int>(value))); \
  }                                                                              \
  __ROSEHIP_DEVICE T __hip_ds_permute##suffix(int address, T value) {            \
    return __rosehip::bit_cast<T>(                                               \
        __builtin_amdgcn_ds_permute(address, __rosehip::bit_cast<int>(value)));  \
  }                                                                              \
  template <int Pattern>                                                         \
  __ROSEHIP_DEVICE T __hip_ds_swizzle##suffix##_N(T value) {                     \
    return __rosehip::bit_cast<T>(                                               \
        __builtin_amdgcn_ds_swizzle(__rosehip::bit_cast<int>(value), Pattern));  \
  }
__ROSEHIP_PERMUTES(, unsigned)
__ROSEHIP_PERMUTES(f, float)
#undef __ROSEHIP_PERMUTES

#define __hip_ds_swizzle(value, pattern) __hip_ds_swizzle_N<(pattern)>((value))
#define __hip_ds_swizzlef(value, pattern) __hip_ds_swizzlef_N<(pattern)>((value))
#define __hip_move_dpp(value, control, rows, banks, zero_fill) \
  __builtin_amdgcn_mov_dpp(static_cast<int>(value), (control), (rows), (banks), (zero_fill))
