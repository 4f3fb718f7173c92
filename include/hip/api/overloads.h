// C++ forms of the API, which take typed pointers, variables and kernels without casts.
#pragma once

#include <hip/api/copy.h>
#include <hip/api/device.h>
#include <hip/api/device_attributes.h>
#include <hip/api/launch.h>
#include <hip/api/memory.h>
#include <hip/api/module.h>
#include <hip/api/pool.h>
#include <hip/api/texture.h>
#include <hip/texture_types.h>

namespace rosehip {

// Calls `launch` with the address of each argument, after converting it to its parameter's type.
template <class... Parameters>
struct KernelArguments {
  template <class Launch>
  static hipError_t pass_to(Launch launch, Parameters... arguments) {
    void* addresses[] = {(void*)__builtin_addressof(arguments)..., nullptr};
    return launch(addresses);
  }
};

}  // namespace rosehip

// A program that takes decltype of an allocator defines this macro, to keep it unambiguous.
#ifndef __HIP_DISABLE_CPP_FUNCTIONS__
template <class T>
hipError_t hipMalloc(T** pointer, size_t size) {
  return hipMalloc((void**)pointer, size);
}

template <class T>
hipError_t hipMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
hipError_t hipHostMalloc(T** pointer, size_t size, unsigned int flags = hipHostMallocDefault) {
  return hipHostMalloc((void**)pointer, size, flags);
}

template <class T>
hipError_t hipHostAlloc(T** pointer, size_t size, unsigned int flags = hipHostAllocDefault) {
  return hipHostAlloc((void**)pointer, size, flags);
}

template <class T>
hipError_t hipMallocHost(T** pointer, size_t size) {
  return hipMallocHost((void**)pointer, size);
}

template <class T>
hipError_t hipMallocManaged(T** pointer, size_t size, unsigned int flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)pointer, size, flags);
}
#endif

template <class T>
hipError_t hipMallocAsync(T** pointer, size_t size, hipStream_t stream) {
  return hipMallocAsync((void**)pointer, size, stream);
}

template <class T>
hipError_t hipMallocAsync(T** pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

template <class T>
hipError_t hipMallocFromPoolAsync(T** pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
  return hipMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

// Device variables.

template <class T>
hipError_t hipGetSymbolAddress(void** address, const T& symbol) {
  return hipGetSymbolAddress(address, (const void*)&symbol);
}

template <class T>
hipError_t hipGetSymbolSize(size_t* size, const T& symbol) {
  return hipGetSymbolSize(size, (const void*)&symbol);
}

template <class T>
hipError_t hipMemcpyToSymbol(const T& symbol, const void* source, size_t size, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol((const void*)&symbol, source, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyToSymbolAsync(const T& symbol, const void* source, size_t size, size_t offset,
                                  hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync((const void*)&symbol, source, size, offset, kind, stream);
}

template <class T>
hipError_t hipMemcpyFromSymbol(void* destination, const T& symbol, size_t size, size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(destination, (const void*)&symbol, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyFromSymbolAsync(void* destination, const T& symbol, size_t size, size_t offset,
                                    hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(destination, (const void*)&symbol, size, offset, kind, stream);
}

// Launches.

template <class Kernel>
hipError_t hipLaunchCooperativeKernel(Kernel kernel, dim3 grid, dim3 block, void** arguments,
                                      unsigned int shared_bytes, hipStream_t stream) {
  return hipLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared_bytes,
                                    stream);
}

template <class... Parameters, class... Arguments>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t* config, void (*kernel)(Parameters...),
                             Arguments&&... arguments) {
  auto launch = [=](void** addresses) {
    return hipLaunchKernelExC(config, (const void*)kernel, addresses);
  };
  return rosehip::KernelArguments<Parameters...>::pass_to(launch,
                                                          static_cast<Arguments&&>(arguments)...);
}

// Occupancy.

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel kernel, int block_size,
                                                        size_t shared_bytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, block_size,
                                                      shared_bytes);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, Kernel kernel, int block_size, size_t shared_bytes,
    unsigned int flags = hipOccupancyDefault) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                               block_size, shared_bytes, flags);
}

template <class Kernel>
hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, Kernel kernel, int blocks,
                                                    int block_size) {
  return hipOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void*)kernel, blocks,
                                                  block_size);
}

template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel kernel,
                                             size_t shared_bytes = 0, int block_size_limit = 0) {
  return hipOccupancyMaxPotentialBlockSize(grid_size, block_size, (const void*)kernel, shared_bytes,
                                           block_size_limit);
}

