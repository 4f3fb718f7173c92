// Each type of node: adding it, reading it back, changing it, and changing an executable's copy.
#include "support.h"

__device__ int variable[2];

static hipCtx_t context() {
  hipCtx_t context;
  CHECK_HIP(hipDevicePrimaryCtxRetain(&context, 0));
  return context;
}

// A graph's one node leaves in `result` the number that it was last given: 1 as it was added,
// 2 through `set` and 3 through `update`.
template <class Set, class Update>
void check_changes(const Graph& graph, const Shared& result, Set set, Update update) {
  const auto outcome = [&](const Exec& exec) {
    result[0] = 0;
    exec.run();
    return +result[0];
  };
  const Exec before(graph);
  CHECK_HIP(set());
  CHECK_EQ(outcome(before), 1);
  CHECK_HIP(update(before.handle));
  CHECK_EQ(outcome(before), 3);
  CHECK_EQ(outcome(Exec(graph)), 2);
}

#define CHECK_CHANGES(set, update) \
  check_changes(graph, result, [&] { return set; }, [&](hipGraphExec_t exec) { return update; })

struct Digits : Shared {
  Digits() { std::copy_n(std::begin({0, 1, 2, 3}), 4, at()); }
};

TEST(kernel_nodes) {
  const Shared result;
  const Graph graph;
  const Node node = graph.append(result.at(), 1);
  const Append two(result.at(), 2), three(result.at(), 3);
  CHECK_CHANGES(hipGraphKernelNodeSetParams(node, &two),
                hipGraphExecKernelNodeSetParams(exec, node, &three));
  hipKernelNodeParams found;
  CHECK_HIP(hipGraphKernelNodeGetParams(node, &found));
  CHECK(type_of(node) == hipGraphNodeTypeKernel && found.func == two.func && found.gridDim.x == 1);
  CHECK_EQ(*static_cast<int*>(found.kernelParams[1]), 2);

  *static_cast<int*>(found.kernelParams[1]) = 5;
  CHECK_HIP(hipGraphKernelNodeSetParams(node, &found));
  Exec(graph).run();
  CHECK_EQ(result[0], 25);
}

TEST(nodes_that_share_a_kernel_keep_their_own_arguments) {
  const Shared numbers(64);
  const Graph graph;
  Append launch(nullptr, 0);
  for (launch.digit = 0; launch.digit < 64; ++launch.digit) {
    launch.number = numbers.at(launch.digit);
    graph.add(hipGraphAddKernelNode, {}, &launch);
  }
  Exec(graph).run();
  for (int index = 0; index < 64; ++index) CHECK_EQ(numbers[index], index);
}

TEST(a_refused_change_leaves_the_node_alone) {
  const Shared result;
  const Graph graph;
  const Node node = graph.append(result.at(), 1);
  Append bad(result.at(), 2);
  bad.kernelParams = nullptr;
  CHECK_STATUS(hipGraphKernelNodeSetParams(node, &bad), hipErrorInvalidValue);
  hipMemsetParams fill = fill_of(result.at(), 3);
  CHECK_STATUS(hipGraphMemsetNodeSetParams(node, &fill), hipErrorInvalidValue);
  CHECK_STATUS(hipGraphMemsetNodeGetParams(node, &fill), hipErrorInvalidValue);
  Exec(graph).run();
  CHECK_EQ(result[0], 1);
}

TEST(kernel_attributes_are_kept_and_copied) {
  const Shared result;
  const Graph graph;
  const Node first = graph.append(result.at(), 1), second = graph.append(result.at(), 2, {first});
  hipKernelNodeAttrValue value{};
  value.priority = -1;
  CHECK_HIP(hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributePriority, &value));
  value.cooperative = 1;
  CHECK_HIP(hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributeCooperative, &value));
  value.accessPolicyWindow.hitRatio = 2;
  CHECK_STATUS(
      hipGraphKernelNodeSetAttribute(first, hipKernelNodeAttributeAccessPolicyWindow, &value),
      hipErrorInvalidValue);
  CHECK_HIP(hipGraphKernelNodeCopyAttributes(first, second));
  CHECK_HIP(hipGraphKernelNodeGetAttribute(second, hipKernelNodeAttributePriority, &value));
  CHECK_EQ(value.priority, -1);
  Exec(graph).run();
  CHECK_EQ(result[0], 12);

  Append huge(result.at(), 0);
  huge.gridDim.x = 1 << 30;
  CHECK_HIP(hipGraphKernelNodeSetParams(second, &huge));
  hipGraphExec_t exec;
  CHECK_STATUS(hipGraphInstantiateWithFlags(&exec, graph, 0), hipErrorCooperativeLaunchTooLarge);
}

