// AMD's cross-lane instructions, each as a rule for which lane to read, over ds_bpermute.
//
// Patterns are constants in the caller, so each function inlines to the one rule that it uses.
#include "amdgcn.h"

namespace {

constexpr int no_lane = -1;

__ROSEHIP_DEVICE int lane() { return static_cast<int>(__rosehip_lane_id()); }
__ROSEHIP_DEVICE bool is_active(int source) { return active_lanes() >> (source & 63) & 1; }

// Two bits of `pattern` for each lane of a group of four.
__ROSEHIP_DEVICE int quad_source(unsigned pattern) {
  return (lane() & ~3) | (pattern >> 2 * (lane() & 3) & 3);
}

// Data-parallel primitives work on rows of 16 lanes.
__ROSEHIP_DEVICE int dpp_source(unsigned control) {
  if (control < 0x100) return quad_source(control);
  const int self = lane(), row = self & ~15, column = self & 15, amount = control & 15;
  const int last = static_cast<int>(warp_size()) - 1;
  switch (control & ~15u) {
    case 0x100:  // row_shl
      return column + amount < 16 ? self + amount : no_lane;
    case 0x110:  // row_shr
      return column >= amount ? self - amount : no_lane;
    case 0x120:  // row_ror
      return row | ((column - amount) & 15);
    case 0x150:  // row_share
      return row | amount;
    case 0x160:  // row_xmask
      return self ^ amount;
  }
  switch (control) {
    case 0x130:  // wave_shl
      return self < last ? self + 1 : no_lane;
    case 0x134:  // wave_rol
      return (self + 1) & last;
    case 0x138:  // wave_shr
      return self - 1;
    case 0x13c:  // wave_ror
      return (self - 1) & last;
    case 0x140:  // row_mirror
      return self ^ 15;
    case 0x141:  // row_half_mirror
      return self ^ 7;
    case 0x142:  // row_bcast:15
      return row - 1;
    case 0x143:  // row_bcast:31
      return self >= 32 ? 31 : no_lane;
    default:
      __builtin_trap();
  }
}

// Reads `source` even when it is no lane, since every active lane must take part in the read.
template <class T>
__ROSEHIP_DEVICE T read_or(T value, int source, T otherwise) {
  const T found = read_lane(value, source == no_lane ? lane() : source);
  return is_active(source) && source != no_lane ? found : otherwise;
}

template <class T>
__ROSEHIP_DEVICE T update_dpp(T old, T value, unsigned control, unsigned rows, unsigned banks,
                              bool zero_fill) {
  const T moved = read_or(value, dpp_source(control), zero_fill ? T(0) : old);
  const bool enabled =
      (rows == 15 || rows >> (lane() >> 4) & 1) && (banks == 15 || banks >> (lane() >> 2 & 3) & 1);
  return enabled ? moved : old;
}

// A swizzle stays within 32 lanes.
__ROSEHIP_DEVICE int swizzle_source(unsigned pattern) {
  const unsigned self = lane() & 31, upper = lane() & 32;
  const unsigned kept = pattern & 31, second = pattern >> 5 & 31;
  if (pattern >= 0xe000) {
    return upper | (self & kept) | __builtin_bitreverse32(self) >> 27 >> count_lanes(kept);
  }
  if (pattern >= 0xc000) {
    const unsigned rotated = pattern & 0x400 ? self - second : self + second;
    return upper | (self & kept) | (rotated & ~kept & 31);
  }
  if (pattern >= 0x8000) return quad_source(pattern);
  return upper | (((self & kept) | second) ^ pattern >> 10);
}

// Four bits of high:low for each lane of a row pick a column of `row`.
__ROSEHIP_DEVICE int permute_row(int old, int value, int row, unsigned low, unsigned high,
                                 bool zero_fill) {
  const int column = (lane() & 8 ? high : low) >> 4 * (lane() & 7) & 15;
  return read_or(value, row | column, zero_fill ? 0 : old);
}

// `predicate` is LLVM's number for an integer comparison.
template <class Unsigned, class Signed>
__ROSEHIP_DEVICE bool compare_integers(Unsigned a, Unsigned b, unsigned predicate) {
  constexpr unsigned equal = 32, not_equal = 33, first_unsigned = 34, first_signed = 38;
  if (predicate == equal || predicate == not_equal) return (a == b) == (predicate == equal);
  // Each run of four is: greater, greater or equal, less, less or equal.
  const unsigned relation = (predicate - first_unsigned) % 4;
  const bool less = predicate >= first_signed ? Signed(a) < Signed(b) : a < b;
  return a == b ? relation & 1 : less == (relation >= 2);
}

// LLVM's number for a floating-point comparison has a bit for each outcome that makes it true.
template <class Float>
__ROSEHIP_DEVICE bool compare_floats(Float a, Float b, unsigned predicate) {
  return predicate & (a == b ? 1 : a > b ? 2 : a < b ? 4 : 8);
}

}  // namespace

