// A kernel that fails on a GPU gives HIP's error codes, and the process lives.
#include <cassert>

#include "../test.h"

__global__ void store_to(int* address) { *address = 1; }
__global__ void trap() { __builtin_trap(); }
__global__ void insist_on_positive(int value) { assert(value > 0); }

static void check_sticky(hipError_t expected) {
  CHECK_STATUS(hipDeviceSynchronize(), expected);
  CHECK_STATUS(hipStreamQuery(nullptr), expected);
  void* memory;
  CHECK_STATUS(hipMalloc(&memory, 1 << 20), expected);
}

CHILD(bad_address) {
  store_to<<<1, 1>>>(reinterpret_cast<int*>(64));
  check_sticky(hipErrorIllegalAddress);
}

CHILD(trap) {
  trap<<<1, 1>>>();
  check_sticky(hipErrorLaunchFailure);
}

CHILD(assertion) {
  insist_on_positive<<<4, 64>>>(0);
  check_sticky(hipErrorAssert);
}

static void check_survives(const char* child, const char* message) {
  const test::Outcome outcome = test::run_child(child);
  if (outcome.status != 0) fputs(outcome.err.c_str(), stderr);
  CHECK_EQ(outcome.status, 0);
  CHECK(outcome.err_has(message));
  CHECK_EQ(outcome.err.find(message), outcome.err.rfind(message));
}

TEST_NEEDS(a_bad_address_is_a_sticky_error, nvidia) {
  check_survives("bad_address", "bad address");
}
TEST_NEEDS(a_trap_is_a_sticky_error, nvidia) { check_survives("trap", "trapped"); }
TEST_NEEDS(a_failed_assertion_is_reported_once, nvidia) {
  check_survives("assertion", "value > 0");
}
