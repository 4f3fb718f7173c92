// Copies and fills of linear memory, and when they make the host wait.
#include <functional>
#include <random>

#include "buffer.h"

constexpr hipMemcpyKind any = hipMemcpyDefault;

// Whether `copy` takes the first 64 bytes of one buffer to the other, and touches no more.
static bool copies(Kind to, Kind from, const std::function<hipError_t(void*, void*)>& copy) {
  Buffer destination(to, 80, 1), source(from, 80, 2);
  Bytes wanted = pattern(80, 1);
  memcpy(wanted.data(), pattern(80, 2).data(), 64);
  CHECK_HIP(copy(destination, source));
  return destination.read() == wanted;
}

#define COPIES(destination, source, ...) \
  CHECK(copies(Kind::destination, Kind::source, [&](void* to, void* from) { return __VA_ARGS__; }))

TEST(every_linear_form_copies) {
  Stream stream;
  COPIES(device, pageable, hipMemcpy(to, from, 64, hipMemcpyHostToDevice));
  COPIES(pageable, device, hipMemcpy_spt(to, from, 64, hipMemcpyDeviceToHost));
  COPIES(managed, registered, hipMemcpyAsync(to, from, 64, any, stream));
  COPIES(pageable, pageable, hipMemcpyAsync_spt(to, from, 64, hipMemcpyHostToHost, nullptr));
  COPIES(device, device, hipMemcpyWithStream(to, from, 64, hipMemcpyDeviceToDeviceNoCU, stream));
  COPIES(device, pinned, hipMemcpyHtoD(to, from, 64));
  COPIES(pinned, device, hipMemcpyDtoH(to, from, 64));
  COPIES(device, device, hipMemcpyDtoD(to, from, 64));
  COPIES(device, pageable, hipMemcpyHtoDAsync(to, from, 64, stream));
  COPIES(pageable, device, hipMemcpyDtoHAsync(to, from, 64, stream));
  COPIES(device, device, hipMemcpyDtoDAsync(to, from, 64, stream));
  COPIES(device, device, hipMemcpyPeer(to, 0, from, 0, 64));
  COPIES(device, device, hipMemcpyPeerAsync(to, 0, from, 0, 64, stream));
  COPIES(device, pinned, hipMemcpy2D_spt(to, 16, from, 16, 16, 4, any));
  COPIES(device, pinned, hipMemcpy2DAsync_spt(to, 16, from, 16, 16, 4, any, nullptr));
}

// A box somewhere in a volume of 24 x 6 x 4 bytes, or of 32 x 5 x 4.
struct Side {
  hipPitchedPtr volume;
  hipPos at;

  size_t offset(size_t y, size_t z) const {
    return at.x + volume.pitch * (at.y + y + volume.ysize * (at.z + z));
  }
  void* corner() const { return static_cast<char*>(volume.ptr) + offset(0, 0); }
};

static hipError_t copy_flat_box(int form, Side to, Side from, hipExtent size, hipStream_t stream) {
  hip_Memcpy2D copy{from.at.x,
                    from.at.y + from.volume.ysize * from.at.z,
                    hipMemoryTypeUnified,
                    nullptr,
                    from.volume.ptr,
                    nullptr,
                    from.volume.pitch,
                    to.at.x,
                    to.at.y + to.volume.ysize * to.at.z,
                    hipMemoryTypeUnified,
                    nullptr,
                    to.volume.ptr,
                    nullptr,
                    to.volume.pitch,
                    size.width,
                    size.height};
  if (form == 0) return hipMemcpyParam2D(&copy);
  if (form == 1) return hipMemcpyParam2DAsync(&copy, stream);
  if (form == 2) return hipDrvMemcpy2DUnaligned(&copy);
  if (form == 3) {
    return hipMemcpy2D(to.corner(), to.volume.pitch, from.corner(), from.volume.pitch, size.width,
                       size.height, any);
  }
  return hipMemcpy2DAsync(to.corner(), to.volume.pitch, from.corner(), from.volume.pitch,
                          size.width, size.height, any, stream);
}

