// Macros that tell a program which platform and which compiler pass is reading it.
#pragma once

// Programs see AMD's platform on every device, since that is the behaviour they get.
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

#define HIP_PUBLIC_API __attribute__((visibility("default")))
#define HIP_INTERNAL_EXPORTED_API HIP_PUBLIC_API
#define HIP_DEPRECATED(message) __attribute__((deprecated(message)))

// Features of device code, which all read as absent in the host pass.
#ifdef __HIP_DEVICE_COMPILE__
#define __HIP_IN_DEVICE_PASS 1
#else
#define __HIP_IN_DEVICE_PASS 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_DOUBLES__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_WARP_VOTE__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_WARP_BALLOT__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_3DGRID__ __HIP_IN_DEVICE_PASS
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ 0
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ 0
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ 0
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ 0
