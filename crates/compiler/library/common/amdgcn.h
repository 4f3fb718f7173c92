// Shared by the portable definitions of AMD's intrinsics and of its __ockl_ functions.
#pragma once

#include <hip/detail/device/lanes.h>

using namespace __rosehip;

#define EXPORT extern "C" __device__

// Defines the function that stands in for llvm.amdgcn.INTRINSIC.
#define AMDGCN(intrinsic, Result, name, parameters)                        \
  EXPORT Result name parameters __asm__("rosehip.llvm.amdgcn." intrinsic); \
  EXPORT Result name parameters
