// FLAGS: -lhiprtc
#include <hip/hip_ext.h>
#include <hip/hiprtc.h>
#include <sys/mman.h>

#include "gate.h"

// What each thread of `accumulate` adds for a step of 1.
constexpr int contribution = 33;

static std::string image() {
  FILE* file = fopen(test::module_path("sample").c_str(), "rb");
  CHECK(file);
  return test::read_and_close(file);
}

struct Sample {
  hipModule_t module;
  hipFunction_t accumulate;
  Pinned<int> sums{4};
  char step = 1;
  void* arguments[2] = {&step, &sums.values};

  Sample() {
    CHECK_HIP(hipModuleLoad(&module, test::module_path("sample").c_str()));
    CHECK_HIP(hipModuleGetFunction(&accumulate, module, "accumulate"));
  }
  ~Sample() { (void)hipModuleUnload(module); }

  // The sum of the last of two blocks, which it clears.
  int take() {
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(sums[2], 0);
    return std::exchange(sums[1], 0);
  }
  int run(hipFunction_t kernel) {
    CHECK_HIP(hipModuleLaunchKernel(kernel, 2, 1, 1, 8, 1, 1, 0, nullptr, arguments, nullptr));
    return take();
  }
  int* global(const char* name, size_t expected_size) {
    hipDeviceptr_t address;
    size_t size;
    CHECK_HIP(hipModuleGetGlobal(&address, &size, module, name));
    CHECK_EQ(size, expected_size);
    return static_cast<int*>(address);
  }
};

TEST(variables_start_initialised_and_relocated) {
  Sample sample;
  CHECK_EQ(sample.run(sample.accumulate), 8 * contribution);
  CHECK_EQ(*sample.global("visits", sizeof(int)), 116);
  CHECK_EQ(uintptr_t(sample.global("page", 100)) % 4096, 0u);
  hipDeviceptr_t address;
  CHECK_STATUS(hipModuleGetGlobal(&address, nullptr, sample.module, "absent"), hipErrorNotFound);
}

TEST(each_load_of_a_module_has_its_own_variables) {
  Sample changed, untouched;
  const int five = 5;
  CHECK_HIP(hipMemcpyHtoD(changed.global("table", 16) + 2, &five, sizeof five));
  CHECK_HIP(hipMemcpyHtoD(changed.global("scale", 4), &five, sizeof five));
  CHECK_EQ(changed.run(changed.accumulate), 8 * 10);
  CHECK_EQ(untouched.run(untouched.accumulate), 8 * contribution);
}

TEST_NEEDS(devices_share_only_managed_variables, two_devices) {
  Sample sample;
  CHECK_HIP(hipMemset(sample.global("scale", 4), 0, 4));
  CHECK_EQ(sample.run(sample.accumulate), 8 * 30);
  CHECK_HIP(hipSetDevice(1));
  CHECK_EQ(sample.run(sample.accumulate), 8 * contribution);
  CHECK_EQ(*sample.global("visits", 4), 132);
  CHECK_HIP(hipSetDevice(0));
}

TEST(an_image_need_not_outlive_its_loading) {
  Sample sample;
  auto with_options = [](hipModule_t* module, const void* data) {
    return hipModuleLoadDataEx(module, data, 0, nullptr, nullptr);
  };
  for (auto load : {&hipModuleLoadData, &hipModuleLoadFatBinary, +with_options}) {
    hipModule_t module;
    hipFunction_t kernel;
    unsigned count;
    CHECK_HIP(load(&module, image().data()));
    CHECK_HIP(hipModuleGetFunctionCount(&count, module));
    CHECK_EQ(count, 2u);
    CHECK_STATUS(hipModuleGetFunction(&kernel, module, "absent"), hipErrorNotFound);
    CHECK_HIP(hipModuleGetFunction(&kernel, module, "accumulate"));
    CHECK_EQ(std::string(hipKernelNameRef(kernel)), "accumulate");
    CHECK_EQ(sample.run(kernel), 8 * contribution);
    CHECK_HIP(hipModuleUnload(module));
    CHECK_STATUS(hipModuleUnload(module), hipErrorNotFound);
    CHECK_STATUS(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, sample.arguments, nullptr),
                 hipErrorInvalidHandle);
  }
}

