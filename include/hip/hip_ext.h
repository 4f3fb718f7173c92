// AMD's extended launches, which can record an event on each side of the kernel.
#pragma once

#include <hip/hip_runtime.h>

__HIP_BEGIN_API

// The global sizes count threads, not blocks.
hipError_t hipExtModuleLaunchKernel(hipFunction_t f, uint32_t globalWorkSizeX,
                                    uint32_t globalWorkSizeY, uint32_t globalWorkSizeZ,
                                    uint32_t localWorkSizeX, uint32_t localWorkSizeY,
                                    uint32_t localWorkSizeZ, size_t sharedMemBytes,
                                    hipStream_t hStream, void** kernelParams, void** extra,
                                    hipEvent_t startEvent __dparm(0),
                                    hipEvent_t stopEvent __dparm(0), uint32_t flags __dparm(0));
hipError_t hipHccModuleLaunchKernel(hipFunction_t f, uint32_t globalWorkSizeX,
                                    uint32_t globalWorkSizeY, uint32_t globalWorkSizeZ,
                                    uint32_t localWorkSizeX, uint32_t localWorkSizeY,
                                    uint32_t localWorkSizeZ, size_t sharedMemBytes,
                                    hipStream_t hStream, void** kernelParams, void** extra,
                                    hipEvent_t startEvent __dparm(0),
                                    hipEvent_t stopEvent __dparm(0));

__HIP_END_API

#ifdef __cplusplus
#include <tuple>
#include <type_traits>

// As with <<<...>>>, a failure is left for hipGetLastError.
template <class... Parameters, class... Arguments>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), const dim3& grid, const dim3& block,
                           uint32_t shared_bytes, hipStream_t stream, hipEvent_t start,
                           hipEvent_t stop, uint32_t flags, Arguments... arguments) {
  auto launch = [&](void** addresses) {
    return hipExtLaunchKernel((const void*)kernel, grid, block, addresses, shared_bytes, stream,
                              start, stop, int(flags));
  };
  rosehip::KernelArguments<Parameters...>::pass_to(launch, arguments...);
}

// For the bare name of a kernel template, which the types of the arguments then instantiate.
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipExtLaunchKernelGGL(Kernel kernel, const dim3& grid, const dim3& block,
                           uint32_t shared_bytes, hipStream_t stream, hipEvent_t start,
                           hipEvent_t stop, uint32_t flags, Arguments... arguments) {
  hipExtLaunchKernelGGL(+kernel, grid, block, shared_bytes, stream, start, stop, flags,
                        arguments...);
}
#endif
