// Memory that graphs allocate and free.
#include "support.h"

struct Allocation {
  Node node;
  int* address;

  Allocation(const Graph& graph, size_t bytes = 1024) {
    hipMemAllocNodeParams parameters{};
    parameters.poolProps.allocType = hipMemAllocationTypePinned;
    parameters.poolProps.location = {hipMemLocationTypeDevice, 0};
    parameters.bytesize = bytes;
    node = graph.add(hipGraphAddMemAllocNode, {}, &parameters);
    address = static_cast<int*>(parameters.dptr);
  }
};

static uint64_t bytes(hipGraphMemAttributeType attribute) {
  uint64_t value;
  CHECK_HIP(hipDeviceGetGraphMemAttribute(0, attribute, &value));
  return value;
}

TEST(a_graph_that_frees_its_memory_can_run_again) {
  const Shared result;
  const Graph graph;
  const Allocation memory(graph);
  const Node copy =
      graph.copy(result, memory.address, {graph.fill(memory.address, 5, {memory.node})});
  const Node free = graph.add(hipGraphAddMemFreeNode, {copy}, memory.address);
  hipMemAllocNodeParams parameters;
  void* freed;
  CHECK_HIP(hipGraphMemAllocNodeGetParams(memory.node, &parameters));
  CHECK_HIP(hipGraphMemFreeNodeGetParams(free, &freed));
  CHECK(parameters.bytesize == 1024 && parameters.dptr == memory.address &&
        freed == memory.address);
  const Exec exec(graph);
  for (int time = 0; time < 2; ++time) {
    result[0] = 0;
    exec.run();
    CHECK_EQ(result[0], 5);
    CHECK_HIP(hipDeviceGraphMemTrim(0));
  }
}

TEST(memory_allocated_by_a_graph_outlives_the_graph) {
  int* address;
  {
    const Graph graph;
    const Allocation memory(graph);
    graph.fill(address = memory.address, 5, {memory.node});
    Exec(graph).run();
  }
  CHECK_HIP(hipDeviceGraphMemTrim(0));
  int value = 0;
  const Graph later;
  later.add(hipDrvGraphAddMemFreeNode, {later.copy(&value, address)}, address);
  Exec(later).run();
  CHECK_EQ(value, 5);
  CHECK_EQ(bytes(hipGraphMemAttrUsedMemCurrent), 0);
}

TEST(a_second_launch_needs_the_memory_freed) {
  const Graph graph;
  const Allocation memory(graph);
  Exec exec(graph);
  exec.run();
  CHECK_STATUS(hipGraphLaunch(exec, nullptr), hipErrorInvalidValue);
  CHECK_HIP(hipFree(memory.address));
  exec.run();
  exec.reset();
  Exec(graph, hipGraphInstantiateFlagAutoFreeOnLaunch).run();
  CHECK_HIP(hipFreeAsync(memory.address, nullptr));
}

TEST(memory_nodes_cannot_be_duplicated_or_removed) {
  const Graph graph;
  const Allocation memory(graph);
  const OnDevice ordinary;
  graph.add(hipGraphAddMemFreeNode, {memory.node}, memory.address);
  const Exec exec(graph);
  hipGraph_t clone;
  hipGraphExec_t second;
  Node node;
  CHECK_STATUS(hipGraphClone(&clone, graph), hipErrorNotSupported);
  CHECK_STATUS(hipGraphInstantiateWithFlags(&second, graph, 0), hipErrorNotSupported);
  CHECK_STATUS(hipGraphDestroyNode(memory.node), hipErrorNotSupported);
  for (int* address : {memory.address, memory.address + 1, ordinary.at()}) {
    CHECK_STATUS(hipGraphAddMemFreeNode(&node, graph, nullptr, 0, address), hipErrorInvalidValue);
  }
}

TEST(attributes_follow_allocation_and_trimming) {
  constexpr size_t size = 8 << 20;
  uint64_t zero = 0, one = 1;
  CHECK_HIP(hipDeviceGraphMemTrim(0));
  CHECK_HIP(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &zero));
  CHECK_HIP(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrReservedMemHigh, &zero));
  CHECK_STATUS(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &one),
               hipErrorInvalidValue);
  const Graph graph;
  const Allocation memory(graph, size);
  Exec(graph).run();
  CHECK_EQ(bytes(hipGraphMemAttrUsedMemCurrent), size);
  CHECK_HIP(hipFree(memory.address));
  CHECK_HIP(hipDeviceGraphMemTrim(0));
  CHECK(bytes(hipGraphMemAttrUsedMemCurrent) == 0 && bytes(hipGraphMemAttrReservedMemCurrent) == 0);
  CHECK(bytes(hipGraphMemAttrUsedMemHigh) == size && bytes(hipGraphMemAttrReservedMemHigh) == size);
}

