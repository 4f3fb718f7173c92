// Memory shared with another process, which checks one pattern and leaves another.
#include <fcntl.h>

#include "buffer.h"

constexpr size_t size = 100'000;
constexpr auto descriptor = hipMemHandleTypePosixFileDescriptor;

struct Message {
  hipIpcMemHandle_t handle;
  hipMemPoolPtrExportData pointer;
  int file;
};

static void send_to(const char* child, const Message& message) {
  int ends[2];
  CHECK(pipe(ends) == 0 && write(ends[1], &message, sizeof message) == sizeof message);
  if (message.file) CHECK(fcntl(message.file, F_SETFD, 0) == 0);
  const std::string setting = "MESSAGE_PIPE=" + std::to_string(ends[0]);
  const test::Outcome outcome = test::run_child(child, {setting.c_str()});
  fputs(outcome.err.c_str(), stderr);
  for (int file : {ends[0], ends[1], message.file}) CHECK(!file || close(file) == 0);
  CHECK_EQ(outcome.status, 0);
}

static Message receive() {
  Message message;
  CHECK(read(atoi(getenv("MESSAGE_PIPE")), &message, sizeof message) == sizeof message);
  return message;
}

static void answer(void* address, size_t bytes) {
  CHECK(read_bytes(address, bytes) == pattern(bytes, 1));
  write_bytes(address, pattern(bytes, 2));
}

CHILD(opens_twice) {
  const Message message = receive();
  void *address, *again;
  CHECK_HIP(hipIpcOpenMemHandle(&address, message.handle, hipIpcMemLazyEnablePeerAccess));
  CHECK_HIP(hipIpcOpenMemHandle(&again, message.handle, hipIpcMemLazyEnablePeerAccess));
  CHECK_EQ(again, address);
  CHECK_HIP(hipIpcCloseMemHandle(address));
  answer(address, size);
  CHECK_HIP(hipIpcCloseMemHandle(address));
  CHECK_STATUS(hipIpcCloseMemHandle(address), hipErrorInvalidValue);
}

TEST(another_process_reads_and_writes_an_allocation) {
  Buffer before(Kind::device, size, 3), shared(Kind::device, size, 1), after(Kind::device, size, 3);
  Message message{};
  void* own;
  CHECK_HIP(hipIpcGetMemHandle(&message.handle, shared));
  CHECK_STATUS(hipIpcOpenMemHandle(&own, message.handle, hipIpcMemLazyEnablePeerAccess),
               hipErrorInvalidContext);
  CHECK_STATUS(hipIpcCloseMemHandle(shared), hipErrorInvalidValue);
  send_to("opens_twice", message);
  CHECK(shared.read() == pattern(size, 2));
  CHECK(before.read() == pattern(size, 3) && after.read() == pattern(size, 3));
  CHECK_STATUS(hipIpcGetMemHandle(&message.handle, Buffer(Kind::managed, 8)), hipErrorInvalidValue);
}

TEST_NEEDS(a_handle_keeps_its_offset, cpu) {
  Buffer shared(Kind::device, size + 300);
  Message message{};
  write_bytes(shared + 300, pattern(size, 1));
  CHECK_HIP(hipIpcGetMemHandle(&message.handle, shared + 300));
  send_to("opens_twice", message);
  CHECK(read_bytes(shared + 300, size) == pattern(size, 2));
}

CHILD(cannot_open) {
  void* address;
  CHECK_STATUS(hipIpcOpenMemHandle(&address, receive().handle, hipIpcMemLazyEnablePeerAccess),
               hipErrorInvalidValue);
}

TEST_NEEDS(a_stale_or_invented_handle_opens_nothing, cpu) {
  Message message{};
  send_to("cannot_open", message);
  CHECK_HIP(hipIpcGetMemHandle(&message.handle, Buffer(Kind::device, size)));
  Buffer successor(Kind::device, size);
  hipIpcMemHandle_t unrelated;
  CHECK_HIP(hipIpcGetMemHandle(&unrelated, successor));
  send_to("cannot_open", message);
}

CHILD(imports_from_a_pool) {
  Message message = receive();
  hipMemPool_t pool;
  void* address;
  void* file = reinterpret_cast<void*>(intptr_t(message.file));
  CHECK_HIP(hipMemPoolImportFromShareableHandle(&pool, file, descriptor, 0));
  CHECK_HIP(hipMemPoolImportPointer(&address, pool, &message.pointer));
  answer(address, size);
  CHECK_HIP(hipFree(address));
  CHECK_HIP(hipMemPoolDestroy(pool));
}

TEST(another_process_imports_a_pool_and_its_allocation) {
  Message message{};
  CHECK_STATUS(hipMemPoolExportToShareableHandle(&message.file, Pool(), descriptor, 0),
               hipErrorInvalidValue);
  Pool pool(descriptor);
  void* address = pool.allocate(size, nullptr);
  write_bytes(address, pattern(size, 1));
  CHECK_HIP(hipMemPoolExportToShareableHandle(&message.file, pool, descriptor, 0));
  CHECK_HIP(hipMemPoolExportPointer(&message.pointer, address));
  send_to("imports_from_a_pool", message);
  CHECK(read_bytes(address, size) == pattern(size, 2));
  CHECK_HIP(hipFree(address));
}

static void* map_and_release(hipMemGenericAllocationHandle_t memory) {
  void* address;
  CHECK_HIP(hipMemAddressReserve(&address, granule(), 0, nullptr, 0));
  CHECK_HIP(hipMemMap(address, granule(), 0, memory, 0));
  CHECK_HIP(set_access(address, granule(), hipMemAccessFlagsProtReadWrite));
  CHECK_HIP(hipMemRelease(memory));
  return address;
}

CHILD(maps_physical_memory) {
  hipMemGenericAllocationHandle_t memory;
  void* file = reinterpret_cast<void*>(intptr_t(receive().file));
  CHECK_HIP(hipMemImportFromShareableHandle(&memory, file, descriptor));
  answer(map_and_release(memory), granule());
}

TEST(another_process_maps_physical_memory) {
  const hipMemAllocationProp properties = physical_properties(descriptor);
  hipMemGenericAllocationHandle_t memory;
  Message message{};
  CHECK_HIP(hipMemCreate(&memory, granule(), &properties, 0));
  CHECK_HIP(hipMemExportToShareableHandle(&message.file, memory, descriptor, 0));
  void* address = map_and_release(memory);
  write_bytes(address, pattern(granule(), 1));
  send_to("maps_physical_memory", message);
  CHECK(read_bytes(address, granule()) == pattern(granule(), 2));
  CHECK_HIP(hipMemUnmap(address, granule()));
  CHECK_HIP(hipMemAddressFree(address, granule()));
}
