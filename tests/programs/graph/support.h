// Owners of graphs, streams and memory, and short ways to make nodes.
#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "../test.h"

using Node = hipGraphNode_t;
using Nodes = std::vector<Node>;

template <class Handle, hipError_t (*destroy)(Handle)>
struct Owner {
  Handle handle = nullptr;

  Owner() = default;
  Owner(const Owner&) = delete;
  ~Owner() {
    if (handle) (void)destroy(handle);
  }
  operator Handle() const { return handle; }

  void reset() {
    CHECK_HIP(destroy(handle));
    handle = nullptr;
  }
};

struct Stream : Owner<hipStream_t, hipStreamDestroy> {
  explicit Stream(unsigned flags = 0) { CHECK_HIP(hipStreamCreateWithFlags(&handle, flags)); }
};

struct Event : Owner<hipEvent_t, hipEventDestroy> {
  Event() { CHECK_HIP(hipEventCreate(&handle)); }
};

// Integers that both sides can reach, at first zero.
struct Shared : Owner<void*, hipHostFree> {
  explicit Shared(size_t count = 16) {
    CHECK_HIP(hipHostMalloc(&handle, count * sizeof(int)));
    memset(handle, 0, count * sizeof(int));
  }
  int* at(size_t index = 0) const { return static_cast<int*>(handle) + index; }
  volatile int& operator[](size_t index) const { return *at(index); }
};

struct OnDevice : Owner<void*, hipFree> {
  explicit OnDevice(size_t count = 16) { CHECK_HIP(hipMalloc(&handle, count * sizeof(int))); }
  int* at(size_t index = 0) const { return static_cast<int*>(handle) + index; }
};

// Shifts a digit into a number, which thus tells what ran and in which order.
static __global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

// The parameters of a launch of `append`.
struct Append : hipKernelNodeParams {
  int* number;
  int digit;
  void* addresses[2] = {&number, &digit};

  Append(int* number, int digit) : hipKernelNodeParams{}, number(number), digit(digit) {
    func = (void*)append;
    kernelParams = addresses;
  }
};

inline hipMemsetParams fill_of(void* destination, int value, size_t count = 1) {
  return {destination, sizeof(int), 1, 0, unsigned(value), count};
}

// Holds up a stream or a graph until the test opens it.
struct Gate {
  std::atomic<bool> is_open{false};

  static void wait(void* gate) {
    while (!static_cast<Gate*>(gate)->is_open) std::this_thread::yield();
  }
  void hold(hipStream_t stream) { CHECK_HIP(hipLaunchHostFunc(stream, wait, this)); }
  void open() { is_open = true; }
};

// The whole answer of a query that fills a list.
template <class Handle>
Nodes listed(hipError_t (*query)(Handle, Node*, size_t*), Handle subject) {
  size_t count = 0;
  CHECK_HIP(query(subject, nullptr, &count));
  Nodes nodes(count);
  CHECK_HIP(query(subject, nodes.data(), &count));
  return nodes;
}

inline Nodes dependencies(Node node) { return listed(hipGraphNodeGetDependencies, node); }

inline hipGraphNodeType type_of(Node node) {
  hipGraphNodeType type;
  CHECK_HIP(hipGraphNodeGetType(node, &type));
  return type;
}

struct Graph : Owner<hipGraph_t, hipGraphDestroy> {
  Graph() { CHECK_HIP(hipGraphCreate(&handle, 0)); }
  explicit Graph(hipGraph_t adopted) { handle = adopted; }

  // Calls any of the hipGraphAdd...Node functions.
  template <class Add, class... Rest>
  Node add(Add function, const Nodes& after, Rest... rest) const {
    Node node;
    CHECK_HIP(function(&node, handle, after.data(), after.size(), rest...));
    return node;
  }

  Node empty(const Nodes& after = {}) const { return add(hipGraphAddEmptyNode, after); }

  Node append(int* number, int digit, const Nodes& after = {}) const {
    const Append launch(number, digit);
    return add(hipGraphAddKernelNode, after, &launch);
  }

  Node fill(void* destination, int value, const Nodes& after = {}) const {
    const hipMemsetParams parameters = fill_of(destination, value);
    return add(hipGraphAddMemsetNode, after, &parameters);
  }

  Node copy(void* to, const void* from, const Nodes& after = {}) const {
    return add(hipGraphAddMemcpyNode1D, after, to, from, sizeof(int), hipMemcpyDefault);
  }

  Node call(hipHostFn_t function, void* data, const Nodes& after = {}) const {
    const hipHostNodeParams parameters = {function, data};
    return add(hipGraphAddHostNode, after, &parameters);
  }

  Node child(hipGraph_t graph, const Nodes& after = {}) const {
    return add(hipGraphAddChildGraphNode, after, graph);
  }

  Nodes nodes() const { return listed(hipGraphGetNodes, handle); }

  hipGraph_t clone() const {
    hipGraph_t clone;
    CHECK_HIP(hipGraphClone(&clone, handle));
    return clone;
  }
};

struct Exec : Owner<hipGraphExec_t, hipGraphExecDestroy> {
  explicit Exec(hipGraph_t graph, unsigned long long flags = 0) {
    CHECK_HIP(hipGraphInstantiateWithFlags(&handle, graph, flags));
  }

  void run(hipStream_t stream = nullptr) const {
    CHECK_HIP(hipGraphLaunch(handle, stream));
    CHECK_HIP(hipStreamSynchronize(stream));
  }
};

inline void begin_capture(hipStream_t stream) {
  CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
}

inline hipGraph_t end_capture(hipStream_t stream) {
  hipGraph_t graph;
  CHECK_HIP(hipStreamEndCapture(stream, &graph));
  return graph;
}

// Makes `later` wait for all that `earlier` has been given.
inline void order(hipStream_t earlier, hipStream_t later) {
  const Event event;
  CHECK_HIP(hipEventRecord(event, earlier));
  CHECK_HIP(hipStreamWaitEvent(later, event));
}

// A user object that counts how often it has been destroyed.
struct Tracked {
  std::atomic<int> destructions{0};
  hipUserObject_t handle;

  Tracked() {
    const auto destroy = [](void* self) { ++static_cast<Tracked*>(self)->destructions; };
    CHECK_HIP(hipUserObjectCreate(&handle, this, destroy, 1, hipUserObjectNoDestructorSync));
  }

  void await_destruction() const {
    while (destructions == 0) std::this_thread::yield();
  }

  // Destructors run in turn, so one that was due would have run before a later one has.
  bool is_destroyed() const {
    const Tracked later;
    CHECK_HIP(hipUserObjectRelease(later.handle));
    later.await_destruction();
    return destructions > 0;
  }
};
