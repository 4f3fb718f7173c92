// A row for each family of the kernel language that OpenCL lacks.
#include "../kernels/dialect.h"
#include "row.h"

#ifdef __NVCC__
#include <cooperative_groups.h>
#else
#include <hip/hip_cooperative_groups.h>
#endif

namespace cg = cooperative_groups;

static int elements(const Trial& trial) { return trial.pick(1 << 17, 1 << 23, 1 << 27); }

KERNEL(warp_scan, const int* in, int* out) {
  int total = in[GLOBAL_X];
  for (int offset = 1; offset < 32; offset *= 2) {
    int earlier = __shfl_up_sync(kWholeWarp, total, offset);
    if (threadIdx.x % 32 >= offset) total += earlier;
  }
  out[GLOBAL_X] = total;
}

ROW(language, warp_scan) {
  int n = elements(trial);
  auto in = trial.input<int>(n, 0, 1000);
  Array<int> out(n);
  trial.launch(n / 256, 256, in, out);
  expect(out.read(),
         [&](size_t i) { return sum(i / 32 * 32, i + 1, [&](size_t j) { return in[j]; }); });
}

KERNEL(ballot_ranks, const float* in, int* ranks) {
  unsigned passed = __ballot_sync(kWholeWarp, in[GLOBAL_X] < 0.5f);
  ranks[GLOBAL_X] = __popc(passed & ((1u << threadIdx.x % 32) - 1));
}

ROW(language, ballot_ranks) {
  int n = elements(trial);
  auto in = trial.input<float>(n);
  Array<int> ranks(n);
  trial.launch(n / 256, 256, in, ranks);
  expect(ranks.read(),
         [&](size_t i) { return sum(i / 32 * 32, i, [&](size_t j) { return in[j] < 0.5; }); });
}

KERNEL(tile_reduce, const float* in, float* sums) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  float total = in[GLOBAL_X];
  for (int offset = tile.size() / 2; offset > 0; offset /= 2)
    total += tile.shfl_down(total, offset);
  if (tile.thread_rank() == 0) sums[GLOBAL_X / 16] = total;
}

ROW(language, tile_reduce) {
  int n = elements(trial);
  auto in = trial.input<float>(n);
  Array<float> sums(n / 16);
  trial.launch(n / 256, 256, in, sums);
  expect(sums.read(),
         [&](size_t i) { return sum(16 * i, 16 * i + 16, [&](size_t j) { return in[j]; }); });
}

__global__ void rotate(int* values, int* spare, int steps, int n) {
  cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < steps; step++) {
    const int* from = step % 2 ? spare : values;
    int* to = step % 2 ? values : spare;
    for (int i = GLOBAL_X; i < n; i += GRID_THREADS) to[i] = from[i + 1 < n ? i + 1 : 0];
    grid.sync();
  }
}

ROW(language, grid_sync) {
  int n = trial.pick(1 << 12, 1 << 20, 1 << 24), steps = 20, multiprocessors;
  auto values = trial.input<int>(n, 0, 1000);
  Array<int> spare(n);
#ifdef __NVCC__
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
#else
  check(hipDeviceGetAttribute(&multiprocessors, hipDeviceAttributeMultiprocessorCount, 0));
#endif
  trial.run([=, values = values.buffer, spare = spare.buffer]() mutable {
    void* arguments[] = {&values, &spare, &steps, &n};
    check(GPU(LaunchCooperativeKernel)((const void*)rotate, 2 * multiprocessors, 256, arguments, 0,
                                       gpu_stream()));
  });
  expect(values.read(), [&](size_t i) { return values[(i + steps) % n]; });
}

KERNEL(half2_fma, const float2* in, float2* out) {
  __half2 x = __float22half2_rn(in[GLOBAL_X]), value = x;
  for (int i = 0; i < 8; i++) value = __hfma2(value, __float2half2_rn(0.5f), x);
  out[GLOBAL_X] = __half22float2(value);
}