TEST(bad_images_are_refused) {
  hipModule_t module = nullptr;
  std::string damaged = image();
  damaged.back() ^= 1;
  CHECK_STATUS(hipModuleLoad(&module, "/no/such/file"), hipErrorFileNotFound);
  CHECK_STATUS(hipModuleLoad(&module, "/dev/zero"), hipErrorInvalidImage);
  CHECK_STATUS(hipModuleLoadData(&module, "\177ELF"), hipErrorInvalidImage);
  CHECK_STATUS(hipModuleLoadData(&module, damaged.data()), hipErrorInvalidImage);
  // Cut short, with nothing readable after it.
  char* pages = (char*)mmap(nullptr, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  CHECK_EQ(mprotect(pages + 4096, 4096, PROT_NONE), 0);
  for (size_t length : {20, 100}) {
    const void* start = memcpy(pages + 4096 - length, damaged.data(), length);
    CHECK_STATUS(hipModuleLoadData(&module, start), hipErrorInvalidImage);
  }
  CHECK(module == nullptr);
}

TEST(arguments_may_come_in_one_buffer) {
  Sample sample;
  struct {
    char step;
    int* sums;
  } buffer{2, sample.sums};
  size_t size = sizeof buffer;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &buffer, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  auto launch = [&](void** arguments, void** list) {
    return hipModuleLaunchKernel(sample.accumulate, 2, 1, 1, 8, 1, 1, 0, nullptr, arguments, list);
  };
  CHECK_STATUS(launch(sample.arguments, extra), hipErrorInvalidValue);
  CHECK_STATUS(launch(nullptr, extra + 1), hipErrorInvalidValue);
  CHECK_STATUS(launch(nullptr, nullptr), hipErrorInvalidValue);
  CHECK_HIP(launch(nullptr, extra));
  CHECK_EQ(sample.take(), 8 * 36);
}

TEST(every_launch_by_handle_runs_the_kernel) {
  Sample sample;
  const hipFunction_t kernel = sample.accumulate;
  void** arguments = sample.arguments;
  Event start, stop;
  CHECK_STATUS(hipExtModuleLaunchKernel(kernel, 15, 1, 1, 8, 1, 1, 0, 0, arguments, nullptr),
               hipErrorInvalidValue);
  CHECK_STATUS(hipExtModuleLaunchKernel(kernel, 16, 1, 1, 0, 1, 1, 0, 0, arguments, nullptr),
               hipErrorInvalidConfiguration);
  CHECK_STATUS(hipModuleLaunchKernel(kernel, 1, 1, 65537, 8, 1, 1, 0, 0, arguments, nullptr),
               hipErrorInvalidValue);
  CHECK_HIP(hipExtModuleLaunchKernel(kernel, 16, 1, 1, 8, 1, 1, 0, 0, arguments, 0, start, stop));
  CHECK_HIP(hipHccModuleLaunchKernel(kernel, 16, 1, 1, 8, 4, 1, 0, 0, arguments, nullptr));
  CHECK_HIP(hipModuleLaunchCooperativeKernel(kernel, 2, 1, 1, 8, 1, 1, 0, nullptr, arguments));
  const HIP_LAUNCH_CONFIG config = {2, 1, 1, 8, 1, 1, 0, nullptr, nullptr, 0};
  CHECK_HIP(hipDrvLaunchKernelEx(&config, kernel, arguments, nullptr));
  Stream stream;
  hipFunctionLaunchParams grid = {kernel, 2, 1, 1, 8, 1, 1, 0, stream, arguments};
  CHECK_HIP(hipModuleLaunchCooperativeKernelMultiDevice(&grid, 1, 0));
  CHECK_EQ(sample.take(), 5 * 8 * contribution);
  float milliseconds;
  CHECK_HIP(hipEventElapsedTime(&milliseconds, start, stop));
}

TEST(occupancy_by_handle_is_consistent) {
  Sample sample;
  int grid, block, grid_again, block_again, resident, resident_again, multiprocessors;
  const hipFunction_t kernel = sample.accumulate;
  CHECK_HIP(hipDeviceGetAttribute(&multiprocessors, hipDeviceAttributeMultiprocessorCount, 0));
  CHECK_HIP(hipModuleOccupancyMaxPotentialBlockSize(&grid, &block, kernel, 0, 200));
  CHECK_HIP(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&grid_again, &block_again, kernel, 0,
                                                             200, 0));
  CHECK_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block, 0));
  CHECK_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&resident_again, kernel,
                                                                        block, 0, 0));
  CHECK(block > 0 && block <= 200 && grid == resident * multiprocessors);
  CHECK(grid == grid_again && block == block_again && resident == resident_again);
}

