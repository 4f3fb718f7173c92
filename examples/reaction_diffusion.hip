// Grows Gray-Scott patterns, from spots at the rim to a maze at the centre, and writes a picture.
// A hundred time steps are captured once as a graph, which is then replayed.
//
//   rosehip run examples/reaction_diffusion.hip -- picture.png [REPLAYS]
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "png.h"

constexpr int kSide = 512;
constexpr int kCells = kSide * kSide;
constexpr int kStepsInGraph = 100;

// The concentrations of two chemicals: v feeds on u.
struct Field {
  float* u;
  float* v;
};

__device__ int2 cell() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

__device__ bool is_inside(int2 at) {
  return at.x > 0 && at.y > 0 && at.x < kSide - 1 && at.y < kSide - 1;
}

// Scatters drops of v over a dish of u.
__global__ void seed(Field field) {
  const int2 at = cell();
  unsigned hash = (at.x / 6 * 7919u + at.y / 6 * 104729u) * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u;
  const bool drop = is_inside(at) && hash >> 24 < 6;
  field.u[at.y * kSide + at.x] = drop ? 0.5f : 1.0f;
  field.v[at.y * kSide + at.x] = drop ? 0.5f : 0.0f;
}

__device__ float laplacian(const float* at) {
  return at[-1] + at[1] + at[-kSide] + at[kSide] - 4 * at[0];
}

__global__ void step(Field from, Field to) {
  const int2 at = cell();
  if (!is_inside(at)) return;
  const float x = at.x * 2.0f / kSide - 1, y = at.y * 2.0f / kSide - 1;
  const float feed = 0.034f, decay = 0.0575f + 0.008f * (x * x + y * y);
  const int i = at.y * kSide + at.x;
  const float u = from.u[i], v = from.v[i], reaction = u * v * v;
  to.u[i] = u + 0.2f * laplacian(from.u + i) - reaction + feed * (1 - u);
  // The trace of v keeps it from fading into subnormal numbers, which are slow on CPUs.
  to.v[i] = v + 0.1f * laplacian(from.v + i) + reaction - (feed + decay) * v + 1e-9f;
}

// Paints v as a relief that is lit from the top left.
__global__ void paint(Field field, uchar4* pixels) {
  const int2 at = cell();
  const int i = at.y * kSide + at.x;
  const float height = fminf(3 * field.v[i], 1);
  const float slope = is_inside(at) ? field.v[i + kSide + 1] - field.v[i - kSide - 1] : 0;
  const auto channel = [=](float low, float high) {
    return fminf(fmaxf((low + (high - low) * height) * (1 + 2.5f * slope), 0), 255);
  };
  pixels[i] = make_uchar4(channel(18, 240), channel(26, 84), channel(40, 72), 255);
}

void check(hipError_t status) {
  if (status == hipSuccess) return;
  fprintf(stderr, "HIP error: %s\n", hipGetErrorString(status));
  exit(1);
}

int main(int count, char** arguments) {
  const char* path = count > 1 ? arguments[1] : "reaction_diffusion.png";
  const int replays = count > 2 ? atoi(arguments[2]) : 60;
  if (replays < 1) return fprintf(stderr, "REPLAYS must be a positive number\n"), 2;
  const dim3 block(32, 8), grid(kSide / block.x, kSide / block.y);

  hipStream_t stream;
  check(hipStreamCreate(&stream));
  Field fields[2];
  for (Field& field : fields) {
    check(hipMalloc(&field.u, kCells * sizeof(float)));
    check(hipMalloc(&field.v, kCells * sizeof(float)));
    seed<<<grid, block, 0, stream>>>(field);
  }
  uchar4* pixels;
  check(hipMalloc(&pixels, kCells * sizeof(uchar4)));

  hipGraph_t graph;
  hipGraphExec_t steps;
  check(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  for (int i = 0; i < kStepsInGraph; ++i) {
    step<<<grid, block, 0, stream>>>(fields[i % 2], fields[1 - i % 2]);
  }
  check(hipStreamEndCapture(stream, &graph));
  check(hipGraphInstantiate(&steps, graph, nullptr, nullptr, 0));

  hipEvent_t start, stop;
  check(hipEventCreate(&start));
  check(hipEventCreate(&stop));
  check(hipEventRecord(start, stream));
  for (int i = 0; i < replays; ++i) check(hipGraphLaunch(steps, stream));
  check(hipEventRecord(stop, stream));
  paint<<<grid, block, 0, stream>>>(fields[0], pixels);
  check(hipGetLastError());
  std::vector<uchar4> picture(kCells);
  check(hipMemcpy(picture.data(), pixels, kCells * sizeof(uchar4), hipMemcpyDeviceToHost));

  float milliseconds;
  hipDeviceProp_t device;
  check(hipEventElapsedTime(&milliseconds, start, stop));
  check(hipGetDeviceProperties(&device, 0));
  printf("%d steps of %d x %d cells in %.0f ms on %s\n", replays * kStepsInGraph, kSide, kSide,
         milliseconds, device.name);
  if (!png::write(path, picture.data(), kSide, kSide)) return perror(path), 1;
  printf("Wrote %s\n", path);

  check(hipEventDestroy(start));
  check(hipEventDestroy(stop));
  check(hipGraphExecDestroy(steps));
  check(hipGraphDestroy(graph));
  check(hipStreamDestroy(stream));
  check(hipFree(pixels));
  for (Field& field : fields) {
    check(hipFree(field.u));
    check(hipFree(field.v));
  }
}
