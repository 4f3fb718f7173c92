// Arrays and mipmapped arrays, and copies of them.
#include "buffer.h"

constexpr hipMemcpyKind any = hipMemcpyDefault;
const hipChannelFormatDesc four_bytes = hipCreateChannelDesc<unsigned>();

struct Array {
  hipArray_t handle;
  explicit Array(hipExtent size) { CHECK_HIP(hipMalloc3DArray(&handle, &four_bytes, size, 0)); }
  ~Array() { (void)hipFreeArray(handle); }
  operator hipArray_t() const { return handle; }
};

// An array of 4 x 3 elements, as bytes.
static Bytes read_rows(hipArray_t array) {
  Bytes bytes(48);
  CHECK_HIP(hipMemcpy2DFromArray(bytes.data(), 16, array, 0, 0, 16, 3, any));
  return bytes;
}

TEST(an_array_describes_itself_in_both_forms) {
  hipArray_t array;
  const HIP_ARRAY3D_DESCRIPTOR given{5, 0, 3, HIP_AD_FORMAT_HALF, 2, hipArrayLayered};
  CHECK_HIP(hipArray3DCreate(&array, &given));
  HIP_ARRAY3D_DESCRIPTOR found;
  CHECK_HIP(hipArray3DGetDescriptor(&found, array));
  CHECK(found.Width == 5 && found.Height == 0 && found.Depth == 3);
  CHECK(found.Format == given.Format && found.NumChannels == 2 && found.Flags == given.Flags);
  hipChannelFormatDesc element;
  CHECK_HIP(hipGetChannelDesc(&element, array));
  CHECK(element.x == 16 && element.y == 16 && element.z == 0);
  CHECK_EQ(element.f, hipChannelFormatKindFloat);
  CHECK_HIP(hipArrayDestroy(array));
  CHECK_STATUS(hipArrayDestroy(array), hipErrorContextIsDestroyed);
  CHECK_STATUS(hipArray3DGetDescriptor(&found, array), hipErrorInvalidHandle);

  HIP_ARRAY_DESCRIPTOR flat{7, 2, HIP_AD_FORMAT_SIGNED_INT8, 4}, flat_found;
  CHECK_HIP(hipArrayCreate(&array, &flat));
  CHECK_HIP(hipArrayGetDescriptor(&flat_found, array));
  CHECK(memcmp(&flat, &flat_found, sizeof flat) == 0);
  CHECK_HIP(hipFreeArray(array));
}

TEST(impossible_arrays_are_refused) {
  hipArray_t array;
  const auto make = [&](hipChannelFormatDesc element, hipExtent size, unsigned flags) {
    return hipMalloc3DArray(&array, &element, size, flags);
  };
  const auto integers = [](int x, int y, int z) {
    return hipCreateChannelDesc(x, y, z, 0, hipChannelFormatKindSigned);
  };
  CHECK_STATUS(make(integers(8, 8, 8), {4, 4, 0}, 0), hipErrorInvalidValue);
  CHECK_STATUS(make(integers(8, 16, 0), {4, 4, 0}, 0), hipErrorInvalidValue);
  CHECK_STATUS(make(integers(8, 0, 8), {4, 4, 0}, 0), hipErrorInvalidValue);
  CHECK_STATUS(make(four_bytes, {0, 4, 0}, 0), hipErrorInvalidValue);
  CHECK_STATUS(make(four_bytes, {SIZE_MAX, 1, 0}, 0), hipErrorInvalidValue);
  CHECK_STATUS(make(four_bytes, {4, 4, 4}, hipArrayTextureGather), hipErrorInvalidValue);
  CHECK_STATUS(make(four_bytes, {4, 4, 5}, hipArrayCubemap), hipErrorInvalidValue);
  CHECK_STATUS(make(four_bytes, {4, 4, 0}, 0x100), hipErrorInvalidValue);
}