static hipError_t copy_box(int form, Side to, Side from, hipExtent size, hipStream_t stream) {
  hipMemcpy3DParms copy{nullptr, from.at, from.volume, nullptr, to.at, to.volume, size, any};
  if (form == 0) return hipMemcpy3D(&copy);
  if (form == 1) return hipMemcpy3DAsync(&copy, stream);
  if (form == 2) return hipMemcpy3D_spt(&copy);
  if (form == 3) return hipMemcpy3DAsync_spt(&copy, nullptr);
  HIP_MEMCPY3D driver{from.at.x,
                      from.at.y,
                      from.at.z,
                      0,
                      hipMemoryTypeUnified,
                      nullptr,
                      from.volume.ptr,
                      nullptr,
                      from.volume.pitch,
                      from.volume.ysize,
                      to.at.x,
                      to.at.y,
                      to.at.z,
                      0,
                      hipMemoryTypeUnified,
                      nullptr,
                      to.volume.ptr,
                      nullptr,
                      to.volume.pitch,
                      to.volume.ysize,
                      size.width,
                      size.height,
                      size.depth};
  if (form == 4) return hipDrvMemcpy3D(&driver);
  if (form == 5) return hipDrvMemcpy3DAsync(&driver, stream);
  hipMemcpy3DBatchOp operation{{hipMemcpyOperandTypePointer, {}},
                               {hipMemcpyOperandTypePointer, {}},
                               size,
                               hipMemcpySrcAccessOrderStream,
                               0};
  operation.src.op.ptr = {from.corner(), from.volume.pitch, from.volume.ysize, {}};
  operation.dst.op.ptr = {to.corner(), to.volume.pitch, to.volume.ysize, {}};
  return hipMemcpy3DBatchAsync(1, &operation, nullptr, 0, stream);
}

TEST(random_boxes_match_a_model) {
  std::mt19937 random(1);
  const auto below = [&](size_t limit) -> size_t { return random() % limit; };
  Stream stream;
  for (int round = 0; round < 300; ++round) {
    const int form = round % 12;
    const hipExtent size{1 + below(24), 1 + below(5), form < 5 ? 1 : 1 + below(4)};
    Buffer destination(Kind(below(5)), 24 * 6 * 4, 1), source(Kind(below(5)), 32 * 5 * 4, 2);
    const auto place = [&](void* address, size_t pitch, size_t rows) {
      return Side{{address, pitch, pitch, rows},
                  {below(pitch - size.width + 1), below(rows - size.height + 1),
                   below(4 - size.depth + 1)}};
    };
    const Side to = place(destination, 24, 6), from = place(source, 32, 5);
    CHECK_HIP(form < 5 ? copy_flat_box(form, to, from, size, stream)
                       : copy_box(form - 5, to, from, size, stream));
    Bytes wanted = pattern(destination.size, 1), given = pattern(source.size, 2);
    for (size_t z = 0; z < size.depth; ++z) {
      for (size_t y = 0; y < size.height; ++y) {
        memcpy(&wanted[to.offset(y, z)], &given[from.offset(y, z)], size.width);
      }
    }
    CHECK(destination.read() == wanted);
  }
}