TEST(linear_copy_nodes) {
  const Shared result;
  const Digits digits;
  const Graph graph;
  const hipMemcpyKind kind = hipMemcpyDefault;
  const Node node = graph.copy(result, digits.at(1));
  CHECK_CHANGES(hipGraphMemcpyNodeSetParams1D(node, result, digits.at(2), 4, kind),
                hipGraphExecMemcpyNodeSetParams1D(exec, node, result, digits.at(3), 4, kind));
  hipMemcpy3DParms found;
  CHECK_HIP(hipGraphMemcpyNodeGetParams(node, &found));
  CHECK(found.srcPtr.ptr == digits.at(2) && found.extent.width == 4 && found.kind == kind);
}

TEST(a_copy_node_refuses_host_memory_declared_as_device_memory) {
  const OnDevice device;
  const Graph graph;
  int host = 0;
  Node node;
  const hipMemcpyKind kind = hipMemcpyDeviceToDevice;
  CHECK_STATUS(hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, &host, 4, kind),
               hipErrorInvalidValue);
  CHECK_STATUS(
      hipGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, &host, &variable, 4, 0, kind),
      hipErrorInvalidValue);
}

TEST(box_copy_nodes) {
  const Shared result;
  const Digits digits;
  const Graph graph;
  hipMemcpy3DParms rows[4] = {};
  for (size_t row = 0; row < 4; ++row) {
    rows[row].srcPtr = make_hipPitchedPtr(digits, 4, 4, 4);
    rows[row].srcPos.y = row;
    rows[row].dstPtr = make_hipPitchedPtr(result, 4, 4, 1);
    rows[row].extent = make_hipExtent(4, 1, 1);
  }
  const Node node = graph.add(hipGraphAddMemcpyNode, {}, &rows[1]);
  CHECK_CHANGES(hipGraphMemcpyNodeSetParams(node, &rows[2]),
                hipGraphExecMemcpyNodeSetParams(exec, node, &rows[3]));
  CHECK_HIP(hipGraphMemcpyNodeGetParams(node, &rows[0]));
  CHECK_EQ(rows[0].srcPos.y, 2);
}

TEST(driver_copy_nodes) {
  const Shared result;
  const Digits digits;
  const Graph graph;
  HIP_MEMCPY3D words[4] = {};
  for (size_t word = 0; word < 4; ++word) {
    words[word].srcMemoryType = words[word].dstMemoryType = hipMemoryTypeHost;
    words[word].srcHost = digits;
    words[word].srcXInBytes = 4 * word;
    words[word].dstHost = result;
    words[word].srcPitch = words[word].dstPitch = 16;
    words[word].WidthInBytes = 4;
    words[word].Height = words[word].Depth = 1;
  }
  const Node node = graph.add(hipDrvGraphAddMemcpyNode, {}, &words[1], context());
  CHECK_CHANGES(hipDrvGraphMemcpyNodeSetParams(node, &words[2]),
                hipDrvGraphExecMemcpyNodeSetParams(exec, node, &words[3], context()));
  CHECK_HIP(hipDrvGraphMemcpyNodeGetParams(node, &words[0]));
  CHECK_EQ(words[0].srcXInBytes, 8);
}

TEST(nodes_that_copy_to_a_symbol) {
  const Shared result;
  const Digits digits;
  const Graph graph;
  const hipMemcpyKind kind = hipMemcpyHostToDevice;
  const Node node =
      graph.add(hipGraphAddMemcpyNodeToSymbol, {}, &variable, digits.at(1), 4, 4, kind);
  graph.add(hipGraphAddMemcpyNodeFromSymbol, {node}, result.at(), &variable, 4, 4,
            hipMemcpyDeviceToHost);
  CHECK_CHANGES(
      hipGraphMemcpyNodeSetParamsToSymbol(node, &variable, digits.at(2), 4, 4, kind),
      hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, &variable, digits.at(3), 4, 4, kind));
  CHECK_STATUS(hipGraphMemcpyNodeSetParamsToSymbol(node, &variable, digits, 8, 4, kind),
               hipErrorInvalidValue);
}

TEST(nodes_that_copy_from_a_symbol) {
  const Shared result;
  const Graph graph;
  const int contents[] = {1 + (2 << 8) + (3 << 16), 0};
  CHECK_HIP(hipMemcpyToSymbol(variable, contents, sizeof contents));
  const hipMemcpyKind kind = hipMemcpyDeviceToHost;
  const Node node =
      graph.add(hipGraphAddMemcpyNodeFromSymbol, {}, result.at(), &variable, 1, 0, kind);
  CHECK_CHANGES(
      hipGraphMemcpyNodeSetParamsFromSymbol(node, result, &variable, 1, 1, kind),
      hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, result, &variable, 1, 2, kind));
  CHECK_STATUS(hipGraphMemcpyNodeSetParamsFromSymbol(node, result, nullptr, 1, 0, kind),
               hipErrorInvalidSymbol);
}

