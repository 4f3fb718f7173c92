// Allocating, registering and freeing, and asking what a pointer points to.
#include "buffer.h"

static hipPointerAttribute_t attributes_of(const void* address) {
  hipPointerAttribute_t attributes;
  CHECK_HIP(hipPointerGetAttributes(&attributes, address));
  return attributes;
}

static size_t free_memory() {
  size_t available = 0, total = 0;
  CHECK_HIP(hipMemGetInfo(&available, &total));
  CHECK(available <= total);
  return available;
}

TEST(allocations_are_aligned_and_keep_their_own_contents) {
  std::vector<std::pair<void*, size_t>> blocks;
  for (size_t size = 1; size < 9'000'000; size = size * 3 + 1) {
    for (int copy = 0; copy < 2; ++copy) {
      void* block;
      CHECK_HIP(hipMalloc(&block, size));
      CHECK_EQ(uintptr_t(block) % 256, 0);
      CHECK_HIP(hipMemset(block, blocks.size(), size));
      blocks.push_back({block, size});
    }
  }
  for (size_t i = 0; i < blocks.size(); ++i) {
    CHECK(read_bytes(blocks[i].first, blocks[i].second) == Bytes(blocks[i].second, i));
    CHECK_HIP(hipFree(blocks[i].first));
  }
}

TEST(no_bytes_give_a_null_pointer_and_too_many_an_error) {
  void* block = &block;
  CHECK_HIP(hipMalloc(&block, 0));
  CHECK(block == nullptr);
  CHECK_HIP(hipFree(block));
  size_t pitch;
  CHECK_STATUS(hipMalloc(&block, SIZE_MAX), hipErrorOutOfMemory);
  CHECK_STATUS(hipMalloc(&block, size_t(1) << 50), hipErrorOutOfMemory);
  CHECK_STATUS(hipHostMalloc(&block, SIZE_MAX), hipErrorOutOfMemory);
  CHECK_STATUS(hipMallocPitch(&block, &pitch, 256, (SIZE_MAX >> 8) + 2), hipErrorOutOfMemory);
  CHECK_STATUS(hipMalloc(static_cast<void**>(nullptr), 1), hipErrorInvalidValue);
}

TEST(only_the_start_of_a_live_allocation_can_be_freed) {
  char* block;
  char local;
  CHECK_HIP(hipMalloc(&block, 64));
  CHECK_STATUS(hipFree(block + 1), hipErrorInvalidValue);
  CHECK_STATUS(hipFree(&local), hipErrorInvalidValue);
  CHECK_HIP(hipFree(block));
  CHECK_STATUS(hipFree(block), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(block, &local, 1, hipMemcpyHostToDevice), hipErrorInvalidValue);
}

