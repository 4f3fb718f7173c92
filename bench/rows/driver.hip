// What a GPU's driver costs: copies to and from the host, and the smallest graph.
#include <cstring>

#include "../runtimes/gpu.h"
#include "row.h"

namespace {

enum class Host { pinned, pageable };
constexpr size_t kSmall = 4 << 10, kLarge = 64 << 20;

unsigned char* host_memory(Host kind, size_t bytes) {
  void* memory = nullptr;
  if (kind == Host::pinned) check(GPU(HostAlloc)(&memory, bytes, 0));
  return static_cast<unsigned char*>(memset(memory ? memory : operator new(bytes), 7, bytes));
}

void upload(Trial& trial, Host kind, size_t bytes) {
  Array<uint8_t> to(bytes);
  trial.run([to = to.buffer, from = host_memory(kind, bytes), bytes] {
    runtime::write(to, from, bytes);
  });
  expect(to.read(), [](size_t) { return 7; });
}

void download(Trial& trial, Host kind, size_t bytes) {
  auto from = trial.input<uint8_t>(bytes, 0, 256);
  unsigned char* to = host_memory(kind, bytes);
  trial.run([to, from = from.buffer, bytes] { runtime::read(to, from, bytes); });
  expect(from.initial, [&](size_t i) { return to[i]; });
}

__global__ void count_launch(unsigned* count) { ++*count; }

}  // namespace

ROW(driver, upload_pinned_4k) { upload(trial, Host::pinned, kSmall); }
ROW(driver, upload_pinned_64m) { upload(trial, Host::pinned, kLarge); }
ROW(driver, upload_pageable_4k) { upload(trial, Host::pageable, kSmall); }
ROW(driver, upload_pageable_64m) { upload(trial, Host::pageable, kLarge); }
ROW(driver, download_pinned_4k) { download(trial, Host::pinned, kSmall); }
ROW(driver, download_pinned_64m) { download(trial, Host::pinned, kLarge); }
ROW(driver, download_pageable_4k) { download(trial, Host::pageable, kSmall); }
ROW(driver, download_pageable_64m) { download(trial, Host::pageable, kLarge); }

ROW(driver, blocking_round_trip_4k) {
  Array<uint8_t> device(kSmall);
  unsigned char* host = host_memory(Host::pageable, kSmall);
  trial.run([device = device.buffer, host] {
    check(GPU(Memcpy)(device, host, kSmall, GPU(MemcpyHostToDevice)));
    check(GPU(Memcpy)(host, device, kSmall, GPU(MemcpyDeviceToHost)));
  });
  expect(device.read(), [](size_t) { return 7; });
}

static void launch_one_node(Trial& trial, bool waits) {
  Array<unsigned> count(1);
  runtime::Step replay = runtime::as_graph([count = static_cast<unsigned*>(count.buffer)] {
    count_launch<<<1, 1, 0, gpu_stream()>>>(count);
  });
  trial.run([replay, waits] {
    replay();
    if (waits) runtime::synchronize();
  });
  expect(count.read(), [](size_t) { return 1; });
}

ROW(driver, graph_of_1_back_to_back) { launch_one_node(trial, false); }
ROW(driver, graph_of_1_and_wait) { launch_one_node(trial, true); }

ROW(driver, update_one_of_20_and_wait) {
  Array<unsigned> count(1);
  GPU(Graph_t) graph;
  GPU(GraphExec_t) executable;
  GPU(GraphNode_t) last;
  GPU(KernelNodeParams) kernel = {};
  kernel.func = (void*)count_launch;
  kernel.gridDim = kernel.blockDim = dim3(1);
  kernel.kernelParams = new void*[1]{new void*(count.buffer)};
  check(GPU(GraphCreate)(&graph, 0));
  for (int nodes = 0; nodes < 20; nodes++) {
    GPU(GraphNode_t) before = nodes ? last : nullptr;
    check(GPU(GraphAddKernelNode)(&last, graph, nodes ? &before : nullptr, nodes != 0, &kernel));
  }
  check(GPU(GraphInstantiateWithFlags)(&executable, graph, 0));
  trial.run([=] {
    check(GPU(GraphExecKernelNodeSetParams)(executable, last, &kernel));
    check(GPU(GraphLaunch)(executable, gpu_stream()));
    runtime::synchronize();
  });
  expect(count.read(), [](size_t) { return 20; });
}
