// Warp functions and groups within a warp, at the width `W` that the including file is built for.
#pragma once

#include <hip/cooperative_groups/hip_scan.h>

#include "threads.h"

namespace cg = cooperative_groups;

// The lanes of `thread`'s warp whose threads satisfy `test`.
template <class Test>
unsigned long long lanes_where(int thread, Test test) {
  unsigned long long lanes = 0;
  for (int lane = 0; lane < W; ++lane) lanes |= (test(thread / W * W + lane) ? 1ull : 0) << lane;
  return lanes;
}

// The sum of the threads of `thread`'s warp that satisfy `test`.
template <class Test>
int sum_where(int thread, Test test) {
  int sum = 0;
  for (int other = thread / W * W; other < thread / W * W + W; ++other)
    sum += test(other) ? other : 0;
  return sum;
}

WARP_TEST(lanes_follow_the_flat_thread_index) {
  const auto found = per_thread<Ints<3>>(1, dim3(5, 7, 3), [](int) -> Ints<3> {
    return {warpSize, int(__lane_id()), int(__mbcnt_hi(~0u, __mbcnt_lo(~0u, 0)))};
  });
  check_each(found, [](int t) -> Ints<3> { return {W, t % W, t % W}; });
  int reported = 0;
  CHECK_HIP(hipDeviceGetAttribute(&reported, hipDeviceAttributeWarpSize, 0));
  CHECK_EQ(reported, W);
}

WARP_TEST(shuffles_stay_within_their_segment) {
  for (int width = 1; width <= W; width *= 2) {
    for (int step : {0, 1, 5, W / 2, W - 1}) {
      const auto found = per_thread<Ints<5>>(1, 2 * W, [=](int t) -> Ints<5> {
        return {__shfl(t, step, width), __shfl(t, t - step, width), __shfl_up(t, step, width),
                __shfl_down(t, step, width), __shfl_xor(t, step, width)};
      });
      check_each(found, [=](int t) -> Ints<5> {
        const int start = t / width * width, end = start + width;
        return {start + step % width, start + (t + W - step) % width,
                t - step >= start ? t - step : t, t + step < end ? t + step : t,
                (t ^ step) < end ? t ^ step : t};
      });
    }
  }
}

