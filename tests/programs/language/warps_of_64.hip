// The warp cases on an architecture with warps of 64, which only the CPU can run.
// FLAGS: --offload-arch=gfx942
constexpr int W = 64;
#define WARP_TEST(name) TEST_NEEDS(name, cpu)

#include "warp_cases.h"

WARP_TEST(moves_reach_across_rows) {
  const auto found = per_thread<Ints<3>>(1, W, [](int t) -> Ints<3> {
    return {__builtin_amdgcn_update_dpp(-1, t, 0x138, 15, 15, false),
            __builtin_amdgcn_update_dpp(-1, t, 0x142, 0xa, 15, false),
            __builtin_amdgcn_update_dpp(-1, t, 0x143, 0xc, 15, false)};
  });
  check_each(found, [](int t) -> Ints<3> {
    return {t - 1, t / 16 % 2 ? t / 16 * 16 - 1 : -1, t >= 32 ? 31 : -1};
  });
}
