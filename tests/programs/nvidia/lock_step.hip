// AMD's lock step within a warp, in the shapes of control flow where NVIDIA's hardware lacks it.
#include "../test.h"

constexpr int lanes = 32;

template <class Kernel, class Expected>
void check_lanes(Kernel kernel, int threads, Expected expected) {
  unsigned* results;
  CHECK_HIP(hipHostMalloc(&results, threads * sizeof *results));
  memset(results, 0, threads * sizeof *results);
  kernel<<<1, threads>>>(results, 5);
  CHECK_HIP(hipDeviceSynchronize());
  for (int thread = 0; thread < threads; ++thread) CHECK_EQ(results[thread], expected(thread));
  CHECK_HIP(hipHostFree(results));
}

template <class Predicate>
unsigned lanes_where(Predicate predicate) {
  unsigned mask = 0;
  for (int lane = 0; lane < lanes; ++lane) mask |= unsigned(predicate(lane)) << lane;
  return mask;
}

// Takes a time that depends on the lane, which pulls a warp apart unless something rejoins it.
__device__ void dawdle(unsigned* results) {
  for (unsigned step = 0; step < threadIdx.x * 7 % 13; ++step) {
    __builtin_amdgcn_s_sleep(2);
    atomicAnd(&results[threadIdx.x], 0);
  }
}

__global__ void after_a_divergent_loop(unsigned* results, int) {
  dawdle(results);
  results[threadIdx.x] = __activemask();
}

TEST(lanes_rejoin_after_a_divergent_loop) {
  check_lanes(after_a_divergent_loop, 40, [](int thread) { return thread < 32 ? ~0u : 0xffu; });
}

__global__ void by_either_condition(unsigned* results, int divisor) {
  if (threadIdx.x % 2 == 0 || (dawdle(results), threadIdx.x % divisor == 0)) {
    results[threadIdx.x] = __activemask();
  }
}

TEST(lanes_that_reach_a_block_by_different_edges_run_it_together) {
  const auto enters = [](int lane) { return lane % 2 == 0 || lane % 5 == 0; };
  check_lanes(by_either_condition, lanes,
              [&](int lane) { return enters(lane) ? lanes_where(enters) : 0; });
}

__global__ void leaving_a_loop(unsigned* results, int rounds) {
  unsigned sum = 0;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x % 8 == unsigned(round)) break;
    if (threadIdx.x % 3 == unsigned(round)) continue;
    dawdle(results);
    sum += __popcll(__activemask());
  }
  results[threadIdx.x] = sum + 1000 * __popcll(__activemask());
}

TEST(break_and_continue_leave_the_right_lanes_active) {
  check_lanes(leaving_a_loop, lanes, [](int lane) {
    unsigned sum = 1000 * lanes;
    for (int round = 0; round < 5; ++round) {
      const auto runs = [=](int other) { return other % 8 > round && other % 3 != round; };
      if (runs(lane)) sum += __builtin_popcount(lanes_where(runs));
    }
    return sum;
  });
}

__global__ void reading_absent_lanes(unsigned* results, int absent) {
  if (threadIdx.x == unsigned(absent)) return;
  results[threadIdx.x] = 100 + __shfl_down(threadIdx.x, 1);
}

TEST(a_lane_that_has_exited_or_never_existed_reads_as_zero) {
  check_lanes(reading_absent_lanes, 20, [](int lane) {
    return lane == 5 ? 0u : lane == 4 || lane == 19 ? 100u : 101u + lane;
  });
}

__device__ __noinline__ unsigned count_down(unsigned depth) {
  const unsigned here = __popcll(__activemask());
  return depth == 0 ? here : 2 * count_down(depth - 1) + __popcll(__activemask());
}

__global__ void through_recursion(unsigned* results, int) {
  dawdle(results);
  results[threadIdx.x] = count_down(threadIdx.x % 2);
}

TEST(a_called_function_sees_its_callers_lanes) {
  check_lanes(through_recursion, lanes, [](int lane) { return lane % 2 ? 2 * 16 + 16u : 32u; });
}

__global__ void through_volatile_memory(unsigned* results, int) {
  __shared__ volatile unsigned sums[2 * lanes];
  sums[threadIdx.x + lanes] = 0;
  dawdle(results);
  sums[threadIdx.x] = threadIdx.x;
  for (int offset = lanes / 2; offset > 0; offset /= 2) {
    sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + offset];
  }
  results[threadIdx.x] = sums[0];
}

TEST(a_warp_reduces_through_volatile_shared_memory) {
  check_lanes(through_volatile_memory, lanes, [](int) { return 31u * 32 / 2; });
}

__global__ void under_a_lock(unsigned* results, int) {
  __shared__ int lock;
  __shared__ volatile unsigned count;
  if (threadIdx.x == 0) lock = 0, count = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  count = count + 1;
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  results[threadIdx.x] = count;
}

TEST(lanes_take_turns_at_a_lock_around_volatile_memory) {
  check_lanes(under_a_lock, 2 * lanes, [](int) { return 2u * lanes; });
}
