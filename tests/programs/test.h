// The framework of the HIP test programs, with their main().
//
//   PROGRAM           runs every case, in one process
//   PROGRAM NAME...   runs the cases named
//   PROGRAM --list    prints the names
//
// Each case prints `pass NAME`, `FAIL NAME` or `not run NAME: why`. The exit status is 1 if any
// failed. A line `// FLAGS: ...` in a program adds to its hipcc command, and each
// AREA/modules/NAME.hip is built with --genco, for test::module_path("NAME").
#pragma once

#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string>
#include <type_traits>

#define TEST(name) TEST_NEEDS(name, nothing)

// `need` is two_devices, cpu, nvidia or clang. The CPU is presented as two devices for the first.
#define TEST_NEEDS(name, need)                                          \
  static void test_##name();                                            \
  static test::Case case_##name(#name, test_##name, test::Needs::need); \
  static void test_##name()

// A body that runs only in a process of its own, through test::run_child("name").
#define CHILD(name) TEST_NEEDS(name, parent)

// A check that fails ends its case.
#define CHECK(...) ((__VA_ARGS__) ? void() : test::fail(__FILE__, __LINE__, #__VA_ARGS__))
#define CHECK_EQ(left, right) \
  test::check_equal(left, right, __FILE__, __LINE__, #left " == " #right)
#define CHECK_STATUS(call, status) test::check_status(call, status, __FILE__, __LINE__, #call)
#define CHECK_HIP(...) test::check_status(__VA_ARGS__, hipSuccess, __FILE__, __LINE__, #__VA_ARGS__)

namespace test {

enum class Needs { nothing, two_devices, cpu, nvidia, clang, parent };

struct Case {
  static inline Case* first = nullptr;
  static inline Case** last = &first;
  const char* name;
  void (*body)();
  Needs needs;
  Case* next = nullptr;

  Case(const char* name, void (*body)(), Needs needs) : name(name), body(body), needs(needs) {
    *last = this;
    last = &next;
  }
};

struct Failure {};

[[noreturn]] inline void fail(const char* file, int line, const char* what) {
  fprintf(stderr, "%s:%d: check failed: %s\n", file, line, what);
  throw Failure{};
}

template <class T>
void show(const char* label, const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    fprintf(stderr, "%s %.17g\n", label, static_cast<double>(value));
  } else if constexpr (std::is_unsigned_v<T>) {
    fprintf(stderr, "%s %llu\n", label, static_cast<unsigned long long>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    fprintf(stderr, "%s %lld\n", label, static_cast<long long>(value));
  } else if constexpr (std::is_pointer_v<T>) {
    fprintf(stderr, "%s %p\n", label, (const void*)value);
  } else if constexpr (std::is_convertible_v<T, std::string>) {
    fprintf(stderr, "%s \"%s\"\n", label, std::string(value).c_str());
  }
}

template <class Left, class Right>
void check_equal(const Left& left, const Right& right, const char* file, int line,
                 const char* what) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wsign-compare"
  if (left == right) return;
#pragma clang diagnostic pop
  show("left: ", left);
  show("right:", right);
  fail(file, line, what);
}

inline void check_status(hipError_t found, hipError_t expected, const char* file, int line,
                         const char* call) {
  if (found == expected) return;
  fprintf(stderr, "found %s, expected %s\n", hipGetErrorName(found), hipGetErrorName(expected));
  fail(file, line, call);
}

inline bool on_nvidia() {
  char name[256];
  CHECK_HIP(hipDeviceGetName(name, sizeof name, 0));
  return strstr(name, "NVIDIA") != nullptr;
}

// The code object built from modules/NAME.hip.
inline std::string module_path(const char* name) {
  char program[4096] = {};
  CHECK(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
  return std::string(program, strrchr(program, '/')) + "/modules/" + name + ".co";
}

struct Outcome {
  int status;  // The exit status, or 128 plus the signal that ended the process.
  std::string out;
  std::string err;

  bool out_has(const char* text) const { return strstr(out.c_str(), text) != nullptr; }
  bool err_has(const char* text) const { return strstr(err.c_str(), text) != nullptr; }
};

inline std::string read_and_close(FILE* file) {
  std::string text;
  rewind(file);
  for (int byte; (byte = getc(file)) != EOF;) text += static_cast<char>(byte);
  fclose(file);
  return text;
}

// Runs one case in a fresh process, with `NAME=value` settings added to its environment.
inline Outcome run_child(const char* name, std::initializer_list<const char*> settings = {}) {
  FILE* out = tmpfile();
  FILE* err = tmpfile();
  CHECK(out && err);
  const pid_t child = fork();
  if (child == 0) {
    dup2(fileno(out), STDOUT_FILENO);
    dup2(fileno(err), STDERR_FILENO);
    for (const char* setting : settings) putenv(const_cast<char*>(setting));
    execl("/proc/self/exe", "test", "--child", name, nullptr);
    _exit(127);
  }
  int status = 0;
  CHECK(child > 0 && waitpid(child, &status, 0) == child);
  status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return {status, read_and_close(out), read_and_close(err)};
}

// Runs the case, or gives the reason why it cannot run here.
inline const char* run_if_possible(const Case& test) {
  if (test.needs == Needs::cpu && on_nvidia()) return "needs the CPU device";
  if (test.needs == Needs::nvidia && !on_nvidia()) return "needs an NVIDIA GPU";
  if (test.needs == Needs::clang && getenv("TEST_WITHOUT_CLANG")) return "needs clang";
  int devices = 0;
  if (test.needs == Needs::two_devices) CHECK_HIP(hipGetDeviceCount(&devices));
  if (devices != 1) {
    test.body();
    return nullptr;
  }
  if (on_nvidia()) return "needs two devices";
  const Outcome child = run_child(test.name, {"ROSEHIP_CPU_DEVICES=2"});
  fputs(child.err.c_str(), stderr);
  CHECK_EQ(child.status, 0);
  return nullptr;
}

inline bool run_and_report(const Case& test) {
  bool passed = true;
  try {
    const char* obstacle = run_if_possible(test);
    obstacle ? printf("not run %s: %s\n", test.name, obstacle) : printf("pass %s\n", test.name);
  } catch (const Failure&) {
    printf("FAIL %s\n", test.name);
    passed = false;
  }
  fflush(stdout);
  (void)hipGetLastError();  // An error that one case provoked must not reach the next.
  return passed;
}

inline const Case& find(const char* name) {
  for (const Case* test = Case::first; test; test = test->next) {
    if (strcmp(test->name, name) == 0) return *test;
  }
  fprintf(stderr, "no case is named %s\n", name);
  exit(2);
}

}  // namespace test

int main(int count, char** arguments) {
  if (count == 3 && strcmp(arguments[1], "--child") == 0) {
    try {
      test::find(arguments[2]).body();
    } catch (const test::Failure&) {
      return 1;
    }
    return 0;
  }
  const bool list = count == 2 && strcmp(arguments[1], "--list") == 0;
  bool passed = true;
  if (count == 1 || list) {
    for (const test::Case* test = test::Case::first; test; test = test->next) {
      if (test->needs == test::Needs::parent) continue;
      passed &= list ? puts(test->name) >= 0 : test::run_and_report(*test);
    }
  } else {
    for (int i = 1; i < count; ++i) passed &= test::run_and_report(test::find(arguments[i]));
  }
  return passed ? 0 : 1;
}
