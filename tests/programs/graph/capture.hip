// Stream capture.
#include "support.h"

static hipStreamCaptureStatus status_of(hipStream_t stream) {
  hipStreamCaptureStatus status;
  CHECK_HIP(hipStreamIsCapturing(stream, &status));
  return status;
}

static Nodes frontier(hipStream_t stream, hipGraph_t* graph = nullptr) {
  hipStreamCaptureStatus status;
  const Node* nodes;
  size_t count;
  CHECK_HIP(hipStreamGetCaptureInfo_v2(stream, &status, nullptr, graph, &nodes, &count));
  return Nodes(nodes, nodes + count);
}

static unsigned long long id_of(hipStream_t stream) {
  hipStreamCaptureStatus status;
  unsigned long long id = 0;
  CHECK_HIP(hipStreamGetCaptureInfo(stream, &status, &id));
  return id;
}

static void check_ends_with(hipStream_t stream, hipError_t failure) {
  hipGraph_t graph = nullptr;
  CHECK_STATUS(hipStreamEndCapture(stream, &graph), failure);
  CHECK(!graph && status_of(stream) == hipStreamCaptureStatusNone);
}

TEST(captured_work_runs_only_when_launched_and_can_be_read_back) {
  const Shared number;
  const OnDevice device;
  const Stream stream;
  const hipHostFn_t negate = [](void* number) { *static_cast<int*>(number) *= -1; };
  begin_capture(stream);
  CHECK_HIP(hipMemsetD32Async(device, 4, 1, stream));
  append<<<1, 1, 0, stream>>>(device.at(), 2);
  CHECK_HIP(hipMemcpyAsync(number, device, 4, hipMemcpyDeviceToHost, stream));
  CHECK_HIP(hipLaunchHostFunc(stream, negate, number));
  CHECK_HIP(hipStreamWriteValue32(stream, number.at(1), 7, 0));
  const Graph graph(end_capture(stream));
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(number[0], 0);
  Exec(graph).run();
  CHECK(number[0] == -42 && number[1] == 7);

  const Nodes nodes = graph.nodes();
  hipMemsetParams fill;
  hipKernelNodeParams kernel;
  hipMemcpy3DParms copy;
  hipHostNodeParams call;
  hipBatchMemOpNodeParams batch;
  CHECK_HIP(hipGraphMemsetNodeGetParams(nodes[0], &fill));
  CHECK_HIP(hipGraphKernelNodeGetParams(nodes[1], &kernel));
  CHECK_HIP(hipGraphMemcpyNodeGetParams(nodes[2], &copy));
  CHECK_HIP(hipGraphHostNodeGetParams(nodes[3], &call));
  CHECK_HIP(hipGraphBatchMemOpNodeGetParams(nodes[4], &batch));
  CHECK(fill.value == 4 && kernel.func == (void*)append && call.fn == negate);
  CHECK(copy.kind == hipMemcpyDeviceToHost && batch.paramArray[0].writeValue.value == 7);
  CHECK_HIP(hipGraphMemcpyNodeSetParams(nodes[2], &copy));
  CHECK_HIP(hipGraphBatchMemOpNodeSetParams(nodes[4], &batch));
}

TEST(a_capture_spreads_to_streams_that_wait_for_it) {
  const Stream origin, fork;
  begin_capture(origin);
  const unsigned long long id = id_of(origin);
  order(origin, fork);
  CHECK(status_of(fork) == hipStreamCaptureStatusActive && id_of(fork) == id);
  hipGraph_t none;
  CHECK_STATUS(hipStreamEndCapture(fork, &none), hipErrorStreamCaptureUnmatched);
  CHECK_STATUS(hipStreamBeginCapture(fork, hipStreamCaptureModeGlobal), hipErrorIllegalState);
  CHECK(Graph(end_capture(origin)).nodes().empty());
  CHECK_EQ(status_of(fork), hipStreamCaptureStatusNone);
  begin_capture(origin);
  CHECK(id_of(origin) != id);
}

