// A kernel's fault is an error code, and the program's own faults stay the program's.
#include <setjmp.h>
#include <signal.h>

#include "../test.h"

__global__ void store(int* word) { *word = 1; }

__global__ void misbehave(int how, int* word) {
  if (blockIdx.x != 5) {
    // The other blocks wait for what never comes.
    while (atomicAdd(word, 0) == 0) {
    }
  } else if (threadIdx.x == 33) {
    if (how == 0) __builtin_trap();
    if (how == 1) free(word);
    if (how == 2) printf("%s\n", reinterpret_cast<char*>(8 * how));
  }
  __syncthreads();
}

__device__ __attribute__((noinline)) int descend(volatile int* above, int depth) {
  volatile int here[8] = {depth};
  return depth == 0 ? *above : descend(here, depth - 1) + here[0];
}

__global__ void recurse(int* word, int depth) { *word = descend(word, depth); }

static int* new_word() {
  int* word;
  CHECK_HIP(hipHostMalloc(&word, sizeof(int)));
  *word = 0;
  return word;
}

static void check_healthy() {
  int* word = new_word();
  store<<<1, 1>>>(word);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*word, 1);
}

static void check_sticks_until_reset(hipError_t error) {
  CHECK_STATUS(hipDeviceSynchronize(), error);
  CHECK_STATUS(hipStreamQuery(nullptr), error);
  CHECK_HIP(hipDeviceReset());
  check_healthy();
}

static void check_child(const char* name, const char* message, const char* setting = "UNUSED=") {
  const test::Outcome child = test::run_child(name, {setting});
  if (child.status != 0 || !child.err_has(message)) fputs(child.err.c_str(), stderr);
  CHECK_EQ(child.status, 0);
  CHECK(child.err_has(message));
  CHECK_EQ(child.err.find('\n'), child.err.size() - 1);
}

CHILD(bad_address) {
  for (int blocks : {1000, 1}) store<<<blocks, 64>>>(reinterpret_cast<int*>(0x40));
  check_sticks_until_reset(hipErrorIllegalAddress);
}

TEST_NEEDS(a_bad_address_names_the_kernel_once, cpu) {
  check_child("bad_address", "store");
  check_child("bad_address", "bad address 0x40", "ROSEHIP_CPU_PATH=general");
}

CHILD(trap) {
  misbehave<<<8, 64>>>(0, new_word());
  check_sticks_until_reset(hipErrorLaunchFailure);
}

TEST_NEEDS(a_trap_ends_the_blocks_that_wait, cpu) { check_child("trap", "trapped"); }

CHILD(bad_free) {
  misbehave<<<8, 64>>>(1, new_word());
  check_sticks_until_reset(hipErrorIllegalAddress);
}

TEST_NEEDS(freeing_foreign_memory_is_a_fault, cpu) { check_child("bad_free", "not a live"); }

CHILD(bad_string) {
  misbehave<<<8, 64>>>(2, new_word());
  check_sticks_until_reset(hipErrorIllegalAddress);
}

TEST_NEEDS(printing_a_bad_string_is_a_fault, cpu) { check_child("bad_string", "address 0x10"); }

CHILD(overflow) {
  recurse<<<1, 1>>>(new_word(), 1 << 24);
  CHECK(hipDeviceSynchronize() != hipSuccess);
  CHECK_HIP(hipDeviceReset());
  CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 128 << 10));
  int* word = new_word();
  recurse<<<1, 1>>>(word, 500);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*word, 500 * 501 / 2 + 1);
}

TEST_NEEDS(a_stack_overflow_says_which_limit_to_raise, cpu) {
  check_child("overflow", "hipLimitStackSize");
}

static void fault_on_the_host() {
  int* volatile nowhere = nullptr;
  *nowhere = 1;
}

CHILD(own_handler) {
  static sigjmp_buf recovery;
  signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
  check_healthy();
  if (sigsetjmp(recovery, true) == 0) {
    fault_on_the_host();
    CHECK(!"the handler ran");
  }
  store<<<1, 1>>>(nullptr);
  check_sticks_until_reset(hipErrorIllegalAddress);
}

TEST_NEEDS(the_programs_handler_gets_only_the_programs_faults, cpu) {
  check_child("own_handler", "bad address");
}

CHILD(host_fault) {
  check_healthy();
  fault_on_the_host();
}

TEST_NEEDS(an_unhandled_host_fault_still_ends_the_process, cpu) {
  CHECK_EQ(test::run_child("host_fault").status, 128 + SIGSEGV);
}
