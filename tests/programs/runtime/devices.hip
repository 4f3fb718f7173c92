#include "gate.h"

__device__ int counter = 5;

static hipDeviceProp_t properties_of(int device) {
  hipDeviceProp_t properties;
  CHECK_HIP(hipGetDeviceProperties(&properties, device));
  return properties;
}

static int attribute(hipDeviceAttribute_t which) {
  int value;
  CHECK_HIP(hipDeviceGetAttribute(&value, which, 0));
  return value;
}

static int current_device() {
  int device;
  CHECK_HIP(hipGetDevice(&device));
  return device;
}

TEST(the_version_is_the_headers) {
  int runtime, driver;
  CHECK_HIP(hipInit(0));
  CHECK_STATUS(hipInit(1), hipErrorInvalidValue);
  CHECK_HIP(hipRuntimeGetVersion(&runtime));
  CHECK_HIP(hipDriverGetVersion(&driver));
  CHECK(runtime == HIP_VERSION && driver == HIP_VERSION);
}

TEST(queries_agree_with_the_properties) {
  const hipDeviceProp_t of = properties_of(0);
  CHECK_EQ(std::string(of.gcnArchName), "gfx1030");
  CHECK(of.major == 10 && of.minor == 3 && of.warpSize == 32);
  CHECK_EQ(attribute(hipDeviceAttributeClockRate), of.clockRate);
  CHECK_EQ(attribute(hipDeviceAttributeMultiprocessorCount), of.multiProcessorCount);
  CHECK_EQ(attribute(hipDeviceAttributeMaxGridDimY), of.maxGridSize[1]);
  int major, minor, device = -1;
  size_t bytes;
  char name[4];
  hipUUID uuid;
  CHECK_HIP(hipDeviceGet(&device, 0));
  CHECK_HIP(hipDeviceComputeCapability(&major, &minor, device));
  CHECK_HIP(hipDeviceTotalMem(&bytes, device));
  CHECK_HIP(hipDeviceGetName(name, sizeof name, device));
  CHECK_HIP(hipDeviceGetUuid(&uuid, device));
  CHECK(major == of.major && minor == of.minor && bytes == of.totalGlobalMem);
  CHECK_EQ(std::string(name), std::string(of.name, 3));
  CHECK(memcmp(&uuid, &of.uuid, sizeof uuid) == 0);
  const hipChannelFormatDesc format = hipCreateChannelDesc<float2>();
  CHECK_HIP(hipDeviceGetTexture1DLinearMaxWidth(&bytes, &format, 0));
  CHECK_EQ(bytes, of.maxTexture1DLinear / sizeof(float2));
  device = -1;
  CHECK_HIP(hipChooseDevice(&device, &of));
  CHECK_EQ(device, 0);
  CHECK_STATUS(hipDeviceGetAttribute(&major, hipDeviceAttributeUnused1, 0), hipErrorInvalidValue);
}

TEST_NEEDS(devices_have_distinct_addresses, two_devices) {
  int count, found;
  char address[16];
  CHECK_HIP(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    CHECK_HIP(hipDeviceGetPCIBusId(address, sizeof address, device));
    CHECK_HIP(hipDeviceGetByPCIBusId(&found, address));
    CHECK_EQ(found, device);
  }
  CHECK_STATUS(hipDeviceGetPCIBusId(address, 6, 0), hipErrorInvalidValue);
  CHECK_STATUS(hipDeviceGetByPCIBusId(&found, "0:ff"), hipErrorInvalidValue);
  CHECK_STATUS(hipSetDevice(count), hipErrorInvalidDevice);
  CHECK_STATUS(hipSetDevice(-1), hipErrorInvalidDevice);
}

