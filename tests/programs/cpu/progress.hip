// Nothing starves on the CPU, however many kernels spin and however few workers there are.
#include <hip/hip_cooperative_groups.h>

#include <thread>
#include <vector>

#include "../test.h"

static int* zeroed(size_t count) {
  int* words;
  CHECK_HIP(hipHostMalloc(&words, count * sizeof(int)));
  memset(words, 0, count * sizeof(int));
  return words;
}

static int multiprocessors() {
  int count;
  CHECK_HIP(hipDeviceGetAttribute(&count, hipDeviceAttributeMultiprocessorCount, 0));
  return count;
}

static hipStream_t new_stream() {
  hipStream_t stream;
  CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  return stream;
}

__device__ void await(int* word, int value) {
  while (atomicAdd(word, 0) < value) {
  }
}

__global__ void take_turn(int* turn, int mine) {
  await(turn, mine);
  atomicAdd(turn, 1);
}

__global__ void take_turns_by_block(int* turn) {
  if (threadIdx.x == 0) await(turn, blockIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(turn, 1);
}

__global__ void meet(int* arrived) {
  if (threadIdx.x == 0) atomicAdd(arrived, 1);
  await(arrived, gridDim.x);
}

__global__ void count_then_check(int* count, int* agreed) {
  atomicAdd(count, 1);
  cooperative_groups::this_grid().sync();
  if (*count == int(gridDim.x * blockDim.x)) atomicAdd(agreed, 1);
}

static void streams_wait_for_later_streams() {
  const int count = 4 * multiprocessors() + 8;
  int* turn = zeroed(1);
  for (int i = count - 1; i >= 0; i--) {
    hipStream_t stream = new_stream();
    take_turn<<<1, 1, 0, stream>>>(turn, i);
    CHECK_HIP(hipStreamDestroy(stream));
  }
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*turn, count);
}

static void blocks_wait_for_earlier_blocks() {
  int* turn = zeroed(1);
  take_turns_by_block<<<300, 64>>>(turn);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*turn, 300);
}

static void blocks_meet_beyond_the_reported_occupancy() {
  int* arrived = zeroed(1);
  const int blocks = 8 * multiprocessors() + 100;
  meet<<<blocks, 256>>>(arrived);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*arrived, blocks);
}

static void a_full_cooperative_grid_passes_its_barrier_beside_a_spinner() {
  int each, *words = zeroed(3);
  CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, count_then_check, 128, 0));
  take_turn<<<1, 1, 0, new_stream()>>>(words + 2, 1);
  int *count = words, *agreed = words + 1, blocks = each * multiprocessors();
  void* arguments[] = {&count, &agreed};
  CHECK_HIP(hipLaunchCooperativeKernel(count_then_check, blocks, 128, arguments, 0, nullptr));
  CHECK_HIP(hipStreamSynchronize(nullptr));
  __atomic_store_n(words + 2, 1, __ATOMIC_RELEASE);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*agreed, blocks * 128);
}

static void a_graph_branch_waits_for_a_later_branch() {
  int* turn = zeroed(1);
  hipGraph_t graph;
  CHECK_HIP(hipGraphCreate(&graph, 0));
  for (int mine = 9; mine >= 0; mine--) {
    void* arguments[] = {&turn, &mine};
    hipKernelNodeParams kernel = {};
    kernel.func = (void*)take_turn;
    kernel.gridDim = kernel.blockDim = 1;
    kernel.kernelParams = arguments;
    hipGraphNode_t node;
    CHECK_HIP(hipGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  }
  hipGraphExec_t executable;
  CHECK_HIP(hipGraphInstantiateWithFlags(&executable, graph, 0));
  CHECK_HIP(hipGraphLaunch(executable, nullptr));
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*turn, 10);
}

static void a_waiting_host_runs_nothing_past_its_event() {
  int* turn = zeroed(1);
  hipEvent_t event;
  CHECK_HIP(hipEventCreate(&event));
  for (int i = 0; i < 100; i += 2) {
    take_turn<<<1, 1>>>(turn, i);
    CHECK_HIP(hipEventRecord(event));
    take_turn<<<1, 1>>>(turn, i + 2);
    CHECK_HIP(hipEventSynchronize(event));
    __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(__atomic_fetch_sub(turn, 1, __ATOMIC_RELEASE), i + 3);
  }
}

static void host_functions_wait_for_later_streams() {
  struct Turn {
    int *turn, mine;
  };
  std::vector<Turn> turns(12, {zeroed(1), 0});
  auto take = [](void* data) {
    auto [turn, mine] = *static_cast<Turn*>(data);
    while (__atomic_load_n(turn, __ATOMIC_ACQUIRE) != mine) usleep(100);
    __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
  };
  for (int i = 11; i >= 0; i--) {
    turns[i].mine = i;
    CHECK_HIP(hipLaunchHostFunc(new_stream(), take, &turns[i]));
  }
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*turns[0].turn, 12);
}

static void many_threads_share_the_workers() {
  std::vector<std::thread> threads;
  int* turns = zeroed(16);
  for (int* turn = turns; turn < turns + 16; turn++) {
    threads.emplace_back([turn] {
      for (int i = 0; i < 500; i++) {
        take_turn<<<1, 1, 0, hipStreamPerThread>>>(turn, i);
        if (i % 7 == 0) CHECK_HIP(hipStreamSynchronize(hipStreamPerThread));
        if (i % 99 == 0) CHECK_HIP(hipDeviceSynchronize());
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK_HIP(hipDeviceSynchronize());
  for (int i = 0; i < 16; i++) CHECK_EQ(turns[i], 500);
}

CHILD(everything) {
  streams_wait_for_later_streams();
  blocks_wait_for_earlier_blocks();
  blocks_meet_beyond_the_reported_occupancy();
  a_full_cooperative_grid_passes_its_barrier_beside_a_spinner();
  a_graph_branch_waits_for_a_later_branch();
  a_waiting_host_runs_nothing_past_its_event();
  host_functions_wait_for_later_streams();
  many_threads_share_the_workers();
}

static void check_with(const char* workers) {
  const test::Outcome child = test::run_child("everything", {workers});
  CHECK_EQ(child.err, "");
  CHECK_EQ(child.status, 0);
}

TEST_NEEDS(nothing_starves_with_one_worker, cpu) { check_with("ROSEHIP_CPU_WORKERS=1"); }
TEST_NEEDS(nothing_starves_with_two_workers, cpu) { check_with("ROSEHIP_CPU_WORKERS=2"); }
TEST_NEEDS(nothing_starves_with_five_workers, cpu) { check_with("ROSEHIP_CPU_WORKERS=5"); }
