// Holds a stream still, so that tests can look at unfinished work with no timing.
#pragma once

#include <atomic>
#include <thread>

#include "../test.h"

class Gate {
 public:
  explicit Gate(hipStream_t stream) { CHECK_HIP(hipLaunchHostFunc(stream, hold, this)); }
  ~Gate() {
    open();
    while (!passed_) std::this_thread::yield();
  }
  void open() { open_ = true; }

 private:
  static void hold(void* self) {
    Gate& gate = *static_cast<Gate*>(self);
    while (!gate.open_) usleep(50);
    gate.passed_ = true;
  }

  std::atomic<bool> open_{false};
  std::atomic<bool> passed_{false};
};

struct Stream {
  hipStream_t handle;
  explicit Stream(unsigned flags = hipStreamDefault) {
    CHECK_HIP(hipStreamCreateWithFlags(&handle, flags));
  }
  ~Stream() { (void)hipStreamDestroy(handle); }
  operator hipStream_t() const { return handle; }
};

struct Event {
  hipEvent_t handle;
  explicit Event(unsigned flags = hipEventDefault) {
    CHECK_HIP(hipEventCreateWithFlags(&handle, flags));
  }
  ~Event() { (void)hipEventDestroy(handle); }
  operator hipEvent_t() const { return handle; }
};

// Zeroed values that the host and every device can reach.
template <class T>
struct Pinned {
  T* values;
  explicit Pinned(size_t count = 1) {
    CHECK_HIP(hipHostMalloc(&values, count * sizeof(T), hipHostMallocPortable));
    memset(values, 0, count * sizeof(T));
  }
  ~Pinned() { (void)hipHostFree(values); }
  operator T*() const { return values; }
};
