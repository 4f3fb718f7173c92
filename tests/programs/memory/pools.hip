// Stream-ordered allocation and virtual memory management.
#include "buffer.h"

constexpr size_t mebibyte = 1 << 20;

TEST(a_freed_block_serves_its_own_stream_at_once_and_others_later) {
  Pool pool;
  pool.set(hipMemPoolAttrReleaseThreshold, UINT64_MAX);
  Stream stream(hipStreamNonBlocking), other(hipStreamNonBlocking);
  void *first = pool.allocate(mebibyte, stream), *elsewhere;
  {
    Gate gate(stream);
    CHECK_HIP(hipFreeAsync(first, stream));
    CHECK_EQ(pool.allocate(mebibyte, stream), first);
    CHECK_HIP(hipFreeAsync(first, stream));
    elsewhere = pool.allocate(mebibyte, other);
    CHECK(elsewhere != first);
  }
  CHECK_HIP(hipStreamSynchronize(stream));
  CHECK_EQ(pool.allocate(mebibyte, other), first);
  CHECK_HIP(hipFree(first));
  CHECK_HIP(hipFree(elsewhere));
  CHECK_STATUS(hipFreeAsync(first, stream), hipErrorInvalidValue);
  CHECK_HIP(hipFreeAsync(nullptr, stream));
}

TEST(a_freed_block_serves_a_stream_that_follows_the_free) {
  Pool pool;
  Stream stream(hipStreamNonBlocking), other(hipStreamNonBlocking);
  Event before, after;
  void *first = pool.allocate(mebibyte, stream), *too_early;
  {
    Gate gate(stream);
    CHECK_HIP(hipEventRecord(before, stream));
    CHECK_HIP(hipFreeAsync(first, stream));
    CHECK_HIP(hipEventRecord(after, stream));
    CHECK_HIP(hipStreamWaitEvent(other, before, 0));
    too_early = pool.allocate(mebibyte, other);
    CHECK(too_early != first);
    CHECK_HIP(hipStreamWaitEvent(other, after, 0));
    CHECK_EQ(pool.allocate(mebibyte, other), first);
  }
  for (void* block : {first, too_early}) CHECK_HIP(hipFreeAsync(block, other));
}

TEST(a_pool_keeps_what_its_threshold_allows) {
  Pool pool;
  void *first = pool.allocate(mebibyte, nullptr), *second = pool.allocate(mebibyte, nullptr);
  pool.set(hipMemPoolAttrReleaseThreshold, mebibyte);
  CHECK_HIP(hipFreeAsync(first, nullptr));
  CHECK_EQ(pool.get(hipMemPoolAttrUsedMemCurrent), mebibyte);
  CHECK_HIP(hipFreeAsync(second, nullptr));
  CHECK_HIP(hipStreamSynchronize(nullptr));
  CHECK_EQ(pool.get(hipMemPoolAttrReservedMemCurrent), mebibyte);
  CHECK_HIP(hipMemPoolTrimTo(pool, 0));
  CHECK_EQ(pool.get(hipMemPoolAttrReservedMemCurrent), 0);
  for (auto mark : {hipMemPoolAttrUsedMemHigh, hipMemPoolAttrReservedMemHigh}) {
    CHECK_EQ(pool.get(mark), 2 * mebibyte);
    pool.set(mark, 0);
    CHECK_EQ(pool.get(mark), 0);
  }
}

TEST(a_pool_stays_within_its_size) {
  Pool pool(hipMemHandleTypeNone, 4 * mebibyte);
  void *first = pool.allocate(mebibyte, nullptr), *second;
  CHECK_STATUS(hipMallocFromPoolAsync(&second, 4 * mebibyte, pool, nullptr), hipErrorOutOfMemory);
  CHECK_HIP(hipFreeAsync(first, nullptr));
  CHECK_HIP(hipFreeAsync(pool.allocate(4 * mebibyte, nullptr), nullptr));
}

