// HIP's host API. Any C or C++ compiler can read it; kernels need hip_runtime.h and hipcc.
#pragma once

#include <limits.h>
#include <stdint.h>

#ifndef __HIPCC_RTC__
#include <string.h>
#endif

#include <hip/api/array.h>
#include <hip/api/capture.h>
#include <hip/api/context.h>
#include <hip/api/copy.h>
#include <hip/api/device.h>
#include <hip/api/device_attributes.h>
#include <hip/api/device_properties.h>
#include <hip/api/error.h>
#include <hip/api/event.h>
#include <hip/api/graph.h>
#include <hip/api/interop.h>
#include <hip/api/introspection.h>
#include <hip/api/ipc.h>
#include <hip/api/launch.h>
#include <hip/api/memory.h>
#include <hip/api/module.h>
#include <hip/api/pool.h>
#include <hip/api/stream.h>
#include <hip/api/texture.h>
#include <hip/api/virtual_memory.h>
#include <hip/channel_descriptor.h>
#include <hip/driver_types.h>
#include <hip/hip_version.h>
#include <hip/host_defines.h>
#include <hip/linker_types.h>
#include <hip/surface_types.h>
#include <hip/texture_types.h>

// Renames functions, so it follows their declarations and precedes their overloads.
#include <hip/api/per_thread.h>

#ifdef __cplusplus
#include <hip/api/overloads.h>
#endif
