// C++ in kernels: calls of every kind, local memory, the heap, and awkward control flow.
#include "threads.h"

// Runs one function on both sides. The block shape leaves a partial warp.
template <class Body>
void check_against_host(Body body) {
  const auto found = per_thread<long long>(3, dim3(9, 5), body);
  for (size_t t = 0; t < found.size(); ++t) CHECK_EQ(found[t], body(t));
}

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__host__ __device__ void count_down(int depth, int* total) {
  int local[3] = {depth, 0, 0};
  if (depth > 0) count_down(depth - 1, &local[1 + depth % 2]);
  *total += local[0] + local[1] + 2 * local[2];
}

TEST(each_thread_recurses_to_its_own_depth) {
  check_against_host([](int t) {
    int total = 0;
    count_down(t % 7, &total);
    return fibonacci(t % 11) * 1000 + total;
  });
}

__host__ __device__ int twice(int x) { return 2 * x; }
__host__ __device__ int square(int x) { return x * x; }
__device__ int (*device_table[])(int) = {twice, square, fibonacci};

TEST(each_thread_calls_through_its_own_pointer) {
  const auto found = per_thread<int>(1, 70, [](int t) { return device_table[t % 3](t % 10); });
  int (*const host_table[])(int) = {twice, square, fibonacci};
  for (int t = 0; t < 70; ++t) CHECK_EQ(found[t], host_table[t % 3](t % 10));
}

struct Shape {
  __host__ __device__ virtual ~Shape() {}
  __host__ __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __host__ __device__ explicit Square(int side) : side(side) {}
  __host__ __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  int* lengths;
  __host__ __device__ explicit Strip(int length) : lengths(new int[2]{length, 3}) {}
  __host__ __device__ ~Strip() override { delete[] lengths; }
  __host__ __device__ int area() const override { return lengths[0] * lengths[1]; }
};

TEST(an_object_made_by_one_kernel_is_called_by_another) {
  const Shared<Shape*> shapes(per_thread<Shape*>(1, 70, [] __device__(int t) -> Shape* {
    if (t % 3) return new Square(t);
    return new Strip(t);
  }));
  const auto found = per_thread<int>(1, 70, [shapes = shapes.get()](int t) {
    const int area = shapes[t]->area();
    delete shapes[t];
    return area;
  });
  for (int t = 0; t < 70; ++t) CHECK_EQ(found[t], t % 3 ? t * t : 3 * t);
}

TEST(local_arrays_are_private_to_each_thread) {
  check_against_host([](int t) {
    short sorted[24];
    for (int count = 0; count < 8 + t % 16; ++count) {
      const short value = scramble(t * 100 + count);
      int place = count;
      for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
    char bytes[20];
    memset(bytes, t, sizeof bytes);
    memcpy(bytes + t % 5, sorted, 2 * (t % 7));
    return sorted[t % 8] + bytes[t % 20];
  });
}

TEST(a_large_argument_can_be_indexed_and_changed) {
  struct Table {
    char tag;
    __int128 wide;
    int cells[700];
  } table{3, __int128(5) << 70, {}};
  for (int i = 0; i < 700; ++i) table.cells[i] = i * i;
  check_against_host([table](int t) {
    Table mine = table;
    mine.cells[t] += mine.tag;
    return mine.cells[t * 5] + mine.cells[t] + static_cast<int>(mine.wide * t >> 68);
  });
}

TEST(jumps_into_a_loop_and_out_of_a_switch_work) {
  check_against_host([](int t) {
    int value = t, steps = 0;
    if (t % 2) goto middle;
    while (value > 1) {
      value -= 3;
    middle:
      switch (++steps + value % 4) {
        case 3:
          value /= 2;
          [[fallthrough]];
        case 6:
          continue;
        case 20:
          goto done;
      }
      value -= 1;
    }
  done:
    return value * 100 + steps;
  });
}

TEST(inactive_lanes_neither_fault_nor_divide_by_zero) {
  const Shared<int> cell(std::vector{600});
  check_against_host([cell = cell.get()](int t) {
    const int* maybe = t % 4 ? cell : nullptr;
    return maybe ? *maybe / (t % 4) : -1;
  });
}

__device__ __noinline__ void bump(int* anywhere) { *anywhere += 1; }

TEST(one_pointer_reaches_every_address_space) {
  const Shared<int> global(48);
  const auto found = per_thread<Ints<3>>(1, 48, [global = global.get()](int t) -> Ints<3> {
    __shared__ int shared[48];
    int local = shared[t] = 0;
    bump(t % 3 == 0 ? &local : t % 3 == 1 ? &shared[t] : &global[t]);
    return {local, shared[t], global[t]};
  });
  check_each(found, [](int t) -> Ints<3> { return {t % 3 == 0, t % 3 == 1, t % 3 == 2}; });
}

__managed__ int managed_total = 5;
__constant__ int weights[3] = {2, 3, 5};

template <int Threads>
__global__ __launch_bounds__(Threads, 2) void weigh() {
  HIP_DYNAMIC_SHARED(int, scratch)
  scratch[threadIdx.x] = weights[threadIdx.x % 3];
  __syncthreads();
  atomicAdd(&managed_total, scratch[Threads - 1 - threadIdx.x]);
}

TEST(module_variables_and_launch_bounds_hold) {
  managed_total += 2;
  hipLaunchKernelGGL(HIP_KERNEL_NAME(weigh<60>), 1, 60, 60 * sizeof(int), nullptr);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_EQ(managed_total, 207);
  weigh<60><<<1, 61, 61 * sizeof(int)>>>();
  CHECK(hipGetLastError() != hipSuccess);
}

CHILD(print_and_assert) {
  per_thread<int>(1, 40, [](int t) {
    const char* words[] = {"even", "odd"};
    return t < 38 ? 0
                  : printf("%d %-5s|%#llx %+.2f %*c%%\n", t, words[t % 2], 1ull << t, t / 8.0f, 3,
                           'z');
  });
  fflush(stdout);
  per_thread<int>(1, 40, [](int t) {
    assert(t != 33);
    return t;
  });
}

TEST(printf_formats_for_each_thread_and_assert_names_its_condition) {
  const test::Outcome child = test::run_child("print_and_assert");
  CHECK(child.out_has("38 even |0x4000000000 +4.75   z%\n"));
  CHECK(child.out_has("39 odd  |0x8000000000 +4.88   z%\n"));
  CHECK(child.err_has("t != 33"));
  CHECK(child.status != 0);
}
