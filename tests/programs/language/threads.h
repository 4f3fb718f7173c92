// Runs a device lambda once for each thread, and brings back what each returned.
#pragma once

#include <vector>

#include "../test.h"

// Zeroed memory that both sides can reach, freed with its scope.
template <class T>
class Shared {
 public:
  explicit Shared(size_t count = 1) {
    CHECK_HIP(hipMallocManaged(&data_, count * sizeof(T)));
    memset(static_cast<void*>(data_), 0, count * sizeof(T));
  }
  explicit Shared(const std::vector<T>& values) : Shared(values.size()) {
    std::copy(values.begin(), values.end(), data_);
  }
  Shared(const Shared&) = delete;
  ~Shared() { (void)hipFree(data_); }

  T* get() const { return data_; }
  T* operator->() const { return data_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  T* data_;
};

__device__ inline int flat_thread() {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <class T, class Body>
__global__ void store_result(T* results, Body body) {
  results[flat_thread()] = body(flat_thread());
}

inline size_t volume(dim3 shape) { return size_t{shape.x} * shape.y * shape.z; }

template <class T, class Body>
std::vector<T> per_thread(dim3 grid, dim3 block, Body body) {
  const size_t count = volume(grid) * volume(block);
  const Shared<T> results(count);
  store_result<<<grid, block>>>(results.get(), body);
  CHECK_HIP(hipGetLastError());
  CHECK_HIP(hipDeviceSynchronize());
  return {results.get(), results.get() + count};
}

// Checks each thread's results, a fixed number of them, against `expected(thread)`.
template <class Result, class Expected>
void check_each(const std::vector<Result>& results, Expected expected) {
  for (size_t thread = 0; thread < results.size(); ++thread) {
    const Result wanted = expected(static_cast<int>(thread));
    for (size_t index = 0; index < wanted.size(); ++index) {
      if (results[thread][index] == wanted[index]) continue;
      fprintf(stderr, "thread %zu, result %zu\n", thread, index);
      CHECK_EQ(results[thread][index], wanted[index]);
    }
  }
}

template <size_t Count>
using Ints = std::array<int, Count>;
template <size_t Count>
using Masks = std::array<unsigned long long, Count>;

// The same well-mixed bits for a seed on both sides.
__host__ __device__ inline unsigned long long scramble(unsigned long long seed) {
  seed = (seed + 1) * 0x9e3779b97f4a7c15;
  seed = (seed ^ seed >> 31) * 0xbf58476d1ce4e5b9;
  return seed ^ seed >> 29;
}
