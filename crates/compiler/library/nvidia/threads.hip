// A thread's place in the grid, barriers, and operations across a warp.
#include "ptx.h"

#define COORDINATE(axis)                                                                          \
  REPLACE("llvm.amdgcn.workitem.id." #axis, u32, thread_##axis, ()) { return ptx::tid_##axis(); } \
  REPLACE("llvm.amdgcn.workgroup.id." #axis, u32, block_##axis, ()) { return ptx::ctaid_##axis(); }

COORDINATE(x)
COORDINATE(y)
COORDINATE(z)

DEVICE u32 __rosehip_block_dim(u32 axis) {
  return axis == 0 ? ptx::ntid_x() : axis == 1 ? ptx::ntid_y() : ptx::ntid_z();
}

DEVICE u32 __rosehip_grid_dim(u32 axis) {
  return axis == 0 ? ptx::nctaid_x() : axis == 1 ? ptx::nctaid_y() : ptx::nctaid_z();
}

DEVICE u32 __rosehip_lane_id() {
  if (__builtin_amdgcn_wavefrontsize() == 32) return ptx::lane();
  return (ptx::tid_x() + ptx::ntid_x() * (ptx::tid_y() + ptx::ntid_y() * ptx::tid_z())) % 64;
}

DEVICE u32 __rosehip_dynamic_shared_bytes() { return ptx::dynamic_shared_bytes(); }
DEVICE u32 __rosehip_barrier_count(bool vote) { return ptx::barrier_count(0, vote); }

REPLACE("llvm.amdgcn.s.barrier", void, block_barrier, ()) { ptx::barrier(0); }

REPLACE("llvm.amdgcn.wave.barrier", void, warp_barrier, ()) {
  ptx::sync_warp(__rosehip_warp_members());
}

// AMD's unit is 64 cycles.
REPLACE("llvm.amdgcn.s.sleep", void, sleep_briefly, (u32 units)) { ptx::sleep(32 * units); }

REPLACE("llvm.amdgcn.is.shared", bool, points_to_shared, (const void* address)) {
  return ptx::is_shared(address);
}

REPLACE("llvm.amdgcn.is.private", bool, points_to_private, (const void* address)) {
  return ptx::is_local(address);
}

REPLACE("llvm.amdgcn.ballot.i32", u32, ballot_32, (bool vote)) {
  return ptx::ballot(__rosehip_warp_members(), vote);
}

REPLACE("llvm.amdgcn.ballot.i64", u64, ballot_64, (bool vote)) { return ballot_32(vote); }

// An inactive lane reads as zero on AMD's hardware, and as anything on NVIDIA's.
REPLACE("llvm.amdgcn.ds.bpermute", int, read_lane, (u32 byte_index, int value)) {
  const u32 members = __rosehip_warp_members();
  const u32 lane = byte_index / 4 % 32;
  const int read = ptx::shuffle(members, value, lane, 31);
  const u32 absent = ~(members & __rosehip_warp_lanes());
  // The first test is the one that the assembler can fold.
  return ((absent == 0) | !(absent >> lane & 1)) ? read : 0;
}

REPLACE("llvm.amdgcn.readfirstlane.i32", int, read_first_lane, (int value)) {
  const u32 members = __rosehip_warp_members();
  return ptx::shuffle(members, value, __builtin_ctz(members), 31);
}

// The driver supplies these two when it loads the PTX.
DEVICE void* driver_malloc(u64 size) __asm__("malloc");
DEVICE void driver_free(void* memory) __asm__("free");

DEVICE u64 __ockl_dm_alloc(u64 size) { return size ? u64(driver_malloc(size)) : 0; }
DEVICE void __ockl_dm_dealloc(u64 memory) { driver_free(reinterpret_cast<void*>(memory)); }
