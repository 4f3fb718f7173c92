// Where a thread is: threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include <hip/detail/intrinsics.h>
#include <hip/host_defines.h>

// Each of x, y and z is a property, so that reading it calls the compiler's intrinsic. The object
// itself is empty.
#define __ROSEHIP_AXIS(axis, value)                       \
  __declspec(property(get = __get_##axis)) unsigned axis; \
  __ROSEHIP_DEVICE static unsigned __get_##axis() noexcept { return value; }

#define __ROSEHIP_COORDINATES(name, x_value, y_value, z_value)                \
  struct __hip_builtin_##name##_t {                                           \
    __ROSEHIP_AXIS(x, x_value)                                                \
    __ROSEHIP_AXIS(y, y_value)                                                \
    __ROSEHIP_AXIS(z, z_value)                                                \
    __ROSEHIP_DEVICE operator dim3() const noexcept { return dim3(x, y, z); } \
  };                                                                          \
  static constexpr __hip_builtin_##name##_t name{};

__ROSEHIP_COORDINATES(threadIdx, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
                      __builtin_amdgcn_workitem_id_z())
__ROSEHIP_COORDINATES(blockIdx, __builtin_amdgcn_workgroup_id_x(),
                      __builtin_amdgcn_workgroup_id_y(), __builtin_amdgcn_workgroup_id_z())
__ROSEHIP_COORDINATES(blockDim, __rosehip_block_dim(0), __rosehip_block_dim(1),
                      __rosehip_block_dim(2))
__ROSEHIP_COORDINATES(gridDim, __rosehip_grid_dim(0), __rosehip_grid_dim(1), __rosehip_grid_dim(2))

#undef __ROSEHIP_COORDINATES
#undef __ROSEHIP_AXIS

// As in HIP 7, this is no constant expression: the host pass cannot know it.
struct __hip_builtin_warpSize_t {
  __ROSEHIP_DEVICE operator int() const noexcept { return __builtin_amdgcn_wavefrontsize(); }
};
static constexpr __hip_builtin_warpSize_t warpSize{};

__ROSEHIP_DEVICE unsigned __lane_id() { return __rosehip_lane_id(); }

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// The same queries under the names of AMD's device library, which defines them.
extern "C" {
__device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_local_id(unsigned axis);
__device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_group_id(unsigned axis);
__device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_local_size(unsigned axis);
__device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_num_groups(unsigned axis);
__device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_global_id(unsigned axis);
__device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_global_size(unsigned axis);
__device__ __attribute__((const)) unsigned __ockl_lane_u32();
}

// Clang would turn these builtins into reads of AMD's dispatch packet, which no device here has.
#define __builtin_amdgcn_workgroup_size_x() static_cast<unsigned short>(::blockDim.x)
#define __builtin_amdgcn_workgroup_size_y() static_cast<unsigned short>(::blockDim.y)
#define __builtin_amdgcn_workgroup_size_z() static_cast<unsigned short>(::blockDim.z)
#define __builtin_amdgcn_grid_size_x() (::gridDim.x * ::blockDim.x)
#define __builtin_amdgcn_grid_size_y() (::gridDim.y * ::blockDim.y)
#define __builtin_amdgcn_grid_size_z() (::gridDim.z * ::blockDim.z)