TEST(work_that_is_never_joined_fails_the_capture) {
  const Shared number;
  const Stream origin, fork;
  begin_capture(origin);
  order(origin, fork);
  append<<<1, 1, 0, fork>>>(number.at(), 1);
  check_ends_with(origin, hipErrorStreamCaptureUnjoined);
}

TEST(two_captures_cannot_merge) {
  const Stream one, two;
  const Event event;
  begin_capture(one);
  begin_capture(two);
  CHECK_HIP(hipEventRecord(event, one));
  CHECK_STATUS(hipStreamWaitEvent(two, event), hipErrorStreamCaptureMerge);
  check_ends_with(one, hipErrorStreamCaptureInvalidated);
  check_ends_with(two, hipErrorStreamCaptureInvalidated);
}

TEST(a_forbidden_call_invalidates_the_capture_and_the_stream_recovers) {
  const Shared number;
  const OnDevice device;
  const Stream stream;
  const Event event;
  const Exec exec{Graph()};
  const auto breach = [&](auto call, hipError_t refusal) {
    begin_capture(stream);
    CHECK_HIP(hipEventRecord(event, stream));
    CHECK_STATUS(call(), refusal);
    CHECK_EQ(status_of(stream), hipStreamCaptureStatusInvalidated);
    CHECK_STATUS(hipMemsetAsync(device, 0, 4, stream), hipErrorStreamCaptureInvalidated);
    check_ends_with(stream, hipErrorStreamCaptureInvalidated);
  };
  const hipError_t unsupported = hipErrorStreamCaptureUnsupported;
  breach([&] { return hipStreamSynchronize(stream); }, unsupported);
  breach([&] { return hipStreamQuery(stream); }, unsupported);
  breach([&] { return hipDeviceSynchronize(); }, unsupported);
  breach([&] { return hipFree(device); }, unsupported);
  breach([&] { return hipGraphLaunch(exec, stream); }, unsupported);
  breach(
      [&] {
        return hipStreamAddCallback(stream, [](hipStream_t, hipError_t, void*) {}, nullptr, 0);
      },
      unsupported);
  breach([&] { return hipEventQuery(event); }, hipErrorCapturedEvent);
  breach([&] { return hipMemset(device, 0, 4); }, hipErrorStreamCaptureImplicit);
  breach([&] { return hipMemcpy(number, device, 4, hipMemcpyDefault); },
         hipErrorStreamCaptureImplicit);
  append<<<1, 1, 0, stream>>>(number.at(), 1);
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK_EQ(number[0], 1);
}

// Whether hipMalloc is allowed, during a capture, to a thread with a mode of its own.
static bool may_allocate(hipStreamCaptureMode capture, bool same_thread, hipStreamCaptureMode own) {
  const Stream stream;
  CHECK_HIP(hipStreamBeginCapture(stream, capture));
  void* memory = nullptr;
  const auto attempt = [&] {
    (void)hipThreadExchangeStreamCaptureMode(&own);
    (void)hipMalloc(&memory, 4);
    (void)hipThreadExchangeStreamCaptureMode(&own);
  };
  same_thread ? attempt() : std::thread(attempt).join();
  CHECK_EQ(status_of(stream),
           memory ? hipStreamCaptureStatusActive : hipStreamCaptureStatusInvalidated);
  Graph graph(nullptr);
  (void)hipStreamEndCapture(stream, &graph.handle);
  CHECK_HIP(hipFree(memory));
  return memory != nullptr;
}

TEST(modes_decide_who_may_make_unsafe_calls) {
  const auto global = hipStreamCaptureModeGlobal, local = hipStreamCaptureModeThreadLocal,
             relaxed = hipStreamCaptureModeRelaxed;
  CHECK(!may_allocate(global, true, global) && !may_allocate(global, false, global));
  CHECK(!may_allocate(global, true, local) && may_allocate(global, false, local));
  CHECK(!may_allocate(local, true, global) && may_allocate(local, false, global));
  CHECK(may_allocate(global, true, relaxed) && may_allocate(relaxed, true, global));
}