TEST(memory_outlives_its_pool_and_its_free_until_the_stream_gets_there) {
  Stream stream;
  Buffer result(Kind::pinned, 8 * mebibyte), plain_result(Kind::pinned, 64);
  void* plain;
  CHECK_HIP(hipMalloc(&plain, 64));
  write_bytes(plain, Bytes(64, 6));
  {
    Gate gate(stream);
    Pool pool;
    void* block = pool.allocate(result.size, stream);
    CHECK_HIP(hipMemsetAsync(block, 5, result.size, stream));
    CHECK_HIP(hipMemcpyAsync(result, block, result.size, hipMemcpyDefault, stream));
    CHECK_HIP(hipMemcpyAsync(plain_result, plain, 64, hipMemcpyDefault, stream));
    CHECK_HIP(hipFreeAsync(block, stream));
    CHECK_HIP(hipFreeAsync(plain, stream));
  }
  CHECK(result.read() == Bytes(result.size, 5) && plain_result.read() == Bytes(64, 6));
}

TEST(a_device_falls_back_to_its_default_pool) {
  hipMemPool_t original, current;
  CHECK_HIP(hipDeviceGetDefaultMemPool(&original, 0));
  CHECK_STATUS(hipMemPoolDestroy(original), hipErrorInvalidValue);
  {
    Pool pool;
    void* block;
    CHECK_HIP(hipDeviceSetMemPool(0, pool));
    CHECK_HIP(hipMallocAsync(&block, 100, nullptr));
    CHECK_EQ(pool.get(hipMemPoolAttrUsedMemCurrent), 100);
    CHECK_HIP(hipFreeAsync(block, nullptr));
  }
  CHECK_HIP(hipDeviceGetMemPool(&current, 0));
  CHECK_EQ(current, original);
}

TEST(a_graph_allocation_without_memory_is_refused_rather_than_touched) {
  Stream stream;
  hipGraph_t graph;
  void* block;
  char byte;
  CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  CHECK_HIP(hipMallocAsync(&block, 64, stream));
  CHECK_HIP(hipMemsetAsync(block, 1, 64, stream));
  CHECK_HIP(hipStreamEndCapture(stream, &graph));
  CHECK_STATUS(hipMemset(block, 0, 64), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(&byte, block, 1, hipMemcpyDefault), hipErrorInvalidValue);
  CHECK_HIP(hipGraphDestroy(graph));
}

TEST_NEEDS(a_pool_grants_access_to_other_devices, two_devices) {
  Pool pool;
  hipMemAccessFlags flags;
  hipMemAccessDesc list[] = {{device_location(1), hipMemAccessFlagsProtReadWrite},
                             {device_location(0), hipMemAccessFlagsProtNone}};
  CHECK_STATUS(hipMemPoolSetAccess(pool, list, 2), hipErrorInvalidDevice);
  CHECK_HIP(hipMemPoolGetAccess(&flags, pool, &list[0].location));
  CHECK_EQ(flags, hipMemAccessFlagsProtNone);
  CHECK_HIP(hipMemPoolSetAccess(pool, list, 1));
  CHECK_HIP(hipMemPoolGetAccess(&flags, pool, &list[0].location));
  CHECK_EQ(flags, hipMemAccessFlagsProtReadWrite);
  CHECK_STATUS(hipDeviceSetMemPool(1, pool), hipErrorInvalidDevice);
}

// Three granules of addresses, and one of memory.
struct Virtual {
  const size_t unit = granule();
  char* start;
  hipMemGenericAllocationHandle_t memory;

  Virtual() {
    const hipMemAllocationProp properties = physical_properties();
    CHECK_HIP(hipMemAddressReserve(reinterpret_cast<void**>(&start), 3 * unit, 1 << 24, 0, 0));
    CHECK_HIP(hipMemCreate(&memory, unit, &properties, 0));
  }
  ~Virtual() {
    (void)hipMemAddressFree(start, 3 * unit);
    (void)hipMemRelease(memory);
  }
};

