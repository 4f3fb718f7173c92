// What surrounds the random kernels. Sizes, starting values and the checksum mirror kernel.rs and
// reference.rs. Given seeds as arguments, the program runs only those.
#include <hip/hip_runtime.h>

#include <vector>

using u32 = unsigned;

constexpr u32 table_cells = 1024, own_cells = 4, state_cells = 14, counter_cells = 8;
constexpr u32 max_blocks = 3, max_threads = max_blocks * 256;

struct Memory {
  u32 input[table_cells];
  u32 boards[max_blocks][table_cells];
  u32 rows[own_cells * max_threads];
  u32 records[own_cells * max_threads];
  uint8_t bytes[own_cells * max_threads];
  u32 counters[counter_cells];
  u32 states[max_threads][state_cells];
};

__device__ u32 recurse(u32 a, u32 depth) {
  return depth == 0 ? a : __builtin_rotateleft32(recurse(a * 3, depth - 1), 5) ^ depth;
}
__device__ u32 invert(u32 a) { return ~a; }
__device__ u32 scale(u32 a) { return a * 7; }
__device__ u32 (*functions[])(u32) = {invert, scale};

__device__ u32 fold(unsigned long long lanes) { return u32(lanes) + 3 * u32(lanes >> 32); }

// The lane that each shuffle reads, where that is within its segment.
#define SOURCE__shfl(lane, selector, width) (lane / width * width + selector % width)
#define SOURCE__shfl_up(lane, selector, width) (lane - selector)
#define SOURCE__shfl_down(lane, selector, width) (lane + selector)
#define SOURCE__shfl_xor(lane, selector, width) (lane ^ selector)

#define SHUFFLE(name, value, selector, width)                                         \
  ({                                                                                  \
    const u32 own = value, which = selector;                                          \
    const u32 other = name(own, which, width);                                        \
    __activemask() >> SOURCE##name(__lane_id(), which, width) % 64 & 1 ? other : own; \
  })

#define PUBLISH(cell, value, condition, variable) \
  {                                               \
    u32* const address = &cell;                   \
    const u32 published = value;                  \
    const bool writes = condition;                \
    __syncthreads();                              \
    if (writes) *address = published;             \
    variable ^= tally;                            \
    __syncthreads();                              \
  }

#define KERNEL(name)                                                                        \
  __global__ void name(u32 argument, const u32* __restrict__ input, u32* boards, u32* rows, \
                       u32* records, uint8_t* bytes, u32* counters, u32* states)

#define START                                                                               \
  __shared__ u32 shared[table_cells], tally;                                                \
  const u32 threads = blockDim.x * blockDim.y * blockDim.z, total = threads * gridDim.x;    \
  const u32 thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;   \
  const u32 global = blockIdx.x * threads + thread;                                         \
  u32* const board = boards + blockIdx.x * table_cells;                                     \
  u32 v0 = argument, v1 = blockIdx.x + 3, v2 = thread, v3 = global * 5, v4 = input[global]; \
  u32 v5 = 1, local[] = {0, 1, 2, 3, 4, 5, 6, thread};                                      \
  for (u32 index = thread; index < table_cells; index += threads) shared[index] = index;    \
  if (thread == 0) tally = 0;                                                               \
  __syncthreads();

#define FINISH                                        \
  {                                                   \
    u32* state = states + global * state_cells;       \
    const u32 variables[] = {v0, v1, v2, v3, v4, v5}; \
    for (u32 value : variables) *state++ = value;     \
    for (u32 value : local) *state++ = value;         \
    return;                                           \
  }

struct Case {
  unsigned long seed;
  void (*kernel)(u32, const u32*, u32*, u32*, u32*, uint8_t*, u32*, u32*);
  u32 blocks;
  dim3 block;
  u32 argument;
  u32 checksum;
};

u32 checksum(const Memory& memory, u32 blocks, u32 threads) {
  u32 sum = 0;
  const auto mix = [&](u32 value) { sum = __builtin_rotateleft32((sum ^ value) * 0x01000193, 13); };
  for (u32 block = 0; block < blocks; ++block) {
    for (u32 global = block * threads; global < (block + 1) * threads; ++global) {
      for (u32 value : memory.states[global]) mix(value);
      for (u32 cell = 0; cell < own_cells; ++cell)
        mix(memory.rows[cell * blocks * threads + global]);
      for (u32 cell = 0; cell < own_cells; ++cell) mix(memory.records[global * own_cells + cell]);
      for (u32 cell = 0; cell < own_cells; ++cell) mix(memory.bytes[global * own_cells + cell]);
    }
    for (u32 value : memory.boards[block]) mix(value);
  }
  for (u32 value : memory.counters) mix(value);
  return sum;
}

// Null when the kernel gives the reference's result.
const char* fault_of(const Case& it, Memory& m) {
  m = {};
  for (u32 i = 0; i < table_cells; ++i)
    m.input[i] = __builtin_rotateleft32((i + 1) * 0x9e3779b1, i);
  it.kernel<<<it.blocks, it.block>>>(it.argument, m.input, m.boards[0], m.rows, m.records, m.bytes,
                                     m.counters, m.states[0]);
  hipError_t status = hipGetLastError();
  if (status == hipSuccess) status = hipDeviceSynchronize();
  if (status != hipSuccess) return hipGetErrorName(status);
  const u32 threads = it.block.x * it.block.y * it.block.z;
  return checksum(m, it.blocks, threads) == it.checksum ? nullptr : "wrong result";
}

int check(const std::vector<Case>& cases, int count, char** seeds) {
  Memory* memory = nullptr;
  if (hipMallocManaged(&memory, sizeof *memory) != hipSuccess) return 1;
  int agreed = 0, failed = 0;
  for (const Case& it : cases) {
    const auto names_it = [&](const char* seed) { return strtoul(seed, nullptr, 10) == it.seed; };
    if (count > 1 && std::none_of(seeds + 1, seeds + count, names_it)) continue;
    const char* fault = fault_of(it, *memory);
    if (fault) fprintf(stderr, "kernel_%lu: %s\n", it.seed, fault);
    ++(fault ? failed : agreed);
  }
  printf("%d agree\n", agreed);
  return failed != 0;
}
