// What a row needs from the runtime under test. Each runner links one implementation.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace runtime {

struct Shape {
  unsigned x, y, z;
  Shape(unsigned x, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

using Buffer = void*;
using Argument = std::vector<char>;
using Step = std::function<void()>;

Buffer allocate(size_t bytes);
void write(Buffer to, const void* from, size_t bytes);
void read(void* to, Buffer from, size_t bytes);

// These three only queue work. Calling the step launches the kernel.
void copy(Buffer to, Buffer from, size_t bytes);
void fill(Buffer to, unsigned char value, size_t bytes);
Step bind(const std::string& kernel, Shape grid, Shape block, std::vector<Argument> arguments);

// A step that replays the launches of `step` as a graph, if the runtime has graphs.
Step as_graph(Step step);

void synchronize();

}  // namespace runtime

[[noreturn]] void fail(const std::string& why);
