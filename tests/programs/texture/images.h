// Arrays, texture objects and one-line kernels for the texture and surface tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "../test.h"

// Fills `array` with `texels`, which run through x first.
template <class T>
void upload(hipArray_t array, const std::vector<T>& texels, hipExtent size) {
  hipMemcpy3DParms copy = {};
  copy.extent = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
  copy.srcPtr = {const_cast<T*>(texels.data()), size.width * sizeof(T), size.width,
                 copy.extent.height};
  copy.dstArray = array;
  copy.kind = hipMemcpyHostToDevice;
  CHECK_HIP(hipMemcpy3D(&copy));
}

inline size_t texels_in(hipExtent size) {
  return size.width * std::max<size_t>(size.height, 1) * std::max<size_t>(size.depth, 1);
}

// first, first + 1, and so on.
inline std::vector<float> ramp(hipExtent size, float first = 0) {
  std::vector<float> texels(texels_in(size));
  for (float& texel : texels) texel = first++;
  return texels;
}

struct Array {
  hipArray_t handle = nullptr;

  template <class T>
  Array(const std::vector<T>& texels, hipExtent size, unsigned flags = 0,
        hipChannelFormatDesc format = hipCreateChannelDesc<T>()) {
    CHECK_HIP(hipMalloc3DArray(&handle, &format, size, flags));
    upload(handle, texels, size);
  }
  explicit Array(hipExtent size, unsigned flags = 0) : Array(ramp(size), size, flags) {}
  Array(const Array&) = delete;
  ~Array() { (void)hipFreeArray(handle); }

  operator hipResourceDesc() const {
    hipResourceDesc resource = {};
    resource.res.array.array = handle;
    return resource;
  }
};

// Three levels of floats. Level n is a ramp from 1000 n.
struct Mipmap {
  hipMipmappedArray_t handle = nullptr;

  explicit Mipmap(hipExtent size, unsigned flags = 0) {
    const hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    CHECK_HIP(hipMallocMipmappedArray(&handle, &format, size, 3, flags));
    for (unsigned index = 0; index < 3; ++index) {
      hipArray_t level;
      CHECK_HIP(hipGetMipmappedArrayLevel(&level, handle, index));
      upload(level, ramp(size, 1000 * index), size);
      size = {size.width / 2, size.height / 2, flags ? size.depth : size.depth / 2};
    }
  }
  Mipmap(const Mipmap&) = delete;
  ~Mipmap() { (void)hipFreeMipmappedArray(handle); }

  operator hipResourceDesc() const {
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = handle;
    return resource;
  }
};

// A ramp of floats that the host can reach too.
struct Memory {
  float* data = nullptr;

  explicit Memory(size_t count) {
    CHECK_HIP(hipMallocManaged(&data, count * sizeof(float)));
    for (size_t index = 0; index < count; ++index) data[index] = index;
  }
  Memory(const Memory&) = delete;
  ~Memory() { (void)hipFree(data); }

  hipResourceDesc linear(size_t bytes,
                         hipChannelFormatDesc format = hipCreateChannelDesc<float>()) const {
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypeLinear;
    resource.res.linear = {data, format, bytes};
    return resource;
  }

  hipResourceDesc pitched(size_t width, size_t height, size_t pitch) const {
    hipResourceDesc resource = {};
    resource.resType = hipResourceTypePitch2D;
    resource.res.pitch2D = {data, hipCreateChannelDesc<float>(), width, height, pitch};
    return resource;
  }
};

struct Texture {
  hipTextureObject_t object = nullptr;

  explicit Texture(const hipResourceDesc& resource, const hipTextureDesc& sampling = {},
                   const hipResourceViewDesc* view = nullptr) {
    CHECK_HIP(hipCreateTextureObject(&object, &resource, &sampling, view));
  }
  Texture(const Texture&) = delete;
  ~Texture() { (void)hipDestroyTextureObject(object); }
};

template <class Result, class Body>
__global__ void run_each(Result* results, int count, Body body) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) results[index] = body(index);
}

// body(0), body(1) and so on, each from a thread of its own.
template <class Result, class Body>
std::vector<Result> on_device(int count, Body body) {
  Result* results;
  CHECK_HIP(hipMallocManaged(&results, count * sizeof(Result)));
  (void)hipGetLastError();  // Left by calls that were meant to fail.
  run_each<<<(count + 63) / 64, 64>>>(results, count, body);
  CHECK_HIP(hipGetLastError());
  CHECK_HIP(hipDeviceSynchronize());
  std::vector<Result> copy(results, results + count);
  CHECK_HIP(hipFree(results));
  return copy;
}

template <int Count>
struct Values {
  float of[Count];
};

// Checks a list of expressions, which one thread evaluates, against a list of numbers.
template <class Body, int Count>
void expect(Body body, const float (&expected)[Count]) {
  const Values<Count> found = on_device<Values<Count>>(1, body)[0];
  for (int index = 0; index < Count; ++index) {
    if (found.of[index] != expected[index]) fprintf(stderr, "value %d differs\n", index);
    CHECK_EQ(found.of[index], expected[index]);
  }
}

template <class... T>
__host__ __device__ Values<sizeof...(T)> values(T... each) {
  return {{static_cast<float>(each)...}};
}

#define FETCHED(...) [=] __device__(int) { return values(__VA_ARGS__); }
