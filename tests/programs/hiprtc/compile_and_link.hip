// FLAGS: -lhiprtc
#include <hip/hiprtc.h>
#include <signal.h>

#include <vector>

#include "../test.h"

#define CHECK_RTC(call) CHECK_EQ(call, HIPRTC_SUCCESS)

using Words = std::vector<const char*>;

struct Program {
  hiprtcProgram handle;

  explicit Program(const char* source, Words names = {}, Words headers = {}) {
    CHECK_RTC(hiprtcCreateProgram(&handle, source, "my \"file\".hip", names.size(), headers.data(),
                                  names.data()));
  }
  ~Program() { hiprtcDestroyProgram(&handle); }

  hiprtcResult compile(Words options = {}) {
    return hiprtcCompileProgram(handle, options.size(), options.data());
  }

  std::string get(hiprtcResult size_of(hiprtcProgram, size_t*),
                  hiprtcResult copy(hiprtcProgram, char*)) {
    size_t size;
    CHECK_RTC(size_of(handle, &size));
    std::string bytes(size, '?');
    CHECK_RTC(copy(handle, bytes.data()));
    return bytes;
  }
  std::string log() { return get(hiprtcGetProgramLogSize, hiprtcGetProgramLog); }
  std::string code() { return get(hiprtcGetCodeSize, hiprtcGetCode); }
  std::string bitcode() { return get(hiprtcGetBitcodeSize, hiprtcGetBitcode); }

  const char* lowered(const char* expression) {
    const char* name;
    CHECK_RTC(hiprtcGetLoweredName(handle, expression, &name));
    return name;
  }
};

// Gives what a kernel with one int* parameter writes there.
int result_of(const void* code, const char* kernel = "answer") {
  hipModule_t module;
  hipFunction_t function;
  int* result;
  CHECK_HIP(hipModuleLoadData(&module, code));
  CHECK_HIP(hipModuleGetFunction(&function, module, kernel));
  CHECK_HIP(hipHostMalloc(&result, sizeof(int)));
  void* arguments[] = {&result};
  CHECK_HIP(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK_HIP(hipDeviceSynchronize());
  const int value = *result;
  CHECK_HIP(hipHostFree(result));
  CHECK_HIP(hipModuleUnload(module));
  return value;
}

const char* const kAnswer = R"(extern "C" __global__ void answer(int* out) { *out = VALUE; })";

TEST_NEEDS(source_sees_builtins_headers_and_options, clang) {
  Program program(R"(#include "sub/a.h"
    #include "../b.h"
    extern "C" __global__ void answer(int* out) { *out = A + B + C + sqrtf(16.0f * blockDim.x); })",
                  {"sub/a.h", "../b.h"}, {"#define A 100", "#define B 20"});
  CHECK_RTC(program.compile({"-DC=3", "-mllvm", "-amdgpu-early-inline-all"}));
  CHECK_EQ(program.log(), "");
  CHECK_EQ(result_of(program.code().data()), 127);
}

TEST_NEEDS(the_same_source_gives_the_same_bytes, clang) {
  Program first(kAnswer), second(kAnswer);
  CHECK_RTC(first.compile({"-DVALUE=1"}));
  CHECK_RTC(second.compile({"-DVALUE=1"}));
  CHECK(first.code() == second.code());
}

TEST_NEEDS(an_error_is_logged_under_the_programs_name, clang) {
  Program program(kAnswer);
  CHECK_EQ(program.compile(), HIPRTC_ERROR_COMPILATION);
  CHECK(strstr(program.log().c_str(), "my \"file\".hip:1:"));
  CHECK_EQ(program.log().back(), '\0');
  CHECK_EQ(program.code(), "");
  CHECK_EQ(program.compile({"--offload-arch=z80"}), HIPRTC_ERROR_COMPILATION);
  CHECK(strstr(program.log().c_str(), "z80"));
}