ROW(language, half2_fma) {
  int n = elements(trial);
  auto in = trial.input<float>(n);
  Array<float> out(n);
  trial.launch(n / 512, 256, in, out);
  expect(out.read(), [&](size_t i) { return in[i] * (2 - 1.0 / 256); }, 3e-3);
}

KERNEL(float_atomics, const float* in, float* total, int* largest) {
  float value = in[GLOBAL_X];
  atomicAdd(total, value < 0.125f ? 1.0f : 0.0f);
  atomicMax(largest, __float_as_int(value));
}

ROW(language, float_atomics) {
  int n = elements(trial) / 4;
  auto in = trial.input<float>(n);
  Array<float> total(1), largest(1);
  trial.launch(n / 256, 256, in, total, largest);
  expect(total.read(), [&](size_t) { return sum(0, n, [&](size_t i) { return in[i] < 0.125; }); });
  float most = *std::max_element(in.initial.begin(), in.initial.end());
  expect(largest.read(), [&](size_t) { return most; }, 0);
}

KERNEL(special_functions, const float* in, float* out) {
  float x = in[GLOBAL_X];
  out[GLOBAL_X] = erff(x) + powf(x, 1.7f) + atan2f(x, 0.3f) + cbrtf(x) + lgammaf(x + 1.0f);
}

ROW(language, special_functions) {
  int n = elements(trial) / 4;
  auto in = trial.input<float>(n, 0.1, 4);
  Array<float> out(n);
  trial.launch(n / 256, 256, in, out);
  expect(out.read(), [&](size_t i) {
    double x = in[i];
    return std::erf(x) + std::pow(x, 1.7) + std::atan2(x, 0.3) + std::cbrt(x) + std::lgamma(x + 1);
  });
}

KERNEL(texture_bilinear, GPU(TextureObject_t) image, float* out, int size) {
  int x = GLOBAL_X, y = GLOBAL_Y;
  out[y * size + x] = tex2D<float>(image, x + 0.75f, y + 1.0f);
}

ROW(language, texture_bilinear) {
  int size = trial.pick(256, 2048, 8192);
  auto in = trial.input<float>(size * size);
  Array<float> out(size * size);
  GPU(ResourceDesc) resource = {};
  resource.resType = GPU(ResourceTypePitch2D);
  resource.res.pitch2D = {in.buffer, GPU(CreateChannelDesc) < float>(), size_t(size), size_t(size),
                          size * sizeof(float)};
  GPU(TextureDesc) sampling = {};
  sampling.addressMode[0] = sampling.addressMode[1] = GPU(AddressModeClamp);
  sampling.filterMode = GPU(FilterModeLinear);
  GPU(TextureObject_t) image;
  check(GPU(CreateTextureObject)(&image, &resource, &sampling, nullptr));
  trial.launch({blocks(size, 16), blocks(size, 16)}, {16, 16}, image, out, size);
  expect(out.read(), [&](int i) {
    auto at = [&](int dx, int dy) {
      return in[std::min(i / size + dy, size - 1) * size + std::min(i % size + dx, size - 1)];
    };
    return 0.375 * (at(0, 0) + at(0, 1)) + 0.125 * (at(1, 0) + at(1, 1));
  });
}

struct Figure {
  __device__ virtual float area(float size) const = 0;
};
struct Square : Figure {
  __device__ float area(float size) const override { return size * size; }
};
struct Disc : Figure {
  __device__ float area(float size) const override { return 3.1415927f * size * size; }
};

KERNEL(virtual_calls, const float* sizes, const int* kinds, float* areas) {
  Square square;
  Disc disc;
  const Figure* figures[] = {&square, &disc};
  areas[GLOBAL_X] = figures[kinds[GLOBAL_X]]->area(sizes[GLOBAL_X]);
}

ROW(language, virtual_calls) {
  int n = elements(trial);
  auto sizes = trial.input<float>(n);
  auto kinds = trial.input<int>(n, 0, 2);
  Array<float> areas(n);
  trial.launch(n / 256, 256, sizes, kinds, areas);
  expect(areas.read(), [&](size_t i) { return (kinds[i] ? M_PI : 1) * sizes[i] * sizes[i]; });
}
