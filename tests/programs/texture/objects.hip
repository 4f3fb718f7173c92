// Creating, describing and destroying texture objects, in the runtime's style and the driver's.

#include "images.h"

static hipError_t try_create(hipResourceDesc resource, hipTextureDesc sampling = {},
                             const hipResourceViewDesc* view = nullptr) {
  hipTextureObject_t object = nullptr;
  const hipError_t status = hipCreateTextureObject(&object, &resource, &sampling, view);
  CHECK_EQ(object != nullptr, status == hipSuccess);
  CHECK_HIP(hipDestroyTextureObject(object));
  return status;
}

TEST(memory_must_be_known_aligned_and_large_enough) {
  const Memory memory(256);
  CHECK_HIP(try_create(memory.linear(1024)));
  CHECK_HIP(try_create(memory.pitched(64, 4, 256)));
  for (hipResourceDesc bad :
       {memory.linear(1028), memory.linear(0), memory.linear(SIZE_MAX),
        memory.linear(48, hipCreateChannelDesc(32, 32, 32, 0, hipChannelFormatKindFloat)),
        memory.pitched(64, 5, 256), memory.pitched(65, 2, 256), memory.pitched(4, 2, 100),
        memory.pitched(4, 0, 256), memory.pitched(4, 3, size_t(1) << 63), hipResourceDesc{}}) {
    CHECK_STATUS(try_create(bad), hipErrorInvalidValue);
  }
  alignas(256) static float on_host[4];
  for (float* address : {memory.data + 1, +on_host, static_cast<float*>(nullptr)}) {
    hipResourceDesc resource = memory.linear(16);
    resource.res.linear.devPtr = address;
    CHECK_STATUS(try_create(resource), hipErrorInvalidValue);
  }
}

TEST(settings_and_views_are_checked) {
  const Array array(make_hipExtent(4, 4, 2), hipArrayLayered);
  hipTextureDesc sampling = {};
  const int unknown = 9;
  memcpy(&sampling.addressMode[1], &unknown, sizeof unknown);
  CHECK_STATUS(try_create(array, sampling), hipErrorInvalidValue);
  sampling = {};
  sampling.maxAnisotropy = 16;
  CHECK_STATUS(try_create(array, sampling), hipErrorNotSupported);

  hipResourceViewDesc view = {};
  CHECK_HIP(try_create(array, {}, &view));
  CHECK_STATUS(try_create(Memory(64).linear(256), {}, &view), hipErrorInvalidValue);
  view.lastLayer = 2;
  CHECK_STATUS(try_create(array, {}, &view), hipErrorInvalidValue);
  view = {};
  view.firstMipmapLevel = 1;
  CHECK_STATUS(try_create(array, {}, &view), hipErrorInvalidValue);
  view = {};
  view.format = hipResViewFormatFloat4;
  CHECK_STATUS(try_create(array, {}, &view), hipErrorInvalidValue);
  view.format = hipResViewFormatUnsignedBlockCompressed1;
  CHECK_STATUS(try_create(array, {}, &view), hipErrorNotSupported);
}

TEST(an_object_gives_back_its_descriptions) {
  const Mipmap mipmap(make_hipExtent(8, 8, 0));
  const hipTextureDesc sampling = {
      {hipAddressModeMirror, hipAddressModeBorder, hipAddressModeClamp},
      hipFilterModeLinear,
      hipReadModeNormalizedFloat,
      1,
      {1, 2, 3, 4},
      1,
      1,
      hipFilterModeLinear,
      0.5f,
      1,
      2};
  const hipResourceViewDesc view = {hipResViewFormatHalf2, 8, 8, 0, 1, 2, 0, 0};
  const Texture texture(mipmap, sampling, &view);

  hipResourceDesc resource_found;
  CHECK_HIP(hipGetTextureObjectResourceDesc(&resource_found, texture.object));
  CHECK(resource_found.resType == hipResourceTypeMipmappedArray &&
        resource_found.res.mipmap.mipmap == mipmap.handle);
  hipTextureDesc sampling_found;
  CHECK_HIP(hipGetTextureObjectTextureDesc(&sampling_found, texture.object));
  CHECK_EQ(memcmp(&sampling_found, &sampling, sizeof sampling), 0);
  hipResourceViewDesc view_found;
  CHECK_HIP(hipGetTextureObjectResourceViewDesc(&view_found, texture.object));
  CHECK(view_found.format == view.format && view_found.height == 8 &&
        view_found.lastMipmapLevel == 2);

  HIP_RESOURCE_VIEW_DESC driver_view;
  CHECK_HIP(hipTexObjectGetResourceViewDesc(&driver_view, texture.object));
  CHECK(driver_view.format == HIP_RES_VIEW_FORMAT_FLOAT_2X16 && driver_view.firstMipmapLevel == 1);
  CHECK_STATUS(hipGetTextureObjectResourceDesc(nullptr, texture.object), hipErrorInvalidValue);
  CHECK_STATUS(hipGetTextureObjectTextureDesc(&sampling_found, nullptr), hipErrorInvalidValue);
}

TEST(the_driver_forms_make_the_same_objects) {
  const Memory memory(256);
  HIP_RESOURCE_DESC resource = {};
  resource.resType = HIP_RESOURCE_TYPE_PITCH2D;
  resource.res.pitch2D = {memory.data, HIP_AD_FORMAT_FLOAT, 2, 4, 4, 256};
  HIP_TEXTURE_DESC sampling = {};
  sampling.filterMode = HIP_TR_FILTER_MODE_LINEAR;
  sampling.flags = HIP_TRSF_NORMALIZED_COORDINATES | HIP_TRSF_READ_AS_INTEGER;
  hipTextureObject_t t;
  CHECK_HIP(hipTexObjectCreate(&t, &resource, &sampling, nullptr));
  expect(FETCHED(tex2D<float2>(t, 1.25f, 0.375f).y), {66});

  HIP_RESOURCE_DESC resource_found;
  CHECK_HIP(hipTexObjectGetResourceDesc(&resource_found, t));
  CHECK_EQ(memcmp(&resource_found.res.pitch2D, &resource.res.pitch2D, sizeof resource.res.pitch2D),
           0);
  HIP_TEXTURE_DESC sampling_found;
  CHECK_HIP(hipTexObjectGetTextureDesc(&sampling_found, t));
  CHECK_EQ(memcmp(&sampling_found, &sampling, sizeof sampling), 0);
  CHECK_HIP(hipTexObjectDestroy(t));
  CHECK_STATUS(hipTexObjectDestroy(t), hipErrorInvalidValue);
}

CHILD(reset_with_a_texture) {
  const Array array(make_hipExtent(4, 0, 0));
  const Texture texture(array);
  CHECK_HIP(hipDeviceReset());
  CHECK_STATUS(hipDestroyTextureObject(texture.object), hipErrorInvalidValue);
}

TEST(resetting_the_device_destroys_its_objects) {
  CHECK_EQ(test::run_child("reset_with_a_texture").status, 0);
}