// The only flag concerns a cache that the answer does not depend on.
template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(
    int* grid_size, int* block_size, Kernel kernel, size_t shared_bytes = 0,
    int block_size_limit = 0, unsigned int /*flags*/ = hipOccupancyDefault) {
  return hipOccupancyMaxPotentialBlockSize(grid_size, block_size, kernel, shared_bytes,
                                           block_size_limit);
}

// Finds the largest of the block sizes that keep the most threads resident.
template <class SharedBytes, class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* grid_size, int* block_size, Kernel kernel, SharedBytes shared_bytes_for,
    int block_size_limit = 0, unsigned int flags = hipOccupancyDefault) {
  const void* function = (const void*)kernel;
  if (!grid_size || !block_size || !function) return hipErrorInvalidValue;

  int device = 0, warp = 0, processors = 0;
  hipFuncAttributes attributes;
  hipError_t status = hipGetDevice(&device);
  if (!status) status = hipDeviceGetAttribute(&warp, hipDeviceAttributeWarpSize, device);
  if (!status)
    status = hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, device);
  if (!status) status = hipFuncGetAttributes(&attributes, function);
  if (status) return status;

  int size = attributes.maxThreadsPerBlock;
  if (block_size_limit != 0 && block_size_limit < size) size = block_size_limit;
  int best_size = 0, best_blocks = 0;
  for (; size > 0; size = (size - 1) / warp * warp) {
    int blocks = 0;
    status = hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, function, size, size_t(shared_bytes_for(size)), flags);
    if (status) return status;
    if (blocks * size > best_blocks * best_size) {
      best_size = size;
      best_blocks = blocks;
    }
  }
  *grid_size = best_blocks * processors;
  *block_size = best_size;
  return hipSuccess;
}

template <class SharedBytes, class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int* grid_size, int* block_size,
                                                         Kernel kernel,
                                                         SharedBytes shared_bytes_for,
                                                         int block_size_limit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, kernel,
                                                                shared_bytes_for, block_size_limit);
}

// Texture references. With no format given, they keep their own or take the array's.

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTexture(size_t* offset, const texture<T, Shape, Mode>& reference,
                          const void* memory, const hipChannelFormatDesc& format,
                          size_t size = UINT_MAX) {
  return hipBindTexture(offset, &reference, memory, &format, size);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTexture(size_t* offset, const texture<T, Shape, Mode>& reference,
                          const void* memory, size_t size = UINT_MAX) {
  return hipBindTexture(offset, reference, memory, reference.channelDesc, size);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTexture2D(size_t* offset, const texture<T, Shape, Mode>& reference,
                            const void* memory, const hipChannelFormatDesc& format, size_t width,
                            size_t height, size_t pitch) {
  return hipBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTexture2D(size_t* offset, const texture<T, Shape, Mode>& reference,
                            const void* memory, size_t width, size_t height, size_t pitch) {
  return hipBindTexture2D(offset, reference, memory, reference.channelDesc, width, height, pitch);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTextureToArray(const texture<T, Shape, Mode>& reference, hipArray_const_t array,
                                 const hipChannelFormatDesc& format) {
  return hipBindTextureToArray(&reference, array, &format);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTextureToArray(const texture<T, Shape, Mode>& reference, hipArray_const_t array) {
  hipChannelFormatDesc format;
  if (hipError_t failure = hipGetChannelDesc(&format, array)) return failure;
  return hipBindTextureToArray(reference, array, format);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTextureToMipmappedArray(const texture<T, Shape, Mode>& reference,
                                          hipMipmappedArray_const_t levels,
                                          const hipChannelFormatDesc& format) {
  return hipBindTextureToMipmappedArray(&reference, levels, &format);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipBindTextureToMipmappedArray(const texture<T, Shape, Mode>& reference,
                                          hipMipmappedArray_const_t levels) {
  hipArray_t finest;
  hipChannelFormatDesc format;
  if (hipError_t failure = hipGetMipmappedArrayLevel(&finest, levels, 0)) return failure;
  if (hipError_t failure = hipGetChannelDesc(&format, finest)) return failure;
  return hipBindTextureToMipmappedArray(reference, levels, format);
}

template <class T, int Shape, hipTextureReadMode Mode>
hipError_t hipUnbindTexture(const texture<T, Shape, Mode>& reference) {
  return hipUnbindTexture(&reference);
}
