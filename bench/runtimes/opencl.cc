// The runtime interface over the first OpenCL platform. BENCH_KERNELS names the folder of kernels,
// and BENCH_INDEX the type of their indices.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "runtime.h"

namespace {

void check(cl_int status) {
  if (status != CL_SUCCESS) fail("OpenCL error " + std::to_string(status));
}

// Calls a function whose last parameter receives its status.
template <class Function, class... Arguments>
auto create(Function function, Arguments... arguments) {
  cl_int status;
  auto object = function(arguments..., &status);
  check(status);
  return object;
}

struct Session {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;

  Session() {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  }
};

const Session& session() {
  static Session only;
  return only;
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (!value) fail(std::string(name) + " is not set");
  return value;
}

std::string kernel_text(const std::string& name) {
  std::ifstream file(setting("BENCH_KERNELS") + "/" + name + ".h");
  if (!file) fail("cannot read the kernel " + name);
  return {std::istreambuf_iterator<char>(file), {}};
}

cl_kernel build(const std::string& name) {
  std::string text = kernel_text("dialect") + kernel_text(name);
  std::string options = "-w -cl-std=CL3.0 -cl-uniform-work-group-size -DIndex=";
  options += setting("BENCH_INDEX");
  const char* source = text.c_str();
  cl_program program = create(clCreateProgramWithSource, session().context, 1, &source, nullptr);
  if (clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    std::string log(1 << 16, 0);
    clGetProgramBuildInfo(program, session().device, CL_PROGRAM_BUILD_LOG, log.size() - 1,
                          log.data(), nullptr);
    fail(log.c_str());
  }
  return create(clCreateKernel, program, name.c_str());
}

}  // namespace

namespace runtime {

Buffer allocate(size_t bytes) {
  return create(clCreateBuffer, session().context, CL_MEM_READ_WRITE, bytes, nullptr);
}

void write(Buffer to, const void* from, size_t bytes) {
  check(clEnqueueWriteBuffer(session().queue, cl_mem(to), true, 0, bytes, from, 0, {}, {}));
}

void read(void* to, Buffer from, size_t bytes) {
  check(clEnqueueReadBuffer(session().queue, cl_mem(from), true, 0, bytes, to, 0, {}, {}));
}

void copy(Buffer to, Buffer from, size_t bytes) {
  check(clEnqueueCopyBuffer(session().queue, cl_mem(from), cl_mem(to), 0, 0, bytes, 0, {}, {}));
}

void fill(Buffer to, unsigned char value, size_t bytes) {
  check(clEnqueueFillBuffer(session().queue, cl_mem(to), &value, 1, 0, bytes, 0, {}, {}));
}

Step bind(const std::string& name, Shape grid, Shape block, std::vector<Argument> arguments) {
  cl_kernel kernel = build(name);
  for (size_t i = 0; i < arguments.size(); i++) {
    check(clSetKernelArg(kernel, i, arguments[i].size(), arguments[i].data()));
  }
  std::array<size_t, 3> local = {block.x, block.y, block.z};
  std::array<size_t, 3> global = {grid.x * local[0], grid.y * local[1], grid.z * local[2]};
  cl_uint dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
  return [=, queue = session().queue] {
    check(clEnqueueNDRangeKernel(queue, kernel, dimensions, nullptr, global.data(), local.data(), 0,
                                 nullptr, nullptr));
  };
}

Step as_graph(Step step) { return step; }

void synchronize() { check(clFinish(session().queue)); }

}  // namespace runtime
