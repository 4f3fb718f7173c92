#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>

#include "gate.h"

__managed__ int total = 7;

__global__ void __launch_bounds__(256) count_threads(int weight, int* count) {
  __shared__ int in_block;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  atomicAdd(&in_block, weight);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(count, in_block);
}

struct Large {
  int values[300];
};

__global__ void add_ends(char first, Large large, short last) {
  total += first + large.values[0] + large.values[299] + last;
}

// Each grid reads what the next one wrote before their barrier.
__global__ void pass_round(int* slots) {
  const auto all = cooperative_groups::this_multi_grid();
  if (threadIdx.x == 0) slots[all.grid_rank()] = 10 + all.grid_rank();
  all.sync();
  if (threadIdx.x == 0) slots[2 + all.grid_rank()] = slots[(all.grid_rank() + 1) % all.num_grids()];
}

__global__ void spin_until(volatile int* flag) {
  while (!*flag) {
  }
}

struct Counter {
  Pinned<int> count;
  int weight = 1;
  void* arguments[2] = {&weight, &count.values};

  int take() {
    CHECK_HIP(hipDeviceSynchronize());
    return std::exchange(count[0], 0);
  }
};

static const void* const kernel = (const void*)count_threads;

TEST(every_launch_by_host_function_runs_the_kernel) {
  Counter counter;
  void** arguments = counter.arguments;
  Event start, stop;
  Stream stream;
  count_threads<<<2, 32>>>(1, counter.count);
  CHECK_HIP(hipLaunchKernel(kernel, 2, 32, arguments));
  CHECK_HIP(hipLaunchKernel_spt(kernel, 2, 32, arguments, 0, nullptr));
  CHECK_HIP(hipExtLaunchKernel(kernel, 2, 32, arguments, 0, nullptr, start, stop, 0));
  CHECK_HIP(hipLaunchCooperativeKernel(kernel, 2, 32, arguments, 0, nullptr));
  CHECK_HIP(hipLaunchCooperativeKernel_spt(kernel, 2, 32, arguments, 0, nullptr));
  const hipLaunchConfig_t config = {2, 32, 0, nullptr, nullptr, 0};
  CHECK_HIP(hipLaunchKernelExC(&config, kernel, arguments));
  hipLaunchParams grid = {(void*)kernel, 2, 32, arguments, 0, stream};
  CHECK_HIP(hipExtLaunchMultiKernelMultiDevice(&grid, 1, 0));
  CHECK_HIP(hipConfigureCall(2, 32));
  CHECK_HIP(hipSetupArgument(&counter.count.values, sizeof(int*), 8));
  CHECK_HIP(hipSetupArgument(&counter.weight, sizeof(int), 0));
  CHECK_HIP(hipLaunchByPtr(kernel));
  CHECK_STATUS(hipLaunchByPtr(kernel), hipErrorMissingConfiguration);
  CHECK_EQ(counter.take(), 9 * 64);
  float milliseconds;
  CHECK_HIP(hipEventElapsedTime(&milliseconds, start, stop));
}

TEST(a_launch_may_happen_inside_anothers_arguments) {
  Counter counter;
  auto inner = [&] {
    count_threads<<<1, 32>>>(1, counter.count);
    return 100;
  };
  count_threads<<<3, 32>>>(inner(), counter.count);
  CHECK_EQ(counter.take(), 32 + 9600);
}

TEST(a_kernel_runs_with_many_block_shapes) {
  Counter counter;
  for (int threads = 1; threads <= 12; ++threads) count_threads<<<1, threads>>>(1, counter.count);
  CHECK_EQ(counter.take(), 78);
}

TEST(arguments_are_copied_at_launch) {
  CHECK_EQ(total, 7);
  Large large = {{100}};
  large.values[299] = 1000;
  add_ends<<<1, 1>>>(0, {}, 0);
  Gate gate(nullptr);
  add_ends<<<1, 1>>>(1, large, 20);
  large = {};
  gate.open();
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(total, 1128);
}

TEST(a_refused_launch_runs_nothing) {
  Counter counter;
  void** arguments = counter.arguments;
  Event start;
  auto launch = [&](const void* function, dim3 grid, dim3 block, size_t shared = 0) {
    return hipExtLaunchKernel(function, grid, block, arguments, shared, nullptr, start, nullptr, 0);
  };
  CHECK_STATUS(launch(kernel, 0, 32), hipErrorInvalidConfiguration);
  CHECK_STATUS(launch(kernel, 1, dim3(32, 0)), hipErrorInvalidConfiguration);
  CHECK_STATUS(launch(kernel, 1, dim3(32, 33)), hipErrorInvalidConfiguration);
  CHECK_STATUS(launch(kernel, 1 << 27, 32), hipErrorInvalidConfiguration);
  CHECK_STATUS(launch(kernel, 1, 512), hipErrorLaunchFailure);
  CHECK_STATUS(launch(kernel, 1, 32, size_t(1) << 32), hipErrorInvalidValue);
  CHECK_STATUS(launch(nullptr, 1, 32), hipErrorInvalidDeviceFunction);
  CHECK_STATUS(launch((const void*)puts, 1, 32), hipErrorInvalidDeviceFunction);
  CHECK_STATUS(hipLaunchKernel(kernel, 1, 32, nullptr), hipErrorInvalidValue);
  CHECK_EQ(counter.take(), 0);
  float milliseconds;
  CHECK_STATUS(hipEventElapsedTime(&milliseconds, start, start), hipErrorInvalidHandle);
}

