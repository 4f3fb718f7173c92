; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
; RUN: not rosehip-opt --ptx sm_90 --warp-size 64 %s 2>&1 | FileCheck %s --check-prefix WIDE
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: shfl.sync.idx.b32 {{.*}}, 31, -1;
; WIDE: communication within a warp of 64
define amdgpu_kernel void @shuffle(ptr addrspace(1) %to) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %read = call i32 @llvm.amdgcn.ds.bpermute(i32 4, i32 %thread)
  store i32 %read, ptr addrspace(1) %to
  ret void
}
