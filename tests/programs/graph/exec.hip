// Executable graphs: launching, updating, and what they keep alive.
#include "support.h"

static hipGraphExecUpdateResult update(const Exec& exec, const Graph& graph,
                                       Node culprit = nullptr) {
  Node blamed;
  hipGraphExecUpdateResult result;
  const hipError_t status = hipGraphExecUpdate(exec, graph, &blamed, &result);
  CHECK_STATUS(status,
               result == hipGraphExecUpdateSuccess ? hipSuccess : hipErrorGraphExecUpdateFailure);
  CHECK_EQ(blamed, culprit);
  return result;
}

TEST(destroying_an_executable_neither_waits_nor_cancels) {
  const Shared number;
  const Stream stream;
  Gate gate;
  Graph graph;
  graph.append(number.at(), 7, {graph.call(Gate::wait, &gate)});
  Exec exec(graph);
  graph.reset();
  CHECK_HIP(hipGraphLaunch(exec, stream));
  exec.reset();
  gate.open();
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK_EQ(number[0], 7);
}

TEST(updates_leave_launches_in_flight_alone_and_in_order) {
  const Shared number;
  const Stream streams[] = {Stream(hipStreamNonBlocking), Stream(hipStreamNonBlocking)};
  const Graph graph, other;
  const Node node = graph.append(number.at(), 1);
  other.append(number.at(), 3);
  const Exec exec(graph);
  const Append two(number.at(), 2);
  Gate gate;
  gate.hold(streams[0]);
  CHECK_HIP(hipGraphLaunch(exec, streams[0]));
  CHECK_HIP(hipGraphExecKernelNodeSetParams(exec, node, &two));
  CHECK_HIP(hipGraphLaunch(exec, streams[1]));
  CHECK_EQ(update(exec, other), hipGraphExecUpdateSuccess);
  CHECK_HIP(hipGraphLaunch(exec, streams[0]));
  CHECK_HIP(hipGraphLaunch_spt(exec, nullptr));
  gate.open();
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(number[0], 1233);
}

TEST(a_failed_update_says_why_and_changes_nothing) {
  const Shared number;
  const Graph graph, shorter, retyped, unlinked;
  graph.append(number.at(), 2, {graph.append(number.at(), 1)});
  const Exec exec(graph);
  shorter.append(number.at(), 9);
  CHECK_EQ(update(exec, shorter), hipGraphExecUpdateErrorTopologyChanged);
  const Node fill = retyped.fill(number, 9, {retyped.append(number.at(), 9)});
  CHECK_EQ(update(exec, retyped, fill), hipGraphExecUpdateErrorNodeTypeChanged);
  unlinked.append(number.at(), 9);
  const Node loose = unlinked.append(number.at(), 9);
  CHECK_EQ(update(exec, unlinked, loose), hipGraphExecUpdateErrorTopologyChanged);
  exec.run();
  CHECK_EQ(number[0], 12);
}

TEST(an_update_cannot_reverse_a_copy) {
  const Shared host;
  const OnDevice device;
  const Graph up, down;
  const Node node =
      up.add(hipGraphAddMemcpyNode1D, {}, device.at(), host.at(), 4, hipMemcpyHostToDevice);
  const Node reversed =
      down.add(hipGraphAddMemcpyNode1D, {}, host.at(), device.at(), 4, hipMemcpyDeviceToHost);
  const Exec exec(up);
  CHECK_EQ(update(exec, down, reversed), hipGraphExecUpdateErrorParametersChanged);
  CHECK_STATUS(
      hipGraphExecMemcpyNodeSetParams1D(exec, node, host, device, 4, hipMemcpyDeviceToHost),
      hipErrorInvalidValue);
}

TEST(a_replaced_child_runs_in_its_own_order) {
  const Shared number;
  const Graph graph, loose, chained, smaller;
  loose.append(number.at(1), 1);
  loose.append(number.at(2), 1);
  chained.append(number.at(), 3, {chained.append(number.at(), 2)});
  const Node node = graph.child(loose, {graph.append(number.at(), 1)});
  graph.append(number.at(), 4, {node});
  const Exec exec(graph);
  CHECK_HIP(hipGraphExecChildGraphNodeSetParams(exec, node, chained));
  CHECK_STATUS(hipGraphExecChildGraphNodeSetParams(exec, node, smaller), hipErrorUnknown);
  exec.run();
  CHECK(number[0] == 1234 && number[1] == 0);
}

