// The runtime interface over memcpy and memset, as the peer for copies and fills.
#include <cstdlib>
#include <cstring>

#include "runtime.h"

namespace runtime {

Buffer allocate(size_t bytes) { return std::aligned_alloc(256, bytes); }
void write(Buffer to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
void read(void* to, Buffer from, size_t bytes) { std::memcpy(to, from, bytes); }
void copy(Buffer to, Buffer from, size_t bytes) { std::memcpy(to, from, bytes); }
void fill(Buffer to, unsigned char value, size_t bytes) { std::memset(to, value, bytes); }
Step bind(const std::string&, Shape, Shape, std::vector<Argument>) { fail("libc has no kernels"); }
Step as_graph(Step step) { return step; }
void synchronize() {}

}  // namespace runtime