TEST_NEEDS(each_thread_has_its_own_device, two_devices) {
  CHECK_HIP(hipSetDevice(1));
  int seen[3] = {-1, -1, -1};
  std::thread([&] {
    int preferred[] = {1, 0};
    (void)hipGetDevice(&seen[0]);
    (void)hipSetValidDevices(preferred, 2);
    (void)hipGetDevice(&seen[1]);
    (void)hipSetDevice(0);
    (void)hipSetValidDevices(preferred, 2);
    (void)hipGetDevice(&seen[2]);
  }).join();
  CHECK(seen[0] == 0 && seen[1] == 1 && seen[2] == 0);
  CHECK_EQ(current_device(), 1);
  CHECK_HIP(hipSetDevice(0));
}

TEST_NEEDS(the_context_stack_chooses_the_device, two_devices) {
  hipCtx_t first, second, found;
  hipDevice_t device;
  CHECK_HIP(hipCtxCreate(&first, 0, 0));
  CHECK_HIP(hipDevicePrimaryCtxRetain(&second, 1));
  CHECK_HIP(hipCtxPushCurrent(second));
  CHECK_HIP(hipCtxGetDevice(&device));
  CHECK_EQ(device, 1);
  CHECK_HIP(hipCtxPopCurrent(&found));
  CHECK(found == second && current_device() == 0);
  CHECK_HIP(hipCtxSetCurrent(second));
  CHECK_HIP(hipCtxGetCurrent(&found));
  CHECK(found == second);
  CHECK_HIP(hipCtxSetCurrent(first));
  CHECK_HIP(hipCtxSynchronize());
  CHECK_HIP(hipCtxDestroy(first));
  CHECK_HIP(hipDevicePrimaryCtxRelease(1));
  CHECK_STATUS(hipCtxPopCurrent(&found), hipErrorInvalidContext);
  CHECK_STATUS(hipCtxPushCurrent((hipCtx_t)&found), hipErrorInvalidContext);
  CHECK_STATUS(hipDevicePrimaryCtxSetFlags(0, 0), hipErrorContextAlreadyInUse);
}

TEST(flags_and_limits_are_kept) {
  unsigned flags, context_flags, primary_flags;
  int active;
  CHECK_HIP(hipSetDeviceFlags(hipDeviceScheduleYield | hipDeviceMapHost));
  CHECK_STATUS(hipSetDeviceFlags(hipDeviceScheduleMask), hipErrorInvalidValue);
  CHECK_HIP(hipStreamSynchronize(nullptr));
  CHECK_HIP(hipGetDeviceFlags(&flags));
  CHECK_HIP(hipCtxGetFlags(&context_flags));
  CHECK_HIP(hipDevicePrimaryCtxGetState(0, &primary_flags, &active));
  CHECK(flags == hipDeviceScheduleYield && context_flags == flags && primary_flags == flags);
  CHECK_EQ(active, 1);
  CHECK_HIP(hipSetDeviceFlags(hipDeviceScheduleAuto));
  size_t bytes;
  CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 4096));
  CHECK_HIP(hipDeviceGetLimit(&bytes, hipLimitStackSize));
  CHECK_EQ(bytes, 4096u);
  CHECK_STATUS(hipDeviceGetLimit(&bytes, hipLimitRange), hipErrorInvalidValue);
}

TEST(cache_preferences_are_checked_and_change_nothing) {
  for (auto [set, get] : {std::pair{&hipDeviceSetCacheConfig, &hipDeviceGetCacheConfig},
                          std::pair{&hipCtxSetCacheConfig, &hipCtxGetCacheConfig}}) {
    hipFuncCache_t config;
    CHECK_HIP(set(hipFuncCachePreferL1));
    CHECK_HIP(get(&config));
    CHECK_EQ(config, hipFuncCachePreferNone);
  }
  for (auto [set, get] : {std::pair{&hipDeviceSetSharedMemConfig, &hipDeviceGetSharedMemConfig},
                          std::pair{&hipCtxSetSharedMemConfig, &hipCtxGetSharedMemConfig}}) {
    hipSharedMemConfig config;
    CHECK_STATUS(set(hipSharedMemConfig(3)), hipErrorInvalidValue);
    CHECK_HIP(set(hipSharedMemBankSizeEightByte));
    CHECK_HIP(get(&config));
    CHECK_EQ(config, hipSharedMemBankSizeFourByte);
  }
}