TEST(a_disabled_node_only_orders_others) {
  const Shared number;
  const Graph graph;
  const Node middle = graph.append(number.at(), 2, {graph.append(number.at(), 1)});
  const Node end = graph.empty({graph.append(number.at(), 3, {middle})});
  const Exec exec(graph);
  CHECK_HIP(hipGraphNodeSetEnabled(exec, middle, 0));
  CHECK_EQ(update(exec, graph), hipGraphExecUpdateSuccess);
  unsigned enabled = 1;
  CHECK_HIP(hipGraphNodeGetEnabled(exec, middle, &enabled));
  CHECK_EQ(enabled, 0);
  exec.run();
  CHECK_HIP(hipGraphNodeSetEnabled(exec, middle, 1));
  exec.run();
  CHECK_EQ(number[0], 13123);
  CHECK_STATUS(hipGraphNodeSetEnabled(exec, end, 0), hipErrorInvalidValue);
}

TEST(uploading_runs_nothing) {
  const Shared number;
  const Stream stream;
  const Graph graph;
  graph.append(number.at(), 1);
  hipGraphInstantiateParams parameters{};
  parameters.flags = hipGraphInstantiateFlagUpload;
  parameters.uploadStream = stream;
  parameters.result_out = hipGraphInstantiateError;
  Owner<hipGraphExec_t, hipGraphExecDestroy> exec;
  CHECK_HIP(hipGraphInstantiateWithParams(&exec.handle, graph, &parameters));
  CHECK_EQ(parameters.result_out, hipGraphInstantiateSuccess);
  unsigned long long flags;
  CHECK_HIP(hipGraphExecGetFlags(exec, &flags));
  CHECK_EQ(flags, parameters.flags);
  CHECK_HIP(hipGraphUpload(exec, stream));
  CHECK_HIP(hipGraphLaunch(exec, stream));
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK_EQ(number[0], 1);
  CHECK_STATUS(hipGraphInstantiateWithFlags(&exec.handle, graph, 1 << 20), hipErrorInvalidValue);
}

TEST(a_launch_reads_pageable_memory_when_it_runs) {
  const OnDevice device;
  const Graph graph;
  int source = 1, destination = 0;
  graph.copy(&destination, device, {graph.copy(device, &source)});
  const Exec exec(graph);
  for (source = 2; source < 4; ++source) {
    exec.run();
    CHECK_EQ(destination, source);
  }
}

TEST_NEEDS(a_graph_launches_on_any_device, two_devices) {
  const Shared number;
  const Graph graph;
  graph.append(number.at(), 1);
  const Exec exec(graph);
  for (int device : {1, 0}) {
    CHECK_HIP(hipSetDevice(device));
    exec.run();
  }
  CHECK_EQ(number[0], 11);
}

TEST(a_launch_keeps_the_user_objects_of_child_graphs) {
  const Stream stream;
  const Tracked object;
  Gate gate;
  {
    const Graph graph, inner;
    CHECK_HIP(hipGraphRetainUserObject(inner, object.handle, 1, hipGraphUserObjectMove));
    inner.call(Gate::wait, &gate);
    graph.child(inner);
    CHECK_HIP(hipGraphLaunch(Exec(graph), stream));
  }
  const bool destroyed_early = object.is_destroyed();
  gate.open();
  object.await_destruction();
  CHECK(!destroyed_early);
}

TEST(releasing_too_much_cannot_take_an_object_from_a_graph) {
  const Tracked object;
  const Graph graph;
  CHECK_HIP(hipGraphRetainUserObject(graph, object.handle, 2));
  for (int time = 0; time < 3; ++time) CHECK_HIP(hipUserObjectRelease(object.handle));
  CHECK_HIP(hipGraphReleaseUserObject(graph, object.handle));
  CHECK(!object.is_destroyed());
  CHECK_HIP(hipGraphReleaseUserObject(graph, object.handle));
  CHECK(object.is_destroyed());
  CHECK_STATUS(hipUserObjectRetain(object.handle, 0), hipErrorInvalidValue);
}

TEST(a_launch_on_the_null_stream_finishes_its_copies_to_pageable_memory) {
  const OnDevice device;
  const Graph graph;
  int result = 0;
  const Node pause = graph.call([](void*) { usleep(20000); }, nullptr);
  graph.copy(&result, device, {graph.fill(device, 7, {pause})});
  CHECK_HIP(hipGraphLaunch(Exec(graph), nullptr));
  CHECK_EQ(result, 7);
}

TEST(a_destructor_that_blocks_does_not_hang_the_release) {
  static Gate gate;
  hipUserObject_t object;
  CHECK_HIP(hipUserObjectCreate(&object, &gate, Gate::wait, 1, hipUserObjectNoDestructorSync));
  CHECK_HIP(hipUserObjectRelease(object));
  gate.open();
}
