// FLAGS: --offload-arch=sm_70
// PTX that was compiled ahead of time needs only the driver.
#include "../test.h"

__device__ int bias = 5;

__global__ void sum_lanes(int* sum) {
  int value = threadIdx.x + bias;
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor(value, distance);
  *sum = value;
}

CHILD(sum_with_no_compiler) {
  int* sum;
  CHECK_HIP(hipHostMalloc(&sum, sizeof *sum));
  sum_lanes<<<1, 32>>>(sum);
  CHECK_HIP(hipGetLastError());
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*sum, 31 * 32 / 2 + 32 * 5);
}

TEST_NEEDS(finished_ptx_runs_with_no_compiler, nvidia) {
  const auto outcome = test::run_child("sum_with_no_compiler", {"ROSEHIP_PREFIX=/nonexistent"});
  fputs(outcome.err.c_str(), stderr);
  CHECK_EQ(outcome.status, 0);
}