TEST(a_library_lists_and_launches_its_kernels) {
  Sample sample;
  hipLibrary_t libraries[2], owner;
  const std::string path = test::module_path("sample");
  CHECK_HIP(hipLibraryLoadData(&libraries[0], image().data(), 0, 0, 0, 0, 0, 0));
  CHECK_HIP(hipLibraryLoadFromFile(&libraries[1], path.c_str(), 0, 0, 0, 0, 0, 0));
  for (hipLibrary_t library : libraries) {
    hipKernel_t kernel, all[3] = {};
    unsigned count;
    const char* name;
    CHECK_HIP(hipLibraryGetKernelCount(&count, library));
    CHECK_HIP(hipLibraryEnumerateKernels(all, 3, library));
    CHECK_HIP(hipLibraryGetKernel(&kernel, library, "accumulate"));
    CHECK(count == 2 && (all[0] == kernel || all[1] == kernel) && !all[2]);
    CHECK_HIP(hipKernelGetLibrary(&owner, kernel));
    CHECK_HIP(hipKernelGetName(&name, kernel));
    CHECK(owner == library && std::string(name) == "accumulate");
    CHECK_HIP(hipLaunchKernel((const void*)kernel, 2, 8, sample.arguments));
    CHECK_HIP(hipLibraryUnload(library));
    CHECK_EQ(sample.take(), 8 * contribution);
    CHECK_STATUS(hipKernelGetName(&name, kernel), hipErrorInvalidHandle);
  }
}

static std::string bitcode_of(const char* source) {
  hiprtcProgram program;
  const char* option = "-fgpu-rdc";
  size_t size;
  CHECK_EQ(hiprtcCreateProgram(&program, source, "unit.hip", 0, nullptr, nullptr), HIPRTC_SUCCESS);
  CHECK_EQ(hiprtcCompileProgram(program, 1, &option), HIPRTC_SUCCESS);
  CHECK_EQ(hiprtcGetBitcodeSize(program, &size), HIPRTC_SUCCESS);
  std::string bitcode(size, 0);
  CHECK_EQ(hiprtcGetBitcode(program, bitcode.data()), HIPRTC_SUCCESS);
  hiprtcDestroyProgram(&program);
  return bitcode;
}

TEST_NEEDS(bitcode_links_into_a_module, clang) {
  std::string caller = bitcode_of(
      "__device__ int answer();"
      "extern \"C\" __global__ void ask(char, int* out) { out[1] = answer(); }");
  const std::string callee = bitcode_of("__device__ int answer() { return 42; }");
  FILE* file = tmpfile();
  CHECK(fwrite(callee.data(), callee.size(), 1, file) == 1 && fflush(file) == 0);
  const std::string path = "/proc/self/fd/" + std::to_string(fileno(file));
  const hipJitInputType bitcode = hipJitInputLLVMBitcode;
  hipLinkState_t link;
  void* object;
  size_t size;
  CHECK_HIP(hipLinkCreate(0, nullptr, nullptr, &link));
  CHECK_STATUS(hipLinkAddFile(link, hipJitInputPtx, path.c_str(), 0, 0, 0), hipErrorInvalidValue);
  CHECK_HIP(hipLinkAddData(link, bitcode, caller.data(), caller.size(), "caller", 0, 0, 0));
  CHECK_HIP(hipLinkAddFile(link, bitcode, path.c_str(), 0, 0, 0));
  CHECK_HIP(hipLinkComplete(link, &object, &size));
  hipModule_t module;
  hipFunction_t ask;
  CHECK_HIP(hipModuleLoadData(&module, object));
  CHECK_HIP(hipLinkDestroy(link));
  CHECK_HIP(hipModuleGetFunction(&ask, module, "ask"));
  CHECK_EQ(Sample().run(ask), 42);
  CHECK_HIP(hipModuleUnload(module));
  fclose(file);
}
