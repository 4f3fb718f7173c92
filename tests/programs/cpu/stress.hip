// Many host threads create, capture, launch and destroy at once. STRESS_ROUNDS makes it longer.
#include <malloc.h>

#include <thread>
#include <vector>

#include "../runtime/gate.h"

constexpr int kThreads = 32, kWords = 4096;

__global__ void increment(int* words) { words[blockIdx.x * blockDim.x + threadIdx.x]++; }

static void one_round(unsigned choices) {
  Stream first(hipStreamNonBlocking), second(hipStreamNonBlocking);
  Event forked, joined(hipEventDisableTiming);
  int *words, calls = 0;
  CHECK_HIP(hipMallocAsync(&words, 2 * kWords * sizeof(int), first));
  CHECK_HIP(hipMemsetAsync(words, 0, 2 * kWords * sizeof(int), first));

  const bool captures = choices & 1;
  if (captures) CHECK_HIP(hipStreamBeginCapture(first, hipStreamCaptureModeRelaxed));
  CHECK_HIP(hipEventRecord(forked, first));
  CHECK_HIP(hipStreamWaitEvent(second, forked));
  increment<<<kWords / 64, 64, 0, first>>>(words);
  increment<<<kWords / 64, 64, 0, second>>>(words + kWords);
  if (choices & 2) {
    CHECK_HIP(hipLaunchHostFunc(second, [](void* it) { ++*static_cast<int*>(it); }, &calls));
  }
  CHECK_HIP(hipEventRecord(joined, second));
  CHECK_HIP(hipStreamWaitEvent(first, joined));
  if (captures) {
    hipGraph_t graph;
    hipGraphExec_t executable;
    CHECK_HIP(hipStreamEndCapture(first, &graph));
    CHECK_HIP(hipGraphInstantiateWithFlags(&executable, graph, 0));
    CHECK_HIP(hipGraphDestroy(graph));
    for (int i = 0; i < 3; i++) CHECK_HIP(hipGraphLaunch(executable, first));
    CHECK_HIP(hipGraphExecDestroy(executable));
  }

  while ((choices & 4) && hipStreamQuery(first) == hipErrorNotReady) std::this_thread::yield();
  std::vector<int> found(2 * kWords);
  CHECK_HIP(hipMemcpyAsync(found.data(), words, 2 * kWords * sizeof(int), hipMemcpyDefault, first));
  CHECK_HIP(hipFreeAsync(words, first));
  CHECK_HIP(hipStreamSynchronize(first));
  const int runs = captures ? 3 : 1;
  CHECK(found == std::vector<int>(2 * kWords, runs));
  CHECK_EQ(calls, choices & 2 ? runs : 0);
}

// Gives the bytes of heap in use afterwards.
static size_t run_threads(int rounds) {
  std::vector<std::thread> threads;
  for (int thread = 0; thread < kThreads; thread++) {
    threads.emplace_back([=] {
      for (int round = 0; round < rounds; round++) one_round(thread + round);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK_HIP(hipDeviceSynchronize());
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST_NEEDS(many_threads_neither_hang_nor_leak, cpu) {
  const char* setting = getenv("STRESS_ROUNDS");
  const size_t settled = run_threads(16), later = run_threads(setting ? atoi(setting) : 400);
  if (later > settled + (1 << 20)) CHECK_EQ(later, settled);
}
