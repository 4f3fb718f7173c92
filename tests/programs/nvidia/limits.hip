// What AMD's hardware allows and CUDA by default does not, and what happens past the real limits.
#include "../runtime/gate.h"

constexpr int static_words = 15 << 10, dynamic_words = 1 << 10;

__global__ void fill_shared(int* mismatches) {
  __shared__ int fixed[static_words];
  extern __shared__ int dynamic[];
  for (int i = threadIdx.x; i < static_words; i += blockDim.x) fixed[i] = i;
  for (int i = threadIdx.x; i < dynamic_words; i += blockDim.x) dynamic[i] = -i;
  __syncthreads();
  for (int i = static_words - 1 - threadIdx.x; i >= 0; i -= blockDim.x) {
    if (fixed[i] != i || dynamic[i % dynamic_words] != -(i % dynamic_words)) ++*mismatches;
  }
}

TEST(a_block_has_64_kib_of_shared_memory_unasked) {
  int* mismatches;
  CHECK_HIP(hipHostMalloc(&mismatches, sizeof *mismatches));
  *mismatches = 0;
  fill_shared<<<2, 256, dynamic_words * sizeof(int)>>>(mismatches);
  CHECK_HIP(hipGetLastError());
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*mismatches, 0);
  CHECK_HIP(hipHostFree(mismatches));
}

__host__ __device__ unsigned stir(unsigned seed, int rounds) {
  constexpr int live_values = 100;
  unsigned values[live_values];
#pragma unroll
  for (int i = 0; i < live_values; ++i) values[i] = seed + i;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < live_values; ++i) values[i] *= values[(i + 37) % live_values] | 1;
  }
  return values[0];
}

__global__ void use_many_registers(unsigned* results, int rounds) {
  results[threadIdx.x] = stir(threadIdx.x, rounds);
}

TEST(a_kernel_that_wants_many_registers_runs_in_the_largest_block) {
  unsigned* results;
  CHECK_HIP(hipHostMalloc(&results, 1024 * sizeof *results));
  for (int threads : {64, 1024}) {
    use_many_registers<<<1, threads>>>(results, 3);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(results[threads - 1], stir(threads - 1, 3));
  }
  CHECK_HIP(hipHostFree(results));
}

TEST_NEEDS(exhausted_memory_is_an_error_that_passes, nvidia) {
  size_t free, total;
  CHECK_HIP(hipMemGetInfo(&free, &total));
  void *first, *second;
  const size_t most = free / 5 * 3;
  CHECK_HIP(hipMalloc(&first, most));
  CHECK_STATUS(hipMalloc(&second, most), hipErrorOutOfMemory);
  CHECK_HIP(hipFree(first));
  CHECK_HIP(hipMalloc(&second, most));
  CHECK_HIP(hipMemset(second, 1, 1 << 20));
  CHECK_HIP(hipFree(second));
}

__device__ unsigned linear(dim3 index, dim3 size) {
  return index.x + size.x * (index.y + size.y * index.z);
}

__global__ void number_threads(unsigned* numbers) {
  const unsigned thread = linear(threadIdx, blockDim);
  const unsigned number = linear(blockIdx, gridDim) * blockDim.x * blockDim.y * blockDim.z + thread;
  numbers[number] = __lane_id() == thread % warpSize ? number : 0;
}

TEST(any_axis_of_a_block_or_grid_may_be_the_long_one) {
  const dim3 shapes[][2] = {{{2, 1, 3}, {3, 2, 100}}, {{2, 70000, 1}, {2}}, {{1, 2, 70000}, {1}}};
  for (const auto& [grid, block] : shapes) {
    const unsigned count = grid.x * grid.y * grid.z * block.x * block.y * block.z;
    unsigned* numbers;
    CHECK_HIP(hipHostMalloc(&numbers, count * sizeof *numbers));
    memset(numbers, 0xff, count * sizeof *numbers);
    number_threads<<<grid, block>>>(numbers);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    for (unsigned number = 0; number < count; ++number) CHECK_EQ(numbers[number], number);
    CHECK_HIP(hipHostFree(numbers));
  }
}

TEST(a_stream_ordered_free_does_not_wait_for_other_streams) {
  Stream held(hipStreamNonBlocking), running(hipStreamNonBlocking);
  Gate gate(held);
  for (int round = 0; round < 3; ++round) {
    void* block;
    CHECK_HIP(hipMallocAsync(&block, 4 << 20, running));
    CHECK_HIP(hipFreeAsync(block, running));
    CHECK_HIP(hipStreamSynchronize(running));
    usleep(5000);
    CHECK_STATUS(hipStreamQuery(held), hipErrorNotReady);
  }
}