TEST(freeing_waits_for_the_device) {
  Stream stream(hipStreamNonBlocking);
  void* block;
  CHECK_HIP(hipMalloc(&block, 64));
  CHECK_HIP(hipLaunchHostFunc(stream, [](void*) { usleep(20'000); }, nullptr));
  CHECK_HIP(hipFree(block));
  CHECK_HIP(hipStreamQuery(stream));
}

TEST_NEEDS(free_memory_follows_allocations, cpu) {
  const size_t before = free_memory();
  {
    Buffer buffer(Kind::device, 1 << 20);
    CHECK_EQ(free_memory(), before - buffer.size);
  }
  CHECK_EQ(free_memory(), before);
}

TEST(pitched_rows_are_aligned) {
  void *rows, *elements;
  size_t pitch, element_pitch, size;
  hipPitchedPtr volume;
  CHECK_HIP(hipMallocPitch(&rows, &pitch, 300, 7));
  CHECK_HIP(hipMemAllocPitch(&elements, &element_pitch, 300, 7, 4));
  CHECK_HIP(hipMalloc3D(&volume, {300, 7, 3}));
  CHECK(pitch == 512 && element_pitch == 512 && volume.pitch == 512);
  CHECK(volume.xsize == 300 && volume.ysize == 7);
  CHECK_HIP(hipMemPtrGetInfo(volume.ptr, &size));
  CHECK_EQ(size, 512 * 7 * 3);
  CHECK_STATUS(hipMemAllocPitch(&elements, &pitch, 300, 7, 3), hipErrorInvalidValue);
  for (void* block : {rows, elements, volume.ptr}) CHECK_HIP(hipFree(block));
}

TEST(pinned_memory_remembers_its_flags) {
  void *blocks[4], *on_device;
  unsigned flags;
  CHECK_HIP(hipHostMalloc(&blocks[0], 8, hipHostMallocCoherent));
  CHECK_HIP(hipHostAlloc(&blocks[1], 8, hipHostAllocMapped));
  CHECK_HIP(hipMallocHost(&blocks[2], 8));
  CHECK_HIP(hipMemAllocHost(&blocks[3], 8));
  const unsigned wanted[] = {hipHostMallocCoherent, hipHostAllocMapped, 0, 0};
  for (int i = 0; i < 4; ++i) {
    CHECK_HIP(hipHostGetFlags(&flags, blocks[i]));
    CHECK_EQ(flags, wanted[i]);
    CHECK_HIP(hipHostGetDevicePointer(&on_device, blocks[i], 0));
    CHECK_EQ(on_device, blocks[i]);
    CHECK_HIP(i % 2 ? hipHostFree(blocks[i]) : hipFreeHost(blocks[i]));
  }
  const unsigned both = hipHostMallocCoherent | hipHostMallocNonCoherent;
  CHECK_STATUS(hipHostMalloc(&on_device, 8, both), hipErrorInvalidValue);
  CHECK_STATUS(hipHostAlloc(&on_device, 8, 0x100), hipErrorInvalidValue);
  CHECK_STATUS(hipHostGetFlags(&flags, Buffer(Kind::device, 8)), hipErrorInvalidValue);
}

TEST(a_signal_is_eight_bytes_that_the_host_can_write) {
  void* block;
  CHECK_STATUS(hipExtMallocWithFlags(&block, 4, hipMallocSignalMemory), hipErrorInvalidValue);
  CHECK_HIP(hipExtMallocWithFlags(&block, 8, hipMallocSignalMemory));
  memset(block, 3, 8);
  CHECK(read_bytes(block, 8) == Bytes(8, 3));
  CHECK_HIP(hipFree(block));
}

TEST(registrations_do_not_overlap_and_end_by_their_start) {
  Buffer memory(Kind::pageable, 3 * 4096);
  CHECK_HIP(hipHostRegister(memory + 4096, 4096, hipHostRegisterMapped));
  CHECK_HIP(hipHostRegister(memory + 4096, 4096, hipHostRegisterPortable));
  CHECK_STATUS(hipHostRegister(memory, 4097, 0), hipErrorHostMemoryAlreadyRegistered);
  CHECK_STATUS(hipFree(memory + 4096), hipErrorInvalidValue);
  CHECK_STATUS(hipHostUnregister(memory + 4097), hipErrorHostMemoryNotRegistered);
  CHECK_HIP(hipHostUnregister(memory + 4096));
  CHECK_STATUS(hipHostUnregister(memory + 4096), hipErrorHostMemoryNotRegistered);
  CHECK_EQ(attributes_of(memory + 4096).type, hipMemoryTypeUnregistered);
  CHECK_STATUS(hipHostRegister(reinterpret_cast<void*>(4096), 8, 0), hipErrorInvalidValue);
}

TEST(a_pointer_tells_its_kind_of_memory) {
  const std::pair<Kind, hipMemoryType> kinds[] = {{Kind::device, hipMemoryTypeDevice},
                                                  {Kind::pinned, hipMemoryTypeHost},
                                                  {Kind::managed, hipMemoryTypeManaged},
                                                  {Kind::registered, hipMemoryTypeHost}};
  for (auto [kind, type] : kinds) {
    Buffer buffer(kind, 100);
    const hipPointerAttribute_t found = attributes_of(buffer + 99);
    CHECK(found.type == type && found.device == 0 && found.devicePointer == buffer + 99);
    CHECK(found.hostPointer == (kind == Kind::device ? nullptr : buffer + 99));
    CHECK_EQ(found.isManaged, kind == Kind::managed);
    CHECK_EQ(attributes_of(buffer + 100).type, hipMemoryTypeUnregistered);
  }
  CHECK_EQ(attributes_of(nullptr).device, hipInvalidDeviceId);
}

TEST(a_pointer_tells_its_allocation) {
  Buffer buffer(Kind::device, 100), other(Kind::device, 100);
  void *start, *host = &host;
  size_t size;
  CHECK_HIP(hipMemGetAddressRange(&start, &size, buffer + 50));
  CHECK(start == buffer.data && size == 100);
  CHECK_STATUS(hipMemGetAddressRange(&start, &size, &size), hipErrorNotFound);

  unsigned id, other_id, length;
  hipPointer_attribute asked[] = {HIP_POINTER_ATTRIBUTE_BUFFER_ID, HIP_POINTER_ATTRIBUTE_RANGE_SIZE,
                                  HIP_POINTER_ATTRIBUTE_HOST_POINTER};
  void* results[] = {&id, &length, &host};
  CHECK_HIP(hipDrvPointerGetAttributes(3, asked, results, buffer + 50));
  CHECK_HIP(hipPointerGetAttribute(&other_id, asked[0], other));
  CHECK(id != other_id && length == 100 && host == nullptr);
  CHECK_STATUS(hipPointerGetAttribute(&host, asked[2], buffer), hipErrorInvalidValue);
}

CHILD(resets_with_memory_allocated) {
  void *block, *pooled;
  hipArray_t array;
  const hipChannelFormatDesc element = hipCreateChannelDesc<int>();
  CHECK_HIP(hipMalloc(&block, 64));
  CHECK_HIP(hipMallocAsync(&pooled, 64, nullptr));
  CHECK_HIP(hipMallocArray(&array, &element, 4, 4));
  CHECK_HIP(hipDeviceReset());
  CHECK_EQ(attributes_of(block).type, hipMemoryTypeUnregistered);
  CHECK_EQ(attributes_of(pooled).type, hipMemoryTypeUnregistered);
  CHECK_STATUS(hipArrayGetInfo(nullptr, nullptr, nullptr, array), hipErrorInvalidHandle);
}

TEST(a_reset_frees_everything) {
  CHECK_EQ(test::run_child("resets_with_memory_allocated").status, 0);
}

CHILD(prints_its_architecture) {
  hipDeviceProp_t properties;
  CHECK_HIP(hipGetDeviceProperties(&properties, 0));
  puts(properties.gcnArchName);
}

TEST_NEEDS(the_architecture_shows_unified_memory_on_request, cpu) {
  CHECK(test::run_child("prints_its_architecture", {"HSA_XNACK=1"}).out_has(":xnack+"));
  CHECK(!test::run_child("prints_its_architecture", {"HSA_XNACK=0"}).out_has("xnack"));
}

static int range_value(hipMemRangeAttribute attribute, const void* address, size_t size) {
  int value;
  CHECK_HIP(hipMemRangeGetAttribute(&value, sizeof value, attribute, address, size));
  return value;
}

TEST(advice_holds_for_the_pages_that_it_touched) {
  Buffer managed(Kind::managed, 3 * 4096);
  CHECK_HIP(hipMemAdvise(managed + 4095, 2, hipMemAdviseSetReadMostly, 0));
  CHECK_HIP(hipMemAdvise_v2(managed, 4096, hipMemAdviseSetPreferredLocation, device_location(0)));
  CHECK_HIP(hipMemAdvise(managed, 4096, hipMemAdviseSetCoarseGrain, 0));
  CHECK_EQ(range_value(hipMemRangeAttributeReadMostly, managed, 2 * 4096), 1);
  CHECK_EQ(range_value(hipMemRangeAttributeReadMostly, managed, 3 * 4096), 0);
  CHECK_EQ(range_value(hipMemRangeAttributePreferredLocation, managed, 4096), 0);
  CHECK_EQ(range_value(hipMemRangeAttributePreferredLocation, managed, 4097), hipInvalidDeviceId);
  CHECK_EQ(range_value(hipMemRangeAttributeCoherencyMode, managed, 4097),
           hipMemRangeCoherencyModeIndeterminate);
  CHECK_HIP(hipMemAdvise(managed, 1, hipMemAdviseUnsetReadMostly, 0));
  CHECK_EQ(range_value(hipMemRangeAttributeReadMostly, managed, 1), 0);
  CHECK_STATUS(hipMemAdvise(Buffer(Kind::device, 8), 8, hipMemAdviseSetReadMostly, 0),
               hipErrorInvalidValue);
}

TEST_NEEDS(advice_is_freed_with_its_memory, cpu) {
  for (Kind kind : {Kind::managed, Kind::managed, Kind::registered, Kind::registered}) {
    Buffer buffer(kind, 4096);
    CHECK_EQ(range_value(hipMemRangeAttributeReadMostly, buffer, 4096), 0);
    CHECK_HIP(hipMemAdvise(buffer, 4096, hipMemAdviseSetReadMostly, 0));
  }
}

TEST(a_range_reports_its_accessors_and_its_last_prefetch) {
  Buffer managed(Kind::managed, 4096);
  Stream stream;
  CHECK_HIP(hipStreamAttachMemAsync(stream, managed, 0, hipMemAttachSingle));
  CHECK_STATUS(hipStreamAttachMemAsync(stream, managed, 8, hipMemAttachHost), hipErrorInvalidValue);
  CHECK_HIP(hipMemAdvise(managed, 4096, hipMemAdviseSetAccessedBy, 0));
  CHECK_HIP(hipMemPrefetchAsync_v2(managed, 4096, device_location(0), 0, stream));
  CHECK_EQ(range_value(hipMemRangeAttributeLastPrefetchLocation, managed, 4096), 0);
  CHECK_HIP(hipMemPrefetchAsync(managed, 4096, hipCpuDeviceId, stream));
  int accessors[2], last;
  void* results[] = {accessors, &last};
  size_t sizes[] = {sizeof accessors, sizeof last};
  hipMemRangeAttribute asked[] = {hipMemRangeAttributeAccessedBy,
                                  hipMemRangeAttributeLastPrefetchLocation};
  CHECK_HIP(hipMemRangeGetAttributes(results, sizes, asked, 2, managed, 4096));
  CHECK(accessors[0] == 0 && accessors[1] == hipInvalidDeviceId && last == hipCpuDeviceId);
  CHECK(managed.read() == pattern(4096, 0));
}
