// The CPU device is a good guest in its process.
#include <dirent.h>
#include <sched.h>
#include <sys/resource.h>
#include <xmmintrin.h>

#include <algorithm>
#include <cfenv>
#include <fstream>
#include <vector>

#include "../test.h"

__global__ void scale(float* values, float factor) { values[blockIdx.x] *= factor; }

__global__ void spin(volatile int* flag) {
  while (*flag == 0) {
  }
}

template <class T>
static T* pinned(T value, int count = 1) {
  T* values;
  CHECK_HIP(hipHostMalloc(&values, count * sizeof(T)));
  std::fill_n(values, count, value);
  return values;
}

static void check_scales() {
  float* values = pinned(2.0f, 100'000);
  scale<<<100'000, 1>>>(values, 3);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(std::count(values, values + 100'000, 6.0f), 100'000);
  CHECK_HIP(hipHostFree(values));
}

CHILD(odd_float_mode) {
  constexpr unsigned kFlushToZero = 0x8040, kStatusFlags = 0x3f;
  float *tiny = pinned(0x1p-126f), *inexact = pinned(1.0f + 0x1p-23f);
  fesetround(FE_UPWARD);
  _mm_setcsr(_mm_getcsr() | kFlushToZero);
  const unsigned mode = _mm_getcsr() & ~kStatusFlags;
  for (int i = 0; i < 8; i++) {
    scale<<<1, 1>>>(tiny, 0.5f);
    CHECK_HIP(hipDeviceSynchronize());
  }
  scale<<<1, 1>>>(inexact, 1.0f + 0x1p-23f);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(_mm_getcsr() & ~kStatusFlags, mode);
  CHECK_EQ(__builtin_bit_cast(unsigned, *tiny), 1u << 15);
  CHECK_EQ(*inexact, 1.0f + 0x1p-22f);
}

TEST_NEEDS(kernels_ignore_the_hosts_float_mode, cpu) {
  CHECK_EQ(test::run_child("odd_float_mode").status, 0);
}

CHILD(exit_in_flight) {
  spin<<<64, 64>>>(pinned(0));
  CHECK_STATUS(hipStreamQuery(nullptr), hipErrorNotReady);
}

TEST_NEEDS(exiting_with_work_in_flight_is_clean, cpu) {
  CHECK_EQ(test::run_child("exit_in_flight").status, 0);
}

static void in_forked_child(void (*body)()) {
  const pid_t child = fork();
  if (child == 0) {
    body();
    _exit(0);
  }
  int status;
  CHECK_EQ(waitpid(child, &status, 0), child);
  CHECK_EQ(status, 0);
}

TEST_NEEDS(a_forked_child_runs_kernels_without_the_hosts_help, cpu) {
  check_scales();
  in_forked_child([] {
    check_scales();
    float* value = pinned(1.0f);
    scale<<<1, 1>>>(value, 5);
    while (hipStreamQuery(nullptr) == hipErrorNotReady) usleep(100);
    CHECK_EQ(*value, 5);
  });
}

TEST_NEEDS(a_forked_child_is_told_that_work_in_flight_is_lost, cpu) {
  int* flag = pinned(0);
  spin<<<1, 1>>>(flag);
  in_forked_child([] { CHECK(hipDeviceSynchronize() != hipSuccess); });
  __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
  CHECK_HIP(hipDeviceSynchronize());
}

static bool other_threads_sleep() {
  bool all = true;
  DIR* threads = opendir("/proc/self/task");
  while (dirent* thread = readdir(threads)) {
    if (atoi(thread->d_name) == 0 || atoi(thread->d_name) == gettid()) continue;
    std::string id, name, state;
    std::ifstream("/proc/self/task/" + std::string(thread->d_name) + "/stat") >> id >> name >>
        state;
    all &= state != "R";
  }
  closedir(threads);
  return all;
}

TEST_NEEDS(idle_workers_go_to_sleep, cpu) {
  check_scales();
  for (int tries = 0; !other_threads_sleep(); tries++) {
    CHECK(tries < 10'000);
    usleep(1000);
  }
}

static long peak_kilobytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

CHILD(flat_memory) {
  int* flag = pinned(1);
  float* value = pinned(1.0f);
  auto work = [&](int amount) {
    spin<<<amount, 64>>>(flag);
    for (int i = 0; i < amount; i++) {
      scale<<<1, 1>>>(value, 1);
      if (i % 100 == 0) CHECK_HIP(hipDeviceSynchronize());
    }
  };
  work(1000);
  const long before = peak_kilobytes();
  work(200'000);
  CHECK(peak_kilobytes() - before < 2048);
}

TEST_NEEDS(memory_does_not_grow_with_blocks_or_launches, cpu) {
  CHECK_EQ(test::run_child("flat_memory").status, 0);
}

CHILD(on_one_core) {
  cpu_set_t one = {};
  CPU_SET(sched_getcpu(), &one);
  CHECK_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  int count;
  CHECK_HIP(hipDeviceGetAttribute(&count, hipDeviceAttributeMultiprocessorCount, 0));
  CHECK_EQ(count, 1);
  check_scales();
}

TEST_NEEDS(the_worker_count_follows_affinity, cpu) {
  CHECK_EQ(test::run_child("on_one_core", {"ROSEHIP_CPU_WORKERS="}).status, 0);
}

CHILD(plain_run) { check_scales(); }

TEST_NEEDS(a_bad_setting_is_refused_by_name, cpu) {
  for (const char* setting :
       {"ROSEHIP_CPU_WORKERS=0", "ROSEHIP_CPU_ISA=arm", "ROSEHIP_CPU_PATH=x"}) {
    const test::Outcome child = test::run_child("plain_run", {setting});
    CHECK_EQ(child.status, 1);
    CHECK(child.err_has(std::string(setting, strchr(setting, '=')).c_str()));
  }
}

TEST(a_large_pitched_copy_and_fill_leave_the_gaps_alone) {
  constexpr size_t kWidth = 50'002, kPitch = 50'432, kRows = 40;
  std::vector<unsigned char> rows(kWidth * kRows), whole(kPitch * kRows);
  for (size_t i = 0; i < rows.size(); i++) rows[i] = i % 251;
  void* memory;
  CHECK_HIP(hipMalloc(&memory, whole.size()));
  CHECK_HIP(hipMemsetD16(memory, 0x0201, whole.size() / 2));
  CHECK_HIP(hipMemcpy2D(memory, kPitch, rows.data(), kWidth, kWidth, kRows, hipMemcpyHostToDevice));
  CHECK_HIP(hipMemcpy(whole.data(), memory, whole.size(), hipMemcpyDeviceToHost));
  for (size_t i = 0; i < whole.size(); i++) {
    CHECK_EQ(whole[i], i % kPitch < kWidth ? rows[i / kPitch * kWidth + i % kPitch] : 1 + i % 2);
  }
  CHECK_HIP(hipFree(memory));
}