WARP_TEST(shuffles_move_wide_values_whole) {
  const auto found = per_thread<Masks<3>>(1, W, [](int t) -> Masks<3> {
    const uint3 parts = __shfl_xor_sync(~0ull, make_uint3(t, 2 * t, 3 * t), 3);
    return {__shfl_xor(scramble(t), 1), static_cast<unsigned long long>(__shfl(t * 1e15, 7)),
            parts.x + parts.y + parts.z};
  });
  check_each(found, [](int t) -> Masks<3> {
    return {scramble(t ^ 1), 7'000'000'000'000'000, 6ull * (t ^ 3)};
  });
}

WARP_TEST(votes_count_only_active_lanes) {
  constexpr int threads = W + 11;
  const auto found = per_thread<Masks<6>>(1, threads, [](int t) -> Masks<6> {
    if (t % 3 == 0) return {};
    return {__activemask(),  __ballot(t & 1),          __lanemask_lt(),
            __lanemask_gt(), 0ull + __all(t % 3 != 0), 0ull + __any(t % 3 == 0 || t == 2)};
  });
  check_each(found, [](int t) -> Masks<6> {
    if (t % 3 == 0) return {};
    const auto active = lanes_where(t, [](int u) { return u < threads && u % 3 != 0; });
    return {active,
            active & lanes_where(t, [](int u) { return u & 1; }),
            active & lanes_where(t, [=](int u) { return u < t; }),
            active & lanes_where(t, [=](int u) { return u > t; }),
            1,
            t < W};
  });
}

WARP_TEST(lanes_rejoin_after_a_divergent_loop) {
  const auto found = per_thread<Masks<2>>(1, W, [](int t) -> Masks<2> {
    unsigned long long last = 0;
    for (int round = 0; round <= t % 5; ++round) last = __activemask();
    return {last, __activemask()};
  });
  check_each(found, [](int t) -> Masks<2> {
    return {lanes_where(t, [=](int u) { return u % 5 >= t % 5; }), ~0ull >> (64 - W)};
  });
}

WARP_TEST(disjoint_masks_share_one_call) {
  const auto found = per_thread<Masks<6>>(1, W, [](int t) -> Masks<6> {
    const unsigned long long mine = 0x5555555555555555ull << (t & 1);
    int same = 0;
    const unsigned long long matched = __match_all_sync(mine, t & 1 ? 2.5 : t, &same);
    return {__ballot_sync(mine, t < 9),
            0ull + __all_sync(mine, t & 1),
            __match_any_sync(mine, t / 4),
            matched,
            0ull + same,
            0ull + __reduce_add_sync(mine, t)};
  });
  check_each(found, [](int t) -> Masks<6> {
    const auto in_group = [=](int u) { return u % 2 == t % 2; };
    const auto mine = lanes_where(t, in_group);
    return {mine & 0x1ff,     t & 1u, mine & 15ull << t / 4 * 4,
            t & 1 ? mine : 0, t & 1u, 0ull + sum_where(t, in_group)};
  });
}

WARP_TEST(reductions_cover_full_and_partial_warps) {
  const auto found = per_thread<Ints<4>>(1, W + 5, [](int t) -> Ints<4> {
    const unsigned long long all = __activemask();
    return {__reduce_add_sync(all, t), __reduce_min_sync(all, -t), __reduce_max_sync(all, -t),
            int(__reduce_or_sync(all, 1u << t % 8))};
  });
  check_each(found, [](int t) -> Ints<4> {
    return t < W ? Ints<4>{W * (W - 1) / 2, 1 - W, 0, 255} : Ints<4>{5 * W + 10, -W - 4, -W, 31};
  });
}

WARP_TEST(a_warp_runs_in_lock_step_through_volatile_memory) {
  const auto found = per_thread<int>(3, W, [](int t) {
    __shared__ volatile int partial[2 * W];
    const int lane = threadIdx.x;
    partial[lane] = t;
    partial[lane + W] = 0;
    for (int distance = W / 2; distance > 0; distance /= 2) {
      partial[lane] = partial[lane] + partial[lane + distance];
    }
    return +partial[0];
  });
  for (int t = 0; t < 3 * W; ++t) CHECK_EQ(found[t], sum_where(t, [](int) { return true; }));
}

WARP_TEST(tiles_rank_shuffle_and_reduce) {
  constexpr int threads = 2 * W + 4;
  const auto found = per_thread<Ints<8>>(1, threads, [](int t) -> Ints<8> {
    const auto wide = cg::tiled_partition<W>(cg::this_thread_block());
    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(wide);
    const cg::thread_group dynamic = cg::tiled_partition(cg::this_thread_block(), 8);
    dynamic.sync();
    return {int(tile.thread_rank()),
            int(tile.meta_group_rank()),
            int(wide.meta_group_size()),
            int(dynamic.size()),
            tile.shfl(t, 2),
            int(tile.ballot(t % 8 < 3)),
            cg::reduce(tile, t, cg::plus<int>()),
            cg::exclusive_scan(tile, 2)};
  });
  check_each(found, [](int t) -> Ints<8> {
    return {t % 8,
            t % W / 8,
            3,
            t < 2 * W ? 8 : 4,
            t / 8 * 8 + 2,
            7,
            sum_where(
                t, [=](int u) { return u / 8 == t / 8 && u < threads; }),
            t % 8 * 2};
  });
}

WARP_TEST(coalesced_groups_rank_the_active_lanes) {
  const auto found = per_thread<Ints<9>>(1, W, [](int t) -> Ints<9> {
    if (t % 3 != 0) return {};
    const cg::coalesced_group group = cg::coalesced_threads();
    const cg::coalesced_group quad = cg::tiled_partition(group, 4);
    return {int(group.size()),
            int(group.thread_rank()),
            group.shfl(t, 2),
            group.shfl_up(t, 2),
            group.shfl_down(t, 1),
            int(group.ballot(t < 7)),
            quad.shfl(t, 0),
            int(cg::binary_partition(group, t & 1).thread_rank()),
            cg::inclusive_scan(group, 1)};
  });
  check_each(found, [](int t) -> Ints<9> {
    if (t % 3 != 0) return {};
    return {(W + 2) / 3, t / 3,       6,     t >= 6 ? t - 6 : t, t + 3 < W ? t + 3 : t,
            7,           t / 12 * 12, t / 6, t / 3 + 1};
  });
}

WARP_TEST(data_parallel_moves_follow_their_patterns) {
  const auto found = per_thread<Ints<8>>(1, W, [](int t) -> Ints<8> {
    return {__builtin_amdgcn_mov_dpp(t, 0xb1, 15, 15, false),
            __builtin_amdgcn_update_dpp(-1, t, 0x112, 15, 15, false),
            __builtin_amdgcn_update_dpp(-1, t, 0x103, 15, 15, true),
            __builtin_amdgcn_update_dpp(-1, t, 0x125, 15, 15, false),
            __builtin_amdgcn_update_dpp(-1, t, 0x140, 0xa, 0x3, false),
            __builtin_amdgcn_ds_swizzle(t, 0x1e0),
            __builtin_amdgcn_ds_swizzle(t, 0x401f),
            __builtin_amdgcn_readlane(t, W - 2)};
  });
  check_each(found, [](int t) -> Ints<8> {
    const int row = t / 16 * 16, column = t % 16;
    return {t ^ 1,
            column >= 2 ? t - 2 : -1,
            column < 13 ? t + 3 : 0,
            row + (column + 11) % 16,
            t / 16 % 2 && column < 8 ? row + 15 - column : -1,
            t / 32 * 32 + 15,
            t ^ 16,
            W - 2};
  });
}

WARP_TEST(a_forward_permute_keeps_the_highest_sender) {
  const auto found = per_thread<Ints<2>>(1, W, [](int t) -> Ints<2> {
    return {__builtin_amdgcn_ds_permute((t + 3) * 4, t), __builtin_amdgcn_ds_permute(t / 2 * 4, t)};
  });
  check_each(found, [](int t) -> Ints<2> { return {(t + W - 3) % W, t < W / 2 ? 2 * t + 1 : 0}; });
}

WARP_TEST(comparison_intrinsics_give_lane_masks) {
  const auto found = per_thread<Masks<4>>(1, W, [](int t) -> Masks<4> {
    constexpr int not_equal = 33, unsigned_less = 36, signed_at_most = 41, unordered_or_less = 12;
    return {__builtin_amdgcn_uicmp(t & 1, 0, not_equal),
            __builtin_amdgcn_uicmp(t - 2, 2, unsigned_less),
            __builtin_amdgcn_sicmp(t - 2, 2, signed_at_most),
            __builtin_amdgcn_fcmpf(t == 7 ? NAN : t, 2, unordered_or_less)};
  });
  check_each(found,
             [](int) -> Masks<4> { return {0xaaaaaaaaaaaaaaaa >> (64 - W), 0xc, 0x1f, 0x83}; });
}
