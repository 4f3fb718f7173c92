// The warp cases on the default architecture.
constexpr int W = 32;
#define WARP_TEST(name) TEST(name)

#include "warp_cases.h"

TEST(row_permutes_pick_a_column_for_each_lane) {
  const auto found = per_thread<Ints<3>>(1, W, [](int t) -> Ints<3> {
    return {int(__builtin_amdgcn_permlane16(0, t, 0x89abcdef, 0x01234567, false, false)),
            int(__builtin_amdgcn_permlanex16(0, t, 0x76543210, 0xfedcba98, false, false)),
            int(__builtin_amdgcn_mov_dpp8(t, 001234567))};
  });
  check_each(found, [](int t) -> Ints<3> { return {t ^ 15, t ^ 16, t ^ 7}; });
}

CHILD(oversized_tile) {
  per_thread<int>(
      1, 64, [](int t) { return cg::tiled_partition<64>(cg::this_thread_block()).shfl(t, 40); });
}

TEST(a_tile_wider_than_the_warp_is_refused) {
  const test::Outcome child = test::run_child("oversized_tile");
  CHECK(child.status != 0);
  CHECK(child.err_has("at most warpSize"));
}