TEST(a_reset_discards_streams_memory_and_variables) {
  for (auto reset : {&hipDeviceReset, +[] { return hipDevicePrimaryCtxReset(0); }}) {
    Stream stream;
    void* memory;
    int value = 9;
    CHECK_HIP(hipMalloc(&memory, 64));
    CHECK_HIP(hipMemcpyToSymbol(counter, &value, sizeof value));
    CHECK_HIP(reset());
    CHECK_STATUS(hipStreamQuery(stream), hipErrorContextIsDestroyed);
    CHECK_STATUS(hipFree(memory), hipErrorInvalidValue);
    CHECK_HIP(hipMemcpyFromSymbol(&value, counter, sizeof value));
    CHECK_EQ(value, 5);
    CHECK_HIP(hipStreamSynchronize(hipStreamPerThread));
  }
}

CHILD(print_buses) {
  int count = -1;
  printf("%s", hipGetErrorName(hipGetDeviceCount(&count)));
  for (int device = 0; device < count; ++device) printf(" %d", properties_of(device).pciBusID);
}

TEST(the_environment_chooses_and_orders_devices) {
  auto found = [](const char* setting) {
    return test::run_child("print_buses", {"ROSEHIP_DEVICE=cpu", "ROSEHIP_CPU_DEVICES=3", setting});
  };
  CHECK_EQ(found("ROSEHIP_LOG=0").out, "hipSuccess 1 2 3");
  CHECK_EQ(found("HIP_VISIBLE_DEVICES=2,0,2,7,1").out, "hipSuccess 3 1");
  CHECK_EQ(found("HIP_VISIBLE_DEVICES=-1").out, "hipErrorNoDevice");
  for (const char* bad : {"ROSEHIP_DEVICE=gpu", "ROSEHIP_CPU_DEVICES=0"}) {
    const test::Outcome refused = found(bad);
    CHECK_EQ(refused.out, "hipErrorNoDevice");
    CHECK(refused.err_has(std::string(bad, strchr(bad, '=')).c_str()));
  }
}

TEST(a_forced_gpu_that_is_missing_is_no_fallback) {
  const test::Outcome child =
      test::run_child("print_buses", {"ROSEHIP_DEVICE=nvidia", "CUDA_VISIBLE_DEVICES="});
  CHECK_EQ(child.out, "hipErrorNoDevice");
  CHECK(child.err_has("ROSEHIP_DEVICE is nvidia"));
}

TEST(the_last_error_outlasts_successes_and_belongs_to_its_thread) {
  for (auto take : {&hipGetLastError, &hipExtGetLastError}) {
    CHECK_STATUS(hipSetDevice(-1), hipErrorInvalidDevice);
    CHECK_HIP(hipDeviceSynchronize());
    hipError_t theirs = hipErrorUnknown;
    std::thread([&] { theirs = take(); }).join();
    CHECK_HIP(theirs);
    CHECK_STATUS(hipPeekAtLastError(), hipErrorInvalidDevice);
    CHECK_STATUS(take(), hipErrorInvalidDevice);
    CHECK_HIP(take());
  }
}

TEST(codes_have_names_and_descriptions) {
  const char* text;
  CHECK_EQ(std::string(hipGetErrorName(hipErrorNotReady)), "hipErrorNotReady");
  CHECK_EQ(std::string(hipGetErrorName(hipError_t(77))), "hipErrorUnknown");
  CHECK_HIP(hipDrvGetErrorName(hipErrorOutOfMemory, &text));
  CHECK_EQ(std::string(text), "hipErrorOutOfMemory");
  CHECK_HIP(hipDrvGetErrorString(hipErrorOutOfMemory, &text));
  CHECK_EQ(std::string(text), hipGetErrorString(hipErrorOutOfMemory));
  CHECK_STATUS(hipDrvGetErrorString(hipError_t(77), &text), hipErrorInvalidValue);
}

