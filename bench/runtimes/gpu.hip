// The runtime interface over HIP or CUDA.
#include <map>
#include <memory>

#include "gpu.h"
#include "runtime.h"

static std::map<std::string, const void*>& kernels() {
  static std::map<std::string, const void*> by_name;
  return by_name;
}

bool list_kernel(const char* name, const void* kernel) {
  return kernels().emplace(name, kernel).second;
}

void check(GPU(Error_t) status) {
  if (status != GPU(Success)) fail(GPU(GetErrorString)(status));
}

GPU(Stream_t) gpu_stream() {
  static GPU(Stream_t) stream = nullptr;
  if (!stream) check(GPU(StreamCreate)(&stream));
  return stream;
}

namespace runtime {

Buffer allocate(size_t bytes) {
  void* memory;
  check(GPU(Malloc)(&memory, bytes));
  return memory;
}

void write(Buffer to, const void* from, size_t bytes) {
  check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyHostToDevice), gpu_stream()));
  synchronize();
}

void read(void* to, Buffer from, size_t bytes) {
  check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToHost), gpu_stream()));
  synchronize();
}

void copy(Buffer to, Buffer from, size_t bytes) {
  check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToDevice), gpu_stream()));
}

void fill(Buffer to, unsigned char value, size_t bytes) {
  check(GPU(MemsetAsync)(to, value, bytes, gpu_stream()));
}

Step bind(const std::string& name, Shape grid, Shape block, std::vector<Argument> arguments) {
  auto values = std::make_shared<std::vector<Argument>>(std::move(arguments));
  std::vector<void*> pointers;
  for (Argument& value : *values) pointers.push_back(value.data());
  return [kernel = kernels().at(name), stream = gpu_stream(), grid = dim3(grid.x, grid.y, grid.z),
          block = dim3(block.x, block.y, block.z), values, pointers]() mutable {
    check(GPU(LaunchKernel)(kernel, grid, block, pointers.data(), 0, stream));
  };
}

Step as_graph(Step step) {
  GPU(Graph_t) graph;
  GPU(GraphExec_t) executable;
  check(GPU(StreamBeginCapture)(gpu_stream(), GPU(StreamCaptureModeGlobal)));
  step();
  check(GPU(StreamEndCapture)(gpu_stream(), &graph));
  check(GPU(GraphInstantiateWithFlags)(&executable, graph, 0));
  return [executable] { check(GPU(GraphLaunch)(executable, gpu_stream())); };
}

void synchronize() { check(GPU(StreamSynchronize)(gpu_stream())); }

}  // namespace runtime
