// The functions of AMD's kernel library (OCKL) that programs call by name.
#include "amdgcn.h"

using size_t = __SIZE_TYPE__;

#define BY_AXIS(name, x, y, z) \
  EXPORT size_t __ockl_get_##name(unsigned axis) { return axis == 0 ? x : axis == 1 ? y : z; }
BY_AXIS(local_id, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
        __builtin_amdgcn_workitem_id_z())
BY_AXIS(group_id, __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
        __builtin_amdgcn_workgroup_id_z())
BY_AXIS(local_size, __rosehip_block_dim(0), __rosehip_block_dim(1), __rosehip_block_dim(2))
BY_AXIS(num_groups, __rosehip_grid_dim(0), __rosehip_grid_dim(1), __rosehip_grid_dim(2))

EXPORT size_t __ockl_get_global_id(unsigned axis) {
  return __ockl_get_group_id(axis) * __ockl_get_local_size(axis) + __ockl_get_local_id(axis);
}
EXPORT size_t __ockl_get_global_size(unsigned axis) {
  return __ockl_get_num_groups(axis) * __ockl_get_local_size(axis);
}

EXPORT unsigned __ockl_lane_u32() { return __rosehip_lane_id(); }
EXPORT unsigned __ockl_activelane_u32() {
  return count_lanes(active_lanes() & lanes_below(__rosehip_lane_id()));
}

EXPORT unsigned long __ockl_cyclectr_u64() { return __builtin_readcyclecounter(); }
EXPORT unsigned long __ockl_steadyctr_u64() { return __builtin_readsteadycounter(); }

EXPORT bool __ockl_wfany_i32(int vote) { return ballot(vote) != 0; }
EXPORT bool __ockl_wfall_i32(int vote) { return ballot(!vote) == 0; }

#define REDUCTION(name, suffix, T, combined)                                       \
  EXPORT T __ockl_wfred_##name##_##suffix(T value) {                               \
    return reduce_lanes(active_lanes(), value, [](T a, T b) { return combined; }); \
  }
#define REDUCTIONS(suffix, T)                                \
  REDUCTION(add, suffix, T, a + b)                           \
  REDUCTION(min, suffix, T, __builtin_elementwise_min(a, b)) \
  REDUCTION(max, suffix, T, __builtin_elementwise_max(a, b))
REDUCTIONS(i32, int)
REDUCTIONS(u32, unsigned)
REDUCTIONS(f32, float)