// The all-lanes cases spell the lane's number, so that the usual idiom for it folds to just that.
AMDGCN("mbcnt.lo", unsigned, count_low_lanes, (unsigned lanes, unsigned base)) {
  const unsigned below = warp_size() == 32 || lane() < 32 ? lane() : 32;
  return base + (lanes == ~0u ? below : count_lanes(lanes & lanes_below(below)));
}
AMDGCN("mbcnt.hi", unsigned, count_high_lanes, (unsigned lanes, unsigned base)) {
  const unsigned below = lane() - count_low_lanes(~0u, 0);
  return base + (lanes == ~0u ? below : count_lanes(lanes & lanes_below(below)));
}

AMDGCN("readlane.i32", int, read_one_lane, (int value, unsigned source)) {
  return __builtin_amdgcn_readfirstlane(read_lane(value, source));
}
AMDGCN("writelane.i32", int, write_one_lane, (int value, unsigned target, int old)) {
  return __rosehip_lane_id() == target % warp_size() ? value : old;
}

#define UPDATE_DPP(suffix, T)                                                                 \
  AMDGCN("update.dpp." #suffix, T, update_dpp_##suffix,                                       \
         (T old, T value, unsigned control, unsigned rows, unsigned banks, bool zero_fill)) { \
    return update_dpp(old, value, control, rows, banks, zero_fill);                           \
  }
UPDATE_DPP(i32, int)
UPDATE_DPP(i64, long long)

// Three bits of `pattern` for each lane of a group of eight.
AMDGCN("mov.dpp8.i32", int, move_dpp8, (int value, unsigned pattern)) {
  return read_or(value, (lane() & ~7) | (pattern >> 3 * (lane() & 7) & 7), 0);
}

AMDGCN("ds.swizzle", int, swizzle, (int value, unsigned pattern)) {
  return read_or(value, swizzle_source(pattern), 0);
}

// Each lane sends to another. A lane finds its senders with one ballot for each bit of its number;
// the highest wins, and a lane with none gets zero.
AMDGCN("ds.permute", int, send_to_lane, (int address, int value)) {
  lane_mask senders = active_lanes();
#pragma unroll
  for (unsigned bit = 1; bit < 64; bit *= 2) {
    if (bit == warp_size()) break;
    const lane_mask with_bit = ballot(address >> 2 & bit);
    senders &= lane() & bit ? with_bit : ~with_bit;
  }
  return read_or(value, highest_lane(senders), 0);
}

AMDGCN("permlane16.i32", int, permute_own_row,
       (int old, int value, unsigned low, unsigned high, bool, bool zero_fill)) {
  return permute_row(old, value, lane() & ~15, low, high, zero_fill);
}
AMDGCN("permlanex16.i32", int, permute_other_row,
       (int old, int value, unsigned low, unsigned high, bool, bool zero_fill)) {
  return permute_row(old, value, (lane() & ~15) ^ 16, low, high, zero_fill);
}
AMDGCN("permlane64.i32", int, swap_halves, (int value)) {
  return read_lane(value, lane() ^ (warp_size() == 64 ? 32 : 0));
}

#define COMPARE(family, suffix, T, ...)                                                           \
  AMDGCN(#family ".i64." #suffix, lane_mask, family##_##suffix, (T a, T b, unsigned predicate)) { \
    return ballot(__VA_ARGS__(a, b, predicate));                                                  \
  }
COMPARE(icmp, i32, unsigned, compare_integers<unsigned, int>)
COMPARE(icmp, i64, unsigned long, compare_integers<unsigned long, long>)
COMPARE(fcmp, f32, float, compare_floats)
COMPARE(fcmp, f64, double, compare_floats)

AMDGCN("inverse.ballot.i32", bool, is_lane_of_32, (unsigned lanes)) { return lanes >> lane() & 1; }
AMDGCN("inverse.ballot.i64", bool, is_lane_of_64, (lane_mask lanes)) { return lanes >> lane() & 1; }
