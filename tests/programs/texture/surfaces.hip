// Kernels read and write arrays through surfaces, at an x that counts bytes.

#include "images.h"

struct Surface {
  Array array;
  hipSurfaceObject_t object = nullptr;

  explicit Surface(hipExtent size, unsigned flags = 0)
      : array(size, flags | hipArraySurfaceLoadStore) {
    const hipResourceDesc resource = array;
    CHECK_HIP(hipCreateSurfaceObject(&object, &resource));
  }
  ~Surface() { (void)hipDestroySurfaceObject(object); }
};

// Reads a texel, adds a half to it, and checks which texel that was.
#define INCREMENTS(Name, size, flags, texel, ...)                         \
  TEST(surf##Name##_reads_and_writes_texel_##texel) {                     \
    const Surface surface(make_hipExtent size, flags);                    \
    expect(                                                               \
        [s = surface.object] __device__(int) {                            \
          float before;                                                   \
          surf##Name##read(&before, s, __VA_ARGS__);                      \
          surf##Name##write(before + 0.5f, s, __VA_ARGS__);               \
          return values(before, surf##Name##read<float>(s, __VA_ARGS__)); \
        },                                                                \
        {texel, texel + 0.5f});                                           \
  }

INCREMENTS(1D, (5, 0, 0), 0, 3, 12)
INCREMENTS(1DLayered, (5, 0, 3), hipArrayLayered, 13, 12, 2)
INCREMENTS(2D, (5, 4, 0), 0, 18, 12, 3)
INCREMENTS(2DLayered, (5, 4, 3), hipArrayLayered, 48, 12, 1, 2)
INCREMENTS(3D, (5, 4, 3), 0, 33, 12, 2, 1)
INCREMENTS(Cubemap, (2, 2, 6), hipArrayCubemap, 23, 4, 1, 5)
INCREMENTS(CubemapLayered, (2, 2, 12), hipArrayCubemap | hipArrayLayered, 33, 4, 0, 2, 1)
INCREMENTS(CubemapLayered, (2, 2, 12), hipArrayCubemap | hipArrayLayered, 37, 4, 0, 9)

TEST(outside_a_surface_reads_are_zero_and_writes_are_dropped_unless_clamped) {
  const Surface surface(make_hipExtent(3, 2, 0));
  const auto found = on_device<float2>(20, [s = surface.object] __device__(int index) {
    const int x = (index % 5 - 1) * 4, y = index / 5 - 1;
    const float2 seen(surf2Dread<float>(s, x, y), surf2Dread<float>(s, x, y, hipBoundaryModeClamp));
    if (x < 0 || x > 8 || y < 0 || y > 1) surf2Dwrite(-1.0f, s, x, y);
    return seen;
  });
  for (int index = 0; index < 20; ++index) {
    const int x = index % 5 - 1, y = index / 5 - 1;
    const int nearest = std::clamp(y, 0, 1) * 3 + std::clamp(x, 0, 2);
    CHECK_EQ(found[index].x, x >= 0 && x < 3 && nearest == y * 3 + x ? nearest : 0);
    CHECK_EQ(found[index].y, nearest);
  }
  std::vector<float> after(6);
  CHECK_HIP(hipMemcpy2DFromArray(after.data(), 12, surface.array.handle, 0, 0, 12, 2,
                                 hipMemcpyDeviceToHost));
  CHECK(after == ramp({6, 0, 0}));
}

__global__ void write_beyond(hipSurfaceObject_t surface) {
  surf1Dwrite(1.0f, surface, 12, hipBoundaryModeTrap);
}

CHILD(trapping_write) {
  const Surface surface(make_hipExtent(3, 0, 0));
  write_beyond<<<1, 1>>>(surface.object);
  CHECK_STATUS(hipDeviceSynchronize(), hipErrorLaunchFailure);
}

TEST(the_trap_mode_fails_the_launch) { CHECK_EQ(test::run_child("trapping_write").status, 0); }

TEST(a_surface_needs_a_live_array_and_is_destroyed_once) {
  const Array array(make_hipExtent(4, 0, 0), hipArraySurfaceLoadStore);
  const Memory memory(64);
  const hipResourceDesc good = array, linear = memory.linear(256), null = {};
  hipSurfaceObject_t surface = nullptr;
  CHECK_STATUS(hipCreateSurfaceObject(nullptr, &good), hipErrorInvalidValue);
  CHECK_STATUS(hipCreateSurfaceObject(&surface, nullptr), hipErrorInvalidValue);
  CHECK_STATUS(hipCreateSurfaceObject(&surface, &linear), hipErrorInvalidValue);
  CHECK_STATUS(hipCreateSurfaceObject(&surface, &null), hipErrorInvalidValue);
  CHECK_HIP(hipDestroySurfaceObject(surface));
  CHECK_HIP(hipCreateSurfaceObject(&surface, &good));
  CHECK_STATUS(hipDestroyTextureObject(reinterpret_cast<hipTextureObject_t>(surface)),
               hipErrorInvalidValue);
  CHECK_HIP(hipDestroySurfaceObject(surface));
  CHECK_STATUS(hipDestroySurfaceObject(surface), hipErrorInvalidValue);
}