TEST_NEEDS(name_expressions_instantiate_and_are_lowered, clang) {
  Program program(R"(namespace n { __device__ int größe = 5; }
    template <int N> __global__ void times(int* out) { *out = N * n::größe; })");
  const char* name;
  CHECK_RTC(hiprtcAddNameExpression(program.handle, "times<7>"));
  CHECK_RTC(hiprtcAddNameExpression(program.handle, "&n::größe"));
  CHECK_EQ(hiprtcGetLoweredName(program.handle, "times<7>", &name),
           HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  CHECK_RTC(program.compile());
  CHECK_EQ(std::string(program.lowered("&n::größe")), "_ZN1n7größeE");
  CHECK_EQ(result_of(program.code().data(), program.lowered("times<7>")), 35);
  CHECK_EQ(hiprtcGetLoweredName(program.handle, "times<8>", &name),
           HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  CHECK_EQ(hiprtcAddNameExpression(program.handle, "times<8>"),
           HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
}

TEST_NEEDS(bitcode_links_from_memory_and_from_a_file, clang) {
  Program caller(R"(__device__ int other();
    extern "C" __global__ void answer(int* out) { *out = other(); })");
  Program callee("__device__ int other() { return 42; }");
  CHECK_RTC(caller.compile({"-fgpu-rdc"}));
  CHECK_RTC(callee.compile({"-fgpu-rdc"}));
  std::string first = caller.bitcode(), second = callee.bitcode();
  FILE* file = tmpfile();
  CHECK(fwrite(second.data(), second.size(), 1, file) == 1 && fflush(file) == 0);
  const std::string path = "/proc/self/fd/" + std::to_string(fileno(file));

  char reason[200] = "";
  hiprtcJIT_option options[] = {HIPRTC_JIT_ERROR_LOG_BUFFER,
                                HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {reason, reinterpret_cast<void*>(sizeof reason)};
  const auto kind = HIPRTC_JIT_INPUT_LLVM_BITCODE;
  hiprtcLinkState link;
  void* code;
  size_t size;
  CHECK_RTC(hiprtcLinkCreate(2, options, values, &link));
  CHECK_EQ(hiprtcLinkAddData(link, kind, first.data(), first.size() / 2, "", 0, nullptr, nullptr),
           HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
  CHECK_RTC(hiprtcLinkAddData(link, kind, first.data(), first.size(), "", 0, nullptr, nullptr));
  CHECK_EQ(hiprtcLinkComplete(link, &code, &size), HIPRTC_ERROR_LINKING);
  CHECK(strstr(reason, "other"));
  CHECK_RTC(hiprtcLinkAddFile(link, kind, path.c_str(), 0, nullptr, nullptr));
  CHECK_RTC(hiprtcLinkComplete(link, &code, &size));
  CHECK_EQ(result_of(code), 42);
  CHECK_RTC(hiprtcLinkDestroy(link));
  CHECK_EQ(hiprtcLinkDestroy(link), HIPRTC_ERROR_INVALID_INPUT);
  fclose(file);
}

TEST(bad_arguments_and_dead_handles_are_errors) {
  hiprtcProgram program;
  size_t size;
  int major, minor;
  CHECK_RTC(hiprtcVersion(&major, &minor));
  CHECK_EQ(hiprtcVersion(&major, nullptr), HIPRTC_ERROR_INVALID_INPUT);
  CHECK_EQ(hiprtcCreateProgram(nullptr, kAnswer, "", 0, 0, 0), HIPRTC_ERROR_INVALID_PROGRAM);
  CHECK_EQ(hiprtcCreateProgram(&program, nullptr, "", 0, 0, 0), HIPRTC_ERROR_INVALID_INPUT);
  CHECK_EQ(hiprtcCreateProgram(&program, kAnswer, "", -1, 0, 0), HIPRTC_ERROR_INVALID_INPUT);
  CHECK_RTC(hiprtcCreateProgram(&program, kAnswer, nullptr, 0, 0, 0));
  CHECK_EQ(hiprtcCompileProgram(program, 1, nullptr), HIPRTC_ERROR_INVALID_INPUT);
  CHECK_EQ(hiprtcGetBitcodeSize(program, &size), HIPRTC_ERROR_INVALID_PROGRAM);
  CHECK_RTC(hiprtcDestroyProgram(&program));
  CHECK_EQ(hiprtcGetCodeSize(program, &size), HIPRTC_ERROR_INVALID_PROGRAM);
  CHECK_EQ(std::string(hiprtcGetErrorString(HIPRTC_ERROR_LINKING)), "HIPRTC_ERROR_LINKING");
}

CHILD(compile_with_sigchld_ignored) {
  signal(SIGCHLD, SIG_IGN);
  Program program(kAnswer);
  CHECK_RTC(program.compile({("-DVALUE=" + std::to_string(getpid())).c_str()}));
  CHECK_EQ(result_of(program.code().data()), getpid());
}

TEST_NEEDS(a_host_that_ignores_its_children_can_still_compile, clang) {
  CHECK_EQ(test::run_child("compile_with_sigchld_ignored").status, 0);
}
