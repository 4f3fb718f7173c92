// The PTX instructions and system calls that the NVIDIA device library is written in.
#pragma once

#define DEVICE extern "C" __attribute__((device))
#define INTERNAL static inline __attribute__((device))

// Defines the function that stands in for an LLVM intrinsic.
#define REPLACE(intrinsic, Result, name, parameters)           \
  DEVICE Result name parameters __asm__("rosehip." intrinsic); \
  DEVICE Result name parameters

using u32 = unsigned;
using u64 = unsigned long long;

namespace ptx {

#define SPECIAL_REGISTER(name, ptx_name) \
  DEVICE __attribute__((const)) u32 name() __asm__("llvm.nvvm.read.ptx.sreg." ptx_name);
#define SPECIAL_REGISTERS(name)          \
  SPECIAL_REGISTER(name##_x, #name ".x") \
  SPECIAL_REGISTER(name##_y, #name ".y") \
  SPECIAL_REGISTER(name##_z, #name ".z")

SPECIAL_REGISTERS(tid)
SPECIAL_REGISTERS(ntid)
SPECIAL_REGISTERS(ctaid)
SPECIAL_REGISTERS(nctaid)
SPECIAL_REGISTER(lane, "laneid")
SPECIAL_REGISTER(multiprocessor, "smid")
SPECIAL_REGISTER(dynamic_shared_bytes, "dynamic_smem_size")

DEVICE void barrier(u32 index) __asm__("llvm.nvvm.barrier.cta.sync.aligned.all");
DEVICE u32 barrier_count(u32 index,
                         bool vote) __asm__("llvm.nvvm.barrier.cta.red.popc.aligned.all");
DEVICE void sync_warp(u32 members) __asm__("llvm.nvvm.bar.warp.sync");
DEVICE u32 ballot(u32 members, bool vote) __asm__("llvm.nvvm.vote.ballot.sync");
DEVICE int shuffle(u32 members, int value, u32 lane,
                   u32 last_lane) __asm__("llvm.nvvm.shfl.sync.idx.i32");
DEVICE void sleep(u32 nanoseconds) __asm__("llvm.nvvm.nanosleep");
DEVICE bool is_shared(const void*) __asm__("llvm.nvvm.isspacep.shared");
DEVICE bool is_local(const void*) __asm__("llvm.nvvm.isspacep.local");

DEVICE float exp2_approx(float) __asm__("llvm.nvvm.ex2.approx.ftz.f32");
DEVICE float log2_approx(float) __asm__("llvm.nvvm.lg2.approx.ftz.f");
DEVICE float sin_approx(float) __asm__("llvm.nvvm.sin.approx.f");
DEVICE float cos_approx(float) __asm__("llvm.nvvm.cos.approx.f");
DEVICE float sqrt_approx(float) __asm__("llvm.nvvm.sqrt.approx.f");
DEVICE float reciprocal_approx(float) __asm__("llvm.nvvm.rcp.approx.ftz.f");
DEVICE float rsqrt_approx(float) __asm__("llvm.nvvm.rsqrt.approx.f");
DEVICE double rsqrt_approx_f64(double) __asm__("llvm.nvvm.rsqrt.approx.d");

}  // namespace ptx

// The `lock_step` pass replaces these three.
// The lanes that AMD's hardware would run together here, and perhaps lanes that do not exist.
DEVICE u32 __rosehip_warp_members();
// The same, unless this lane may hold a lock that they want: then the lanes that happen to be here.
DEVICE u32 __rosehip_warp_company();
// Removes the lanes that do not exist from either.
DEVICE __attribute__((const)) u32 __rosehip_warp_lanes();