TEST(fill_nodes) {
  const Shared result;
  const Graph graph;
  const Node node = graph.fill(result, 1);
  hipMemsetParams two = fill_of(result, 2), three = fill_of(result, 3), found;
  CHECK_CHANGES(hipGraphMemsetNodeSetParams(node, &two),
                hipGraphExecMemsetNodeSetParams(exec, node, &three));
  CHECK_HIP(hipGraphMemsetNodeGetParams(node, &found));
  CHECK(found.dst == result.at() && found.value == 2 && found.elementSize == 4 && found.width == 1);
}

TEST(driver_fill_nodes) {
  const Shared result;
  const Graph graph;
  const hipMemsetParams one = fill_of(result, 1), two = fill_of(result, 2),
                        three = fill_of(result, 3);
  const Node node = graph.add(hipDrvGraphAddMemsetNode, {}, &one, context());
  CHECK_CHANGES(hipGraphMemsetNodeSetParams(node, &two),
                hipDrvGraphExecMemsetNodeSetParams(exec, node, &three, context()));
}

template <int digit>
void store(void* result) {
  *static_cast<int*>(result) = digit;
}

TEST(host_nodes) {
  const Shared result;
  const Graph graph;
  const Node node = graph.call(store<1>, result);
  hipHostNodeParams two = {store<2>, result}, three = {store<3>, result}, found;
  CHECK_CHANGES(hipGraphHostNodeSetParams(node, &two),
                hipGraphExecHostNodeSetParams(exec, node, &three));
  CHECK_HIP(hipGraphHostNodeGetParams(node, &found));
  CHECK(found.fn == two.fn && found.userData == result.at());
}

TEST(child_nodes_through_the_general_calls) {
  const Shared result;
  const Graph graph, children[4];
  hipGraphNodeParams parameters[4] = {};
  for (int digit = 0; digit < 4; ++digit) {
    children[digit].fill(result, digit);
    parameters[digit].type = hipGraphNodeTypeGraph;
    parameters[digit].graph.graph = children[digit];
  }
  const Node node = graph.add(hipGraphAddNode, {}, &parameters[1]);
  CHECK_CHANGES(hipGraphNodeSetParams(node, &parameters[2]),
                hipGraphExecNodeSetParams(exec, node, &parameters[3]));
}

TEST(batch_nodes) {
  const Shared result;
  const Graph graph;
  hipStreamBatchMemOpParams operations[4][2] = {};
  hipBatchMemOpNodeParams batches[4];
  for (unsigned digit = 0; digit < 4; ++digit) {
    operations[digit][0].writeValue = {hipStreamMemOpWriteValue32, result, {digit}, 0, nullptr};
    operations[digit][1].waitValue = {
        hipStreamMemOpWaitValue32, result, {digit}, hipStreamWaitValueEq, nullptr};
    batches[digit] = {context(), 2, operations[digit], 0};
  }
  const Node node = graph.add(hipGraphAddBatchMemOpNode, {}, &batches[1]);
  CHECK_CHANGES(hipGraphBatchMemOpNodeSetParams(node, &batches[2]),
                hipGraphExecBatchMemOpNodeSetParams(exec, node, &batches[3]));
  CHECK_HIP(hipGraphBatchMemOpNodeGetParams(node, &batches[0]));
  CHECK(batches[0].count == 2 && batches[0].paramArray[0].writeValue.value == 2);
}

TEST(event_nodes_order_one_graph_after_another) {
  const Shared number;
  const Graph first, second;
  const Event unused, spare, link;
  const Stream one(hipStreamNonBlocking), two(hipStreamNonBlocking);
  const Node record =
      first.add(hipGraphAddEventRecordNode, {first.append(number.at(), 1)}, unused.handle);
  const Node wait = second.add(hipGraphAddEventWaitNode, {}, unused.handle);
  second.append(number.at(), 2, {wait});
  CHECK_HIP(hipGraphEventRecordNodeSetEvent(record, spare));
  CHECK_HIP(hipGraphEventWaitNodeSetEvent(wait, spare));
  hipEvent_t recorded, awaited;
  CHECK_HIP(hipGraphEventRecordNodeGetEvent(record, &recorded));
  CHECK_HIP(hipGraphEventWaitNodeGetEvent(wait, &awaited));
  CHECK(recorded == spare && awaited == spare);

  const Exec producer(first), consumer(second);
  CHECK_HIP(hipGraphExecEventRecordNodeSetEvent(producer, record, link));
  CHECK_HIP(hipGraphExecEventWaitNodeSetEvent(consumer, wait, link));
  Gate gate;
  gate.hold(one);
  CHECK_HIP(hipGraphLaunch(producer, one));
  CHECK_HIP(hipGraphLaunch(consumer, two));
  const hipError_t early = hipEventQuery(link);
  gate.open();
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_STATUS(early, hipErrorNotReady);
  CHECK_EQ(number[0], 12);
}
