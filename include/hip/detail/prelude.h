// Included ahead of every HIP source file, in both the host pass and the device pass.
#pragma once

#include <hip/hip_common.h>
// Clang's wrapper picks its device allocator by the HIP version.
#include <hip/hip_version.h>

#if defined(__HIP__)
// Clang's own support: the attribute macros, device maths and the wrapped standard headers.
#include <__clang_hip_runtime_wrapper.h>
#endif
