// Addresses and groupings that the CPU compiler has a shortcut for, at the shortcuts' edges.
#include <array>
#include <numeric>

#include "threads.h"

static std::vector<int> counting(size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

struct Indices {
  int width, flip, ring;
  __host__ __device__ Ints<8> operator()(int i) const {
    const unsigned before = unsigned(i) - 1;
    return {min(max(i - 2, 0), width - 1),
            i % width,
            i / width,
            (i + 1) % width,
            i ^ flip,
            i & ring,
            i > width ? i - width : 0,
            before < 5000u ? int(before) : 7};
  }
};

TEST(clamped_and_wrapped_indices_hold_at_their_edges) {
  const Shared<int> numbers(counting(8192));
  for (const Indices indices : {Indices{300, 128, 255}, Indices{7, 5, 9}, Indices{64, 64, 0}}) {
    const int* in = numbers.get();
    const auto read = [=] __device__(int i) {
      Ints<8> found = indices(i);
      for (int& index : found) index = in[index];
      return found;
    };
    check_each(per_thread<Ints<8>>(9, 128, read), indices);
  }
}

TEST(an_unsigned_index_may_wrap_between_neighbours) {
  const Shared<int> numbers(counting(512));
  const int* in = numbers.get();
  for (const unsigned shift : {0u, 3u, 70u}) {
    const auto read = [=] __device__(int i) {
      const unsigned index = unsigned(i) - shift;
      return Ints<1>{index < 400 ? in[index] : -1};
    };
    check_each(per_thread<Ints<1>>(4, 128, read),
               [&](int i) { return Ints<1>{unsigned(i) - shift < 400 ? int(i - shift) : -1}; });
  }
}

__global__ void count_visits(int* visits, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < width && y < height) visits[(z * height + y) * width + x] += 1 + blockIdx.x;
}

TEST(every_thread_of_narrow_blocks_runs_once) {
  const int width = 4999, height = 5, depth = 2;
  for (const dim3 block : {dim3(1), dim3(3, 2), dim3(8, 4, 2), dim3(10, 5), dim3(16, 16)}) {
    const Shared<int> visits(width * height * depth);
    const dim3 grid(width / block.x + 1, height / block.y + 1, depth / block.z);
    count_visits<<<grid, block>>>(visits.get(), width, height);
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < width * height * depth; ++i)
      CHECK_EQ(visits[i], int(1 + i % width / block.x));
  }
}

__global__ void sum_rows(const int* matrix, int* sums, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  int sum = 0;
  for (int column = 0; column < columns; ++column)
    sum = 3 * sum % 1000 + matrix[row * columns + column];
  sums[row] = sum;
}

TEST(threads_walk_rows_of_any_length) {
  const int rows = 70;
  for (const int columns : {0, 5, 8, 29}) {
    const Shared<int> matrix(counting(rows * columns + 1)), sums(rows);
    sum_rows<<<2, 64>>>(matrix.get(), sums.get(), rows, columns);
    CHECK_HIP(hipDeviceSynchronize());
    for (int row = 0; row < rows; ++row) {
      int sum = 0;
      for (int column = 0; column < columns; ++column)
        sum = 3 * sum % 1000 + row * columns + column;
      CHECK_EQ(sums[row], sum);
    }
  }
}

__global__ void tally(unsigned* counts, unsigned bins) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[scramble(i) % bins], i);
}

TEST(merged_atomics_lose_no_update) {
  for (const unsigned bins : {1u, 100u, 50'000u}) {
    const Shared<unsigned> counts(bins);
    tally<<<1000, 128>>>(counts.get(), bins);
    CHECK_HIP(hipDeviceSynchronize());
    std::vector<unsigned> expected(bins);
    for (unsigned i = 0; i < 128'000; ++i) expected[scramble(i) % bins] += i;
    CHECK(std::equal(expected.begin(), expected.end(), counts.get()));
  }
}

TEST(a_thread_sees_its_own_atomic_through_another_pointer) {
  const Shared<int> cells(256);
  int *updated = cells.get(), *read = cells.get();
  const auto update = [=] __device__(int i) {
    atomicAdd(&updated[i], i);
    return Ints<1>{read[i]};
  };
  check_each(per_thread<Ints<1>>(2, 128, update), [](int i) { return Ints<1>{i}; });
}

__global__ void number(int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = i;
}

TEST(large_outputs_are_written_at_any_alignment) {
  const int count = 4'300'000;
  int* out;
  CHECK_HIP(hipMalloc(&out, (count + 1) * sizeof(int)));
  for (const int skew : {0, 1}) {
    number<<<count / 256 + 1, 256>>>(out + skew, count);
    std::vector<int> written(count);
    CHECK_HIP(hipMemcpy(written.data(), out + skew, count * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(written == counting(count));
  }
  CHECK_HIP(hipFree(out));
}

TEST_NEEDS(a_broadcast_is_read_before_it_is_overwritten, cpu) {
  const auto reuse = [] __device__(int i) {
    __shared__ int cells[1024];
    cells[i] = i + 7;
    __syncthreads();
    const int first = cells[0];
    cells[i] = first * i;
    __syncthreads();
    return Ints<1>{cells[1023 - i]};
  };
  check_each(per_thread<Ints<1>>(1, 1024, reuse), [](int i) { return Ints<1>{7 * (1023 - i)}; });
}

constexpr int kLiveValues = 200;

// The barrier keeps every value live at once, which takes a stack frame of many pages.
__global__ void reverse_columns(long* out, const long* in, int first) {
  __shared__ long last_row[32];
  long column[kLiveValues];
  const int x = blockIdx.x * 32 + threadIdx.x;
  if (x < first) return;
#pragma unroll
  for (int row = 0; row < kLiveValues; ++row) column[row] = in[32 * row + x];
  last_row[threadIdx.x] = column[0];
  __syncthreads();
  column[0] = last_row[31 - threadIdx.x];
#pragma unroll
  for (int row = 0; row < kLiveValues; ++row) out[32 * row + x] = column[kLiveValues - 1 - row];
}

TEST(hundreds_of_live_values_survive_a_barrier) {
  const Shared<long> data(32 * kLiveValues);
  std::iota(data.get(), data.get() + 32 * kLiveValues, 0);
  reverse_columns<<<1, 32>>>(data.get(), data.get(), 0);
  CHECK_HIP(hipDeviceSynchronize());
  for (int i = 0; i < 32 * kLiveValues; ++i) {
    const int row = kLiveValues - 1 - i / 32;
    CHECK_EQ(data[i], row == 0 ? 31 - i % 32 : 32 * row + i % 32);
  }
}
