#include <hip/hip_runtime.h>

#include <cstdio>

__device__ int answer();
static __device__ int results[2];

static __global__ void ask() {
  results[0] = answer();
  results[1] = warpSize;
}

int main() {
  int copy[2];
  hipDeviceProp_t device;
  ask<<<1, 1>>>();
  hipError_t status = hipGetLastError();
  if (!status) status = hipMemcpyFromSymbol(copy, results, sizeof copy);
  if (!status) status = hipGetDeviceProperties(&device, 0);
  if (status) return puts(hipGetErrorName(status)), 1;
  printf("%d %d %d %s\n", copy[0], copy[1], device.warpSize, device.gcnArchName);
}