TEST(rows_go_into_an_array_and_come_out) {
  Stream stream;
  Array array({4, 3, 0}), other({4, 3, 0});
  Buffer from(Kind::pinned, 48, 1), to(Kind::device, 48, 2);
  CHECK_HIP(hipMemcpy2DToArray(array, 0, 0, from, 16, 4, 3, any));
  CHECK_HIP(hipMemcpy2DToArray_spt(array, 4, 0, from + 4, 16, 4, 3, any));
  CHECK_HIP(hipMemcpy2DToArrayAsync(array, 8, 0, from + 8, 16, 8, 1, any, stream));
  CHECK_HIP(hipMemcpy2DToArrayAsync_spt(array, 8, 1, from + 24, 16, 8, 2, any, nullptr));
  CHECK_HIP(hipMemcpy2DArrayToArray(other, 0, 0, array, 0, 0, 16, 3, hipMemcpyDeviceToDevice));
  CHECK_HIP(hipMemcpy2DFromArray_spt(to, 16, other, 0, 0, 16, 1, any));
  CHECK_HIP(hipMemcpy2DFromArrayAsync(to + 16, 16, other, 0, 1, 16, 1, any, stream));
  CHECK_HIP(hipMemcpy2DFromArrayAsync_spt(to + 32, 16, other, 0, 2, 16, 1, any, nullptr));
  CHECK(to.read() == pattern(48, 1));
  CHECK_STATUS(hipMemcpy2DToArray(array, 4, 0, from, 16, 16, 1, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy2DToArray(array, 0, 1, from, 16, 16, 3, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy2DToArray(nullptr, 0, 0, from, 16, 16, 1, any), hipErrorInvalidHandle);
}

TEST(bytes_go_along_the_first_row) {
  Stream stream;
  Array array({4, 0, 0}), other({4, 0, 0});
  Buffer host(Kind::pinned, 16, 1), device(Kind::device, 16, 1), to(Kind::managed, 16, 2);
  CHECK_HIP(hipMemcpyHtoA(array, 0, host, 4));
  CHECK_HIP(hipMemcpyHtoAAsync(array, 4, host + 4, 4, stream));
  CHECK_HIP(hipMemcpyDtoA(array, 8, device + 8, 8));
  CHECK_HIP(hipMemcpyAtoA(other, 0, array, 0, 16));
  CHECK_HIP(hipMemcpyAtoH(to, other, 0, 4));
  CHECK_HIP(hipMemcpyAtoHAsync(to + 4, other, 4, 4, stream));
  CHECK_HIP(hipMemcpyAtoD(to + 8, other, 8, 8));
  CHECK(to.read() == pattern(16, 1));
  CHECK_STATUS(hipMemcpyHtoA(array, 4, host, 16), hipErrorInvalidValue);
}

TEST(a_run_of_bytes_wraps_from_row_to_row) {
  Array array({4, 3, 0});
  Bytes wanted = pattern(48, 1), run = pattern(28, 2), found(28);
  CHECK_HIP(hipMemcpyToArray(array, 0, 0, wanted.data(), 48, any));
  CHECK_HIP(hipMemcpyToArray(array, 8, 0, run.data(), 28, any));
  memcpy(&wanted[8], run.data(), 28);
  CHECK_STATUS(hipMemcpyToArray(array, 8, 1, run.data(), 28, any), hipErrorInvalidValue);
  CHECK(read_rows(array) == wanted);
  CHECK_HIP(hipMemcpyFromArray(&found[0], array, 8, 0, 12, any));
  CHECK_HIP(hipMemcpyFromArray_spt(&found[12], array, 4, 1, 16, any));
  CHECK(found == run);
}

TEST(a_box_counts_elements_in_an_array_and_bytes_outside) {
  Array array({4, 3, 2});
  Bytes given = pattern(96, 1), found(8);
  hipMemcpy3DParms in{nullptr, {}, {given.data(), 16, 4, 3}, array, {}, {}, {4, 3, 2}, any};
  hipMemcpy3DParms out{array,     {2, 1, 1}, {}, nullptr, {3, 0, 0}, {found.data(), 8, 8, 1},
                       {1, 1, 1}, any};
  CHECK_HIP(hipMemcpy3D(&in));
  CHECK_HIP(hipMemcpy3D(&out));
  CHECK(memcmp(&found[3], &given[48 + 16 + 8], 4) == 0);
  out.srcPos.z = 2;
  CHECK_STATUS(hipMemcpy3D(&out), hipErrorInvalidValue);
}

TEST(mipmap_levels_halve_and_die_with_their_array) {
  hipMipmappedArray_t mipmap;
  hipArray_t top, next;
  hipExtent size;
  CHECK_STATUS(hipMallocMipmappedArray(&mipmap, &four_bytes, {9, 6, 0}, 5, 0),
               hipErrorInvalidValue);
  CHECK_HIP(hipMallocMipmappedArray(&mipmap, &four_bytes, {9, 6, 0}, 4, 0));
  CHECK_HIP(hipGetMipmappedArrayLevel(&top, mipmap, 0));
  CHECK_HIP(hipMipmappedArrayGetLevel(&next, mipmap, 1));
  CHECK_STATUS(hipGetMipmappedArrayLevel(&next, mipmap, 4), hipErrorInvalidValue);
  CHECK_HIP(hipArrayGetInfo(nullptr, &size, nullptr, next));
  CHECK(size.width == 4 && size.height == 3 && size.depth == 0);
  CHECK_HIP(hipMemcpyToArray(next, 0, 0, pattern(48, 1).data(), 48, any));
  CHECK_HIP(hipMemcpyToArray(top, 0, 0, pattern(216, 2).data(), 216, any));
  CHECK(read_rows(next) == pattern(48, 1));
  CHECK_HIP(hipFreeMipmappedArray(mipmap));
  CHECK_STATUS(hipFreeMipmappedArray(mipmap), hipErrorContextIsDestroyed);
  CHECK_STATUS(hipArrayGetInfo(nullptr, &size, nullptr, next), hipErrorInvalidHandle);

  HIP_ARRAY3D_DESCRIPTOR layers{8, 8, 3, HIP_AD_FORMAT_FLOAT, 1, hipArrayLayered};
  CHECK_HIP(hipMipmappedArrayCreate(&mipmap, &layers, 4));
  CHECK_HIP(hipMipmappedArrayGetLevel(&next, mipmap, 3));
  CHECK_HIP(hipArrayGetInfo(nullptr, &size, nullptr, next));
  CHECK(size.width == 1 && size.depth == 3);
  CHECK_HIP(hipMipmappedArrayDestroy(mipmap));
}
