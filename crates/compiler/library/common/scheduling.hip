// AMD's instructions that order, schedule or time work without computing anything.
#include "amdgcn.h"

// Waiting for a warp's outstanding accesses, or dropping its cached lines, is a fence elsewhere.
#define FENCE(intrinsic, name, ...)                    \
  AMDGCN(intrinsic, void, name, (__VA_ARGS__)) {       \
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent"); \
  }
FENCE("s.waitcnt", wait_for_counters, int)
FENCE("s.dcache.inv", invalidate_scalar_cache)
FENCE("buffer.wbinvl1", invalidate_vector_cache)

// Advice to AMD's instruction schedulers, which changes no result.
#define ADVICE(intrinsic, name, ...) \
  AMDGCN(intrinsic, void, name, (__VA_ARGS__)) {}
ADVICE("sched.barrier", schedule_barrier, int)
ADVICE("sched.group.barrier", schedule_group_barrier, int, int, int)
ADVICE("iglp.opt", interleave_groups, int)
ADVICE("s.setprio", set_priority, short)

AMDGCN("s.memtime", unsigned long, cycle_counter, ()) { return __builtin_readcyclecounter(); }
AMDGCN("s.memrealtime", unsigned long, steady_counter, ()) { return __builtin_readsteadycounter(); }