TEST(a_cooperative_launch_is_limited_by_occupancy) {
  Counter counter;
  int grid, block, resident, multiprocessors;
  CHECK_HIP(hipDeviceGetAttribute(&multiprocessors, hipDeviceAttributeMultiprocessorCount, 0));
  CHECK_HIP(hipOccupancyMaxPotentialBlockSize(&grid, &block, kernel, 0, 32));
  CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block, 0));
  CHECK(block == 32 && grid == resident * multiprocessors);
  CHECK_STATUS(hipLaunchCooperativeKernel(kernel, grid + 1, block, counter.arguments, 0, nullptr),
               hipErrorCooperativeLaunchTooLarge);
  CHECK_HIP(hipLaunchCooperativeKernel(kernel, grid, block, counter.arguments, 0, nullptr));
  CHECK_EQ(counter.take(), grid * block);
  size_t shared;
  CHECK_HIP(hipOccupancyAvailableDynamicSMemPerBlock(&shared, kernel, 2, block));
  CHECK_HIP(
      hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&resident, kernel, 32, shared, 0));
  CHECK(resident >= 2);
  CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block, shared + 1));
  CHECK(resident < 2);
}

TEST(a_kernel_reports_its_attributes) {
  hipFuncAttributes attributes;
  hipFunction_t function;
  int bound;
  CHECK_HIP(hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, 1024));
  CHECK_HIP(hipFuncSetAttribute(kernel, hipFuncAttributePreferredSharedMemoryCarveout, 50));
  CHECK_STATUS(hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, -1),
               hipErrorInvalidValue);
  CHECK_HIP(hipFuncSetCacheConfig(kernel, hipFuncCachePreferShared));
  CHECK_HIP(hipFuncSetSharedMemConfig(kernel, hipSharedMemBankSizeFourByte));
  CHECK_HIP(hipFuncGetAttributes(&attributes, kernel));
  CHECK(attributes.maxThreadsPerBlock == 256 && attributes.sharedSizeBytes >= sizeof(int));
  CHECK(attributes.maxDynamicSharedSizeBytes == 1024 && attributes.preferredShmemCarveout == 50);
  CHECK_HIP(hipGetFuncBySymbol(&function, kernel));
  CHECK_HIP(hipFuncGetAttribute(&bound, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  CHECK_EQ(bound, 256);
  CHECK_EQ(std::string(hipKernelNameRefByPtr(kernel, nullptr)), "_Z13count_threadsiPi");
}

TEST_NEEDS(grids_on_two_devices_meet_at_a_barrier, two_devices) {
  Pinned<int> slots(4);
  void* arguments[] = {&slots.values};
  CHECK_HIP(hipSetDevice(1));
  Stream second;
  CHECK_HIP(hipSetDevice(0));
  Stream first;
  hipLaunchParams grids[] = {{(void*)pass_round, 1, 32, arguments, 0, first},
                             {(void*)pass_round, 1, 32, arguments, 0, first}};
  CHECK_STATUS(hipLaunchCooperativeKernelMultiDevice(grids, 2, 0), hipErrorInvalidDevice);
  grids[1].stream = second;
  CHECK_HIP(hipLaunchCooperativeKernelMultiDevice(grids, 2, 0));
  CHECK_HIP(hipStreamSynchronize(first));
  CHECK(slots[2] == 11 && slots[3] == 10);
}

TEST_NEEDS(only_a_launch_by_handle_needs_its_stream_on_the_current_device, two_devices) {
  Counter counter;
  hipFunction_t function;
  CHECK_HIP(hipGetFuncBySymbol(&function, kernel));
  CHECK_HIP(hipSetDevice(1));
  Stream there;
  CHECK_HIP(hipSetDevice(0));
  CHECK_STATUS(hipModuleLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, there, counter.arguments, 0),
               hipErrorInvalidHandle);
  CHECK_HIP(hipLaunchKernel(kernel, 1, 32, counter.arguments, 0, there));
  CHECK_HIP(hipStreamSynchronize(there));
  CHECK_EQ(counter.take(), 32);
}

CHILD(launch_returns_only_when_finished) {
  Pinned<int> flag;
  std::thread releaser([&] {
    usleep(20000);
    __atomic_store_n(flag.values, 1, __ATOMIC_SEQ_CST);
  });
  spin_until<<<1, 1>>>(flag);
  const hipError_t status = hipStreamQuery(nullptr);
  releaser.join();
  CHECK_HIP(status);
}

CHILD(exit_while_a_kernel_spins) { spin_until<<<1, 1>>>(*new Pinned<int>); }

TEST(a_program_exits_with_an_endless_kernel_running) {
  CHECK_EQ(test::run_child("exit_while_a_kernel_spins").status, 0);
}

TEST(launch_blocking_makes_launches_wait) {
  CHECK_EQ(test::run_child("launch_returns_only_when_finished", {"HIP_LAUNCH_BLOCKING=1"}).status,
           0);
}
