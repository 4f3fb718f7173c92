// Texture references: global variables that the host binds to memory.

#include "images.h"

texture<float, hipTextureType1D> line;
texture<float, hipTextureType2D> plane;
static texture<uchar2, hipTextureType2D, hipReadModeNormalizedFloat> colours;

TEST(binding_unaligned_memory_reports_an_offset) {
  const Memory memory(128);
  CHECK_STATUS(hipBindTexture(nullptr, line, memory.data + 3, 16), hipErrorInvalidValue);
  size_t offset = 0, asked_later = 0;
  CHECK_HIP(hipBindTexture(&offset, line, memory.data + 67, 16));
  CHECK_HIP(hipGetTextureAlignmentOffset(&asked_later, &line));
  CHECK(offset == 12 && asked_later == 12);
  const auto ends = FETCHED(tex1Dfetch(line, 3), tex1Dfetch(line, 6), tex1Dfetch(line, 7));
  expect(ends, {67, 70, 0});

  // A refused binding leaves the old one, and one with no size reaches the allocation's end.
  CHECK_STATUS(hipBindTexture(nullptr, line, memory.data, 4096), hipErrorInvalidValue);
  expect(ends, {67, 70, 0});
  CHECK_HIP(hipBindTexture(nullptr, line, memory.data));
  expect(ends, {3, 6, 7});

  hipDeviceptr_t address;
  CHECK_HIP(hipTexRefGetAddress(&address, &line));
  CHECK_EQ(address, memory.data);
  CHECK_HIP(hipUnbindTexture(line));
  CHECK_HIP(hipUnbindTexture(line));
  CHECK_STATUS(hipTexRefGetAddress(&address, &line), hipErrorInvalidValue);
}

TEST(a_binding_takes_the_settings_that_the_reference_has_then) {
  const Memory memory(256);
  const Array array(make_hipExtent(4, 4, 0));
  const Mipmap mipmap(make_hipExtent(4, 4, 0));
  const auto middle = FETCHED(tex2D(plane, 1, 1), tex2DLod(plane, 1, 1, 1));
  CHECK_HIP(hipBindTexture2D(nullptr, plane, memory.data, 4, 4, 256));
  plane.filterMode = hipFilterModeLinear;
  expect(middle, {65, 65});
  CHECK_HIP(hipBindTextureToArray(plane, array.handle));
  expect(middle, {2.5, 2.5});
  CHECK_HIP(hipBindTextureToMipmappedArray(plane, mipmap.handle));
  expect(middle, {2.5, 1000});
  CHECK_HIP(hipUnbindTexture(plane));
}

TEST(a_normalized_reference_gives_floats) {
  const Array array(std::vector<uchar2>{{0, 255}, {0, 51}}, {2, 1, 0});
  CHECK_HIP(hipBindTextureToArray(colours, array.handle));
  expect(FETCHED(tex2D(colours, 0, 0).y, tex2Dgather(colours, 1, 0.5f, 1).y), {1, 0.2f});
  CHECK_HIP(hipUnbindTexture(colours));
}

TEST(only_a_declared_reference_can_be_bound) {
  const Memory memory(64);
  const textureReference* found;
  CHECK_HIP(hipGetTextureReference(&found, &line));
  CHECK(found == &line);
  const textureReference copy = line;
  CHECK_STATUS(hipGetTextureReference(&found, &copy), hipErrorInvalidSymbol);
  CHECK_STATUS(hipBindTexture(nullptr, &copy, memory.data, &copy.channelDesc, 16),
               hipErrorInvalidSymbol);
  CHECK_STATUS(hipUnbindTexture(static_cast<textureReference*>(nullptr)), hipErrorInvalidValue);
}

TEST_NEEDS(each_device_has_its_own_binding, two_devices) {
  const Memory memory(128);
  for (int device : {0, 1}) {
    CHECK_HIP(hipSetDevice(device));
    CHECK_HIP(hipBindTexture(nullptr, line, memory.data + 64 * device, 16));
  }
  for (int device : {1, 0}) {
    CHECK_HIP(hipSetDevice(device));
    expect(FETCHED(tex1Dfetch(line, 1)), {64.0f * device + 1});
    CHECK_HIP(hipUnbindTexture(line));
  }
}

struct Module {
  hipModule_t handle;
  textureReference* picture;

  Module() {
    CHECK_HIP(hipModuleLoad(&handle, test::module_path("sampled").c_str()));
    CHECK_HIP(hipModuleGetTexRef(&picture, handle, "picture"));
  }
  ~Module() { (void)hipModuleUnload(handle); }

  float sample(float x, float y, float level = 0) const {
    hipFunction_t kernel;
    CHECK_HIP(hipModuleGetFunction(&kernel, handle, "sample"));
    Memory result(1);
    void* arguments[] = {&result.data, &x, &y, &level};
    CHECK_HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    return *result.data;
  }
};

TEST(a_module_has_one_reference_for_each_name) {
  const Module module;
  textureReference* again;
  CHECK_HIP(hipModuleGetTexRef(&again, module.handle, "picture"));
  CHECK_EQ(again, module.picture);
  CHECK_STATUS(hipModuleGetTexRef(&again, module.handle, "absent"), hipErrorNotFound);
  CHECK_STATUS(hipModuleGetTexRef(&again, module.handle, "not_a_texture"), hipErrorNotFound);
  CHECK_STATUS(hipModuleGetTexRef(&again, nullptr, "picture"), hipErrorInvalidHandle);
}