TEST(only_a_relaxed_capture_ends_on_another_thread) {
  for (auto mode : {hipStreamCaptureModeThreadLocal, hipStreamCaptureModeRelaxed}) {
    const Stream stream;
    Graph graph(nullptr);
    hipError_t status;
    CHECK_HIP(hipStreamBeginCapture(stream, mode));
    std::thread([&] { status = hipStreamEndCapture(stream, &graph.handle); }).join();
    CHECK_STATUS(status, mode == hipStreamCaptureModeRelaxed ? hipSuccess
                                                             : hipErrorStreamCaptureWrongThread);
  }
}

TEST(the_null_stream_never_captures) {
  hipStreamCaptureStatus status;
  CHECK_STATUS(hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal),
               hipErrorStreamCaptureUnsupported);
  const Stream blocking, apart(hipStreamNonBlocking);
  begin_capture(apart);
  CHECK_EQ(status_of(nullptr), hipStreamCaptureStatusNone);
  begin_capture(blocking);
  CHECK_STATUS(hipStreamIsCapturing(nullptr, &status), hipErrorStreamCaptureImplicit);
}

TEST(the_per_thread_default_stream_captures) {
  hipStreamCaptureStatus statuses[3];
  Graph graph(nullptr);
  CHECK_HIP(hipStreamBeginCapture_spt(nullptr, hipStreamCaptureModeGlobal));
  CHECK_HIP(hipStreamIsCapturing_spt(nullptr, &statuses[0]));
  CHECK_HIP(hipStreamGetCaptureInfo_spt(nullptr, &statuses[1], nullptr));
  CHECK_HIP(hipStreamGetCaptureInfo_v2_spt(nullptr, &statuses[2]));
  CHECK_HIP(hipStreamEndCapture_spt(nullptr, &graph.handle));
  for (auto status : statuses) CHECK_EQ(status, hipStreamCaptureStatusActive);
}

TEST(a_program_can_put_its_own_nodes_into_a_capture) {
  const Shared number;
  const Stream stream;
  const Graph graph;
  const Node first = graph.append(number.at(), 1);
  CHECK_HIP(
      hipStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, hipStreamCaptureModeGlobal));
  CHECK_STATUS(hipGraphDestroy(graph), hipErrorIllegalState);
  append<<<1, 1, 0, stream>>>(number.at(), 2);
  hipGraph_t target;
  Node own = graph.append(number.at(), 3, frontier(stream, &target)), extra = graph.empty();
  CHECK_HIP(hipStreamUpdateCaptureDependencies(stream, &own, 1, hipStreamSetCaptureDependencies));
  CHECK_HIP(hipStreamUpdateCaptureDependencies(stream, &extra, 1, hipStreamAddCaptureDependencies));
  CHECK(frontier(stream) == Nodes{own, extra});
  append<<<1, 1, 0, stream>>>(number.at(), 4);
  CHECK(end_capture(stream) == graph && target == graph);
  Exec(graph).run();
  CHECK_EQ(number[0], 1234);
}

TEST(external_events_become_nodes) {
  const Stream stream;
  const Event event;
  begin_capture(stream);
  CHECK_HIP(hipStreamWaitEvent(stream, event, hipEventWaitExternal));
  CHECK_HIP(hipEventRecordWithFlags(event, stream, hipEventRecordExternal));
  const Graph graph(end_capture(stream));
  const Nodes nodes = graph.nodes();
  CHECK_EQ(nodes.size(), 2);
  CHECK(type_of(nodes[0]) == hipGraphNodeTypeWaitEvent &&
        type_of(nodes[1]) == hipGraphNodeTypeEventRecord);
}
