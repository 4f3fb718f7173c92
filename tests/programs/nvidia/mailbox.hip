// printf where CUDA's own differs from AMD's: long text, much text, and output before the end.
#include <algorithm>

#include "../test.h"

constexpr int long_length = 700, blocks = 300, threads = 128;

__global__ void print_long_text(int* printed) {
  __shared__ char text[long_length + 1];
  for (int i = 0; i < long_length; ++i) text[i] = 'a' + i % 26;
  text[long_length] = 0;
  *printed = printf("%.*s|%s|%d\n", 3, text, text, 7);
}

CHILD(long_text) {
  int* printed;
  CHECK_HIP(hipHostMalloc(&printed, sizeof *printed));
  print_long_text<<<1, 1>>>(printed);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(*printed, long_length + 7);
}

TEST(a_long_string_from_shared_memory_is_printed_whole) {
  std::string text;
  for (int i = 0; i < long_length; ++i) text += 'a' + i % 26;
  const test::Outcome outcome = test::run_child("long_text");
  CHECK_EQ(outcome.status, 0);
  CHECK_EQ(outcome.out, "abc|" + text + "|7\n");
}

__global__ void print_a_line() { printf("block %d, thread %d\n", blockIdx.x, threadIdx.x); }

CHILD(many_lines) {
  print_a_line<<<blocks, threads>>>();
  CHECK_HIP(hipDeviceSynchronize());
}

TEST(no_line_is_lost_from_a_large_grid) {
  const std::string out = test::run_child("many_lines").out;
  CHECK_EQ(std::count(out.begin(), out.end(), '\n'), blocks * threads);
  CHECK(out.find("block 299, thread 127\n") != out.npos);
}

__global__ void print_then_trap() {
  printf("last words\n");
  __builtin_trap();
}

CHILD(last_words) {
  print_then_trap<<<1, 1>>>();
  CHECK(hipDeviceSynchronize() != hipSuccess);
}

TEST_NEEDS(output_before_a_trap_is_kept, nvidia) {
  CHECK_EQ(test::run_child("last_words").out, "last words\n");
}
