// Atomic functions under contention, in global and shared memory.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include <algorithm>
#include <numeric>

#include "threads.h"

constexpr int blocks = 12, block_size = 100, threads = blocks * block_size;

template <class T>
void check_arithmetic() {
  const Shared<T> cells({0, 3 * threads, 5000, 0, 0, 0});
  auto tickets = per_thread<T>(blocks, block_size, [at = cells.get()](int t) {
    atomicSub(&at[1], T(2));
    atomicMin(&at[2], T(t + 7));
    atomicMax_system(&at[3], T(t));
    atomicAdd_system(&at[5], atomicExch(&at[4], T(t)));
    return atomicAdd(&at[0], T(1));
  });
  std::sort(tickets.begin(), tickets.end());
  for (int t = 0; t < threads; ++t) CHECK_EQ(tickets[t], T(t));
  CHECK_EQ(cells[1], T(threads));
  CHECK_EQ(cells[2], T(7));
  CHECK_EQ(cells[3], T(threads - 1));
  CHECK_EQ(cells[4] + cells[5], T(threads * (threads - 1) / 2));
}

TEST(int_arithmetic_loses_no_update) { check_arithmetic<int>(); }
TEST(wide_arithmetic_loses_no_update) { check_arithmetic<unsigned long long>(); }
TEST(float_arithmetic_loses_no_update) { check_arithmetic<float>(); }
TEST(double_arithmetic_loses_no_update) { check_arithmetic<double>(); }

TEST(minimum_and_maximum_respect_the_sign) {
  struct Cells {
    int signed_low;
    unsigned unsigned_high;
    long long wide_low;
    float float_low;
  };
  const Shared<Cells> cells;
  per_thread<int>(1, 64, [at = cells.get()](int t) {
    atomicMax(&at->unsigned_high, unsigned(t - 9));
    atomicMin(&at->wide_low, (t - 9ll) * (1ll << 40));
    unsafeAtomicMin(&at->float_low, t - 9.5f);
    return atomicMin(&at->signed_low, t - 9);
  });
  CHECK_EQ(cells->signed_low, -9);
  CHECK_EQ(cells->unsigned_high, ~0u);
  CHECK_EQ(cells->wide_low, -9 * (1ll << 40));
  CHECK_EQ(cells->float_low, -9.5f);
}

TEST(bitwise_and_wrapping_updates_all_land) {
  const Shared<unsigned> cells({~0u, 0, 0, 0, 0});
  per_thread<unsigned>(blocks, block_size, [at = cells.get()](int t) {
    atomicAnd(&at[0], ~(1u << t % 20));
    atomicOr(&at[1], 1u << t % 20);
    atomicXor(&at[2], 1u << t % 7);
    atomicInc(&at[3], 6);
    return atomicDec(&at[4], 6);
  });
  CHECK_EQ(cells[0], 0xfff00000);
  CHECK_EQ(cells[1], 0x000fffff);
  CHECK_EQ(cells[2], 0b1111000);  // Bits 0 to 2 are flipped 172 times, and the others 171.
  CHECK_EQ(cells[3], threads % 7);
  CHECK_EQ(cells[4], 7 - threads % 7);
}

template <class T>
__device__ void increment_by_swapping(T* cell) {
  for (T seen = *cell, expected = seen + 1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(cell, expected, T(expected + 1));
  }
}

TEST(compare_and_swap_loops_finish) {
  const Shared<unsigned short> shorts(2);
  const Shared<double> wide;
  per_thread<int>(blocks, block_size, [shorts = shorts.get(), wide = wide.get()](int t) {
    increment_by_swapping(&shorts[t % 2]);
    increment_by_swapping(wide);
    return 0;
  });
  CHECK_EQ(shorts[0], threads / 2);
  CHECK_EQ(shorts[1], threads / 2);
  CHECK_EQ(wide[0], threads);
}

TEST(shared_atomics_give_each_thread_its_own_ticket) {
  const auto found = per_thread<Ints<2>>(blocks, block_size, [](int t) -> Ints<2> {
    __shared__ int counts[4];
    __shared__ float total;
    if (threadIdx.x < 4) counts[threadIdx.x] = 0;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    const int ticket = atomicAdd(&counts[t % 4], 1);
    atomicAdd(&total, ticket);
    __syncthreads();
    return {counts[t % 4], int(total)};
  });
  check_each(found, [](int) -> Ints<2> { return {25, 4 * (24 * 25 / 2)}; });
}

TEST(sixteen_bit_floats_add_atomically) {
  const Shared<__half2> halves;
  const Shared<__hip_bfloat16> brain;
  per_thread<int>(2, 100, [halves = halves.get(), brain = brain.get()](int) {
    unsafeAtomicAdd(halves, __half2(1, -2));
    unsafeAtomicAdd(brain, 0.5f);
    return 0;
  });
  CHECK(halves[0] == __half2(200, -400));
  CHECK_EQ(float(brain[0]), 100);
}
