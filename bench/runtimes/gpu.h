// HIP, or CUDA under HIP's names when nvcc is compiling.
#pragma once

#ifdef __NVCC__
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#define GPU(name) cuda##name
constexpr unsigned kWholeWarp = ~0u;
#else
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
constexpr unsigned long long kWholeWarp = 0xffffffff;
#endif

// Makes a kernel known to runtime::bind.
bool list_kernel(const char* name, const void* kernel);

void check(GPU(Error_t) status);
GPU(Stream_t) gpu_stream();
