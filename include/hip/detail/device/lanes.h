// Moving and combining values among a warp's lanes: the base of every warp and group function.
#pragma once

#include <hip/detail/intrinsics.h>
#include <hip/detail/traits.h>

namespace __rosehip {

// One bit for each lane of a warp.
using lane_mask = unsigned long long;

__ROSEHIP_DEVICE unsigned warp_size() { return __builtin_amdgcn_wavefrontsize(); }

// The first `count` lanes, for a count from 1 to 64.
__ROSEHIP_DEVICE lane_mask first_lanes(unsigned count) { return ~0ull >> (64 - count); }
__ROSEHIP_DEVICE lane_mask lanes_below(unsigned lane) { return (1ull << lane) - 1; }
__ROSEHIP_DEVICE unsigned count_lanes(lane_mask lanes) { return __builtin_popcountll(lanes); }
__ROSEHIP_DEVICE int highest_lane(lane_mask lanes) { return 63 - __builtin_clzg(lanes, 64); }

__ROSEHIP_DEVICE lane_mask ballot(bool vote) { return __builtin_amdgcn_ballot_w64(vote); }
__ROSEHIP_DEVICE lane_mask active_lanes() { return ballot(true); }

// The position of the set bit that has `rank` set bits below it. There must be one.
__ROSEHIP_DEVICE unsigned lane_of_rank(lane_mask lanes, unsigned rank) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = 32; step != 0; step /= 2) {
    lane += count_lanes(lanes & lanes_below(lane + step)) <= rank ? step : 0;
  }
  return lane;
}

// Passes any trivially copyable value through `move`, 32 bits at a time.
template <class T, class Move>
__ROSEHIP_DEVICE T move_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int& word : words) word = move(word);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

template <class T>
__ROSEHIP_DEVICE T read_lane(T value, unsigned lane) {
  return move_words(value, [lane](int word) __attribute__((always_inline)) {
    return __builtin_amdgcn_ds_bpermute(static_cast<int>(lane << 2), word);
  });
}

// The shuffles work within segments of `width` lanes, a power of two.
template <class T>
__ROSEHIP_DEVICE T shuffle(T value, unsigned source, unsigned width) {
  return read_lane(value, (__rosehip_lane_id() & -width) + (source & (width - 1)));
}

template <class T>
__ROSEHIP_DEVICE T shuffle_up(T value, unsigned delta, unsigned width) {
  const unsigned self = __rosehip_lane_id();
  return read_lane(value, delta <= (self & (width - 1)) ? self - delta : self);
}

template <class T>
__ROSEHIP_DEVICE T shuffle_down(T value, unsigned delta, unsigned width) {
  const unsigned self = __rosehip_lane_id();
  return read_lane(value, delta < width - (self & (width - 1)) ? self + delta : self);
}

// A lane may read from an earlier segment, but not from a later one.
template <class T>
__ROSEHIP_DEVICE T shuffle_xor(T value, unsigned flipped, unsigned width) {
  const unsigned self = __rosehip_lane_id();
  const unsigned partner = self ^ flipped;
  return read_lane(value, partner < (self & -width) + width ? partner : self);
}

// The active lanes whose value has the same bits as this lane's.
template <class T>
__ROSEHIP_DEVICE lane_mask matching_lanes(T value) {
  const auto bits = bits_of(value);
  lane_mask matching = 0;
  // Each round settles one distinct value, with no lane leaving the loop before the others.
  for (lane_mask left = active_lanes(); left != 0;) {
    const bool same = bits == read_lane(bits, __builtin_ctzll(left));
    const lane_mask settled = ballot(same);
    matching = same ? settled : matching;
    left &= ~settled;
  }
  return matching;
}

// Whether the active ones of `members` all have the same bits.
template <class T>
__ROSEHIP_DEVICE bool all_lanes_match(lane_mask members, T value) {
  const auto bits = bits_of(value);
  const bool same = bits == read_lane(bits, highest_lane(members & active_lanes()));
  return (ballot(!same) & members) == 0;
}

// Combines the values of `members` up to and including this lane, in order of lane.
template <class T, class Combine>
__ROSEHIP_DEVICE T scan_lanes(lane_mask members, T value, Combine combine) {
  const int self = static_cast<int>(__rosehip_lane_id());
  // Pointer jumping: `earlier` is the last member that `value` does not cover yet, or -1.
  int earlier = highest_lane(members & lanes_below(self));
  for (unsigned covered = 1; covered < warp_size(); covered *= 2) {
    const int source = earlier < 0 ? self : earlier;
    const T before = read_lane(value, source);
    if (earlier >= 0) value = combine(before, value);
    earlier = read_lane(earlier, source);
  }
  return value;
}

// Gives every lane the combined value of its segment of `width` lanes, which are all active.
template <class T, class Combine>
__ROSEHIP_DEVICE T reduce_segment(unsigned width, T value, Combine combine) {
  for (unsigned distance = width / 2; distance != 0; distance /= 2) {
    value = combine(value, read_lane(value, __rosehip_lane_id() ^ distance));
  }
  return value;
}

// Gives every member the combined value of `members`, which are all active.
template <class T, class Combine>
__ROSEHIP_DEVICE T reduce_lanes(lane_mask members, T value, Combine combine) {
  if (members == first_lanes(warp_size())) return reduce_segment(warp_size(), value, combine);
  return read_lane(scan_lanes(members, value, combine), highest_lane(members));
}

}  // namespace __rosehip
