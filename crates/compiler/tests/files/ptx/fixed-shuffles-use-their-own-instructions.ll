; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

declare i32 @__rosehip_lane_id()

define amdgpu_kernel void @shuffle(ptr addrspace(1) %to, i32 %value) {
  %lane = call i32 @__rosehip_lane_id()
  %own = shl i32 %lane, 2
  %partner = xor i32 %own, 16
; CHECK: shfl.sync.bfly.b32 {{.*}}, 4, 31, -1;
  %swapped = call i32 @llvm.amdgcn.ds.bpermute(i32 %partner, i32 %value)
  %place = and i32 %lane, 15
  %has_next = icmp ult i32 %place, 15
  %next = add i32 %own, 4
  %source = select i1 %has_next, i32 %next, i32 %own
; CHECK: shfl.sync.down.b32 {{.*}}, 1, 4127, -1;
  %shifted = call i32 @llvm.amdgcn.ds.bpermute(i32 %source, i32 %swapped)
; CHECK: shfl.sync.idx.b32
  %rotated = call i32 @llvm.amdgcn.ds.bpermute(i32 %next, i32 %shifted)
  store i32 %rotated, ptr addrspace(1) %to
  ret void
}