TEST(one_memory_shows_at_two_addresses_and_a_copy_spans_them) {
  Virtual space;
  const size_t unit = space.unit;
  CHECK_EQ(uintptr_t(space.start) % (1 << 24), 0);
  CHECK_HIP(hipMemMap(space.start, unit, 0, space.memory, 0));
  CHECK_HIP(hipMemMap(space.start + unit, unit, 0, space.memory, 0));
  CHECK_HIP(set_access(space.start, 2 * unit, hipMemAccessFlagsProtReadWrite));
  CHECK_HIP(hipMemset(space.start, 4, unit));
  CHECK(read_bytes(space.start, 2 * unit) == Bytes(2 * unit, 4));
  void* start;
  size_t size;
  CHECK_HIP(hipMemGetAddressRange(&start, &size, space.start + unit + 1));
  CHECK(start == space.start + unit && size == unit);
  CHECK_HIP(hipMemUnmap(space.start, 2 * unit));
  CHECK_HIP(hipMemMap(space.start + 2 * unit, unit, 0, space.memory, 0));
  CHECK_HIP(set_access(space.start + 2 * unit, unit, hipMemAccessFlagsProtRead));
  CHECK(read_bytes(space.start + 2 * unit, unit) == Bytes(unit, 4));
}

TEST(addresses_without_access_are_refused_rather_than_touched) {
  Virtual space;
  const size_t unit = space.unit;
  const hipMemLocation device = device_location(0);
  unsigned long long flags;
  CHECK_STATUS(hipMemset(space.start, 0, 1), hipErrorInvalidValue);
  CHECK_HIP(hipMemMap(space.start, unit, 0, space.memory, 0));
  CHECK_STATUS(hipMemset(space.start, 0, 1), hipErrorUnknown);
  CHECK_HIP(set_access(space.start, unit, hipMemAccessFlagsProtRead));
  CHECK_HIP(hipMemGetAccess(&flags, &device, space.start));
  CHECK_EQ(flags, hipMemAccessFlagsProtRead);
  CHECK_STATUS(hipMemset(space.start, 0, 1), hipErrorUnknown);
  CHECK_HIP(set_access(space.start, unit, hipMemAccessFlagsProtReadWrite));
  CHECK_STATUS(hipMemset(space.start, 0, unit + 1), hipErrorInvalidValue);
  CHECK_STATUS(hipMemMap(space.start, unit, 0, space.memory, 0), hipErrorInvalidValue);
  CHECK_STATUS(hipMemMap(space.start + unit, 2 * unit, 0, space.memory, 0), hipErrorInvalidValue);
  CHECK_STATUS(hipMemUnmap(space.start, 2 * unit), hipErrorInvalidValue);
  CHECK_STATUS(hipFree(space.start), hipErrorInvalidValue);
  CHECK_STATUS(hipMemAddressFree(space.start, unit), hipErrorInvalidValue);
}

TEST(released_memory_lasts_while_it_is_mapped) {
  Virtual space;
  hipMemGenericAllocationHandle_t retained;
  hipMemAllocationProp properties;
  CHECK_HIP(hipMemMap(space.start, space.unit, 0, space.memory, 0));
  CHECK_HIP(hipMemRelease(space.memory));
  CHECK_STATUS(hipMemRelease(space.memory), hipErrorInvalidValue);
  CHECK_HIP(hipMemRetainAllocationHandle(&retained, space.start + 1));
  CHECK_EQ(retained, space.memory);
  CHECK_HIP(hipMemUnmap(space.start, space.unit));
  CHECK_HIP(hipMemGetAllocationPropertiesFromHandle(&properties, retained));
  CHECK_EQ(properties.location.type, hipMemLocationTypeDevice);
  CHECK_HIP(hipMemRelease(retained));
  CHECK_STATUS(hipMemGetAllocationPropertiesFromHandle(&properties, retained),
               hipErrorInvalidValue);
}

TEST(sparse_arrays_and_dma_buffers_are_not_supported) {
  Buffer buffer(Kind::device, 4096);
  hipArrayMapInfo map{};
  int file;
  CHECK_STATUS(hipMemMapArrayAsync(&map, 1, nullptr), hipErrorNotSupported);
  CHECK_STATUS(
      hipMemGetHandleForAddressRange(&file, buffer, 4096, hipMemRangeHandleTypeDmaBufFd, 0),
      hipErrorNotSupported);
}
