// What every part of the host API needs in order to be both C and C++.
#pragma once

#include <hip/hip_common.h>

// Sources compiled at run time often define these names themselves.
#ifndef __HIPCC_RTC__
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#endif

// __dparm gives a parameter a default where the language has them.
#ifdef __cplusplus
#define __dparm(value) = value
#define __HIP_BEGIN_API \
  extern "C" {          \
  _Pragma("GCC visibility push(default)")
#define __HIP_END_API           \
  _Pragma("GCC visibility pop") \
  }
#else
#include <stdbool.h>
#define __dparm(value)
#define __HIP_BEGIN_API _Pragma("GCC visibility push(default)")
#define __HIP_END_API _Pragma("GCC visibility pop")
#endif
