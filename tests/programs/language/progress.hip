// Barriers, and threads that wait for one another.
#include <hip/hip_cooperative_groups.h>

#include "threads.h"

namespace cg = cooperative_groups;

TEST(barriers_count_votes_across_warps) {
  const auto found = per_thread<Ints<5>>(2, dim3(25, 3), [](int t) -> Ints<5> {
    return {__syncthreads_count(t % 75 < 40), __syncthreads_and(t != 149), __syncthreads_and(1),
            __syncthreads_or(t == 70), __syncthreads_or(0)};
  });
  check_each(found, [](int t) -> Ints<5> { return {40, t < 75, 1, t < 75, 0}; });
}

TEST(threads_that_have_exited_count_as_arrived) {
  const auto found = per_thread<int>(1, 128, [](int t) {
    __shared__ int cells[70];
    if (t >= 70) return -1;
    cells[t] = t;
    __syncthreads();
    return cells[69 - t];
  });
  for (int t = 0; t < 128; ++t) CHECK_EQ(found[t], t < 70 ? 69 - t : -1);
}

TEST(lanes_of_one_warp_take_turns_at_a_lock) {
  const Shared<int> cells(2);
  per_thread<int>(4, 96, [lock = &cells[0], count = &cells[1]](int) {
    for (bool done = false; !done;) {
      if (atomicCAS(lock, 0, 1) != 0) continue;
      __threadfence();
      *static_cast<volatile int*>(count) = *static_cast<volatile int*>(count) + 1;
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
    return 0;
  });
  CHECK_EQ(cells[1], 4 * 96);
}

TEST(a_warp_waits_for_a_later_warp) {
  const auto found = per_thread<int>(2, 256, [](int) {
    __shared__ volatile int turn;
    if (threadIdx.x == 0) turn = 7;
    __syncthreads();
    const int warp = threadIdx.x / 32;
    while (turn > warp) {
    }
    if (threadIdx.x % 32 == 0) turn = warp - 1;
    __syncthreads();
    return +turn;
  });
  for (int value : found) CHECK_EQ(value, -1);
}

TEST(a_block_waits_for_the_block_before_it) {
  constexpr int blocks = 300;
  const Shared<int> sums(blocks + 1);
  sums[0] = 1;
  per_thread<int>(blocks, 64, [sums = sums.get()](int) {
    if (threadIdx.x != 63) return 0;
    int before = 0;
    while ((before = atomicAdd(&sums[blockIdx.x], 0)) == 0) __builtin_amdgcn_s_sleep(1);
    return atomicExch(&sums[blockIdx.x + 1], before + blockIdx.x);
  });
  CHECK_EQ(sums[blocks], 1 + blocks * (blocks - 1) / 2);
}

TEST(lanes_that_wait_for_different_times_shuffle_together_afterwards) {
  const auto found = per_thread<int>(1, 64, [](int t) {
    __shared__ volatile int raised, finished[32];
    if (t == 0) raised = 0;
    __syncthreads();
    if (t >= 32) {
      // Lets the first warp's lanes go one by one.
      for (int step = 1; t == 32 && step <= 32; ++step) {
        raised = step;
        for (const long long start = clock64(); clock64() - start < 20'000;)
          __builtin_amdgcn_s_sleep(1);
      }
      return 0;
    }
    while (raised <= t) __builtin_amdgcn_s_sleep(1);
    finished[t] = t;
    return __reduce_add_sync(~0ull, t) + finished[31 - t];
  });
  for (int t = 0; t < 32; ++t) CHECK_EQ(found[t], 496 + 31 - t);
}

TEST(the_last_block_sees_what_the_others_fenced) {
  constexpr int blocks = 50;
  const Shared<int> partial(blocks), total;
  const Shared<unsigned> finished;
  per_thread<int>(blocks, 32,
                  [partial = partial.get(), total = total.get(), finished = finished.get()](int t) {
                    if (threadIdx.x != 0) return 0;
                    partial[blockIdx.x] = t;
                    __threadfence();
                    if (atomicInc(finished, blocks) != blocks - 1) return 0;
                    __threadfence();
                    for (int block = 0; block < blocks; ++block)
                      *total += static_cast<volatile int*>(partial)[block];
                    return 0;
                  });
  CHECK_EQ(total[0], 32 * blocks * (blocks - 1) / 2);
}

__device__ void sync_any(const cg::thread_group& group) { group.sync(); }

__global__ void rotate_around_grid(int* cells, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  if (!grid.is_valid()) return;
  cells[grid.thread_rank()] = grid.thread_rank();
  for (int round = 0; round < rounds; ++round) {
    grid.sync();
    const int next = cells[(grid.thread_rank() + 41) % grid.size()];
    sync_any(grid);
    cells[grid.thread_rank()] = next;
  }
}

TEST(the_grid_barrier_separates_rounds) {
  int per_processor = 0, processors = 0, rounds = 25;
  CHECK_HIP(
      hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, rotate_around_grid, 48, 0));
  CHECK_HIP(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
  const int blocks = per_processor * processors, threads = 48 * blocks;
  const Shared<int> cells(threads);
  int* address = cells.get();
  void* arguments[] = {&address, &rounds};
  CHECK_HIP(
      hipLaunchCooperativeKernel(rotate_around_grid, blocks, dim3(8, 6), arguments, 0, nullptr));
  CHECK_HIP(hipDeviceSynchronize());
  for (int t = 0; t < threads; ++t) CHECK_EQ(cells[t], (t + 41 * rounds) % threads);
}

TEST(a_grid_group_is_invalid_in_an_ordinary_launch) {
  const Shared<int> cells(64);
  rotate_around_grid<<<1, 64>>>(cells.get(), 1);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(cells[63], 0);
}

__global__ void mirror_across_grids(int* cells, int* results) {
  const cg::multi_grid_group all = cg::this_multi_grid();
  cells[all.thread_rank()] = all.num_grids() * 10 + all.grid_rank();
  all.sync();
  results[all.thread_rank()] = cells[all.size() - 1 - all.thread_rank()];
}

TEST_NEEDS(the_multi_grid_barrier_spans_unlike_grids, two_devices) {
  const Shared<int> cells(160), results(160);
  int *cells_address = cells.get(), *results_address = results.get();
  void* arguments[] = {&cells_address, &results_address};
  hipLaunchParams launches[2];
  for (int device : {1, 0}) {
    launches[device] = {
        reinterpret_cast<void*>(mirror_across_grids), 2, device ? 50 : 30, arguments, 0, nullptr};
    CHECK_HIP(hipSetDevice(device));
    CHECK_HIP(hipStreamCreate(&launches[device].stream));
  }
  CHECK_HIP(hipLaunchCooperativeKernelMultiDevice(launches, 2, 0));
  for (const hipLaunchParams& launch : launches) {
    CHECK_HIP(hipStreamSynchronize(launch.stream));
    CHECK_HIP(hipStreamDestroy(launch.stream));
  }
  for (int t = 0; t < 160; ++t) CHECK_EQ(results[t], t < 100 ? 21 : 20);
}

// Launched cooperatively, so that all the blocks are resident.
__global__ void sweep_until_all_are_set(volatile int* flags, int* sums) {
  if (threadIdx.x == 0) flags[blockIdx.x] = blockIdx.x + 1;
  int sum;
  bool again;
  do {
    sum = 0;
    again = false;
    for (unsigned block = 0; block < gridDim.x; ++block) {
      const int flag = flags[block];
      again |= flag == 0;
      sum += flag;
    }
  } while (__any(again));
  sums[blockIdx.x] = sum;
}

TEST(a_loop_that_sweeps_flags_in_an_inner_loop_lets_other_blocks_run) {
  const int blocks = 8;
  const Shared<int> flags(blocks), sums(blocks);
  int *flag_address = flags.get(), *sum_address = sums.get();
  void* arguments[] = {&flag_address, &sum_address};
  CHECK_HIP(hipLaunchCooperativeKernel(sweep_until_all_are_set, blocks, 64, arguments, 0, nullptr));
  CHECK_HIP(hipDeviceSynchronize());
  for (int block = 0; block < blocks; ++block) CHECK_EQ(sums[block], 36);
}
