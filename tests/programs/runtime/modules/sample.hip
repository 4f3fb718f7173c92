#include <hip/hip_runtime.h>

__device__ int table[4] = {10, 20, 30};
__device__ int* third = &table[2];
__device__ __attribute__((aligned(4096))) char page[100];
__constant__ int scale = 3;
__managed__ int visits = 100;

extern "C" __global__ void accumulate(char step, int* sums) {
  atomicAdd(&sums[blockIdx.x], step * scale + *third + table[3]);
  atomicAdd(&visits, 1);
}

extern "C" __global__ void nothing() {}