CHILD(succeed_then_fail) {
  CHECK_HIP(hipSetDevice(0));
  CHECK_STATUS(hipSetDevice(99), hipErrorInvalidDevice);
}

TEST(the_log_gives_calls_and_reasons) {
  const char* reason = "hipSetDevice: hipErrorInvalidDevice: there is no device 99";
  const test::Outcome calls = test::run_child("succeed_then_fail", {"ROSEHIP_LOG=1"});
  const test::Outcome errors = test::run_child("succeed_then_fail", {"ROSEHIP_LOG=errors"});
  CHECK(calls.err_has("hipSetDevice(device: 0)") && calls.err_has(reason));
  CHECK(!errors.err_has("(device: 0)") && errors.err_has(reason));
  CHECK_EQ(test::run_child("succeed_then_fail", {"ROSEHIP_LOG="}).err, "");
}

TEST(functions_are_found_by_name) {
  void* found;
  hipDriverProcAddressQueryResult outcome;
  CHECK_HIP(hipGetProcAddress("hipGetDeviceProperties", &found, 702, 0, &outcome));
  hipDeviceProp_t properties;
  CHECK_HIP(((decltype(&hipGetDeviceProperties))found)(&properties, 0));
  CHECK_EQ(properties.warpSize, 32);
  CHECK_STATUS(hipGetProcAddress("malloc", &found, 702, 0, &outcome), hipErrorInvalidValue);
  CHECK(!found && outcome == HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  void *legacy, *per_thread;
  CHECK_HIP(hipGetDriverEntryPoint("hipStreamGetFlags", &legacy, hipEnableDefault));
  CHECK_HIP(hipGetDriverEntryPoint_spt("hipStreamGetFlags", &per_thread, hipEnableDefault, 0));
  unsigned flags;
  CHECK_STATUS(((decltype(&hipStreamGetFlags))legacy)(nullptr, &flags), hipErrorInvalidValue);
  CHECK_HIP(((decltype(&hipStreamGetFlags))per_thread)(nullptr, &flags));
}

CHILD(call_everything_with_zeroes) {
  struct Zeroes {
    long words[32];
  };
  using Anything = int (*)(long, long, long, long, long, long, Zeroes);
  uint32_t id = 1;
  for (const char* name; strcmp(name = hipApiName(id), "unknown") != 0; ++id) {
    if (strcmp(name, "hipCreateChannelDesc") == 0) continue;  // Returns through a pointer.
    void* function;
    CHECK_HIP(hipGetProcAddress(name, &function, 702, 0));
    fprintf(stderr, "%s\n", name);
    ((Anything)function)(0, 0, 0, 0, 0, 0, {});
    CHECK(hipGetLastError() != hipErrorUnknown);
  }
  CHECK(id > 400);
}

TEST(no_function_crashes_on_null_arguments) {
  const test::Outcome child = test::run_child("call_everything_with_zeroes");
  if (child.status != 0) fputs(child.err.c_str(), stderr);
  CHECK_EQ(child.status, 0);
}

TEST(interop_and_profiling_are_refused) {
  hipExternalMemory_t memory;
  hipExternalMemoryHandleDesc description = {};
  unsigned version;
  CHECK_STATUS(hipImportExternalMemory(&memory, &description), hipErrorNotSupported);
  CHECK_STATUS(hipGraphicsUnregisterResource(nullptr), hipErrorNotSupported);
  CHECK_STATUS(hipProfilerStart(), hipErrorNotSupported);
  CHECK_STATUS(hipCtxGetApiVersion(nullptr, &version), hipErrorNotSupported);
}