TEST(an_update_that_runs_out_of_memory_leaves_the_graph_usable) {
  size_t free, total;
  CHECK_HIP(hipMemGetInfo(&free, &total));
  const OnDevice ballast(1 << 24);
  const Shared result;
  const Graph modest, greedy;
  for (const Graph* graph : {&modest, &greedy}) {
    const Allocation memory(*graph, graph == &modest ? 1024 : total);
    graph->add(hipGraphAddMemFreeNode,
               {graph->append(result.at(), graph == &modest ? 1 : 2, {memory.node})},
               memory.address);
  }
  const Exec exec(modest);
  Node blamed;
  hipGraphExecUpdateResult reason;
  CHECK_STATUS(hipGraphExecUpdate(exec, greedy, &blamed, &reason), hipErrorOutOfMemory);
  exec.run();
  CHECK_EQ(result[0], 1);
}

TEST(capture_turns_stream_ordered_allocation_into_nodes) {
  const Shared result;
  const Stream stream;
  int* scratch;
  begin_capture(stream);
  CHECK_HIP(hipMallocAsync(&scratch, 64, stream));
  CHECK_HIP(hipMemsetD32Async(scratch, 6, 16, stream));
  CHECK_HIP(hipMemcpyAsync(result, scratch, 64, hipMemcpyDeviceToHost, stream));
  CHECK_HIP(hipFreeAsync(scratch, stream));
  const Graph graph(end_capture(stream));
  const Nodes nodes = graph.nodes();
  CHECK(type_of(nodes[0]) == hipGraphNodeTypeMemAlloc &&
        type_of(nodes[3]) == hipGraphNodeTypeMemFree);
  hipMemAllocNodeParams parameters;
  CHECK_HIP(hipGraphMemAllocNodeGetParams(nodes[0], &parameters));
  CHECK(parameters.bytesize == 64 && parameters.dptr == scratch);
  Exec(graph).run();
  CHECK_EQ(result[15], 6);
}

TEST(a_captured_loop_reuses_what_its_own_stream_freed) {
  const Shared results;
  const Stream stream, fork;
  int *scratch[4], *elsewhere;
  begin_capture(stream);
  order(stream, fork);
  for (int pass = 0; pass < 4; ++pass) {
    CHECK_HIP(hipMallocAsync(&scratch[pass], 4, stream));
    CHECK_HIP(hipMemsetD32Async(scratch[pass], pass, 1, stream));
    CHECK_HIP(hipMemcpyAsync(results.at(pass), scratch[pass], 4, hipMemcpyDefault, stream));
    CHECK_HIP(hipFreeAsync(scratch[pass], stream));
  }
  CHECK_HIP(hipMallocAsync(&elsewhere, 4, fork));
  CHECK_HIP(hipFreeAsync(elsewhere, fork));
  int* kept;
  CHECK_HIP(hipMallocAsync(&kept, 4, stream));
  order(fork, stream);
  const Graph graph(end_capture(stream));
  CHECK(scratch[3] == scratch[0] && kept == scratch[0] && elsewhere != kept);
  CHECK_STATUS(hipGraphDestroyNode(graph.nodes()[1]), hipErrorNotSupported);
  Exec(graph).run();
  for (int pass = 0; pass < 4; ++pass) CHECK_EQ(results[pass], pass);
  CHECK_HIP(hipFree(kept));
}

TEST(trimming_spares_memory_that_another_thread_is_launching_with) {
  const Shared result;
  const Stream stream(hipStreamNonBlocking);
  const Graph graph;
  const Allocation memory(graph);
  const Node pause = graph.call([](void*) { usleep(200); }, nullptr, {memory.node});
  const Node copy = graph.copy(result, memory.address, {graph.fill(memory.address, 5, {pause})});
  graph.add(hipGraphAddMemFreeNode, {copy}, memory.address);
  const Exec exec(graph);
  std::atomic<bool> done{false};
  std::thread trimmer([&] {
    while (!done && hipDeviceGraphMemTrim(0) == hipSuccess) std::this_thread::yield();
  });
  int sum = 0;
  for (int time = 0; time < 100; ++time) {
    result[0] = 0;
    if (!hipGraphLaunch(exec, stream) && !hipStreamSynchronize(stream)) sum += result[0];
  }
  done = true;
  trimmer.join();
  CHECK_EQ(sum, 500);
}

TEST(what_a_graph_has_freed_goes_to_whoever_needs_it) {
  size_t free, total;
  CHECK_HIP(hipMemGetInfo(&free, &total));
  const Graph graphs[2];
  for (const Graph& graph : graphs) {
    const Allocation memory(graph, free / 5 * 3);
    graph.add(hipGraphAddMemFreeNode, {memory.node}, memory.address);
    Exec(graph).run();
  }
  CHECK(bytes(hipGraphMemAttrReservedMemCurrent) < free);
  const OnDevice ordinary(free / 5 * 3 / sizeof(int));
  CHECK_EQ(bytes(hipGraphMemAttrReservedMemCurrent), 0);
}