TEST(the_driver_forms_bind_each_kind_of_memory) {
  const Module module;
  const Memory memory(256);
  CHECK_HIP(hipTexRefSetFormat(module.picture, HIP_AD_FORMAT_FLOAT, 1));
  CHECK_HIP(hipTexRefSetAddress(nullptr, module.picture, memory.data, 64));
  CHECK_EQ(module.sample(5, 0), 5);
  const HIP_ARRAY_DESCRIPTOR shape = {4, 4, HIP_AD_FORMAT_FLOAT, 1};
  CHECK_HIP(hipTexRefSetAddress2D(module.picture, &shape, memory.data, 256));
  CHECK_EQ(module.sample(1, 2), 129);

  const Array array(make_hipExtent(4, 4, 0));
  float border[4] = {-7, 0, 0, 0};
  CHECK_HIP(hipTexRefSetBorderColor(module.picture, border));
  CHECK_HIP(hipTexRefSetAddressMode(module.picture, 0, hipAddressModeBorder));
  CHECK_STATUS(hipTexRefSetArray(module.picture, array.handle, 0), hipErrorInvalidValue);
  CHECK_HIP(hipTexRefSetArray(module.picture, array.handle, HIP_TRSA_OVERRIDE_FORMAT));
  CHECK(module.sample(1, 2) == 9 && module.sample(-1, 2) == -7);
  hipArray_t array_found;
  CHECK_HIP(hipTexRefGetArray(&array_found, module.picture));
  CHECK_EQ(array_found, array.handle);

  const Mipmap mipmap(make_hipExtent(4, 4, 0));
  hipMipmappedArray_t mipmap_found;
  CHECK_STATUS(hipTexRefGetMipMappedArray(&mipmap_found, module.picture), hipErrorInvalidValue);
  CHECK_HIP(hipTexRefSetMipmappedArray(module.picture, mipmap.handle, HIP_TRSA_OVERRIDE_FORMAT));
  CHECK_HIP(hipTexRefGetMipMappedArray(&mipmap_found, module.picture));
  CHECK_EQ(mipmap_found, mipmap.handle);
  CHECK_EQ(module.sample(2, 2, 1), 1003);

  // Driver programs often choose the filter after the memory.
  CHECK_HIP(hipTexRefSetFilterMode(module.picture, hipFilterModeLinear));
  CHECK_EQ(module.sample(1, 1), 2.5);
}

TEST(each_setting_of_a_reference_reads_back) {
  const Module module;
  textureReference* reference = module.picture;
  hipTextureAddressMode addressing;
  CHECK_HIP(hipTexRefSetAddressMode(reference, 2, hipAddressModeMirror));
  CHECK_HIP(hipTexRefGetAddressMode(&addressing, reference, 2));
  CHECK_EQ(addressing, hipAddressModeMirror);
  CHECK_STATUS(hipTexRefSetAddressMode(reference, 3, hipAddressModeMirror), hipErrorInvalidValue);
  CHECK_STATUS(hipTexRefGetAddressMode(&addressing, reference, -1), hipErrorInvalidValue);

  hipTextureFilterMode within, between;
  CHECK_HIP(hipTexRefSetMipmapFilterMode(reference, hipFilterModeLinear));
  CHECK_HIP(hipTexRefGetFilterMode(&within, reference));
  CHECK_HIP(hipTexRefGetMipmapFilterMode(&between, reference));
  CHECK(within == hipFilterModePoint && between == hipFilterModeLinear);

  unsigned flags;
  CHECK_HIP(hipTexRefSetFlags(reference, HIP_TRSF_SRGB | HIP_TRSF_NORMALIZED_COORDINATES));
  CHECK_HIP(hipTexRefGetFlags(&flags, reference));
  CHECK_EQ(flags, HIP_TRSF_SRGB | HIP_TRSF_NORMALIZED_COORDINATES);

  hipArray_Format format;
  int channels, anisotropy;
  CHECK_HIP(hipTexRefSetFormat(reference, HIP_AD_FORMAT_HALF, 2));
  CHECK_STATUS(hipTexRefSetFormat(reference, HIP_AD_FORMAT_FLOAT, 3), hipErrorInvalidValue);
  CHECK_HIP(hipTexRefGetFormat(&format, &channels, reference));
  CHECK(format == HIP_AD_FORMAT_HALF && channels == 2);
  CHECK_HIP(hipTexRefSetMaxAnisotropy(reference, 1));
  CHECK_HIP(hipTexRefGetMaxAnisotropy(&anisotropy, reference));
  CHECK_EQ(anisotropy, 1);

  float bias, lowest, highest, border[4] = {1, 2, 3, 4}, border_found[4];
  CHECK_HIP(hipTexRefSetMipmapLevelBias(reference, 0.5f));
  CHECK_HIP(hipTexRefSetMipmapLevelClamp(reference, 1, 2));
  CHECK_HIP(hipTexRefSetBorderColor(reference, border));
  CHECK_HIP(hipTexRefGetMipmapLevelBias(&bias, reference));
  CHECK_HIP(hipTexRefGetMipmapLevelClamp(&lowest, &highest, reference));
  CHECK_HIP(hipTexRefGetBorderColor(border_found, reference));
  CHECK(bias == 0.5f && lowest == 1 && highest == 2 &&
        std::equal(border, border + 4, border_found));
}
