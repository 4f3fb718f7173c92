// The groups that lie within one warp: tiles, coalesced groups, and the partitions that make them.
#pragma once

#include <hip/detail/device/warp.h>
#include <hip/detail/groups/blocks.h>

namespace cooperative_groups {

// Any set of a warp's lanes, ranked in order of lane. Masks in results have one bit for each rank.
class coalesced_group : public thread_group {
 public:
  __ROSEHIP_DEVICE explicit coalesced_group(__rosehip::lane_mask members, unsigned part = 0,
                                            unsigned parts = 1)
      : coalesced_group(thread_group_of(members), part, parts) {}

  __ROSEHIP_DEVICE static void sync() { __syncwarp(); }
  __ROSEHIP_DEVICE unsigned meta_group_rank() const { return part_; }
  __ROSEHIP_DEVICE unsigned meta_group_size() const { return parts_; }

  template <class T>
  __ROSEHIP_DEVICE T shfl(T value, int source) const {
    return read_rank(value, static_cast<unsigned>(source) % size());
  }
  template <class T>
  __ROSEHIP_DEVICE T shfl_up(T value, unsigned delta) const {
    return read_rank(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  __ROSEHIP_DEVICE T shfl_down(T value, unsigned delta) const {
    return read_rank(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  __ROSEHIP_DEVICE int any(int predicate) const { return (__ballot(predicate) & __members()) != 0; }
  __ROSEHIP_DEVICE int all(int predicate) const { return !any(!predicate); }
  __ROSEHIP_DEVICE unsigned long long ballot(int predicate) const {
    return by_rank(__ballot(predicate));
  }
  template <class T>
  __ROSEHIP_DEVICE unsigned long long match_any(T value) const {
    return by_rank(__match_any(value));
  }
  template <class T>
  __ROSEHIP_DEVICE unsigned long long match_all(T value, int& all_match) const {
    all_match = __rosehip::all_lanes_match(__members(), value);
    return ballot(all_match);
  }

 protected:
  struct layout {
    internal::group_type type;
    unsigned size, rank;
    __rosehip::lane_mask members;
  };
  __ROSEHIP_DEVICE coalesced_group(layout group, unsigned part, unsigned parts)
      : thread_group(group.type, group.size, group.rank, group.members),
        part_(part),
        parts_(parts) {}

 private:
  __ROSEHIP_DEVICE static layout thread_group_of(__rosehip::lane_mask members) {
    return {internal::cg_coalesced_group, __rosehip::count_lanes(members),
            __rosehip::count_lanes(members & __rosehip::lanes_below(__lane_id())), members};
  }

  template <class T>
  __ROSEHIP_DEVICE T read_rank(T value, unsigned rank) const {
    return __rosehip::read_lane(value, __rosehip::lane_of_rank(__members(), rank));
  }

  __ROSEHIP_DEVICE unsigned long long by_rank(__rosehip::lane_mask lanes) const {
    if (cg_type() == internal::cg_tiled_group) {
      return (lanes & __members()) >> (__lane_id() - thread_rank());
    }
    unsigned long long ranks = 0;
    for (unsigned lane = __rosehip::warp_size(); lane-- != 0;) {
      ranks = __members() >> lane & 1 ? ranks << 1 | (lanes >> lane & 1) : ranks;
    }
    return ranks;
  }

  unsigned part_;
  unsigned parts_;
};

// Consecutive lanes, from a multiple of the tile's width. A block's last tile may be short.
class tiled_group : public coalesced_group {
 public:
  __ROSEHIP_DEVICE tiled_group(const thread_group& parent, unsigned width)
      : coalesced_group(tile_of(parent, width), parent.thread_rank() / width,
                        (parent.size() + width - 1) / width) {}

 private:
  __ROSEHIP_DEVICE static layout tile_of(const thread_group& parent, unsigned width) {
    __ROSEHIP_REQUIRE(__builtin_popcount(width) == 1 && width <= __rosehip::warp_size(),
                      "a tile's size is a power of two, at most warpSize");
    const unsigned rank = parent.thread_rank() & (width - 1);
    const unsigned left = parent.size() - (parent.thread_rank() - rank);
    const unsigned size = left < width ? left : width;
    return {internal::cg_tiled_group, size, rank,
            __rosehip::first_lanes(size) << (__lane_id() - rank)};
  }
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public tiled_group {
  static_assert(Size != 0 && Size <= 64 && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two, at most warpSize");

 public:
  __ROSEHIP_DEVICE static constexpr unsigned size() { return Size; }
  __ROSEHIP_DEVICE static constexpr unsigned num_threads() { return Size; }
  __ROSEHIP_DEVICE static unsigned thread_rank() { return __rosehip::rank_in_block() % Size; }

  template <class T>
  __ROSEHIP_DEVICE T shfl(T value, int source) const {
    return __rosehip::shuffle(value, static_cast<unsigned>(source), Size);
  }
  template <class T>
  __ROSEHIP_DEVICE T shfl_up(T value, unsigned delta) const {
    return __rosehip::shuffle_up(value, delta, Size);
  }
  template <class T>
  __ROSEHIP_DEVICE T shfl_down(T value, unsigned delta) const {
    return __rosehip::shuffle_down(value, delta, Size);
  }
  template <class T>
  __ROSEHIP_DEVICE T shfl_xor(T value, unsigned flipped) const {
    return __rosehip::shuffle_xor(value, flipped, Size);
  }

 protected:
  __ROSEHIP_DEVICE explicit thread_block_tile(const thread_group& parent)
      : tiled_group(parent, Size) {}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  __ROSEHIP_DEVICE explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<Size>(parent) {}
};

__ROSEHIP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__ROSEHIP_DEVICE thread_group this_thread() { return coalesced_group(__lanemask_eq()); }

template <unsigned Size, class Parent>
__ROSEHIP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(!__is_same(Parent, coalesced_group), "only a block or a tile has fixed tiles");
  return thread_block_tile<Size, Parent>(parent);
}

namespace internal {
// Splits a set of lanes into runs of `size` consecutive ranks.
__ROSEHIP_DEVICE coalesced_group split_ranks(const thread_group& parent, unsigned size) {
  const unsigned part = parent.thread_rank() / size;
  const unsigned end = (part + 1) * size < parent.size() ? (part + 1) * size : parent.size();
  const unsigned first_lane = __rosehip::lane_of_rank(parent.__members(), part * size);
  const unsigned last_lane = __rosehip::lane_of_rank(parent.__members(), end - 1);
  const __rosehip::lane_mask run = __rosehip::first_lanes(last_lane + 1 - first_lane) << first_lane;
  return coalesced_group(parent.__members() & run, part, (parent.size() + size - 1) / size);
}
}  // namespace internal

__ROSEHIP_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return internal::split_ranks(parent, size);
}
__ROSEHIP_DEVICE tiled_group tiled_partition(const tiled_group& parent, unsigned size) {
  return size < parent.size() ? tiled_group(parent, size) : parent;
}
__ROSEHIP_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  if (parent.cg_type() == internal::cg_coalesced_group) return internal::split_ranks(parent, size);
  return tiled_group(parent, size);
}

__ROSEHIP_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  const __rosehip::lane_mask chosen = __ballot(side);
  return coalesced_group(parent.__members() & __activemask() & (side ? chosen : ~chosen), side, 2);
}

}  // namespace cooperative_groups
