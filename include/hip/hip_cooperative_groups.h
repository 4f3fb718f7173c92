// Cooperative groups: named sets of threads that synchronise and exchange values.
#pragma once

#include <hip/hip_runtime.h>

#if __HIP_CLANG_ONLY__
#include <hip/detail/groups/blocks.h>
#include <hip/detail/groups/tiles.h>
#endif