TEST(a_refused_copy_or_fill_changes_nothing) {
  Buffer to(Kind::device, 64, 1), from(Kind::pinned, 128, 2);
  CHECK_STATUS(hipMemcpy(to + 1, from, 64, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(to, nullptr, 1, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(to, from, SIZE_MAX, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy(to, from, 1, hipMemcpyKind(9)), hipErrorInvalidMemcpyDirection);
  CHECK_STATUS(hipMemcpy2D(to, 8, from, 16, 9, 2, any), hipErrorInvalidPitchValue);
  CHECK_STATUS(hipMemcpy2D(to, 16, from, 16, 1, 5, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpy2D(to, 16, from, 16, 1, (SIZE_MAX >> 4) + 2, any), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpyPeer(to, 1000, from, 0, 1), hipErrorInvalidDevice);
  CHECK_STATUS(hipMemset(to, 0, 65), hipErrorInvalidValue);
  CHECK_STATUS(hipMemsetD32(to, 0, (SIZE_MAX >> 2) + 2), hipErrorInvalidValue);
  CHECK_STATUS(hipMemset2D(to, 8, 0, 9, 2), hipErrorInvalidValue);
  CHECK_STATUS(hipMemset(Buffer(Kind::pageable, 8), 0, 8), hipErrorInvalidValue);
  CHECK_HIP(hipMemcpy(nullptr, nullptr, 0, any));
  CHECK(to.read() == pattern(64, 1));
}

TEST(a_batch_is_queued_whole_or_not_at_all) {
  Buffer to(Kind::device, 64, 1), from(Kind::pinned, 64, 2);
  void *destinations[] = {to, to + 32}, *sources[] = {from, from + 32};
  size_t sizes[] = {32, 33}, first = 0, failed = 0;
  hipMemcpyAttributes attributes{hipMemcpySrcAccessOrderDuringApiCall, {}, {}, 0};
  const auto submit = [&] {
    return hipMemcpyBatchAsync(destinations, sources, sizes, 2, &attributes, &first, 1, &failed);
  };
  CHECK_STATUS(submit(), hipErrorInvalidValue);
  CHECK(failed == 1 && to.read() == pattern(64, 1));
  sizes[1] = 32;
  CHECK_HIP(hipLaunchHostFunc(nullptr, [](void*) { usleep(20'000); }, nullptr));
  CHECK_HIP(submit());
  memset(from, 0, 64);
  CHECK(to.read() == pattern(64, 2));
}

// Whether `fill` writes `rows` rows of 8 bytes, 16 apart, with the low bytes of `value`.
constexpr unsigned value = 0xa1b2c3d4;
static bool fills(size_t element, size_t rows, const std::function<hipError_t(void*)>& fill) {
  Buffer buffer(Kind::device, 80, 1);
  Bytes wanted = pattern(80, 1);
  for (size_t i = 0; i < rows * 8; ++i) wanted[4 + i / 8 * 16 + i % 8] = value >> i % element * 8;
  CHECK_HIP(fill(buffer + 4));
  return buffer.read() == wanted;
}

#define FILLS(element, rows, ...) CHECK(fills(element, rows, [&](void* to) { return __VA_ARGS__; }))

TEST(every_form_of_fill_fills) {
  const uint8_t byte = value & 0xff;
  const uint16_t half = value & 0xffff;
  Stream stream;
  FILLS(1, 1, hipMemset(to, value, 8));
  FILLS(1, 1, hipMemset_spt(to, value, 8));
  FILLS(1, 1, hipMemsetAsync(to, value, 8, stream));
  FILLS(1, 1, hipMemsetAsync_spt(to, value, 8, nullptr));
  FILLS(1, 1, hipMemsetD8(to, byte, 8));
  FILLS(1, 1, hipMemsetD8Async(to, byte, 8, stream));
  FILLS(2, 1, hipMemsetD16(to, half, 4));
  FILLS(2, 1, hipMemsetD16Async(to, half, 4, stream));
  FILLS(4, 1, hipMemsetD32(to, value, 2));
  FILLS(4, 1, hipMemsetD32Async(to, value, 2, stream));
  FILLS(1, 3, hipMemset2D(to, 16, value, 8, 3));
  FILLS(1, 3, hipMemset2D_spt(to, 16, value, 8, 3));
  FILLS(1, 3, hipMemset2DAsync(to, 16, value, 8, 3, stream));
  FILLS(1, 3, hipMemset2DAsync_spt(to, 16, value, 8, 3, nullptr));
  FILLS(1, 3, hipMemsetD2D8(to, 16, byte, 8, 3));
  FILLS(1, 3, hipMemsetD2D8Async(to, 16, byte, 8, 3, stream));
  FILLS(2, 3, hipMemsetD2D16(to, 16, half, 4, 3));
  FILLS(2, 3, hipMemsetD2D16Async(to, 16, half, 4, 3, stream));
  FILLS(4, 3, hipMemsetD2D32(to, 16, value, 2, 3));
  FILLS(4, 3, hipMemsetD2D32Async(to, 16, value, 2, 3, stream));
  FILLS(1, 4, hipMemset3D({to, 16, 8, 2}, value, {8, 2, 2}));
  FILLS(1, 4, hipMemset3D_spt({to, 16, 8, 2}, value, {8, 2, 2}));
  FILLS(1, 4, hipMemset3DAsync({to, 8, 8, 2}, value, {8, 1, 4}, stream));
  FILLS(1, 4, hipMemset3DAsync_spt({to, 8, 8, 2}, value, {8, 1, 4}, nullptr));
}

TEST(a_pageable_source_may_be_overwritten_at_once) {
  Stream stream;
  for (size_t size : {64, 8 << 20}) {
    for (size_t rows : {1, 4}) {
      Buffer to(Kind::device, size);
      Bytes from = pattern(size, 3);
      const size_t width = size / rows;
      CHECK_HIP(hipLaunchHostFunc(stream, [](void*) { usleep(10'000); }, nullptr));
      CHECK_HIP(rows == 1
                    ? hipMemcpyAsync(to, from.data(), size, any, stream)
                    : hipMemcpy2DAsync(to, width, from.data(), width, width, rows, any, stream));
      from.assign(size, 0);
      CHECK(to.read() == pattern(size, 3));
    }
  }
}

TEST_NEEDS(small_pageable_rows_are_set_aside_rather_than_waited_for, cpu) {
  Buffer to(Kind::device, 8);
  Bytes from = {1, 2, 0, 3, 4, 0};
  {
    Gate gate(nullptr);
    CHECK_HIP(hipMemcpy2DAsync(to, 2, from.data(), 3, 2, 2, any));
    from.assign(6, 9);
  }
  CHECK(read_bytes(to, 4) == Bytes{1, 2, 3, 4});
}

TEST(work_on_device_memory_alone_does_not_hold_the_host) {
  Buffer to(Kind::device, 64, 1), from(Kind::device, 64, 2), pinned(Kind::pinned, 64, 3);
  {
    Gate gate(nullptr);
    CHECK_HIP(hipMemset(from, 7, 64));
    CHECK_HIP(hipMemcpy(to, from, 64, any));
    CHECK_HIP(hipMemcpyAsync(pinned, to, 64, any));
    CHECK_EQ(pinned.data[0], pattern(1, 3)[0]);
  }
  CHECK(pinned.read() == Bytes(64, 7));
}

static bool waits(const std::function<hipError_t()>& call) {
  CHECK_HIP(hipLaunchHostFunc(nullptr, [](void*) { usleep(20'000); }, nullptr));
  CHECK_HIP(call());
  return hipStreamQuery(nullptr) == hipSuccess;
}

TEST(blocking_work_on_host_memory_holds_the_host) {
  Buffer device(Kind::device, 64), pinned(Kind::pinned, 64), pageable(Kind::pageable, 64);
  CHECK(waits([&] { return hipMemcpy(device, pinned, 64, any); }));
  CHECK(waits([&] { return hipMemset(pinned, 0, 64); }));
  CHECK(waits([&] { return hipMemcpyAsync(pageable, device, 64, any); }));
  const unsigned yes = 1;
  CHECK_HIP(hipPointerSetAttribute(&yes, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, device));
  CHECK(waits([&] { return hipMemset(device, 0, 64); }));
}

__device__ unsigned char variable[16];

TEST(symbols_are_copied_at_an_offset) {
  Stream stream;
  const Bytes given = pattern(16, 4);
  Bytes found(16);
  const void* symbol = &variable;
  CHECK_HIP(hipMemcpyToSymbol(symbol, &given[0], 4));
  CHECK_HIP(hipMemcpyToSymbol_spt(symbol, &given[4], 4, 4, any));
  CHECK_HIP(hipMemcpyToSymbolAsync(symbol, &given[8], 4, 8, any, stream));
  CHECK_HIP(hipMemcpyToSymbolAsync_spt(symbol, &given[12], 4, 12, any, nullptr));
  CHECK_HIP(hipMemcpyFromSymbol(&found[0], symbol, 4));
  CHECK_HIP(hipMemcpyFromSymbol_spt(&found[4], symbol, 4, 4, any));
  CHECK_HIP(hipMemcpyFromSymbolAsync(&found[8], symbol, 4, 8, any, stream));
  CHECK_HIP(hipMemcpyFromSymbolAsync_spt(&found[12], symbol, 4, 12, any, nullptr));
  CHECK(found == given);

  void* address;
  size_t size;
  CHECK_HIP(hipGetSymbolAddress(&address, symbol));
  CHECK_HIP(hipGetSymbolSize(&size, symbol));
  CHECK(read_bytes(address, size) == given);
  CHECK_STATUS(hipFree(address), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpyToSymbol(symbol, &given[0], 4, 13), hipErrorInvalidValue);
  CHECK_STATUS(hipMemcpyToSymbol(symbol, &given[0], 4, 0, hipMemcpyDeviceToHost),
               hipErrorInvalidMemcpyDirection);
  CHECK_STATUS(hipGetSymbolSize(&size, static_cast<void*>(&size)), hipErrorInvalidSymbol);
}

TEST_NEEDS(peer_access_is_enabled_and_disabled_once, two_devices) {
  int answer = -1;
  uint32_t link, hops;
  hipCtx_t peer;
  CHECK_HIP(hipDeviceCanAccessPeer(&answer, 0, 0));
  CHECK_EQ(answer, 0);
  CHECK_HIP(hipDeviceGetP2PAttribute(&answer, hipDevP2PAttrAccessSupported, 0, 1));
  CHECK_HIP(hipExtGetLinkTypeAndHopCount(0, 1, &link, &hops));
  CHECK(answer == 1 && hops == 1);
  CHECK_STATUS(hipDeviceEnablePeerAccess(0, 0), hipErrorInvalidDevice);
  CHECK_STATUS(hipDeviceDisablePeerAccess(1), hipErrorPeerAccessNotEnabled);
  CHECK_HIP(hipDevicePrimaryCtxRetain(&peer, 1));
  CHECK_HIP(hipCtxEnablePeerAccess(peer, 0));
  CHECK_STATUS(hipDeviceEnablePeerAccess(1, 0), hipErrorPeerAccessAlreadyEnabled);
  CHECK_HIP(hipCtxDisablePeerAccess(peer));
  CHECK_HIP(hipDeviceEnablePeerAccess(1, 0));
  CHECK_HIP(hipDeviceDisablePeerAccess(1));
}

TEST_NEEDS(a_blocking_peer_copy_is_ordered_with_both_devices, two_devices) {
  Buffer here(Kind::device, 64, 1);
  CHECK_HIP(hipSetDevice(1));
  Buffer there(Kind::device, 64, 2);
  {
    Gate gate(nullptr);
    CHECK_HIP(hipMemset(there, 9, 64));
    CHECK_HIP(hipSetDevice(0));
    hipMemcpy3DPeerParms copy{nullptr,         {}, {there, 8, 8, 4}, 1, nullptr, {},
                              {here, 8, 8, 4}, 0,  {8, 4, 1}};
    CHECK_HIP(hipMemcpy3DPeer(&copy));
    copy.srcPos.z = copy.dstPos.z = 1;
    CHECK_HIP(hipMemcpy3DPeerAsync(&copy));
    CHECK_HIP(hipSetDevice(1));
    CHECK_HIP(hipMemset(there, 0, 32));
    CHECK_HIP(hipSetDevice(0));
  }
  CHECK(here.read() == Bytes(64, 9));
}

TEST(transfers_larger_than_the_caches_reach_every_byte) {
  const size_t words = (9 << 20) + 5;
  unsigned *source, *destination;
  CHECK_HIP(hipMalloc(&source, (words + 1) * sizeof(unsigned)));
  CHECK_HIP(hipMalloc(&destination, words * sizeof(unsigned)));
  CHECK_HIP(hipMemsetD32(source, 0x01020304, words + 1));
  CHECK_HIP(hipMemsetD32(source + words / 2, 7, 1));
  CHECK_HIP(hipMemcpy(destination, source + 1, words * sizeof(unsigned), hipMemcpyDeviceToDevice));
  std::vector<unsigned> found(words), expected(words, 0x01020304);
  expected[words / 2 - 1] = 7;
  CHECK_HIP(hipMemcpy(found.data(), destination, words * sizeof(unsigned), hipMemcpyDeviceToHost));
  CHECK(found == expected);
  CHECK_HIP(hipFree(source));
  CHECK_HIP(hipFree(destination));
}
