// Memory of every kind, with contents that a test can predict.
#pragma once

#include <vector>

#include "../runtime/gate.h"

using Bytes = std::vector<unsigned char>;

// No two nearby bytes are alike, and each seed gives different ones.
inline Bytes pattern(size_t size, unsigned seed) {
  Bytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = (i + seed * 97) % 251;
  return bytes;
}

inline Bytes read_bytes(const void* address, size_t size) {
  Bytes bytes(size);
  CHECK_HIP(hipDeviceSynchronize());
  CHECK_HIP(hipMemcpy(bytes.data(), address, size, hipMemcpyDefault));
  return bytes;
}

inline void write_bytes(void* address, const Bytes& bytes) {
  CHECK_HIP(hipMemcpy(address, bytes.data(), bytes.size(), hipMemcpyDefault));
}

enum class Kind { device, pinned, managed, registered, pageable };

struct Buffer {
  Kind kind;
  size_t size;
  unsigned char* data = nullptr;

  Buffer(Kind kind, size_t size, unsigned seed = 0) : kind(kind), size(size) {
    if (kind == Kind::device) CHECK_HIP(hipMalloc(&data, size));
    if (kind == Kind::pinned) CHECK_HIP(hipHostMalloc(&data, size));
    if (kind == Kind::managed) CHECK_HIP(hipMallocManaged(&data, size));
    if (!data) data = static_cast<unsigned char*>(aligned_alloc(4096, (size + 4095) & ~4095));
    if (kind == Kind::registered) CHECK_HIP(hipHostRegister(data, size, 0));
    write_bytes(data, pattern(size, seed));
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() {
    if (kind == Kind::registered) (void)hipHostUnregister(data);
    kind < Kind::registered ? (void)hipFree(data) : free(data);
  }
  operator unsigned char*() const { return data; }
  Bytes read() const { return read_bytes(data, size); }
};

inline hipMemLocation device_location(int ordinal) { return {hipMemLocationTypeDevice, ordinal}; }

inline hipMemAllocationProp physical_properties(
    hipMemAllocationHandleType sharing = hipMemHandleTypeNone) {
  hipMemAllocationProp properties{};
  properties.type = hipMemAllocationTypePinned;
  properties.requestedHandleType = sharing;
  properties.location = device_location(0);
  return properties;
}

inline size_t granule() {
  size_t size = 0;
  const hipMemAllocationProp properties = physical_properties();
  CHECK_HIP(hipMemGetAllocationGranularity(&size, &properties, hipMemAllocationGranularityMinimum));
  return size;
}

inline hipError_t set_access(void* address, size_t size, hipMemAccessFlags flags) {
  const hipMemAccessDesc access{device_location(0), flags};
  return hipMemSetAccess(address, size, &access, 1);
}

struct Pool {
  hipMemPool_t handle;
  explicit Pool(hipMemAllocationHandleType sharing = hipMemHandleTypeNone, size_t limit = 0) {
    const hipMemPoolProps properties{
        hipMemAllocationTypePinned, sharing, device_location(0), nullptr, limit, {}};
    CHECK_HIP(hipMemPoolCreate(&handle, &properties));
  }
  ~Pool() { (void)hipMemPoolDestroy(handle); }
  operator hipMemPool_t() const { return handle; }

  void* allocate(size_t size, hipStream_t stream) const {
    void* address = nullptr;
    CHECK_HIP(hipMallocFromPoolAsync(&address, size, handle, stream));
    return address;
  }
  uint64_t get(hipMemPoolAttr attribute) const {
    uint64_t value = 0;
    CHECK_HIP(hipMemPoolGetAttribute(handle, attribute, &value));
    return value;
  }
  void set(hipMemPoolAttr attribute, uint64_t value) const {
    CHECK_HIP(hipMemPoolSetAttribute(handle, attribute, &value));
  }
};
