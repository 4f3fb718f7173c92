// Runs a kernel that needs the maths library, which on NVIDIA GPUs is a separate install.
#include <hip/hip_runtime.h>

__device__ float value = 1;

__global__ void take_tangent() { value = tanf(value); }

int main() {
  float result = 0;
  hipDeviceProp_t device;
  hipError_t status = hipGetDeviceProperties(&device, 0);
  if (!status) status = hipLaunchKernel(reinterpret_cast<void*>(take_tangent), 1, 1, nullptr, 0, 0);
  if (!status) status = hipMemcpyFromSymbol(&result, value, sizeof result);
  if (status) return fputs(hipGetErrorString(status), stderr), 1;
  if (!(fabsf(result - tanf(1)) < 1e-5f)) return fprintf(stderr, "tan(1) gave %g", result), 1;
  printf("runs on %s\n", device.name);
}
